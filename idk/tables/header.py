"""Whether a row holds names or data, judged against the rows below it."""

from collections import Counter
from itertools import pairwise

from idk.tables.spellings import MAYBE_MISSING, MISSING, any_number, tidy, truth


class Body:
    """A sample of a table's data rows, column by column."""

    def __init__(self, rows: list[list[str]], width: int) -> None:
        step = max(1, len(rows) * width // 50_000, len(rows) // 1000)
        sample = rows[::step]
        self.columns = [_Seen([row[at] for row in sample if at < len(row)]) for at in range(width)]

    def votes(self, cells: list[str]) -> list[float]:
        """For each cell, a positive weight if it looks like a name, and a negative one if like data."""
        return [column.vote(_key(cell)) for column, cell in zip(self.columns, cells, strict=False)]

    def holds_names(self, cells: list[str]) -> bool:
        """Whether the row is more likely a header than data."""
        votes = self.votes(cells)
        if not any(votes):
            return all(any_number(cell) is None for cell in cells)
        # One word is enough, above a column of a few codes.
        word = any(column.is_named(_key(cell)) for column, cell in zip(self.columns, cells, strict=False))
        return word or (max(votes) > 0 and sum(votes) >= 0) or self._numbers_the_columns(cells)

    def holds_no_data(self, cells: list[str]) -> bool:
        """Whether the row has text above numbers or booleans and nothing like data, as units have."""
        votes = self.votes(cells)
        return min(votes) >= 0 and votes.count(1) >= 2

    def _numbers_the_columns(self, cells: list[str]) -> bool:
        """Names such as 0, 1, 2 (pandas) or 2019, 2020, 2021."""
        pairs = [(_key(cell), column) for cell, column in zip(cells, self.columns, strict=False) if cell]
        numbers = [int(key) for key, _ in pairs if key.isdecimal() and len(key) < 5]
        words = [column.vote(key) for key, column in pairs if not key.isdecimal()]
        if len(numbers) < 3 - bool(words) or any(b != a + 1 for a, b in pairwise(numbers)):
            return False
        if words:
            return min(words) > 0
        strange = sum(column.is_strange(key) for key, column in pairs)
        return strange >= (1 if numbers[0] == 0 else len(numbers) / 2)


class _Seen:
    """The values seen in one column."""

    def __init__(self, cells: list[str]) -> None:
        self.counts: Counter[str] = Counter()
        for cell, count in Counter(cells).items():
            if (key := _key(cell)) not in MISSING:
                self.counts[key] += count
        total = self.counts.total()
        self.numbers = {key: value for key in self.counts if (value := any_number(key)) is not None}
        self.numeric = sum(self.counts[key] for key in self.numbers) > 0.7 * total
        self.truths = {truth(key) for key in self.counts} if 0 < len(self.counts) < 10 else {None}
        self.repeats = len(self.counts) <= total / 2

    def vote(self, key: str) -> float:
        if key in MISSING or not self.counts:
            return 0
        if any_number(key) is not None:
            if None not in self.truths:
                return 0 if truth(key) is None and len(self.truths) == 2 else -1
            return -1 if self.numbers else 0
        if key in self.counts:
            return -1
        if None not in self.truths and not self.numeric:
            # A y above yes and no is a name, but a yes above nothing but no is data.
            spelled_out = len(key) > 1 or len(self.truths) == 1
            return -1 if truth(key) is not None and spelled_out else 1
        return 1 if self.numeric else 0.6 if self.repeats else 0

    def is_named(self, key: str) -> bool:
        codes = self.counts.total() >= 8 and len(self.counts) == len(self.numbers) == 2
        return codes and key.isalpha() and len(key) > 3 and key not in MAYBE_MISSING and self.vote(key) > 0

    def is_strange(self, key: str) -> bool:
        """Whether a whole number is unlike the column's values, of which there are enough to tell."""
        values = list(self.numbers.values())
        if self.counts.total() < 5 or int(key[:9]) in values:
            return False
        return self.repeats or not any(value.is_integer() for value in values)


def _key(cell: str) -> str:
    return tidy(cell).casefold()
