"""Recomputing a hand-in, and listing what differs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from idk import __version__
from idk.course.exhibits import EXHIBITS
from idk.course.handin import HandIn, tables
from idk.course.work import Numbers, Pin
from idk.progress import track
from idk.refusal import Refusal
from idk.settings.fields import Unlisted
from idk.text import shorten

TOLERANCE = 1e-5
"""Two numbers agree within this, relative or absolute. It allows for another processor's rounding."""


@dataclass
class Findings:
    """`recomputed` counts figures. Each entry of `unchecked` says why a figure was not recomputed."""

    recomputed: int = 0
    differences: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)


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
        try:
            numbers, caption = _recompute(pin, files)
        except Unlisted as error:
            found.unchecked.append(
                f"{place} needs the plug-in that adds “{error.key}”. Give it with --plugin."
            )
            continue
        except Refusal as error:
            found.differences.append(f"{place} cannot be recomputed: {error}")
            continue
        found.recomputed += 1
        differences = list(compare(pin.numbers, numbers, tolerance))
        # Another release may word its captions differently.
        if not differences and caption != pin.caption and handin.made_with == __version__:
            differences.append(f"its caption should read “{caption}”")
        found.differences += [f"{place}: {difference}" for difference in differences]
    found.differences += [
        f"{name} differs from what the app writes for handin.json" for name in sorted(altered)
    ]
    return found


def _recompute(pin: Pin, files: Mapping[str, bytes]) -> tuple[Numbers, str]:
    settings = pin.read_settings()
    result = EXHIBITS[pin.page].run(settings, pin.data.upload(files) if pin.data else None)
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
