"""The public data beside the checkout, which may not be copied into the project."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def shared(name):
    """The path of `../shared/data/<name>`; the test is skipped where it is absent."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data file ../shared/data/{name} is absent")
    return path
