"""Array types, and the checks that the kernels and the solvers share."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg.lapack import dpotrf, spotrf
from scipy.sparse import issparse

from idk.refusal import Refusal

Array = NDArray[Any]

LARGEST_TESTED = 1000
"""Matrices up to this size are tested whole for definiteness; of a larger one, a sample of the rows is."""

INDEFINITE = "is not positive semi-definite, so it is not a kernel matrix"


def as_rows(X: ArrayLike, name: str = "X") -> Array:
    """`X` as a finite, contiguous float matrix. It may share memory with `X`: do not write to it."""
    if issparse(X):
        raise Refusal(f"{name} is sparse; pass {name}.toarray().")
    try:
        rows = np.asarray(X, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise Refusal(f"{name} must be a matrix of numbers ({error}).") from None
    if rows.ndim != 2:
        raise Refusal(f"{name} must be a matrix with one row a sample, but its shape is {rows.shape}.")
    # The sum of squares is the quicker test, but it can overflow for finite numbers.
    if not math.isfinite(np.vdot(rows, rows)) and not np.isfinite(rows).all():
        raise Refusal(f"{name} contains NaN or infinity.")
    return rows


def as_square(K: ArrayLike, name: str = "The kernel matrix") -> Array:
    """`K` as a finite square matrix with at least one row."""
    K = as_rows(K, name)
    if K.shape[0] != K.shape[1] or not K.size:
        raise Refusal(f"{name} must be square and not empty, but it is {K.shape[0]}×{K.shape[1]}.")
    return K


def as_gram(K: ArrayLike, name: str = "The kernel matrix", sample: int = 200) -> Array:
    """`K` as a symmetric, positive semi-definite matrix. Past `LARGEST_TESTED` rows, `sample` are tested."""
    K = as_square(K, name)
    n = len(K)
    # Wide enough for a matrix that was computed in single precision.
    slack = 1e-7 * np.abs(K.diagonal()).sum() + 1e-300
    probe = np.cos(np.arange(n) * 2.4)
    if np.abs(K @ probe - probe @ K).max() > slack:
        raise Refusal(f"{name} is not symmetric, so it is not a kernel matrix.")
    if K.diagonal().min() < -slack:
        raise Refusal(f"{name} {INDEFINITE}.")
    # Single precision is twice as fast, and its rounding is below the slack. Only double precision refuses.
    part = K if n <= LARGEST_TESTED else K[np.ix_(*[some_rows(n, sample)] * 2)]
    if not any(_factors(part, slack, dtype) for dtype in (np.float32, np.float64)):
        raise Refusal(f"{name} {INDEFINITE}.")
    return K


def some_rows(n: int, most: int) -> Array:
    """All of `n` positions, or `most` of them at random but always the same."""
    return np.sort(np.random.default_rng(0).permutation(n)[:most])


def _factors(K: Array, shift: float, dtype: type) -> bool:
    """Whether K + shift·I has a Cholesky factor in this precision."""
    scaled: Array = np.empty(K.shape, dtype)
    with np.errstate(over="ignore"):
        np.multiply(K, 1 / shift, out=scaled, casting="same_kind")
    scaled += 1e-7  # too small to matter, but it keeps slow subnormal numbers out of the products
    scaled.flat[:: len(K) + 1] += 1
    factorise = spotrf if dtype is np.float32 else dpotrf
    factor, failed = factorise(scaled.T, lower=True, overwrite_a=True, clean=False)
    return not failed and bool(np.isfinite(factor.diagonal()).all())


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        span = f"at least {low}" if high == math.inf else f"from {low} to {high:,}"
        raise Refusal(f"{name} must be a whole number {span}, not {value!r}.")
    return int(value)


def within(name: str, value: Any, low: float, high: float = math.inf) -> float:
    """`value` as a float, if it is finite and from `low` to `high`."""
    if not isinstance(value, Real) or not math.isfinite(value) or not low <= float(value) <= high:
        span = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise Refusal(f"{name} must be a finite number {span}, not {value!r}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    """`value` as a float, if it is finite and above 0."""
    if not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise Refusal(f"{name} must be a finite number above 0, not {value!r}.")
    return float(value)
