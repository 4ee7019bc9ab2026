"""Second-order steps: minimise over the variables that are strictly between their bounds.

Each Newton step runs until a variable meets its bound; that variable leaves the Cholesky factor,
and the next step starts. A small shift makes singular matrices factorable. It turns a flat
direction into a very long step, which is what carries variables to their bounds at a large C.
"""

import numpy as np
from scipy.linalg.lapack import dpotrf

from idk.arrays import INDEFINITE, Array
from idk.compiled import IndicesIn, Int, Matrix, MatrixIn, Vector, VectorIn, compiled
from idk.refusal import Refusal


def minimise_face(H: Array, x: Array, g: Array, lower: Array, upper: Array, groups: Array, most: int) -> int:
    """Improve `x` in place, for Hessian `H` and gradient `g`, by at most `most` steps. Return how many."""
    diag = H.diagonal() + 1e-6 * (H.trace() / len(H) or 1.0)
    for shift in (1e-13, 1e-10, 1e-7, 1e-4):
        shifted = H.copy()
        shifted.flat[:: len(H) + 1] += shift * diag
        factor, failed = dpotrf(shifted.T, lower=True, overwrite_a=True, clean=False)
        if not failed:
            return _descend(H, factor.T, x, g, lower, upper, groups, most)
    raise Refusal(f"The kernel matrix {INDEFINITE}.")


@compiled(MatrixIn, Vector)
def _forward(R: Array, v: Array) -> None:
    """Solve Rᵀz = v in place, for upper triangular R."""
    for i in range(len(v)):
        v[i] /= R[i, i]
        head, row, tail = v[i], R[i, i + 1 :], v[i + 1 :]
        for j in range(len(tail)):
            tail[j] -= head * row[j]


@compiled(VectorIn, VectorIn)
def _dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@compiled(Vector, VectorIn)
def _remove(v: Array, direction: Array) -> None:
    """Make `v` orthogonal to `direction`."""
    share = _dot(v, direction) / max(_dot(direction, direction), 1e-300)
    for i in range(len(v)):
        v[i] -= share * direction[i]


@compiled(MatrixIn, VectorIn, MatrixIn, VectorIn)
def _newton_direction(R: Array, g: Array, sums: Array, free: Array) -> Array:
    """Minimise ½‖Rd‖² + g·d over the d that are orthogonal to each row of `sums`."""
    d = -g * free
    normals = sums.copy()
    for k in range(len(sums)):
        _remove(d, sums[k])
        _forward(R, normals[k])
        if k:
            _remove(normals[k], normals[0])
    _forward(R, d)
    for k in range(len(sums)):
        _remove(d, normals[k])
    for i in range(len(d) - 1, -1, -1):
        d[i] = (d[i] - _dot(R[i, i + 1 :], d[i + 1 :])) / R[i, i]
    for k in range(len(sums)):
        _remove(d, sums[k])
    return d


@compiled(Matrix, Int)
def _drop(R: Array, k: int) -> None:
    """Turn row and column `k` of RᵀR into the identity's, by Givens rotations."""
    spill = R[k].copy()
    for i in range(len(R)):
        R[k, i] = R[i, k] = 1.0 if i == k else 0.0
    for i in range(k + 1, len(R)):
        if spill[i] != 0:
            length = np.hypot(R[i, i], spill[i])
            cos, sin = R[i, i] / length, spill[i] / length
            row, tail = R[i, i:], spill[i:]
            for j in range(len(row)):
                row[j], tail[j] = cos * row[j] + sin * tail[j], cos * tail[j] - sin * row[j]


@compiled(MatrixIn, Matrix, Vector, Vector, VectorIn, VectorIn, IndicesIn, Int)
def _descend(
    H: Array, R: Array, x: Array, g: Array, lower: Array, upper: Array, groups: Array, most: int
) -> int:
    n = len(x)
    free, change = np.ones(n), np.empty(n)
    sums = np.zeros((groups.max() + 1, n))
    for i in range(n):
        if groups[i] >= 0:
            sums[groups[i], i] = 1.0
    for steps in range(1, most + 1):
        d = _newton_direction(R, g, sums, free)
        slope = _dot(g, d)
        if not slope < 0:
            return steps
        for i in range(n):
            change[i] = _dot(H[i], d) if free[i] else 0.0
        curvature = _dot(d, change)
        # Along a flat direction the shift shortens the step, so go on to the line's true minimum.
        step, blocker = min(-slope / curvature, 1e3) if curvature > 0 else 1e3, -1
        for i in range(n):
            if d[i] != 0:
                reach = ((upper[i] if d[i] > 0 else lower[i]) - x[i]) / d[i]
                if reach < step:
                    step, blocker = reach, i
        for i in range(n):
            x[i] = min(max(x[i] + step * d[i], lower[i]), upper[i])
            g[i] += step * change[i]
        if blocker < 0:
            return steps
        x[blocker] = upper[blocker] if d[blocker] > 0 else lower[blocker]
        free[blocker] = 0.0
        for k in range(len(sums)):
            sums[k, blocker] = 0.0
        _drop(R, blocker)
    return most
