"""First-order steps: sequential minimal optimisation, and the optimality test that goes with it.

Variables with the same `groups` entry (0 or 1) keep their sum, so they move in pairs. If every
entry is −1 there is no sum, and they move one at a time. `g` is the gradient at `x`.
"""

import numpy as np

from idk.arrays import Array
from idk.compiled import Float, IndicesIn, Int, MatrixIn, Vector, VectorIn, compiled

NEGATIVE_CURVATURE = -1
_FLAT = 1e-15


@compiled(VectorIn, VectorIn, VectorIn, VectorIn, IndicesIn, Int)
def extremes(
    x: Array, g: Array, lower: Array, upper: Array, groups: Array, group: int
) -> tuple[int, float, float]:
    """The group's best variable to raise, its gradient, and the largest gradient that can be lowered."""
    best, low, high = -1, np.inf, -np.inf
    for i in range(len(x)):
        if g[i] < low and x[i] < upper[i] and groups[i] == group:
            best, low = i, g[i]
        if g[i] > high and x[i] > lower[i] and groups[i] == group:
            high = g[i]
    return best, low, high


@compiled(VectorIn, VectorIn, VectorIn, VectorIn, IndicesIn)
def certify(x: Array, g: Array, lower: Array, upper: Array, groups: Array) -> tuple[float, float, float]:
    """The duality gap, the largest violation of optimality, and the last group's multiplier."""
    gap = violation = multiplier = 0.0
    for group in range(groups.min(), groups.max() + 1):
        if group >= 0:
            _, low, high = extremes(x, g, lower, upper, groups, group)
            multiplier = high if low == np.inf else low if high == -np.inf else (low + high) / 2
        for i in range(len(x)):
            slope = g[i] - multiplier
            room = x[i] - lower[i] if slope > 0 else upper[i] - x[i]
            if groups[i] == group and room > 0:
                gap += abs(slope) * room
                violation = max(violation, abs(slope))
    return gap, violation, multiplier


@compiled(MatrixIn, Float, VectorIn, VectorIn, Vector)
def refresh(K: Array, ridge: float, linear: Array, x: Array, g: Array) -> float:
    """Recompute the gradient into `g`, and return the size of its largest term, which sets its rounding."""
    size = np.empty(len(x))
    for j in range(len(x)):
        g[j] = linear[j] + ridge * x[j]
        size[j] = abs(g[j])
    for i in range(len(x)):
        if x[i] != 0:
            for j in range(len(x)):
                g[j] += x[i] * K[i, j]
                size[j] += abs(x[i] * K[i, j])
    return float(size.max())


@compiled(MatrixIn, VectorIn, Float, Vector, Vector, VectorIn, VectorIn, IndicesIn, Int)
def pair_steps(
    K: Array,
    diag: Array,
    ridge: float,
    x: Array,
    g: Array,
    lower: Array,
    upper: Array,
    groups: Array,
    steps: int,
) -> int:
    """Move up to `steps` pairs, chosen by second-order gain (Fan, Chen and Lin 2005). Return how many."""
    last_group = groups.max()
    for done in range(steps):
        i, violation = -1, 0.0
        for group in range(last_group + 1):
            best, low, high = extremes(x, g, lower, upper, groups, group)
            if high - low > violation:
                i, violation = best, high - low
        if i < 0:
            return done
        j, gain, row = -1, 0.0, K[i]
        for k in range(len(x)):
            slope = max(g[k] - g[i], 0.0)
            scale = diag[i] + diag[k]
            square = slope * slope * (x[k] > lower[k]) * (groups[k] == groups[i])
            curvature = max(scale - 2 * row[k], _FLAT * scale + 1e-100)
            if square > gain * curvature:
                j, gain = k, square / curvature
        if j < 0:
            return done
        scale = diag[i] + diag[j]
        if scale - 2 * row[j] < -1e-5 * scale:
            return NEGATIVE_CURVATURE
        room_i, room_j = upper[i] - x[i], x[j] - lower[j]
        step = min((g[j] - g[i]) / max(scale - 2 * row[j], _FLAT * scale + 1e-100), room_i, room_j)
        x[i] = upper[i] if step == room_i else x[i] + step
        x[j] = lower[j] if step == room_j else x[j] - step
        for k in range(len(x)):
            g[k] += step * (row[k] - K[j, k])
        g[i] += step * ridge
        g[j] -= step * ridge
    return steps


@compiled(MatrixIn, VectorIn, Float, Vector, Vector, VectorIn, VectorIn, Int)
def single_steps(
    K: Array, diag: Array, ridge: float, x: Array, g: Array, lower: Array, upper: Array, steps: int
) -> int:
    """Move up to `steps` single variables, each the one that gains most. Return how many."""
    inverse, last = 1 / np.maximum(diag, 1e-100), 0
    for done in range(steps):
        i, gain, target = -1, 0.0, 0.0
        for k in range(len(x)):
            value = min(max(x[k] - g[k] * inverse[k], lower[k]), upper[k])
            drop = (x[k] - value) * (g[k] + diag[k] * (value - x[k]) / 2)
            if drop > gain:
                i, gain, target = k, drop, value
        if i < 0:
            return done
        if abs(K[i, last]) > (0.5 + 1e-5) * (diag[i] + diag[last]):
            return NEGATIVE_CURVATURE
        step, last = target - x[i], i
        x[i] = target
        for k in range(len(x)):
            g[k] += step * K[i, k]
        g[i] += step * ridge
    return steps
