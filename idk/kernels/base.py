"""What every kernel offers, and the normalised, scaled and summed forms."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from idk.arrays import Array, as_rows, whole, within
from idk.compiled import Matrix, VectorIn, compiled
from idk.refusal import Refusal


@dataclass(frozen=True)
class Kernel(ABC):
    """A positive semi-definite kernel. A subclass declares its fields, `_gram` and `_diag`."""

    __array_ufunc__ = None  # so that a NumPy number times a kernel is a kernel

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        """The matrix of k(x, z). `k(X)` and `k(X, X)`, with the same object twice, are training matrices."""
        rows = as_rows(X)
        columns = rows if Z is None or Z is X else as_rows(Z, "Z").view()
        if rows.shape[1] != columns.shape[1]:
            raise Refusal(f"X has {rows.shape[1]} columns, but Z has {columns.shape[1]}.")
        return self._gram(rows, columns)

    def diag(self, X: ArrayLike) -> Array:
        """k(x, x) for each row, without the rest of the matrix."""
        return self._diag(as_rows(X))

    def normalized(self) -> "Kernel":
        """k(x, z) / √(k(x, x) k(z, z))."""
        return Normalized(self)

    def maclaurin(self, order: int) -> Array:
        """a_0 … a_order in k(x, z) = Σ a_s (x·z)^s on unit vectors, for a dot-product kernel."""
        return self._maclaurin(whole("order", order, 0, 1000))

    def on_unit_vectors(self, t: ArrayLike) -> Array:
        """k(x, z) for unit vectors with x·z = t: the function that `maclaurin` expands."""
        cos = np.atleast_1d(np.asarray(t, dtype=float))
        if not (np.abs(cos) <= 1).all():
            raise Refusal("The dot product of two unit vectors lies between -1 and 1.")
        return self([[1.0, 0.0]], np.column_stack([cos, np.sqrt(1 - cos**2)]))[0]

    def __add__(self, other: "Kernel") -> "Kernel":
        if not isinstance(other, Kernel):
            return NotImplemented
        return Sum(tuple(term for k in (self, other) for term in (k.terms if isinstance(k, Sum) else (k,))))

    def __radd__(self, other: int) -> "Kernel":
        return self if isinstance(other, int) and other == 0 else NotImplemented  # the start of sum()

    def __mul__(self, factor: float) -> "Kernel":
        return Scaled(self, factor) if isinstance(factor, Real) else NotImplemented

    __rmul__ = __mul__

    @abstractmethod
    def _gram(self, X: Array, Z: Array) -> Array:
        """A new matrix, for checked inputs. `Z is X` for a training matrix."""

    @abstractmethod
    def _diag(self, X: Array) -> Array:
        """A new vector, for checked inputs."""

    def _maclaurin(self, order: int) -> Array:
        raise Refusal(f"{self!r} is not a dot-product kernel, so it has no Maclaurin series.")

    def _store(self, **checked: Any) -> None:
        """Replace fields by their checked values, from `__post_init__`."""
        for name, value in checked.items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True, repr=False)
class Normalized(Kernel):
    """k(x, z) / √(k(x, x) k(z, z)).

    A row with k(x, x) = 0 gets 0 everywhere, except 1 on a training matrix's diagonal and in `diag`.
    """

    kernel: Kernel

    def _gram(self, X: Array, Z: Array) -> Array:
        K = np.ascontiguousarray(self.kernel._gram(X, Z), float)
        rows = inverse_root(K.diagonal() if Z is X else self.kernel._diag(X))
        _scale(K, rows, rows if Z is X else inverse_root(self.kernel._diag(Z)))
        if Z is X:
            np.fill_diagonal(K, 1.0)
        return K

    def _diag(self, X: Array) -> Array:
        return np.ones(len(X))

    def _maclaurin(self, order: int) -> Array:
        return self.kernel._maclaurin(order) * inverse_root(self.kernel.on_unit_vectors(1.0)) ** 2

    def __repr__(self) -> str:
        inner = f"({self.kernel!r})" if isinstance(self.kernel, Scaled | Sum) else repr(self.kernel)
        return f"{inner}.normalized()"


@dataclass(frozen=True, repr=False)
class Scaled(Kernel):
    """factor · k(x, z), with factor ≥ 0."""

    kernel: Kernel
    factor: float

    def __post_init__(self) -> None:
        self._store(factor=within("A kernel's factor", self.factor, 0))

    def _gram(self, X: Array, Z: Array) -> Array:
        return self.factor * self.kernel._gram(X, Z)

    def _diag(self, X: Array) -> Array:
        return self.factor * self.kernel._diag(X)

    def _maclaurin(self, order: int) -> Array:
        return self.factor * self.kernel._maclaurin(order)

    def __repr__(self) -> str:
        inner = f"({self.kernel!r})" if isinstance(self.kernel, Scaled | Sum) else repr(self.kernel)
        return f"{self.factor!r} * {inner}"


@dataclass(frozen=True, repr=False)
class Sum(Kernel):
    """k₁(x, z) + k₂(x, z) + …"""

    terms: tuple[Kernel, ...]

    def _gram(self, X: Array, Z: Array) -> Array:
        return sum((term._gram(X, Z) for term in self.terms), np.zeros((len(X), len(Z))))

    def _diag(self, X: Array) -> Array:
        return sum((term._diag(X) for term in self.terms), np.zeros(len(X)))

    def _maclaurin(self, order: int) -> Array:
        return sum((term._maclaurin(order) for term in self.terms), np.zeros(order + 1))

    def __repr__(self) -> str:
        return " + ".join(map(repr, self.terms))


def inverse_root(values: Array) -> Array:
    """1/√v, and 0 where v is 0."""
    return np.divide(1.0, np.sqrt(np.maximum(values, 0)), out=np.zeros(values.shape), where=values > 0)


@compiled(Matrix, VectorIn, VectorIn)
def _scale(K: Array, rows: Array, columns: Array) -> None:
    """Scale `K` in place. The two factors are applied in turn, as their product can overflow."""
    for i in range(len(rows)):
        for j in range(len(columns)):
            K[i, j] *= rows[i]
        for j in range(len(columns)):
            K[i, j] *= columns[j]
