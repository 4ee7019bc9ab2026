"""A year group on two processes behind HAProxy, and a large class on one."""

import asyncio
from collections.abc import Iterator

from benchmarks.rows import Options, Row, within
from benchmarks.visitors import alone, together
from tests.browser.driver import HAPROXY, IDK_APP, server

CLASSES = {2: {150: 5, 200: 1, 300: 1}, 1: {100: 1}}
"""For each number of processes, the minutes for each number of visitors."""


def rows(options: Options) -> Iterator[Row]:
    """On each server, one visitor alone and then each class."""
    if HAPROXY is None:
        yield Row("a year group on two processes", absent="needs HAProxy")
        return
    for processes, classes in CLASSES.items():
        with server((*IDK_APP, "--processes", str(processes))) as front:
            asyncio.run(together(front, range(12), 5))  # so that each process has loaded the solver
            lone = asyncio.run(alone(front.url))
            yield Row("one visitor alone, 95th percentile", ours=lone.percentile(95), note=str(lone))
            for visitors, minutes in {12: 0}.items() if options.brief else classes.items():
                seeds = range(1000 * visitors, 1001 * visitors)
                log = asyncio.run(together(front, seeds, options.seconds(60 * minutes)))
                work = f"{visitors} visitors for {minutes} min, `--processes {processes}`, 95th percentile"
                target = within(6) if visitors == 150 else None
                times = log.percentile(95), lone.percentile(50)
                yield Row(work, "the median alone", target, *times, note=str(log), fault=log.fault)
