"""How far a point is from the optimum. `g` is the gradient at `x`, and `groups` is as in `Problem`."""

import numpy as np

from idk.arrays import Array
from idk.compiled import Float, IndicesIn, Int, MatrixIn, Vector, VectorIn, compiled


@compiled(VectorIn, VectorIn, VectorIn, VectorIn, IndicesIn, Int)
def _extremes(
    x: Array, g: Array, lower: Array, upper: Array, groups: Array, group: int
) -> tuple[float, float]:
    """The group's least gradient among variables that can rise, and its largest among those that can fall."""
    low, high = np.inf, -np.inf
    for i in range(len(x)):
        if g[i] < low and x[i] < upper[i] and groups[i] == group:
            low = g[i]
        if g[i] > high and x[i] > lower[i] and groups[i] == group:
            high = g[i]
    return low, high


@compiled(VectorIn, VectorIn, VectorIn, VectorIn, IndicesIn, Int, Float)
def _gap(
    x: Array, g: Array, lower: Array, upper: Array, groups: Array, group: int, multiplier: float
) -> float:
    """The most that the group can gain on the tangent plane. Any multiplier gives a valid bound."""
    gap = 0.0
    for i in range(len(x)):
        slope = g[i] - multiplier
        gap += max(slope * (x[i] - lower[i]), slope * (x[i] - upper[i])) * (groups[i] == group)
    return gap


@compiled(VectorIn, VectorIn, VectorIn, VectorIn, IndicesIn)
def _tangent(x: Array, g: Array, lower: Array, upper: Array, groups: Array) -> tuple[float, float, float]:
    """As `certify`, for the one plane with slope `g`."""
    gap = violation = multiplier = 0.0
    for group in range(groups.min(), groups.max() + 1):
        low, high = _extremes(x, g, lower, upper, groups, group)
        if group < 0:
            return _gap(x, g, lower, upper, groups, group, 0.0), max(-low, high, 0.0), 0.0
        low, high = high if low == np.inf else low, low if high == -np.inf else high
        multiplier = (low + high) / 2
        violation = max(violation, (high - low) / 2)
        least = np.inf
        for candidate in (low, multiplier, high):
            least = min(least, _gap(x, g, lower, upper, groups, group, candidate))
        gap += least
    return gap, violation, multiplier


@compiled(VectorIn, VectorIn, VectorIn, VectorIn, VectorIn, IndicesIn)
def certify(
    x: Array, g: Array, linear: Array, lower: Array, upper: Array, groups: Array
) -> tuple[float, float, float]:
    """The duality gap, the largest violation of optimality, and the last group's multiplier.

    The gap is the better of two tangent planes': at x, and at x stretched by the violation. In an SVM
    the stretch lifts every free row over the margin, so that a large C does not multiply its shortfall.
    """
    gap, violation, multiplier = _tangent(x, g, lower, upper, groups)
    size = np.abs(linear).max()
    if violation < size:
        stretch, quadratic = violation / size, g - linear
        stretched, _, _ = _tangent(x, g + stretch * quadratic, lower, upper, groups)
        gap = min(gap, stretched + stretch**2 * abs((x * quadratic).sum()) / 2)
    return gap, violation, multiplier


@compiled(MatrixIn, Float, VectorIn, VectorIn, Vector)
def refresh(K: Array, ridge: float, linear: Array, x: Array, g: Array) -> float:
    """Recompute the gradient into `g`. Return its rounding error, in units of the machine's precision."""
    size = np.empty(len(x))
    for j in range(len(x)):
        g[j] = linear[j] + ridge * x[j]
        size[j] = abs(g[j])
    for i in range(len(x)):
        if x[i] != 0:
            for j in range(len(x)):
                g[j] += x[i] * K[i, j]
                size[j] += abs(x[i] * K[i, j])
    return float(size.max()) * max(4.0, np.count_nonzero(x) ** 0.5)
