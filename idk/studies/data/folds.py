"""Nested cross-validation. A task tunes one method inside a fold's training rows, and then tests it."""

from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256

import numpy as np

from idk.arrays import Array
from idk.catalogue import KERNELS, METHODS, KernelEntry, Learner, MethodEntry
from idk.catalogue.plugins import blaming_plugins
from idk.estimator import one_against_rest, training_matrix
from idk.learning.rows import Rows, deal_folds
from idk.learning.verdict import auc
from idk.randomness import stream
from idk.refusal import Refusal
from idk.runs import Outcome, Plan
from idk.studies.data.settings import DataSettings
from idk.studies.families import ladder
from idk.studies.scores import by_class, decide, winners
from idk.svm import solve_svm

C_GRID = (1.0, 10.0, 100.0)
"""For kernels whose mean training diagonal is 1."""
INNER_FOLDS = 3
FEWEST_DISTINCT_ROWS = 4

Fitter = Callable[[Array, Array, Array, tuple[float, ...]], tuple[Array, bool]]
"""From training rows, their ±1 labels, test rows and values of C, to each C's decisions and convergence."""


def plan(s: DataSettings, rows: Rows) -> Plan:
    """A task for each method in each fold that has test rows."""
    if (distinct := len(set(rows.groups))) < FEWEST_DISTINCT_ROWS:
        raise Refusal(
            f"{rows.title} has {distinct} different rows, and equal rows stay in one fold. "
            f"A comparison needs {FEWEST_DISTINCT_ROWS}: add rows or columns."
        )
    fold_of, codes = rows.folds(s.folds, s.seed), np.unique(rows.y, return_inverse=True)[1]
    tasks, digest = {}, sha256(codes.tobytes())
    for fold in np.unique(fold_of).tolist():
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        bits = rows.encode(train).astype(bool)
        inner = deal_folds(codes[train], rows.groups[train], INNER_FOLDS, stream(s.seed, "inner folds", fold))
        digest.update(bits.tobytes() + test.tobytes() + inner.tobytes())
        for method in (KERNELS.get(key) or METHODS[key] for key in s.methods):
            tasks[f"{fold}/{method.label}"] = partial(_task, method, bits, codes, train, test, inner)
    return Plan("Comparing the methods", {"folds": digest.hexdigest(), "methods": ",".join(s.methods)}, tasks)


@blaming_plugins()
def _task(
    method: KernelEntry | MethodEntry, bits: Array, codes: Array, train: Array, test: Array, inner: Array
) -> Outcome:
    X, classes = bits.astype(float), np.arange(codes.max() + 1)
    best: tuple[tuple[int, float], str, float, Fitter] | None = None
    for label, fit in _candidates(method, X, train):
        scores = np.zeros((len(C_GRID), len(train), len(classes)))
        for held in (inner == part for part in np.unique(inner)):
            scores[:, held] = _scores(fit, codes, train[~held], train[held], C_GRID)[0]
        for C, tried in zip(C_GRID, scores, strict=True):
            loss = _loss(tried, codes[train])
            if best is None or loss < best[0]:
                best = loss, label, C, fit
    assert best is not None
    _, label, C, fit = best
    (scores,), converged = _scores(fit, codes, train, test, (C,))
    area = auc(scores, classes, codes[test])
    return {
        "method": method.label,
        "chosen": ", ".join(filter(None, (label, f"C = {C:g}"))),
        "truth": codes[test].tolist(),
        "predicted": winners(scores, classes).tolist(),
        "majority": int(np.bincount(codes[train]).argmax()),
        "auc": None if np.isnan(area) else area,
        "converged": converged,
    }


def _loss(scores: Array, codes: Array) -> tuple[int, float]:
    """The errors, and to break ties the hinge loss of the true classes' scores."""
    errors = np.count_nonzero(winners(scores, np.arange(scores.shape[1])) != codes)
    return int(errors), round(float(np.maximum(1 - scores[np.arange(len(codes)), codes], 0).sum()), 4)


def _scores(
    fit: Fitter, codes: Array, train: Array, test: Array, grid: tuple[float, ...]
) -> tuple[Array, bool]:
    """For each C, a column for each class. A problem whose training rows all agree gives that answer."""
    decisions, converged = [], True
    for signs in (side[train] for side in one_against_rest(codes)):
        if len(set(signs)) == 2:
            values, finished = fit(train, signs, test, grid)
        else:
            values, finished = np.full((len(grid), len(test)), 100.0 * signs[:1].sum()), True
        decisions.append(values)
        converged &= finished
    return np.array([by_class(values) for values in np.swapaxes(decisions, 0, 1)]), bool(converged)


def _candidates(method: KernelEntry | MethodEntry, X: Array, train: Array) -> Iterator[tuple[str, Fitter]]:
    """A kernel's value depends only on its two rows, so one matrix on all rows serves every split."""
    if isinstance(method, MethodEntry):
        kernels = ladder("conjunctive", X[train]).kernels.values()
        yield "", partial(_fit_mkl, method, np.array([k.normalized()(X) for k in kernels]))
        return
    assert method.on_table
    for label, model in method.on_table(X[train]).items():
        if isinstance(model, Learner):
            yield label, partial(_fit_learner, model, X)
        else:
            K = training_matrix(model, X)
            yield label, partial(_fit_svm, K / (K.diagonal()[train].mean() or 1.0))


def _fit_learner(
    learner: Learner, X: Array, train: Array, signs: Array, test: Array, grid: tuple[float, ...]
) -> tuple[Array, bool]:
    return np.tile(learner.fit(X[train], signs).decision_function(X[test]), (len(grid), 1)), True


def _fit_svm(
    K: Array, train: Array, signs: Array, test: Array, grid: tuple[float, ...]
) -> tuple[Array, bool]:
    gram, cross = K[np.ix_(train, train)], K[np.ix_(test, train)]
    svms = [solve_svm(gram, signs, C) for C in grid]
    return np.array([cross @ svm.coefficients + svm.intercept for svm in svms]), all(
        s.converged for s in svms
    )


def _fit_mkl(
    method: MethodEntry, stack: Array, train: Array, signs: Array, test: Array, grid: tuple[float, ...]
) -> tuple[Array, bool]:
    grams = np.ascontiguousarray(stack[:, train[:, None], train])
    if "C" in method.parameters:
        mixes = [method.build(C).learn(grams, signs) for C in grid]
        tests = stack[:, test[:, None], train]
        return np.array([decide(mix, tests) for mix in mixes]), all(mix.converged for mix in mixes)
    mix = method.build(grid[0], hard=False).learn(grams, signs)
    decisions, converged = _fit_svm(np.tensordot(mix.history[-1].weights, stack, 1), train, signs, test, grid)
    return decisions, converged and mix.converged
