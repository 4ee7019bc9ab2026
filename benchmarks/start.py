"""The first moments after installing: every run is a new process with an empty compiler cache."""

import io
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.rows import ROOT, Options, Row, within

RELEASE = "2d884b7"
"""The commit of version 1.0.0."""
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
    archive = subprocess.run(["git", "archive", RELEASE, "idk"], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        yield replace(row, absent="needs a clone with its history")
        return
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        ours, peer = _race((FIRST_PICTURE, ROOT), (FIRST_PICTURE, Path(folder)))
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
