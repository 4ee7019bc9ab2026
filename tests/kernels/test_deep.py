"""The network kernels, against reference values, the printed recursion and sampled networks."""

import tracemalloc

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binom

from idk.kernels import ArcCosine, HybridNetworks, ImproperDeep, RandomNetworks
from idk.kernels.angles import angles
from idk.kernels.bernstein import coefficients
from idk.kernels.printed import kernel_by_recursion, theorem_as_printed
from tests.reference import IMPROPER_DEEP

READOUTS = ["linear", "threshold"]


def pair(theta):
    return np.array([[2.0, 0.0], [0.3 * np.cos(theta), 0.3 * np.sin(theta)]])


@pytest.mark.parametrize("readout", READOUTS)
def test_reference_values(readout):
    for row in IMPROPER_DEEP["values"]:
        value = ImproperDeep(row["widths"], readout)(pair(float(row["theta"])))[0, 1]
        assert value == pytest.approx(float(row[readout]), abs=1e-10)


def test_reference_maclaurin_coefficients():
    for row in IMPROPER_DEEP["maclaurin"]:
        ours = ImproperDeep(row["widths"], row["readout"]).maclaurin(8)
        assert_allclose(ours, np.array(row["coefficients"], float), atol=1e-11)


def test_the_theorem_as_printed_matches_the_reference_and_is_not_the_kernel():
    for row in (row for row in IMPROPER_DEEP["values"] if max(row["widths"]) <= 16):
        ours = theorem_as_printed(row["widths"], float(row["theta"]))
        assert ours == pytest.approx(float(row["V_M0"]), rel=1e-9, abs=1e-40)
    assert theorem_as_printed([40], np.pi / 2) == pytest.approx(0.25**40)


@given(st.lists(st.integers(1, 7), min_size=1, max_size=4), st.floats(0, np.pi), st.sampled_from(READOUTS))
def test_the_fast_form_equals_the_printed_recursion(widths, theta, readout):
    expected = kernel_by_recursion(widths, theta, readout)
    assert ImproperDeep(widths, readout).at_angle(theta) == pytest.approx(expected, abs=1e-11)


def test_the_table_holds_at_the_largest_width_even_near_zero():
    p = np.concatenate([np.geomspace(1e-7, 0.01, 200), np.linspace(0.01, 1, 97)])
    direct = binom.pmf(np.arange(1025), 1024, p[:, None]) @ coefficients((1024, 32))
    assert_allclose(ImproperDeep((1024, 32, 2)).at_angle(p * np.pi), direct, atol=1e-9, rtol=0)


@pytest.mark.parametrize("readout", READOUTS)
@pytest.mark.parametrize(("widths", "bias"), [((3,), 0), ((4, 4, 4, 4), 0), ((8, 3), 1.0), ((40, 20), 0)])
def test_sampled_networks_agree_within_their_error(widths, bias, readout):
    count = 8000
    outputs = RandomNetworks(widths, count, readout, bias, seed=1).features(pair(1.0))
    products = count * outputs[0] * outputs[1]
    exact = ImproperDeep(widths, readout, bias)(pair(1.0))[0, 1]
    assert abs(products.mean() - exact) < 4 * products.std() / count**0.5


@pytest.mark.parametrize("readout", READOUTS)
def test_the_hybrid_is_unbiased_and_less_noisy(readout):
    X = pair(1.2)
    terms = np.ravel(list(HybridNetworks((8, 3), 3000, readout).terms(X[:1], X[1:])))
    plain = 3000 * RandomNetworks((8, 3), 3000, readout).features(X).prod(axis=0)
    assert abs(terms.mean() - ImproperDeep((8, 3), readout)(X)[0, 1]) < 4 * terms.std() / 3000**0.5
    assert terms.var() < plain.var() / 5


@pytest.mark.parametrize("readout", READOUTS)
@pytest.mark.parametrize("widths", [(5,), (6, 3)])
def test_the_relu_hybrid_agrees_with_sampled_relu_networks(widths, readout):
    X = pair(1.2)
    terms = np.ravel(list(HybridNetworks(widths, 2000, readout, activation="relu").terms(X[:1], X[1:])))
    plain = 60000 * RandomNetworks(widths, 60000, readout, seed=1, activation="relu").features(X).prod(axis=0)
    assert abs(terms.mean() - plain.mean()) < 4 * np.sqrt(terms.var() / 2000 + plain.var() / 60000)


