"""A class on one server. Visitors speak Streamlit's websocket, so that no browser competes for the cores."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil

from benchmarks.rows import Options, Row, within
from idk.course.exhibits import EXHIBITS
from tests.app.wire import ask, session
from tests.browser.driver import server

PERIOD = 5.0
"""Seconds between one visitor's moves."""
MOVES: dict[str, dict[str, Any]] = {
    "boundaries": {
        "margin": np.arange(21) / 200,
        "n": range(100, 401, 10),
        "C": (1, 2, 5, 10, 20, 50, 100),
        "teacher": [f"{width},20" for width in range(8, 65)],
    },
    "kernel": {"angle": range(181), "networks": (10, 20, 50, 100, 200, 500, 1000)},
    "bounds": {"epsilon": (0.01, 0.02, 0.05, 0.1, 0.2), "ceiling": np.arange(10, 50) / 100},
    "expressiveness": {"family": ("rbf", "polynomial", "idk-depth", "conjunctive"), "centred": (True, False)},
    "series": {"gamma": np.arange(1, 60) / 20, "order": range(4, 13)},
    "mkl": {"source": ("dnf", "bit", "parity", "majority", "shuffled"), "lam": np.arange(1, 11) / 20},
}
"""Visitors are spread evenly over the live pages. A move gives one of the page's controls a new value."""
EXPERIMENT = {
    "results": "own",
    "repeats": 700,
    "margins": "0,0.005,0.01,0.02,0.03,0.05,0.07,0.1",
    "train": 500,
}


@dataclass
class Log:
    """Each move's seconds and page, the errors, and the server's resident megabytes each second."""

    seconds: list[float] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    errors: int = 0
    memory: list[float] = field(default_factory=list)
    busy: float = 0.0

    def percentile(self, share: float) -> float:
        return float(np.percentile(self.seconds, share))

    def __str__(self) -> str:
        load = f", server {self.busy:.0%} of a core" * bool(self.busy)
        median = f"median {1000 * self.percentile(50):.0f} ms"
        return f"{len(self.seconds):,} moves, {median}, {self.errors} errors{load}"


def rows(options: Options) -> Iterator[Row]:
    """One visitor alone, thirty for ten minutes, and then larger classes for a minute each."""
    alone = measure(1, 0)
    yield Row(
        "one visitor alone, on each live page in turn, 95th percentile",
        note=str(alone),
        ours=alone.percentile(95),
    )
    for visitors, minutes in (30, 10), (60, 1), (100, 1):
        log = measure(visitors, 60 * minutes)
        work = f"{visitors} visitors and an experiment for {minutes} min, 95th percentile"
        target, fault = within(4) if visitors == 30 else None, "errors" * bool(log.errors)
        peer = alone.percentile(50)
        yield Row(work, "the median alone", target, log.percentile(95), peer, note=str(log), fault=fault)
        if visitors == 30:
            first, peak = max(log.memory[:60]), max(log.memory)
            yield Row(
                "the same, the server's peak memory", "in the first minute", within(1.2), peak, first, "MB"
            )


def measure(visitors: int, seconds: float) -> Log:
    """Run a class on a fresh server. A lone visitor instead makes 20 moves on each page."""
    with server() as process:
        url = process.url
        return asyncio.run(_alone(url) if visitors == 1 else _together(url, process.pid, visitors, seconds))


class Visitor:
    """A session on one page, with a seed of its own."""

    def __init__(self, socket: Any, page: str, seed: int) -> None:
        self.socket, self.page, self.random = socket, page, random.Random(seed)
        self.query: dict[str, Any] = EXHIBITS[page].settings(seed=seed).to_text()

    async def rerun(self) -> bool:
        """Ask for the page at the current settings, and say whether a figure came without an exception."""
        self.answer = await ask(self.socket, self.page, self.query)
        return "idk_figure" in self.answer.components and not self.answer.errors

    async def move(self, log: Log) -> None:
        name, values = self.random.choice(list(MOVES[self.page].items()))
        kind = EXHIBITS[self.page].settings.kinds()[name]
        others = [value for value in map(str, values) if kind.read(value) != kind.read(self.query[name])]
        self.query[name] = kind.write(kind.read(self.random.choice(others)))
        start = time.perf_counter()
        log.errors += not await asyncio.wait_for(self.rerun(), 120)
        log.seconds.append(time.perf_counter() - start)
        log.pages.append(self.page)


@asynccontextmanager
async def _visiting(url: str, page: str, seed: int, **settings: Any) -> AsyncIterator[Visitor]:
    async with session(url) as socket:
        visitor = Visitor(socket, page, seed)
        visitor.query |= settings
        await visitor.rerun()
        if page == "experiments":
            await ask(socket, page, visitor.query, visitor.answer.posting("experiments/run"))
        yield visitor


async def _alone(url: str) -> Log:
    log = Log()
    for seed, page in enumerate([*MOVES] * 2, start=1):
        async with _visiting(url, page, seed) as visitor:
            for _ in range(10):
                await asyncio.sleep(0.3)
                await visitor.move(log)
    return log


async def _together(url: str, pid: int, visitors: int, seconds: float) -> Log:
    log, process, pages = Log(), psutil.Process(pid), list(MOVES)
    seated = asyncio.Barrier(visitors + 1)

    async def student(seed: int) -> None:
        await asyncio.sleep(seed / 5)
        async with _visiting(url, pages[seed % len(pages)], seed) as visitor:
            await seated.wait()
            start = time.perf_counter()
            for turn in range(int(seconds / PERIOD)):  # each move comes at a random moment of its period
                await asyncio.sleep(start + (turn + visitor.random.random()) * PERIOD - time.perf_counter())
                await visitor.move(log)

    async with _visiting(url, "experiments", 0, **EXPERIMENT), asyncio.TaskGroup() as group:
        for seed in range(1, visitors + 1):
            group.create_task(student(seed))
        await seated.wait()
        process.cpu_percent()
        for _ in range(int(seconds)):
            await asyncio.sleep(1)
            log.memory.append(process.memory_info().rss / 2**20)
        log.busy = process.cpu_percent() / 100
        log.errors += not any(worker.cpu_percent(0.5) > 5 for worker in process.children())  # it ended early
    return log
