"""From typed columns to bits."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from idk.arrays import Array
from idk.refusal import Refusal
from idk.tables.cells import Cells
from idk.tables.columns import infer_kind
from idk.tables.spellings import folded, show, truth

FEW_VALUES = 10
"""A number with at most this many values gets a threshold between each two."""
QUANTILES = np.arange(1, 8) / 8


class BitEncoder(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Encode each column as bits, learning from the training rows only.

    A boolean gives one bit, categories give one bit each, and a number gives a bit `x > t` for each
    threshold. A column with missing training cells gets a "missing" bit too. A missing cell or an
    unseen category sets none of the column's other bits. `negations` appends the complement of every bit.

    >>> frame = pd.DataFrame({"pet": ["cat", "dog", "eel"], "tame": ["yes", "no", None], "age": [1, 5, 5]})
    >>> encoder = BitEncoder().fit(frame)
    >>> encoder.get_feature_names_out().tolist()
    ['pet = cat', 'pet = dog', 'pet = eel', 'tame', 'tame missing', 'age > 1']
    >>> encoder.transform(frame)[2]
    array([0., 0., 1., 0., 1., 1.])
    """

    def __init__(self, negations: bool = False) -> None:
        self.negations = negations

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's categories or thresholds."""
        self.rules_ = [_learn(column) for column in self._columns(X, reset=True)]
        self.widths_ = np.array([len(rule.names("")) + rule.missing for rule in self.rules_])
        return self

    def transform(self, X: Any) -> Array:
        """The bits as floats, so that products of rows count and cannot overflow."""
        return self.bits(X, np.float64)

    def bits(self, X: Any, dtype: DTypeLike = bool) -> Array:
        """The bits in a type of one's choice. Booleans take an eighth of the memory."""
        check_is_fitted(self)
        columns = self._columns(X, reset=False)
        ends = self.widths_.cumsum()
        bits = np.zeros((len(columns[0]), ends[-1] * (2 if self.negations else 1)), dtype=dtype)
        for rule, column, end, width in zip(self.rules_, columns, ends, self.widths_, strict=True):
            missing = rule.fill(bits[:, end - width : end - rule.missing], column)
            if rule.missing:
                bits[:, end - 1] = missing
        if self.negations:
            bits[:, ends[-1] :] = bits[:, : ends[-1]] == 0
        return bits

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """What each bit says, such as "colour = red" or "age > 30"."""
        names = []
        for rule, column in zip(self.rules_, super().get_feature_names_out(input_features), strict=True):
            names += rule.names(column) + [f"{column} missing"] * rule.missing
        if self.negations:
            names += [f"not {name}" for name in names]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def _columns(self, X: Any, reset: bool) -> list[pd.Series]:
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=object if isinstance(X, list) else None, ensure_all_finite=False)
        elif 0 in X.shape:
            raise Refusal(f"X needs at least one row and one column, but its shape is {X.shape}.")
        validate_data(self, X, reset=reset, skip_check_array=True)
        return [column for _, column in pd.DataFrame(X).items()]


# A rule names a column's bits, and `fill` writes them into a block of zeros and returns the missing rows.


@dataclass(frozen=True)
class _Thresholds:
    missing: bool
    cuts: tuple[float, ...]
    is_bit: bool = False
    decimal: str = "."

    def names(self, column: str) -> list[str]:
        return [column] if self.is_bit else [f"{column} > {show(cut)}" for cut in self.cuts]

    def fill(self, block: Array, column: pd.Series) -> Array:
        if is_numeric_dtype(column):
            values = column.to_numpy(dtype=float, na_value=np.nan)
        else:
            cells = Cells("", *_codes(column), usual_decimal=self.decimal)
            values = cells.spread(cells.numbers, np.nan)
        block[:] = values[:, None] > np.array(self.cuts)
        return np.isnan(values)


@dataclass(frozen=True)
class _Pair:
    missing: bool
    meanings: dict[str, bool]

    def names(self, column: str) -> list[str]:
        return [column]

    def fill(self, block: Array, column: pd.Series) -> Array:
        codes, spellings = _codes(column)
        loose = {folded(text): bit for text, bit in self.meanings.items()}
        bits = [self.meanings.get(text, loose.get(folded(text), truth(text) is True)) for text in spellings]
        block[:, 0] = np.array([*bits, False])[codes]
        return codes < 0


@dataclass(frozen=True)
class _OneHot:
    missing: bool
    levels: tuple[str, ...]

    def names(self, column: str) -> list[str]:
        return [f"{column} = {level}" for level in self.levels]

    def fill(self, block: Array, column: pd.Series) -> Array:
        codes, spellings = _codes(column)
        exact = {level: place for place, level in enumerate(self.levels)}
        loose = {folded(level): place for level, place in exact.items()}
        places = np.array([exact.get(text, loose.get(folded(text), -1)) for text in spellings] + [-1])
        rows = np.flatnonzero(places[codes] >= 0)
        block[rows, places[codes[rows]]] = 1
        return codes < 0


def _learn(column: pd.Series) -> _Thresholds | _Pair | _OneHot:
    if is_numeric_dtype(column):
        return _thresholds(column.to_numpy(dtype=float, na_value=np.nan))
    cells = Cells("", *_codes(column))
    missing = bool((cells.codes < 0).any())
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _OneHot(missing, _sorted(cells))
    if cells.numeric or infer_kind(cells) == "number":
        return _thresholds(cells.spread(cells.numbers, np.nan), cells.own_decimal or ".")
    if cells.bits is not None:
        return _Pair(missing, dict(zip(cells.spellings, cells.bits, strict=True)))
    return _OneHot(missing, tuple(cells.levels))


def _sorted(cells: Cells) -> tuple[str, ...]:
    """Declared categories are all kept apart, however alike they are spelled."""
    keys = cells.numbers.tolist() if cells.numeric else map(str.casefold, cells.spellings)
    return tuple(text for _, text in sorted(zip(keys, cells.spellings, strict=True)))


def _thresholds(values: Array, decimal: str = ".") -> _Thresholds:
    known = values[~np.isnan(values)]
    missing = len(known) < len(values)
    levels = np.unique(known)
    if len(levels) <= 2 and (set(levels) <= {0, 1} or set(levels) <= {-1, 1}):
        return _Thresholds(missing, (0.0,), True, decimal)
    if len(levels) <= FEW_VALUES:
        cuts = levels[: max(1, len(levels) - 1)]
    else:
        cuts = np.unique(np.minimum(np.quantile(known, QUANTILES, method="lower"), levels[-2]))
    return _Thresholds(missing, tuple(cuts.tolist()), False, decimal)


def _codes(column: pd.Series) -> tuple[Array, list[str]]:
    """The column as text: each row's place among the spellings, or −1 if it is missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, levels = pd.factorize(column)
        return codes, [str(level) for level in levels]
    texts = np.array([str(value) for value in column], dtype=object)
    texts[column.isna().to_numpy()] = ""
    cells = Cells.of("", texts)
    return cells.codes, cells.spellings
