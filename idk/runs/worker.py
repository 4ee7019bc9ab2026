"""A process that performs the queue's tasks."""

import logging
import os
import sys
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from typing import Any

from joblib.externals.loky import ProcessPoolExecutor
from joblib.externals.loky.process_executor import ShutdownExecutorError

from idk.refusal import Refusal
from idk.runs.plan import Outcome, Task, perform

IDLE_SECONDS = 300
"""An idle worker exits after this long, and gives its memory back."""

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Worker:
    """One niced process, started on demand and replaced if it dies, so a crash costs one job only."""

    def __init__(self) -> None:
        self._pool: Any = None

    def perform(self, name: str, task: Task) -> Outcome:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, timeout=IDLE_SECONDS, initializer=_go_last, env=_ONE_THREAD)
        try:
            return self._pool.submit(perform, name, task).result()[1]
        except BrokenExecutor:
            self.close()
            raise

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None


def _go_last() -> None:
    """Let everything else on the machine go first."""
    if hasattr(os, "nice"):
        os.nice(19)
    if sys.platform == "linux":  # a niced process finishes its time slice; an idle one gives way at once
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def explain(error: BaseException) -> str:
    """What a visitor is told of a task that failed."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, ShutdownExecutorError):
        return "The server is stopping."
    logging.getLogger(__name__).error("A task failed.", exc_info=error)
    if isinstance(error, BrokenExecutor):
        return "The worker process died, perhaps for lack of memory."
    return f"A task failed with {type(error).__name__}; the server's log has the details."
