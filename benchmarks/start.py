"""The first moments after installing: every run is a new process with an empty compiler cache."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.release import NO_HISTORY, first_release
from benchmarks.rows import ROOT, Options, Row, within

FIRST_PICTURE = """
from idk.figures.boundaries import draw
from idk.studies.boundaries import BoundariesSettings, run
draw(run(BoundariesSettings())).to_json()
"""


def rows(options: Options) -> Iterator[Row]:
    """The import, then all from Python's start to the default Boundaries figure."""
    ours, peer = _race(("import idk", ROOT), ("import sklearn.svm, pandas", ROOT))
    yield Row("`import idk`, nothing compiled yet", "`import sklearn.svm, pandas`", within(1.5), ours, peer)

    row = Row("the first Boundaries picture, nothing compiled yet", "version 1.0.0", within(0.5))
    with first_release() as release:
        if release is None:
            yield replace(row, absent=NO_HISTORY)
            return
        ours, peer = _race((FIRST_PICTURE, ROOT), (FIRST_PICTURE, release))
    yield replace(row, ours=ours, peer=peer)


def _race(*programs: tuple[str, Path]) -> list[float]:
    laps = [[_seconds(*program) for program in programs] for _ in range(3)]
    return [median(times) for times in zip(*laps, strict=True)]


def _seconds(code: str, checkout: Path) -> float:
    """The processor time of a whole program."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(checkout)}
        subprocess.run([sys.executable, "-c", code], cwd=checkout, env=environment, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
