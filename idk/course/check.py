"""Recomputing a hand-in, and listing what differs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import pandas as pd

from idk import __version__
from idk.course.corrections import correction
from idk.course.exhibits import EXHIBITS
from idk.course.handin import HandIn, tables
from idk.course.work import Numbers, Pin
from idk.progress import track
from idk.refusal import Refusal
from idk.settings.fields import Unlisted
from idk.studies.upload import Upload
from idk.tables import TableError
from idk.text import shorten

TOLERANCE = 1e-5
"""Two numbers agree within this, relative or absolute. It allows for another processor's rounding."""


@dataclass
class Findings:
    """`recomputed` counts figures. Each entry of `unchecked` says why a figure was not recomputed.

    Each of `corrected` is for a figure that an older release made before a correction, with today's numbers.
    """

    recomputed: int = 0
    differences: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)


def check(handin: HandIn, data: Mapping[str, bytes] | None = None, tolerance: float = TOLERANCE) -> Findings:
    """Recompute every pinned figure. `data` offers files by SHA-256, for a hand-in without its own."""
    found, files = Findings(), {**(data or {}), **handin.work.files}
    altered = set(handin.altered)
    for count, (table, pin) in enumerate(track(list(tables(handin.work)), "Recomputing"), start=1):
        place = f"figure {count} ({shorten(pin.page)})"
        if table in handin.files and handin.files[table] != pin.numbers.to_csv():
            altered.add(table)
        if pin.data and pin.data.sha256 not in files:
            found.unchecked.append(
                f"{place} needs the file “{shorten(pin.data.name)}”, with SHA-256 {pin.data.sha256[:12]}… "
                "Give it with --data."
            )
            continue
        upload = None
        try:
            upload = pin.data.upload(files) if pin.data else None
            numbers, caption = _recompute(pin, upload)
        except Unlisted as error:
            found.unchecked.append(
                f"{place} needs the plug-in that adds “{error.key}”. Give it with --plugin."
            )
            continue
        except Refusal as error:
            if pin.data and isinstance(error, TableError) and (why := correction(pin, upload, True)):
                found.corrected.append(f"{place} was made before a correction: {why}. Today: {error}")
            else:
                found.differences.append(f"{place} cannot be recomputed: {error}")
            continue
        found.recomputed += 1
        differences = list(compare(pin.numbers, numbers, tolerance))
        if why := correction(pin, upload, bool(differences)):
            today = f"Today it reads “{caption}”\n{_as_text(numbers)}"
            found.corrected.append(f"{place} was made before a correction: {why}. {today}")
            continue
        # Another release may word its captions differently.
        if not differences and caption != pin.caption and pin.made_with == handin.made_with == __version__:
            differences.append(f"its caption should read “{caption}”")
        found.differences += [f"{place}: {difference}" for difference in differences]
    found.differences += [
        f"{name} differs from what the app writes for handin.json" for name in sorted(altered)
    ]
    return found


def _as_text(numbers: Numbers) -> str:
    frame = pd.DataFrame(numbers.rows, columns=numbers.columns).iloc[:, :6]
    return str(frame.to_string(index=False, na_rep="", float_format="{:.3f}".format))


def _recompute(pin: Pin, upload: Upload | None) -> tuple[Numbers, str]:
    settings = pin.read_settings()
    result = EXHIBITS[pin.page].run(settings, upload)
    return Numbers.of(result), result.caption


def compare(saved: Numbers, fresh: Numbers, tolerance: float = TOLERANCE) -> Iterator[str]:
    """What differs. A later release may add columns, so only the saved ones count."""
    if len(saved.rows) != len(fresh.rows):
        yield f"it has {len(saved.rows)} rows of numbers, and should have {len(fresh.rows)}"
        return
    for place, column in enumerate(saved.columns):
        if column not in fresh.columns:
            yield f"the column “{shorten(column)}” is not one of this figure's"
            continue
        for number, (old, new) in enumerate(zip(saved.rows, fresh.rows, strict=True), start=1):
            has, should = old[place], new[fresh.columns.index(column)]
            if not _agree(has, should, tolerance):
                yield f"row {number} ({shorten(new[0])}), {column} is {has!r}, and should be {should!r}"


def _agree(a: object, b: object, tolerance: float) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float):
        return abs(a) < 1e308 and math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)
    return a == b
