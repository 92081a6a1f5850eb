"""A lock for an index that the screen shares with a thread."""

from threading import Lock


class FairLock:
    """Whoever is waiting goes next, so long work that lets go now and then holds nobody up."""

    def __init__(self) -> None:
        self._next, self._held = Lock(), Lock()

    def __enter__(self) -> None:
        with self._next:
            self._held.acquire()

    def __exit__(self, *_: object) -> None:
        self._held.release()
