"""Version 1.0.0, from the repository's history."""

import io
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.rows import ROOT

COMMIT = "2d884b7"
NO_HISTORY = "needs a clone with its history"


@contextmanager
def first_release() -> Iterator[Path | None]:
    """A folder that holds its files; None where the history is absent."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=False)
    if archive.returncode:
        yield None
        return
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        yield Path(folder)
