"""The boolean kernels against brute-force feature counts, and the two decompositions."""

import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from idk.kernels import RBF, Conjunctive, Disjunctive, HomogeneousPolynomial, ImproperDeep, Polynomial
from idk.kernels.decompositions import conjunctive_weights, h

BITS = arrays(bool, (6, 7))


@pytest.mark.parametrize(("family", "formula"), [(Conjunctive, np.all), (Disjunctive, np.any)])
@given(X=BITS, degree=st.integers(1, 8))
def test_kernels_count_the_formulas_true_in_both_rows(family, formula, X, degree):
    features = np.array([formula(X[:, bits], axis=1) for bits in combinations(range(7), degree)], int)
    features = features.reshape(-1, len(X))
    assert_array_equal(family(degree)(X), features.T @ features)


def test_booleans_and_small_integers_are_counted_in_full():
    assert Conjunctive(2)(np.array([[1, 1, 1, 0], [1, 1, 0, 1]], bool)).tolist() == [[3, 1], [1, 3]]
    assert Conjunctive(1)(np.ones((1, 300), np.uint8))[0, 0] == 300
    assert Conjunctive(100)(np.ones((1, 200)))[0, 0] == float(math.comb(200, 100))


@given(BITS, st.integers(0, 7))
def test_h_rebuilds_the_homogeneous_polynomial(X, d):
    assert_array_equal(sum(h(s, d) * Conjunctive(s)(X) for s in range(d + 1)), HomogeneousPolynomial(d)(X))


@pytest.mark.parametrize("kernel", [RBF(0.8), Polynomial(4), ImproperDeep((8, 4))], ids=repr)
@given(X=BITS)
def test_g_rebuilds_a_dot_product_kernel(kernel, X):
    rows = np.hstack([X, ~X]).astype(float)
    weights = conjunctive_weights(lambda j: kernel.on_unit_vectors(j / 7)[0], 7)
    rebuilt = sum(weight * Conjunctive(s).normalized()(rows) for s, weight in enumerate(weights))
    assert weights.min() > -1e-9
    assert_allclose(rebuilt, kernel(rows / 7**0.5), atol=1e-9)
