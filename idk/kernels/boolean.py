"""Kernels that count the boolean formulas which two rows of bits both satisfy."""

import math
from dataclasses import dataclass

import numpy as np

from idk.arrays import Array, whole
from idk.kernels.base import Kernel


@dataclass(frozen=True)
class Conjunctive(Kernel):
    """k(x, z) = C(x·z, degree): the conjunctions of `degree` different bits that are true in both rows.

    >>> Conjunctive(degree=2)([[1, 1, 1, 0], [1, 1, 0, 1]]).tolist()
    [[3.0, 1.0], [1.0, 3.0]]
    """

    degree: int = 2

    def __post_init__(self) -> None:
        self._store(degree=whole("degree", self.degree, 0))

    def _gram(self, X: Array, Z: Array) -> Array:
        return _choose(_shared_ones(X, Z), self.degree)

    def _diag(self, X: Array) -> Array:
        return _choose(_ones(X), self.degree)


@dataclass(frozen=True)
class Disjunctive(Kernel):
    """The disjunctions of s = `degree` different bits that are true in both rows, of n bits each:

    k(x, z) = C(n, s) − C(n − |x|, s) − C(n − |z|, s) + C(n − |x| − |z| + x·z, s).
    """

    degree: int = 2

    def __post_init__(self) -> None:
        self._store(degree=whole("degree", self.degree, 1))

    def _gram(self, X: Array, Z: Array) -> Array:
        false_in_z = _choose(Z.shape[1] - _ones(Z), self.degree)
        false_in_both = _choose(_shared_ones(1 - X, 1 - Z), self.degree)
        return self._diag(X)[:, None] - (false_in_z - false_in_both)

    def _diag(self, X: Array) -> Array:
        n = X.shape[1]
        return _choose(np.array(n), self.degree) - _choose(n - _ones(X), self.degree)


def _bits(X: Array) -> Array:
    other = (X != 0) & (X != 1)
    if other.any():
        row, column = np.argwhere(other)[0]
        raise ValueError(
            f"Boolean kernels need 0s and 1s, but row {row}, column {column} holds {X[row, column]:g}. "
            "BitEncoder turns other columns into bits."
        )
    return X


def _ones(X: Array) -> Array:
    return _bits(X).sum(axis=1).astype(np.intp)


def _shared_ones(X: Array, Z: Array) -> Array:
    # Single precision counts exactly up to 16 million.
    return (_bits(X).astype(np.float32) @ _bits(Z).astype(np.float32).T).astype(np.intp)


def _choose(counts: Array, degree: int) -> Array:
    """C(count, degree) as floats, each rounded once from the exact integer."""
    most = int(counts.max(initial=0))
    try:
        return np.array([float(math.comb(count, degree)) for count in range(most + 1)]).take(counts)
    except OverflowError:
        raise ValueError(f"C({most}, {degree}) is too large for a float; use a lower degree.") from None
