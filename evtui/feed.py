"""Where a trace's chunks come from: the model, real Node, or a file."""

from collections.abc import Iterator
from typing import Self

from evtui.launch import Launch
from evtui.trace.events import Chunk


class Feed:
    launch: Launch

    def read(self) -> Chunk:
        """The last chunk always has an ending."""
        raise NotImplementedError

    def wait(self) -> int | None:
        """The exit code of a program that has outlived its recording."""
        return None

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


class Stored(Feed):
    def __init__(self, launch: Launch, whole: Chunk) -> None:
        self.launch, self._whole = launch, [whole]

    def read(self) -> Chunk:
        return self._whole.pop()
