"""exp and arccos of whole matrices, to full precision.

They are most of a Gram matrix's cost, and NumPy computes them one number at a time on most processors.
A polynomial without branches compiles to vector instructions.
"""

import math

import numpy as np

from idk.arrays import Array
from idk.compiled import Float, Matrix, compiled

# Taylor coefficients, highest first: of exp(r) for |r| ≤ ln 2 / 2, and of arcsin(s)/s in s² for |s| ≤ ½.
_EXP = np.array([1 / math.factorial(k) for k in reversed(range(14))])
_ARCSIN = np.array([math.comb(2 * k, k) / 4**k / (2 * k + 1) for k in reversed(range(23))])


@compiled(Matrix, Float)
def decay(values: Array, rate: float) -> None:
    """Replace each v ≥ 0 by exp(−rate·v), but at least e⁻²⁰⁰.

    Values near underflow slow every later product many times over, and change no result.
    """
    flat = values.reshape(-1)
    for i in range(len(flat)):
        x = -200.0 if rate * flat[i] > 200 else -rate * flat[i]
        k = np.floor(x * (1 / math.log(2)) + 0.5)
        r, series = x - k * math.log(2), 0.0
        for term in range(14):
            series = series * r + _EXP[term]
        power_of_two = np.int64((np.int32(k) + 1023) << 52).view(np.float64)  # k in the exponent's bits
        flat[i] = series * power_of_two


@compiled(Matrix)
def arccos(values: Array) -> None:
    """Replace each value by its arc cosine, which is NaN outside [−1, 1]."""
    flat = values.reshape(-1)
    for i in range(len(flat)):
        cos = flat[i]
        # Beyond ±½ the series would crawl, so take the half angle, whose sine is √((1 − |cos|)/2).
        halved = abs(cos) > 0.5
        square, series = (1 - abs(cos)) / 2 if halved else cos * cos, 0.0
        for term in range(23):
            series = series * square + _ARCSIN[term]
        arcsin = math.sqrt(square) * series
        acute = 2 * arcsin if halved else math.pi / 2 - arcsin
        flat[i] = acute if cos > 0 else math.pi - acute
