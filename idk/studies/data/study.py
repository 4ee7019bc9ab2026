"""From the settings and a file to its reading or its comparison."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from idk import runs
from idk.refusal import Refusal
from idk.runs import Outcomes, Plan
from idk.studies.bits import NO_FILE, table_rows
from idk.studies.data.comparison import Comparison
from idk.studies.data.folds import plan
from idk.studies.data.reading import Reading
from idk.studies.data.settings import DataSettings, FoldSettings
from idk.studies.upload import Upload
from idk.tables import SAMPLES, Table, warnings_for
from idk.text import shorten


def run(settings: DataSettings, upload: Upload | None = None) -> Reading | Comparison:
    """The view that the settings name."""
    file = chosen_file(settings, upload)
    if settings.view == "reading":
        return file.recall(settings, lambda: Reading.of(settings, file.table))
    compared = file.recall(
        (settings.part(FoldSettings), settings.methods), lambda: compare(settings, file.table)
    )
    return replace(compared, settings=settings)


def chosen_file(settings: FoldSettings, upload: Upload | None) -> Upload:
    """The user's file or a sample, as the settings say."""
    if settings.source != "file":
        return _sample(settings.source)
    if upload is None:
        raise Refusal(NO_FILE)
    return upload


def compare(s: DataSettings, table: Table, runner: Callable[[Plan], Outcomes] = runs.run) -> Comparison:
    """Cross-validate every method on a table."""
    rows = table_rows(table, s.rows, s.negations, s.seed)
    guess = f"The label, “{shorten(table.label_name)}”, is only a guess."
    warnings = [f"Warning: {warning}" for warning in warnings_for(table, s.folds, s.negations)]
    remarks = (*rows.notes, *[guess] * table.label_guessed, *warnings)
    return Comparison(s, rows.title, list(map(str, np.unique(rows.y))), runner(plan(s, rows)), remarks)


@cache
def _sample(name: str) -> Upload:
    return Upload(name, SAMPLES[name]())
