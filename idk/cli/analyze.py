"""`idk analyze`: compare kernels and MKL methods on a file."""

from functools import partial
from typing import Annotated

import pandas as pd
import typer

from idk import runs
from idk.catalogue.plugins import plugins_of
from idk.cli.inspect_file import DropMissing, File, Header, Kinds, Label, Sheet, Threshold, read_file, summary
from idk.cli.output import Json, print_json, print_table, print_text, progress_bars
from idk.cli.plugins import Plugins
from idk.studies.data import DataSettings
from idk.studies.data.settings import comparable
from idk.studies.data.study import compare
from idk.studies.experiments.uncertainty import plus_minus
from idk.text import shorten

_DEFAULT = DataSettings()
_HELP = {name: kind.help for name, kind in DataSettings.kinds().items()}


def analyze(
    file: File,
    label: Label = None,
    threshold: Threshold = None,
    kind: Kinds = None,
    header: Header = None,
    drop_missing: DropMissing = False,
    sheet: Sheet = None,
    folds: Annotated[int, typer.Option(help=_HELP["folds"])] = _DEFAULT.folds,
    rows: Annotated[int, typer.Option(help=_HELP["rows"])] = _DEFAULT.rows,
    negations: Annotated[bool, typer.Option(help=_HELP["negations"])] = _DEFAULT.negations,
    seed: Annotated[int, typer.Option(help="The sample and the folds follow from it.")] = _DEFAULT.seed,
    jobs: Annotated[int, typer.Option(help="Worker processes; -1 is one a core.")] = 1,
    json: Json = False,
    methods: Annotated[
        str | None,
        typer.Option(help="Keys between commas, or all. By default the page's, and the plug-ins'."),
    ] = None,
    plugin: Plugins = None,
) -> None:
    """Compare kernels and MKL methods on a file, by cross-validation."""
    added = [key for key in comparable() if plugins_of([key])]
    chosen = DataSettings.kinds()["methods"].read(methods or (*_DEFAULT.methods, *added))
    settings = DataSettings(seed, "file", folds, rows, negations, "comparison", methods=chosen)
    table = read_file(file, label, threshold, kind, header, drop_missing, sheet)
    with progress_bars():
        result = compare(settings, table, partial(runs.run, jobs=jobs))
    if json:
        print_json(
            {
                "rows": result.numbers(),
                "verdict": result.caption,
                "confusion": {"method": result.focus, "classes": result.classes, "counts": result.confusion},
                "notes": [*table.notes, *result.notes],
                "settings": settings.to_text(),
                "file": summary(table),
            }
        )
        return
    scores = result.numbers()
    shown = {"method": scores.method}
    for title, column in ("accuracy %", "accuracy"), ("AUC %", "auc"):
        shown[title] = [plus_minus(100 * v, 100 * sd, 1) for v, sd in scores[[column, f"{column}_sd"]].values]
    print_table(pd.DataFrame(shown | {"most often chosen": scores.most_chosen}))
    names = [shorten(name, 16) for name in result.classes]
    print_text(f"\nConfusion matrix of {result.focus} (rows are true, columns predicted):")
    print_text(pd.DataFrame(result.confusion, names, names).to_string())
    print_text("\n".join(["", result.caption, *(f"- {note}" for note in (*table.notes, *result.notes))]))
