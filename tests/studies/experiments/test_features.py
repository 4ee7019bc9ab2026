from dataclasses import replace

import numpy as np
import pytest

from idk.kernels import HybridNetworks, RandomNetworks
from idk.runs import run
from idk.studies.experiments import features
from idk.studies.experiments.features import CLOSED, HYBRID, HYBRID_RELU, RANDOM, FeaturesSettings

SMALL = FeaturesSettings(repeats=24, teacher=(8, 3), train=30, holdout=30, test=60, features=256, hybrids=16)


def result_of(settings):
    return features.summarise(settings, run(features.plan(settings)))


def test_errors_fall_as_the_root_of_the_count_and_the_hybrids_are_smaller():
    result = result_of(SMALL)
    for estimator in RANDOM, HYBRID, HYBRID_RELU:
        rows = result.of(estimator)
        assert np.polyfit(np.log(rows.networks), np.log(rows.gram_error), 1)[0] == pytest.approx(
            -0.5, abs=0.15
        )
    random, hybrid = result.of(RANDOM), result.of(HYBRID)
    assert random.networks.tolist() == [1, 4, 16, 64, 256]
    assert (hybrid.gram_error.to_numpy() < random.gram_error.to_numpy()[:3] / 3).all()
    np.testing.assert_allclose(
        random.advantage, random.accuracy - result.of(CLOSED).accuracy.item(), atol=1e-9
    )
    assert "Over 24 teacher networks, 256 random features" in result.caption


def test_prefixes_equal_the_kernels_of_that_size():
    settings = replace(SMALL, features=10, hybrids=5, bias=True)
    points = np.random.default_rng(0).normal(size=(40, 2))
    random, hybrid = (
        dict(features._random(settings, 7, points)),
        dict(features._hybrid(settings, 7, "relu", points)),
    )
    assert (list(random), list(hybrid)) == ([1, 4, 10], [1, 4, 5])
    np.testing.assert_allclose(random[4], RandomNetworks((8, 3), 4, bias=1.0, seed=7)(points, points[:30]))
    expected = HybridNetworks((8, 3), 4, bias=1.0, seed=7, activation="relu")(points, points[:30])
    np.testing.assert_allclose(hybrid[4], expected)


def test_with_one_layer_the_hybrid_is_the_closed_form():
    result = result_of(replace(SMALL, repeats=2, teacher=(8,)))
    assert result.of(HYBRID).gram_error.max() < 1e-9
    assert "samples nothing" in result.caption
