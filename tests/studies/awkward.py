"""Files and settings at the edge of what a page takes, and what any result on them must satisfy."""

import re

import numpy as np
import pandas as pd

from idk.settings.fields import Number
from idk.studies.upload import Upload


def _upload(X, labels):
    frame = pd.DataFrame(X.astype(int)).add_prefix("bit ").assign(label=labels)
    return Upload("<b>mine.csv", frame.to_csv(index=False).encode(), label="label")


_RNG = np.random.default_rng(0)
FILES = {
    "three classes": _upload(_RNG.random((45, 7)) < 0.5, ["ash", "elm", "oak"] * 15),
    "rows of zeros": _upload(_RNG.random((40, 6)) < 0.2, ["no", "yes"] * 20),
    "four rows": _upload(np.eye(4), ["no", "yes"] * 2),
    "2,000 columns": _upload(_RNG.random((24, 2000)) < 0.5, ["no", "yes"] * 12),
}


def ends(record):
    """Each number field at each end of its range, but for the most rows, which are slow."""
    numbers = {name: kind for name, kind in record.kinds().items() if isinstance(kind, Number)}
    changes = [{name: end} for name, kind in numbers.items() for end in (kind.low, kind.high)]
    return [change for change in changes if change != {"rows": numbers["rows"].high}]


def check_result(result, draw):
    """Assert that the words and numbers are finite and that the figure is valid JSON; return the figure."""
    figure = draw(result)
    assert not re.search(r"\b(nan|inf)\b", " ".join([result.caption, *result.notes]))
    assert not np.isinf(result.numbers().select_dtypes("number")).any(axis=None)
    assert '"data":[{' in figure.to_json()
    return figure
