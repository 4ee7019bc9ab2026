"""Angles between rows, exact enough for deep kernels, and fast tables of functions of the angle."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from idk.arrays import Array
from idk.compiled import Matrix, MatrixIn, Vector, compiled
from idk.kernels.base import inverse_root
from idk.kernels.elementary import arccos

_PARALLEL = 1e-14
"""Unit vectors closer than this differ only by the rounding of their normalisation."""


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
    arccos(theta)
    _from_chords(theta, np.ascontiguousarray(U), np.ascontiguousarray(V))
    return theta


@compiled(Matrix, MatrixIn, MatrixIn)
def _from_chords(theta: Array, U: Array, V: Array) -> None:
    for i in range(len(U)):
        for j in range(len(V)):
            if not abs(theta[i, j] - math.pi / 2) < math.pi / 2 - 2e-3:  # also catches NaN
                apart = together = 0.0
                for k in range(U.shape[1]):
                    apart += (U[i, k] - V[j, k]) ** 2
                    together += (U[i, k] + V[j, k]) ** 2
                angle = 2 * math.atan2(math.sqrt(apart), math.sqrt(together))
                theta[i, j] = angle if angle > _PARALLEL else 0.0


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
