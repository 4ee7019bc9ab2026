"""Angles between rows, exact enough for deep kernels, and fast tables of functions of the angle."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from idk.arrays import Array
from idk.compiled import MatrixIn, Vector, compiled
from idk.kernels.base import inverse_root

_PARALLEL = 1e-14
"""Unit vectors closer than this differ only by the rounding of their normalisation."""
_NEAR = math.cos(2e-3)
_ARCSIN = np.array([math.comb(2 * k, k) / 4**k / (2 * k + 1) for k in reversed(range(23))])
"""The Taylor coefficients of arcsin(s)/s in s², highest first: enough for |s| ≤ ½."""


def directions(X: Array) -> tuple[Array, Array]:
    """Each row's unit vector and length. A zero row stays zero."""
    largest = np.abs(X).max(axis=1, initial=0.0)
    scaled = X / np.where(largest > 0, largest, 1.0)[:, None]  # so that squaring cannot overflow
    squares = np.einsum("ij,ij->i", scaled, scaled)
    return scaled * inverse_root(squares)[:, None], largest * np.sqrt(squares)


def angles(U: Array, V: Array) -> Array:
    """The angles between the unit rows of `U` and `V`; exactly 0 for parallel rows.

    The arc cosine of a rounded 1 is 1e-8, and each layer of a deep kernel takes about a square root
    of that. So angles near 0 and π come from the chord.
    """
    theta = U @ V.copy().T  # the copy avoids NumPy's slow path for a matrix times its own transpose
    cos = theta.reshape(-1)
    near = np.flatnonzero((cos > _NEAR) | (cos < -_NEAR))
    _arccos(cos)
    step = 2**16 // (U.shape[1] + 1) + 1
    for start in range(0, len(near), step):
        i, j = np.divmod(near[start : start + step], len(V))
        u, v = U[i], V[j]
        angle = 2 * np.arctan2(np.linalg.norm(u - v, axis=1), np.linalg.norm(u + v, axis=1))
        theta[i, j] = np.where(angle > _PARALLEL, angle, 0.0)
    return theta


@compiled(Vector)
def _arccos(values: Array) -> None:
    """`np.arccos` in place, to full precision, as a polynomial that compiles to vector instructions.

    Without AVX-512, NumPy takes 23 ns a number where this takes 5. The IDK's matrix then takes 1.8 times
    as long as `rbf_kernel`, and the benchmark allows 1.5.
    """
    for i in range(len(values)):
        cos = values[i]
        # Beyond ±½ the series would crawl, so take the half angle, whose sine is √((1 − |cos|)/2).
        halved = abs(cos) > 0.5
        square, series = (1 - abs(cos)) / 2 if halved else cos * cos, 0.0
        for term in range(23):
            series = series * square + _ARCSIN[term]
        arcsin = math.sqrt(square) * series
        acute = 2 * arcsin if halved else math.pi / 2 - arcsin
        values[i] = acute if cos > 0 else math.pi - acute


@dataclass(frozen=True, eq=False)
class AngleTable:
    """A cubic spline of a smooth function on [0, π]; one row of `pieces` for each even step."""

    pieces: Array

    @classmethod
    def through(cls, values: Array) -> "AngleTable":
        """The table through `values` at evenly spaced angles from 0 to π."""
        pieces = CubicSpline(np.arange(len(values)), values).c.T
        return cls(np.ascontiguousarray(np.vstack([pieces, [0.0, 0.0, 0.0, values[-1]]])))

    def overwrite(self, theta: Array) -> Array:
        """Replace each angle of a contiguous array by the function's value, and return the array."""
        _look_up(theta.reshape(-1), self.pieces)
        return theta


@compiled(Vector, MatrixIn)
def _look_up(theta: Array, pieces: Array) -> None:
    last = len(pieces) - 1
    for i in range(len(theta)):
        position = theta[i] * (last / math.pi)
        k = min(max(int(position), 0), last)
        u = position - k
        theta[i] = ((pieces[k, 0] * u + pieces[k, 1]) * u + pieces[k, 2]) * u + pieces[k, 3]
