"""Threads that take turns. Run together, they spend much of their time passing the interpreter's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock


class Turns:
    """First come, first served. Nobody waits over `patience` seconds, so slow work cannot stall the rest."""

    def __init__(self, patience: float) -> None:
        self._patience, self._lock = patience, Lock()
        self._last_done = Event()
        self._last_done.set()

    @contextmanager
    def take(self) -> Iterator[None]:
        """Wait for the one who came just before."""
        done = Event()
        with self._lock:
            before, self._last_done = self._last_done, done
        try:
            before.wait(self._patience)
            yield
        finally:
            done.set()
