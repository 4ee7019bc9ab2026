"""The public data beside the checkout, which may not be copied into the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def shared(name):
    """The path of a file in that data; the test is skipped where it is absent."""
    path = Path(os.environ.get("IDK_TEST_DATA", ROOT.parent / "shared" / "data"), name)
    if not path.exists():
        pytest.skip("it needs public data that is not part of the project; see docs/architecture.md")
    return path
