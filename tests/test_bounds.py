"""The bounds against the paper's formulas in exact arithmetic, and stability against brute force."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from idk import bounds
from idk.bounds import RADII, Stability
from idk.datasets import Teacher

shares = st.floats(1e-3, 0.9)


@given(st.floats(1, 1e4), st.integers(1, 10**5), shares, shares)
def test_the_dimension_bounds_follow_the_paper_without_overflow(L, N, epsilon, delta):
    norm2 = mpmath.mpf(L) ** N
    samples = norm2 * mpmath.log(1 / delta) / epsilon**2
    ours = bounds.log_norm2(L, N)
    assert bounds.log_samples(ours, epsilon, delta) == pytest.approx(float(mpmath.log10(samples)))
    excess = mpmath.sqrt(norm2 * mpmath.log(1 / delta) / 1000)
    assert bounds.log_excess_loss(ours, 3, delta) == pytest.approx(float(mpmath.log10(excess)))


@given(shares, st.integers(1, 1000), st.integers(1, 10**5), shares, shares)
def test_the_margin_bounds_follow_the_paper_without_overflow(gamma, k, d, epsilon, delta):
    rest, g = mpmath.log(1 / delta) / epsilon**2, mpmath.mpf(gamma)
    direct, projected = (1 / g) ** (d * k + k) * rest, g ** (-k / g**2) * mpmath.log(k / delta) * rest
    assert bounds.log_margin_samples(gamma, k, d, epsilon, delta) == pytest.approx(
        float(mpmath.log10(direct))
    )
    assert bounds.log_projected_samples(gamma, k, epsilon, delta) == pytest.approx(
        float(mpmath.log10(projected))
    )


@pytest.mark.parametrize(
    ("function", "arguments", "named"),
    [
        (bounds.log_norm2, (0.5, 3), "L"),
        (bounds.log_norm2, (2, np.nan), "N"),
        (bounds.log_samples, (1, 0, 0.1), "ε"),
        (bounds.log_excess_loss, (1, 1, 1), "δ"),
        (bounds.log_margin_samples, ([0.5, 1.5], 2, 2, 0.1, 0.1), "γ"),
        (bounds.log_projected_samples, (0.5, 0, 0.1, 0.1), "k"),
    ],
)
def test_a_bad_parameter_is_named(function, arguments, named):
    with pytest.raises(ValueError, match=f"^{named} must"):
        function(*arguments)


def test_every_weight_counts():
    assert bounds.weight_count(Teacher.draw((40, 20), 0).network) == 2 * 40 + 40 * 20 + 20
    assert bounds.weight_count(Teacher.draw((5,), 0, dimension=7).network) == 7 * 5 + 5  # §4.2's dk + k


@pytest.mark.parametrize("index", [15, 18, 20])
def test_the_loss_in_a_ball_agrees_with_rejection_sampling(index):
    teacher, rng, r = Teacher.draw((2,), 3), np.random.default_rng(0), RADII[index]
    found = bounds.measure_stability(teacher.network, rng.uniform(-1, 1, (1500, 8, 2)), rng)
    cube = rng.uniform(-1, 1, (400_000, 6))
    steps = cube[np.linalg.norm(cube, axis=1) < 1]
    w = np.concatenate([layer.ravel() for layer in teacher.network.layers]) * (1 - r) / 3**0.5 + r * steps
    assert np.linalg.norm(w, axis=1).max() <= 1
    X = rng.uniform(-1, 1, (len(w), 2))
    f = w[:, 4] * ((w[:, :2] * X).sum(axis=1) > 0) + w[:, 5] * ((w[:, 2:4] * X).sum(axis=1) > 0)
    for ours in found:
        hinge = np.maximum(1 - teacher.labels(X) * ours.gain[index] * f, 0)
        assert abs(ours.loss[index] - hinge.mean()) < 4 * np.hypot(
            ours.error[index], hinge.std() / len(w) ** 0.5
        )
    assert (found[1].loss <= found[0].loss).all()


def test_the_radius_is_where_the_loss_first_reaches_the_ceiling():
    loss = 0.9 + np.log10(RADII) / 10
    line = Stability(loss, np.full(len(RADII), 0.05), np.ones(len(RADII)))
    assert line.radius(0.65) == pytest.approx(10**-2.5)
    assert line.radius(0.65, errors=2) == pytest.approx(10**-3.5)
    assert (line.radius(0.2), line.radius(0.95)) == (0, RADII[-1])
