"""The vectorised exp and arccos, against NumPy's."""

import numpy as np
from numpy.testing import assert_allclose

from idk.kernels.elementary import arccos, decay


def test_decay_is_the_exponential_down_to_its_floor():
    given = np.append(np.geomspace(1e-20, 1e3, 5000), [0.0, 1e308, np.inf]).reshape(1, -1)
    values = given.copy()
    decay(values, 0.5)
    exponent = np.minimum(0.5 * given, 200)
    assert (np.abs(values / np.exp(-exponent) - 1) <= 5e-16 + 1e-16 * exponent).all()
    assert values[0, -3] == 1


def test_arccos_keeps_its_precision_at_the_ends_and_the_seams():
    offsets = np.append(0.0, np.geomspace(1e-17, 0.5, 1000))
    positive = np.array([offsets, 0.5 - offsets, 0.5 + offsets, 1 - offsets])
    given = np.vstack([positive, -positive])
    values = given.copy()
    arccos(values)
    assert_allclose(values, np.arccos(given), rtol=1e-15)


def test_arccos_marks_a_cosine_that_rounding_pushed_past_one():
    values = np.nextafter([[1.0, -1.0]], [[2.0, -2.0]])
    arccos(values)
    assert np.isnan(values).all()
