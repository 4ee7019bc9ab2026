"""Cells that hold several values: the ticked options of a form, or the letters of a sequence."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from idk.tables.cells import Cells
from idk.tables.limits import MAX_BITS
from idk.tables.spellings import folded

MOST_OPTIONS = 50


@dataclass(frozen=True)
class Parts:
    """A column is read as a boolean for each of `options`, or else as `length` categories."""

    options: tuple[str, ...] = ()
    separator: str = ";"
    length: int = 0

    def ticked(self, text: str) -> dict[str, str]:
        """The options in one cell, by their folded spelling."""
        return {folded(part.strip()): part.strip() for part in re.split(self.separator, text) if part.strip()}

    def split(self, cells: Cells) -> dict[str, Any]:
        """The typed columns, by name."""
        if self.length:
            letters = np.array([list(text.lower()) for text in cells.spellings], object).reshape(
                -1, self.length
            )
            places = enumerate(letters.T, 1)
            return {f"{cells.name} [{at}]": pd.Categorical(cells.spread(part, None)) for at, part in places}
        ticks = [self.ticked(text) for text in cells.spellings]
        return {
            f"{cells.name} [{option}]" if len(self.options) > 1 else cells.name: pd.array(
                cells.spread(np.array([folded(option) in cell for cell in ticks], bool), False), "boolean"
            )
            for option in self.options
        }


def find_parts(cells: Cells) -> Parts | None:
    """How the column's cells divide, if they do."""
    texts = cells.spellings
    if ": " in cells.name and cells.distinct == 1 and folded(cells.name).endswith(f": {folded(texts[0])}"):
        return Parts((texts[0],), "\n")  # one option of a question, which is blank unless ticked
    if len(texts) < 3 or cells.numeric:
        return None
    length, letters = len(texts[0]), set("".join(texts[:1000]).lower())
    if 6 <= length <= MAX_BITS and len(letters) <= 8 and all(len(t) == length and t.isalpha() for t in texts):
        return Parts(length=length) if len(texts) > cells.present / 2 else None
    form = Parts(separator=";" if any(";" in text for text in texts) else ", ")
    if len({key for text in texts[:200] for key in form.ticked(text)}) >= MOST_OPTIONS:
        return None
    ticks = [form.ticked(text) for text in texts]
    options = {key: option for cell in ticks for key, option in cell.items()}
    # Options recur in combinations of several sizes. The halves of "Paris, France" do not.
    sizes = np.array([len(cell) for cell in ticks])
    if (
        len(options) < min(cells.distinct, MOST_OPTIONS)
        and np.ptp(sizes)
        and cells.counts[sizes > 1].sum() > 1
    ):
        return Parts(tuple(options[key] for key in sorted(options)), form.separator)
    return None
