"""The MKL methods against independent optima, and against what went wrong in other libraries."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from idk import radius_margin
from idk.datasets import from_rule
from idk.kernels import RBF, Conjunctive, HomogeneousPolynomial
from idk.mkl import CKA, RMGD, RMKL, SPGGMKL, AverageMKL, EasyMKL, OverlapWarning, SimpleMKL
from tests.reference import MKL_CASES

pytestmark = pytest.mark.filterwarnings("ignore::idk.mkl.OverlapWarning")
every_method = pytest.mark.parametrize("method", [AverageMKL, EasyMKL, RMGD, RMKL, SPGGMKL, CKA, SimpleMKL])
every_case = pytest.mark.parametrize("case", MKL_CASES, ids=lambda case: case.name)
KERNELS = [Conjunctive(d).normalized() for d in range(1, 5)]
DATA = from_rule("x1 and x2 or x3 and not x4", bits=8, n=60)
X, Y = np.hstack([DATA.X, 1 - DATA.X]), DATA.y


@every_case
def test_easymkl_matches_the_reference(case):
    for row in case.easymkl:
        assert_allclose(
            EasyMKL(case.kernels, row["lam"]).fit(case.X, case.y).weights_, row["weights"], atol=1e-6
        )


@pytest.mark.parametrize(
    "case", [case for case in MKL_CASES if hasattr(case, "rm")], ids=lambda case: case.name
)
def test_rmgd_matches_the_reference(case):
    model = RMGD(case.kernels).fit(case.X, case.y)
    assert model.objective_ == pytest.approx(case.rm["ratio"], rel=1e-6)
    assert_allclose(model.weights_, case.rm["weights"], atol=1e-3)
    assert model.history_[0].objective == pytest.approx(case.average["ratio"], rel=1e-6)
    assert max(step.lower_bound for step in model.history_) <= case.rm["ratio"] * (1 + 1e-9)


@every_case
@pytest.mark.parametrize(("method", "key"), [(RMKL, "rmkl"), (SPGGMKL, "gmkl")])
def test_rmkl_and_gmkl_match_the_reference(case, method, key):
    expected = getattr(case, key)
    model = method(case.kernels, C=expected["C"]).fit(case.X, case.y)
    assert model.objective_ == pytest.approx(expected["objective"], rel=1e-6)
    assert_allclose(model.weights_, expected["weights"], atol=1e-3)
    assert max(step.lower_bound for step in model.history_) <= expected["objective"] * (1 + 1e-9)


@given(st.integers(0, 10**6))
def test_no_weights_beat_rmgd(seed):
    rng = np.random.default_rng(seed)
    rows, y = rng.normal(size=(14, 3)), np.arange(14) % 2
    matrices = [
        kernel(rows) * 10 ** rng.uniform(-2, 2) for kernel in (RBF(0.3), RBF(3.0), HomogeneousPolynomial(2))
    ]
    model = RMGD("precomputed").fit(matrices, y)
    ratios = [radius_margin(np.tensordot(w, matrices, 1), y).ratio for w in rng.dirichlet([0.5] * 3, 10)]
    assert model.objective_ == pytest.approx(
        radius_margin(np.tensordot(model.weights_, matrices, 1), y).ratio
    )
    assert min(ratios) >= model.history_[-1].lower_bound * (1 - 1e-7)


@pytest.mark.parametrize("p", [1.0, 1.5, 4.0])
def test_gmkl_is_a_minimum_for_any_norm_by_libsvms_account(p):
    matrices = np.array([kernel(X) for kernel in KERNELS])

    def objective(d):
        svm = SVC(kernel="precomputed", C=10, tol=1e-9).fit(K := np.tensordot(d, matrices, 1), Y)
        beta = svm.dual_coef_[0]
        return (d**p).sum() / p + np.abs(beta).sum() - beta @ K[np.ix_(svm.support_, svm.support_)] @ beta / 2

    model = SPGGMKL(KERNELS, p=p).fit(X, Y)
    assert objective(model.weights_) == pytest.approx(model.objective_, rel=1e-5)
    for move in np.random.default_rng(0).normal(scale=0.1, size=(10, 4)):
        assert objective(np.maximum(model.weights_ + move, 0)) >= model.objective_ * (1 - 2e-4)


@pytest.mark.parametrize("method", [AverageMKL, EasyMKL, RMGD])
@pytest.mark.parametrize("C", [None, 0.5])
def test_the_classifier_is_the_svm_on_the_mix(method, C):
    model = method(KERNELS, C=C).fit(X[:40], Y[:40])
    mix = sum(weight * kernel for weight, kernel in zip(model.weights_, KERNELS, strict=True))
    svm = SVC(kernel=mix, C=C or 1e8, tol=1e-9).fit(X[:40], Y[:40])
    assert_allclose(model.decision_function(X[40:]), svm.decision_function(X[40:]), atol=1e-4)


@every_method
def test_lists_arrays_and_kernels_give_one_model(method):
    matrices = [kernel(X) for kernel in KERNELS]
    direct = method(KERNELS).fit(X, Y).decision_function(X[:5])
    assert_allclose(
        method("precomputed").fit(matrices, Y).decision_function([K[:5] for K in matrices]), direct
    )
    folds = cross_val_score(method("precomputed"), np.dstack(matrices), Y, cv=3, error_score="raise")
    assert_array_equal(folds, cross_val_score(method(KERNELS), X, Y, cv=3))


@every_method
def test_two_models_share_nothing(method):
    first = method().fit(X, Y)
    before = first.decision_function(X)
    method().fit(X, 1 - Y)
    assert_array_equal(first.decision_function(X), before)


@every_method
def test_three_named_classes_get_a_row_of_weights_each(method):
    iris = load_iris()
    names = iris.target_names[iris.target]
    model = method([RBF(0.1), RBF(1.0)]).fit(iris.data[::2], names[::2])
    alone = method([RBF(0.1), RBF(1.0)]).fit(iris.data[::2], names[::2] == "virginica")
    assert model.score(iris.data[1::2], names[1::2]) > 0.9
    assert model.weights_.shape == (3, 2)
    assert_allclose(model.weights_[2], alone.weights_)
    assert len(model.history_) == 3


def test_overlapping_classes_get_a_ridge_and_a_warning():
    rows, y = np.vstack([X, X[:1]]), np.append(Y, 1 - Y[0])
    with pytest.warns(OverlapWarning, match="ridge of 0.01"):
        model = RMGD(KERNELS).fit(rows, y)
    mix = sum(
        w * (kernel(rows) + 0.01 * np.eye(len(y))) for w, kernel in zip(model.weights_, KERNELS, strict=True)
    )
    assert model.ridge_ == pytest.approx(0.01)
    assert model.objective_ == pytest.approx(radius_margin(mix, y).ratio)


def test_a_constant_kernel_is_left_out():
    weights = RMGD([Conjunctive(0), *KERNELS]).fit(X, Y).weights_
    assert_allclose(weights, [0, *RMGD(KERNELS).fit(X, Y).weights_])


@pytest.mark.parametrize("method", [RMGD, RMKL, SPGGMKL, SimpleMKL])
def test_stopping_early_is_reported(method):
    with pytest.warns(ConvergenceWarning):
        assert not method(KERNELS, max_iter=1).fit(X, Y).converged_


def test_easymkl_holds_one_kernel_at_a_time():
    rows, peaks = np.random.default_rng(0).normal(size=(150, 4)), []
    for count in (3, 60):
        tracemalloc.start()
        EasyMKL([RBF(gamma) for gamma in np.geomspace(0.1, 1, count)]).fit(rows, rows[:, 0] > 0)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@every_method
@pytest.mark.parametrize(
    ("matrices", "y", "cause"),
    [
        ([np.ones((4, 6))], [0, 0, 1, 1], "square.*4×6"),
        (np.eye(4), [0, 0, 1, 1], "list of matrices"),
        (np.ones((2, 4, 4)), [0, 0, 1, 1], "kernels last"),
        ([np.eye(4), np.eye(3)], [0, 0, 1, 1], "4×4, and matrix 1 is 3×3"),
        ([np.eye(4), -np.eye(4)], [0, 0, 1, 1], "matrix 1 is not positive semi-definite"),
        ([np.eye(4)], [0.1, 0.4, 1.2, 1.7], "continuous"),
        ([], [0, 1], "empty"),
    ],
)
def test_what_is_not_a_list_of_kernels_is_named(method, matrices, y, cause):
    with pytest.raises(ValueError, match=cause):
        method("precomputed").fit(matrices, y)
