"""Threads that take turns. Run together, they spend much of their time passing the interpreter's lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Timer


class Turns:
    """First come, first served. Work that outlasts its turn of `seconds` goes on beside the next."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._lock = seconds, Lock()
        self._last_over = Event()
        self._last_over.set()

    @contextmanager
    def take(self) -> Iterator[None]:
        """Wait until the turn before is over."""
        over = Event()
        clock = Timer(self._seconds, over.set)
        with self._lock:
            before, self._last_over = self._last_over, over
        try:
            before.wait()
            clock.start()
            yield
        finally:
            clock.cancel()
            over.set()
