"""Where a trace's chunks come from: the model, real Node, or a file."""

from collections.abc import Iterator
from struct import Struct
from typing import Self

from evtui.launch import Launch
from evtui.trace.events import NO_SITE, NONE, TABLES, Chunk, Ended, Stage, entry_code


class Feed:
    launch: Launch

    def read(self) -> Chunk:
        """The last chunk always has an ending."""
        raise NotImplementedError

    def wait(self) -> int | None:
        """The exit code of a program that has outlived its recording."""
        return None

    def send_signal(self, number: int) -> None:
        """A recording in a file has no program to get it."""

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
        self._is_ahead: bool | None = None

    def read(self) -> Chunk:
        row = Struct(TABLES["steps"].row_format)
        if self._is_ahead is None:
            self._is_ahead = True
            first = entry_code(Stage.SCRIPT if self.launch.host == "browser" else Stage.MAIN, True)
            step = row.pack(0, first, NO_SITE, NONE, 0, NONE, 0)
            return Chunk([self.launch.source], [], {"steps": step}, b"")
        chunks = [self._feed.read()]
        while self._is_ahead and not chunks[-1].rows.get("steps"):
            if ending := chunks[-1].ending:
                raise Ended(*ending)
            chunks.append(self._feed.read())
        if not self._is_ahead:
            return chunks[0]
        self._is_ahead = False
        rows = {name: b"".join(chunk.rows[name] for chunk in chunks) for name in TABLES}
        return chunks[-1]._replace(
            sources=[source for chunk in chunks for source in chunk.sources][1:],
            sites=[site for chunk in chunks for site in chunk.sites],
            rows=rows | {"steps": rows["steps"][row.size :]},
            text=b"".join(chunk.text for chunk in chunks),
        )

    def close(self) -> None:
        self._feed.close()


class Stored(Feed):
    def __init__(self, launch: Launch, whole: Chunk) -> None:
        self.launch, self._whole = launch, [whole]

    def read(self) -> Chunk:
        return self._whole.pop()
