"""The experiments `price` and `relu`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

from idk.datasets import Intersection
from idk.runs import run
from idk.studies.experiments import price, relu, stored_result


def interval(row):
    return pytest.approx((row.lead - row.lead_95, row.lead + row.lead_95), abs=1e-5)


def test_the_prices_interval_is_a_paired_t_tests():
    s = price.PriceSettings(repeats=5, rules="intersection", dimensions=(5,), units=(3,), samples=(40,))
    outcomes = run(price.plan(s))
    fits = pd.DataFrame([fit for outcome in outcomes.values() for fit in outcome["fits"]])
    (row,) = price.summarise(s, outcomes).rows.itertuples()
    assert tuple(ttest_rel(fits.network, fits.svm).confidence_interval()) == interval(row)
    assert fits.svm.nunique() > 1
    assert (fits.worst_restart <= fits.network).all()


def test_relus_interval_is_a_paired_t_tests():
    s = relu.ReluSettings(repeats=6, dimensions=(3,), units=(2,))
    outcomes = run(relu.plan(s))
    fits = pd.DataFrame(outcomes.values())
    (row,) = relu.summarise(s, outcomes).rows.itertuples()
    assert tuple(ttest_rel(fits.DeepReLU, fits.CS1).confidence_interval()) == interval(row)
    assert min(row.DeepReLU, row.CS1) > row.baseline + 20


@pytest.mark.parametrize(
    ("module", "part", "query"),
    [
        (price, {"dimensions": (20,), "units": (3,), "samples": (50,)}, "dimension == 20 and samples == 50"),
        (relu, {"dimensions": (3,), "units": (2,)}, "dimension == 3"),
    ],
    ids=["price", "relu"],
)
def test_todays_code_gives_a_part_of_the_stored_result(module, part, query):
    stored = stored_result(module.__name__.rpartition(".")[2])
    s = replace(stored.settings, **part)
    expected = stored.rows.query(f"{query} and units == {s.units[0]}").reset_index(drop=True)
    fresh = module.summarise(s, run(module.plan(s))).rows
    pd.testing.assert_frame_equal(fresh, expected, atol=0.02, check_dtype=False)


@pytest.mark.parametrize(("count", "dimension"), [(1, 2), (3, 2), (10, 20)])
def test_an_intersection_is_balanced_and_convex_and_a_network_can_state_it(count, dimension):
    world = Intersection.draw(count, 1, dimension)
    X = world.sample(4000, np.random.default_rng(0))
    y = world.labels(X)
    inside = X[y > 0]
    assert len(inside) / len(X) == pytest.approx(0.5, abs=0.04)
    assert (world.labels((inside + inside[::-1]) / 2) > 0).all()
    units = np.column_stack([X @ world.normals.T - world.offset, np.ones(len(X))]) > 0
    assert (np.sign(units @ [*[1] * count, 0.5 - count]) == y).all()