def test_more_features_keep_the_first_ones():
    X = np.random.default_rng(0).normal(size=(50, 3))
    few, many = (RandomNetworks((40, 20), count).features(X) * count**0.5 for count in (7, 300))
    assert_allclose(few, many[:, :7])


def test_only_a_threshold_readout_feels_the_last_width():
    assert_allclose(ImproperDeep((4, 4))(pair(1)), ImproperDeep((4, 20))(pair(1)))
    assert not np.allclose(*(ImproperDeep((4, last), "threshold")(pair(1)) for last in (4, 20)))
    assert_allclose(2 * ImproperDeep((40,))(pair(1)), ArcCosine(0)(pair(1)))


def test_wide_networks_tend_to_cs0():
    errors = [
        np.abs(2 * ImproperDeep((n, 2))(pair(1)) - ArcCosine(0, 2)(pair(1))).max() for n in (4, 32, 256)
    ]
    assert errors[0] > errors[1] > errors[2]
    assert errors[2] < 1e-3


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("theta", [1e-9, 1e-4, 0.7, 3.1])
def test_arc_cosine_follows_cho_and_saul_in_high_precision(order, theta):
    with mpmath.workdps(50):
        angle = mpmath.mpf(theta)
        for _ in range(4):
            rest = mpmath.pi - angle
            value = (mpmath.sin(angle) + rest * mpmath.cos(angle) if order else rest) / mpmath.pi
            angle = mpmath.acos(value)
    assert ArcCosine(order, 4)(pair(theta))[0, 1] == pytest.approx(0.6**order * float(value), abs=1e-12)


def test_a_cosine_that_rounds_past_one():
    assert ImproperDeep((5,))([[1, 1, 1]])[0, 0] == 0.5


@pytest.mark.parametrize("scale", [1, 3, 0.1, 1e200, 1e-200])
def test_parallel_rows_have_no_angle_at_any_depth(scale):
    X = np.vstack([[1, 1, 0], np.random.default_rng(0).normal(size=(40, 3))])
    assert (ArcCosine(0, 3)(X).diagonal() == 1).all()
    assert (ArcCosine(0, 8)(X, scale * X).diagonal() == 1).all()


@pytest.mark.parametrize(
    "kernel", [ImproperDeep(), ArcCosine(0, 2), ArcCosine(1, 2), RandomNetworks()], ids=repr
)
def test_a_zero_row_gives_zero(kernel):
    assert not kernel([[0, 0], [1, 2]])[0].any()


@pytest.mark.parametrize("widths", [(1,), (3, 2), (12, 5, 4)])
@pytest.mark.parametrize("readout", ["linear", "threshold"])
def test_the_lookup_for_the_plane_equals_running_the_networks(widths, readout):
    X = np.vstack([np.random.default_rng(0).normal(size=(60, 2)), [[0, 0], [-1, 0], [0, 2], [-1, -0.0]]])
    kernel = RandomNetworks(widths, 50, readout)
    one_by_one = np.vstack([kernel.features(row[None]) for row in X])
    assert kernel.features(X) == pytest.approx(one_by_one, abs=1e-12)


def test_angles_keep_their_precision_at_the_ends_and_where_the_series_changes():
    offsets = np.geomspace(1e-12, 0.5, 300)
    theta = np.concatenate([offsets, np.pi / 3 + offsets, np.pi / 3 - offsets, np.pi / 2 - offsets])
    theta = np.append(theta, np.pi - theta)
    found = angles(np.array([[1.0, 0.0]]), np.column_stack([np.cos(theta), np.sin(theta)]))[0]
    np.testing.assert_allclose(found, theta, rtol=1e-10)


def test_a_deep_relu_matrix_needs_little_more_than_its_own_memory():
    X = np.random.default_rng(0).normal(size=(1500, 3))
    tracemalloc.start()
    K = ArcCosine(1, 3)(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.3 * K.nbytes
