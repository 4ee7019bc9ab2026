"""The server's processor time for a move, beside version 1.0.0's. Both get the same moves, in turn."""

import asyncio
import os
from collections.abc import Iterator
from statistics import mean
from typing import Any

from benchmarks.release import NO_HISTORY, first_release
from benchmarks.rows import Options, Row, within
from benchmarks.visitors import MOVES, Log, processor_seconds, visiting
from tests.browser.driver import server

WORK = "a move's processor time, the mean of six pages"
STEPS = 15


def rows(options: Options) -> Iterator[Row]:
    """Each page, and then their mean. A first visit to each, which loads the solver, is not counted."""
    with first_release() as release:
        if release is None:
            yield Row(WORK, absent=NO_HISTORY)
            return
        with server() as ours, server(cwd=release, env=os.environ | {"PYTHONPATH": str(release)}) as peer:
            log, costs, seeds = Log(), [], range(2 if options.brief else 7)
            for page in MOVES:
                laps = [[asyncio.run(_cost(side, page, s, log)) for side in (ours, peer)] for s in seeds]
                costs.append([mean(side) for side in zip(*laps[1:], strict=True)])
                yield Row(f"a move on `{page}`", "version 1.0.0", None, *costs[-1])
    yield Row(WORK, "version 1.0.0", within(2 / 3), *map(mean, zip(*costs, strict=True)), fault=log.fault)


async def _cost(process: Any, page: str, seed: int, log: Log) -> float:
    async with visiting(process.url, page, seed) as visitor:
        before = processor_seconds(process.pid)
        for _ in range(STEPS):
            await visitor.move(log)
        return (processor_seconds(process.pid) - before) / STEPS
