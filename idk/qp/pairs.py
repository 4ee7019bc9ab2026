"""First-order steps: sequential minimal optimisation.

Variables with the same `groups` entry (0 or 1) keep their sum, so they move in pairs. `g` is the
gradient at `x`. The loops over all variables have no branches, so they compile to vector instructions.
"""

import numpy as np

from idk.arrays import Array
from idk.compiled import Float, IndicesIn, Int, MatrixIn, Vector, VectorIn, compiled

NEGATIVE_CURVATURE = -1
_FLAT = 1e-15
_INDEX = 2**20 - 1


@compiled(Float, Int)
def _bid(score: float, index: int) -> int:
    """The score's bits, the last of them replaced by the index: the highest bid names the best score.

    A negative score gives a negative bid, and a score of 0 a bid of at most `_INDEX`.
    """
    return int(np.float64(score).view(np.int64)) & ~_INDEX | index


@compiled(Float, Float)
def _stop(value: float, bound: float) -> float:
    return np.inf if value == bound else 0.0


@compiled(VectorIn, VectorIn, Float)
def _steepest(g: Array, no_rise: Array, ceiling: float) -> int:
    """The variable with the least gradient that can rise, given the gradient `ceiling` of one that can."""
    best = 0
    for k in range(len(g)):
        best = max(best, _bid(ceiling - g[k] - no_rise[k], k))
    return best & _INDEX


@compiled(VectorIn, VectorIn, VectorIn, VectorIn, Float, Float)
def _partner(g: Array, no_fall: Array, diag: Array, row: Array, own_slope: float, own_diag: float) -> int:
    """The variable whose fall gains most against a given one's rise, or −1 if none gains."""
    best = 0
    for k in range(len(g)):
        slope, scale = max(g[k] - own_slope - no_fall[k], 0.0), own_diag + diag[k]
        best = max(best, _bid(slope * slope / max(scale - 2 * row[k], _FLAT * scale + 1e-100), k))
    return best & _INDEX if best > _INDEX else -1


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
    """Move up to `steps` pairs, chosen by second-order gain (Fan, Chen and Lin 2005). Return how many.

    The groups take turns. `no_rise` and `no_fall` are infinite for the variables that a group cannot move.
    """
    count, idle = groups.max() + 1, 0
    no_rise, no_fall = np.full((count, len(x)), np.inf), np.full((count, len(x)), np.inf)
    for k in range(len(x)):
        no_rise[groups[k], k], no_fall[groups[k], k] = _stop(x[k], upper[k]), _stop(x[k], lower[k])
    risers = [int(np.argmin(g + stops)) for stops in no_rise]
    for done in range(steps):
        group = done % count
        i = _steepest(g, no_rise[group], g[risers[group]])
        j = _partner(g, no_fall[group], diag, K[i], g[i] + no_rise[group, i], diag[i])
        idle = idle + 1 if j < 0 else 0
        if idle == count:
            return done
        if idle:
            continue
        scale = diag[i] + diag[j]
        if scale - 2 * K[i, j] < -1e-5 * scale:
            return NEGATIVE_CURVATURE
        room_i, room_j = upper[i] - x[i], x[j] - lower[j]
        step = min((g[j] - g[i]) / max(scale - 2 * K[i, j], _FLAT * scale + 1e-100), room_i, room_j)
        x[i] = upper[i] if step == room_i else min(x[i] + step, upper[i])
        x[j] = lower[j] if step == room_j else max(x[j] - step, lower[j])
        for k in (i, j):
            no_rise[group, k], no_fall[group, k] = _stop(x[k], upper[k]), _stop(x[k], lower[k])
        risers[group] = j if x[j] < upper[j] else i
        for k in range(len(x)):
            g[k] += step * (K[i, k] - K[j, k])
        g[i] += step * ridge
        g[j] -= step * ridge
    return steps


@compiled(MatrixIn, VectorIn, Float, Vector, Vector, VectorIn, VectorIn, Int)
def single_steps(
    K: Array, diag: Array, ridge: float, x: Array, g: Array, lower: Array, upper: Array, steps: int
) -> int:
    """Move up to `steps` single variables, each the one that gains most. Return how many."""
    inverse, targets, last = 1 / np.maximum(diag, 1e-100), np.empty(len(x)), 0
    for done in range(steps):
        best = 0
        for k in range(len(x)):
            targets[k] = target = min(max(x[k] - g[k] * inverse[k], lower[k]), upper[k])
            best = max(best, _bid((x[k] - target) * (g[k] + diag[k] * (target - x[k]) / 2), k))
        if best <= _INDEX:
            return done
        i = best & _INDEX
        if abs(K[i, last]) > (0.5 + 1e-5) * (diag[i] + diag[last]):
            return NEGATIVE_CURVATURE
        step, last = targets[i] - x[i], i
        x[i] = targets[i]
        for k in range(len(x)):
            g[k] += step * K[i, k]
        g[i] += step * ridge
    return steps
