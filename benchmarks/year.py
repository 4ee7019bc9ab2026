"""A year group on two processes behind HAProxy."""

import asyncio
from collections.abc import Iterator

from benchmarks.rows import Options, Row, within
from benchmarks.visitors import alone, together
from tests.browser.driver import HAPROXY, IDK_APP, server

CLASSES = {150: 5, 200: 1, 300: 1}
"""The minutes for each number of visitors."""


def rows(options: Options) -> Iterator[Row]:
    """One visitor alone, and then each class, all on the same server."""
    if HAPROXY is None:
        yield Row("a year group on two processes", absent="needs HAProxy")
        return
    with server((*IDK_APP, "--processes", "2")) as front:
        asyncio.run(together(front, range(12), 5))  # so that both processes have loaded the solver
        lone = asyncio.run(alone(front.url))
        yield Row("one visitor alone, 95th percentile", ours=lone.percentile(95), note=str(lone))
        for visitors, minutes in {12: 0}.items() if options.brief else CLASSES.items():
            seeds = range(1000 * visitors, 1001 * visitors)
            log = asyncio.run(together(front, seeds, options.seconds(60 * minutes)))
            work = f"{visitors} visitors on two processes for {minutes} min, 95th percentile"
            target = within(6) if visitors == 150 else None
            times = log.percentile(95), lone.percentile(50)
            yield Row(work, "the median alone", target, *times, note=str(log), fault=log.fault)
