"""The exact ReLU kernel, against reference values, sampled networks and its limits."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.fft import dct

from idk import Refusal
from idk.kernels import ArcCosine, DeepReLU, HybridNetworks, RandomNetworks, parse_kernel
from tests.reference import DEEP_RELU


def circle(turns, dimension):
    return np.column_stack([np.cos(turns), np.sin(turns), np.zeros((len(turns), dimension - 2))])


def test_it_matches_the_reference_values():
    assert len(DEEP_RELU) == 40
    for case in DEEP_RELU:
        K = DeepReLU(case["widths"])(circle(np.radians([0, case["degrees"]]), case["d"]))
        assert K[0, 0] == pytest.approx(1 / (4 * case["d"]), rel=1e-12)
        assert K[0, 1] == pytest.approx(case["K"], abs=1e-5 * K[0, 0])


@pytest.mark.parametrize("widths", [(3,), (1, 2), (2, 3), (9, 4)])
@pytest.mark.parametrize(("columns", "bias"), [(1, 0), (1, 0.7), (2, 0), (4, 1)])
def test_sampled_networks_land_on_it(widths, columns, bias):
    X, count = np.random.default_rng(1).normal(size=(5, columns)), 40_000
    f = RandomNetworks(widths, count, bias=bias, activation="relu").features(X) * count**0.5
    products = f[:, None] * f
    errors = products.std(axis=2) / count**0.5
    assert (np.abs(DeepReLU(widths, bias)(X) - products.mean(axis=2)) <= 4 * errors + 1e-12).all()


def test_the_hybrid_tells_it_from_cs1():
    X = circle(np.radians([0, 170]), 2)
    terms = np.ravel(list(HybridNetworks((3, 2), 2000, activation="relu").terms(X[:1], X[1:])))
    error = terms.std() / len(terms) ** 0.5
    assert abs(terms.mean() - DeepReLU((3, 2))(X)[0, 1]) < 3 * error
    assert abs(terms.mean() - ArcCosine(1, 2)(X)[0, 1] / 8) > 10 * error


def test_one_column_gives_the_mean_over_all_weights_of_plus_and_minus_one():
    X = np.array([[2.0], [-1.0], [0.0], [0.5]])
    hidden = [np.maximum(X * signs, 0) for signs in itertools.product([1, -1], repeat=5)]
    assert_allclose(DeepReLU((5, 3))(X), np.mean([ArcCosine(1)(h) for h in hidden], axis=0) / 10, atol=1e-12)


def test_its_gap_to_cs1_falls_as_one_over_the_width():
    X = circle(np.linspace(0, np.pi, 19), 5)
    gaps = [np.abs(20 * DeepReLU((N, 1))(X) - ArcCosine(1, 2)(X)).max() for N in (64, 256, 1024)]
    assert gaps[-1] < 1e-3
    assert_allclose(np.divide(gaps[:-1], gaps[1:]), 4, rtol=0.05)


@pytest.mark.parametrize("dimension", [2, 5, 10])
@pytest.mark.parametrize("width", [1, 2, 3, 40, 1024])
def test_it_is_definite_on_a_dense_circle_and_on_nearly_parallel_rows(width, dimension):
    kernel, half = DeepReLU((width, 2)), circle(np.linspace(0, np.pi, 3001), dimension)
    eigenvalues = dct(kernel(half[:1], half)[0], 1)  # of the circulant matrix of 6,000 points
    assert eigenvalues.min() > -1e-13 * eigenvalues.max()
    rng = np.random.default_rng(width)
    for spread in 10.0 ** np.arange(-12, 0):
        X = (rng.normal(size=dimension) + spread * rng.normal(size=(40, dimension))) * rng.normal(
            size=(40, 1)
        )
        X[0] = 0
        K = kernel(X)
        assert np.linalg.eigvalsh(K).min() >= -1e-12 * K.trace()
        assert not K[0].any()


def test_it_can_be_typed():
    X = np.random.default_rng(0).normal(size=(4, 2))
    assert_allclose(parse_kernel("deeprelu(4, 2, bias=1)")(X), DeepReLU((4, 2), 1.0)(X))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: DeepReLU((4, 4, 4)), "HybridNetworks"),
        (lambda: parse_kernel("DeepReLU(4,4,4)"), "HybridNetworks"),
        (lambda: DeepReLU().maclaurin(3), "dimension"),
        (lambda: DeepReLU(bias=-1), "bias"),
    ],
)
def test_mistakes_name_their_cause(mistake, cause):
    with pytest.raises(Refusal, match=cause):
        mistake()
