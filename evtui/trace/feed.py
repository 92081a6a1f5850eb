"""Where a trace's chunks come from: the model, a real runtime, or a file."""

from collections.abc import Callable, Iterator
from typing import Self

from evtui.errors import Ended
from evtui.launch import Input, Launch
from evtui.trace.kinds import entry_code
from evtui.trace.schema import TABLES, Chunk, Unrecorded, step_outside_code


class Feed:
    launch: Launch

    def read(self) -> Chunk:
        """The last chunk always has an ending."""
        raise NotImplementedError

    def wait(self) -> int | None:
        """For a live command to end, with all its processes. Returns its exit code."""
        return None

    @property
    def is_running(self) -> bool:
        """Whether a real program is."""
        return False

    def seconds_since_end(self) -> float:
        """Of a live command. It is 0 while that runs."""
        return 0

    def missed_holds(self) -> int:
        """Once a live run is over: how many of its schedule's operations never came."""
        return 0

    def unfollowed(self) -> list[Unrecorded]:
        """The processes of a live command, so far, that ran JavaScript without the recorder."""
        return []

    def killed(self) -> list[str]:
        """Once a live run is closed: the names of its processes that outlasted SIGTERM."""
        return []

    def watch_others(self, on_other: Callable[["Feed"], None]) -> None:
        """Of the run's further processes and workers. The call may come from any thread."""

    def note_signal(self, number: int) -> None:
        """The program has been sent it."""

    def send_signal(self, number: int) -> None:
        """A recording in a file has no program to get it."""

    async def send_input(self, sent: Input) -> None:
        """To a page that is running now. Raises `Ended` if it cannot be sent."""
        raise NotImplementedError

    def close(self) -> None:
        """Also frees a thread that is waiting in `read`."""

    def __iter__(self) -> Iterator[Chunk]:
        while not (chunk := self.read()).ending:
            yield chunk
        yield chunk

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class HeadStart(Feed):
    """Gives the source and the first step, which are known, while a long file gets its probes."""

    def __init__(self, feed: Feed) -> None:
        self.launch, self._feed = feed.launch, feed
        self._chunks = self._read_all()

    def read(self) -> Chunk:
        return next(self._chunks)

    def _read_all(self) -> Iterator[Chunk]:
        first_step = step_outside_code(0, entry_code(self.launch.host.first_stage, True), 0)
        yield Chunk([self.launch.source], [], {"steps": first_step}, b"")
        chunks = [self._feed.read()]
        while not chunks[-1].rows.get("steps"):
            if ending := chunks[-1].ending:
                raise Ended(*ending)
            chunks.append(self._feed.read())
        rows = {name: b"".join(chunk.rows[name] for chunk in chunks) for name in TABLES}
        yield chunks[-1]._replace(
            sources=[source for chunk in chunks for source in chunk.sources][1:],
            sites=[site for chunk in chunks for site in chunk.sites],
            rows=rows | {"steps": rows["steps"][len(first_step) :]},
            text=b"".join(chunk.text for chunk in chunks),
        )
        yield from self._feed

    def close(self) -> None:
        self._feed.close()


class Stored(Feed):
    def __init__(self, launch: Launch, whole: Chunk, *others: Chunk) -> None:
        self.launch, self._whole, self._others = launch, [whole], others

    def read(self) -> Chunk:
        return self._whole.pop()

    def watch_others(self, on_other: Callable[[Feed], None]) -> None:
        for whole in self._others:
            on_other(Stored(self.launch, whole))
