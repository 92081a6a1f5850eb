"""The further processes and workers of a run, each with a trace of its own."""

from threading import Thread

from evtui.trace.feed import Feed
from evtui.trace.replay import Replay


class OtherProcesses:
    """Each is read as it comes, since a busy one must not wait for the first to end."""

    def __init__(self, feed: Feed) -> None:
        self._feed = feed
        self._readers: list[tuple[Replay, Thread]] = []
        feed.watch_others(self._follow)

    def _follow(self, feed: Feed) -> None:
        replay = Replay(feed.launch.host)

        def read() -> None:
            for chunk in feed:
                replay.add(chunk)

        reader = Thread(target=read, daemon=True)
        reader.start()
        self._readers.append((replay, reader))

    def finished(self) -> list[Replay]:
        """Once the whole command has ended."""
        self._feed.wait()
        for _, reader in self._readers:
            reader.join()
        return [replay for replay, _ in self._readers if replay]
