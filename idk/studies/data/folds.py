"""Nested cross-validation. A task tunes one method inside a fold's training rows, and then tests it."""

from collections.abc import Callable, Iterator
from functools import partial
from hashlib import sha256

import numpy as np

from idk.arrays import Array
from idk.estimator import one_against_rest
from idk.kernels import RBF, ArcCosine, Conjunctive, HomogeneousPolynomial, ImproperDeep, Kernel
from idk.kernels.grids import IDK_WIDTHS
from idk.randomness import stream
from idk.refusal import Refusal
from idk.runs import Outcome, Plan
from idk.studies.bits import Rows, deal_folds
from idk.studies.data.settings import COMPARED, KERNELS, FoldSettings
from idk.studies.families import ladder
from idk.studies.methods import METHODS, make_method
from idk.studies.scores import auc, by_class, decide, winners
from idk.svm import solve_svm

C_GRID = (1.0, 10.0, 100.0)
"""For kernels whose mean training diagonal is 1."""
INNER_FOLDS = 3
FEWEST_DISTINCT_ROWS = 4

Fitter = Callable[[Array, Array, Array, tuple[float, ...]], tuple[Array, bool]]
"""From training rows, their ±1 labels, test rows and values of C, to each C's decisions and convergence."""


def plan(s: FoldSettings, rows: Rows) -> Plan:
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
        for method in COMPARED:
            tasks[f"{fold}/{method}"] = partial(_task, method, bits, codes, train, test, inner)
    return Plan("Comparing the methods", {"folds": digest.hexdigest()}, tasks)


def _task(method: str, bits: Array, codes: Array, train: Array, test: Array, inner: Array) -> Outcome:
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
        "method": method,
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


def _candidates(method: str, X: Array, train: Array) -> Iterator[tuple[str, Fitter]]:
    """A kernel's value depends only on its two rows, so one matrix on all rows serves every split."""
    if method in KERNELS:
        for label, kernel in _grid(method, X[train]).items():
            K = kernel(X)
            yield label, partial(_fit_svm, K / (K.diagonal()[train].mean() or 1.0))
    else:
        kernels = ladder("conjunctive", X[train]).kernels.values()
        key = next(key for key, name in METHODS.items() if name == method)
        yield "", partial(_fit_mkl, key, np.array([k.normalized()(X) for k in kernels]))


def _grid(method: str, X: Array) -> dict[str, Kernel]:
    spread = 2 * float(X.var(axis=0).sum()) or 1.0
    grids: dict[str, dict[str, Kernel]] = {
        "Linear": {"": HomogeneousPolynomial(1)},
        "RBF": {f"width {w:g} × spread": RBF(1 / (w * spread)) for w in (10, 3, 1, 0.3)},
        "IDK": {f"widths {list(widths)}": ImproperDeep(widths) for widths in IDK_WIDTHS},
        "CS0": {f"depth {layers}": ArcCosine(0, layers) for layers in (1, 2, 3)},
        "CS1": {f"depth {layers}": ArcCosine(1, layers) for layers in (1, 2, 3)},
        "Conjunctive": {f"degree {degree}": Conjunctive(degree).normalized() for degree in range(1, 6)},
    }
    return grids[method]


def _fit_svm(
    K: Array, train: Array, signs: Array, test: Array, grid: tuple[float, ...]
) -> tuple[Array, bool]:
    gram, cross = K[np.ix_(train, train)], K[np.ix_(test, train)]
    svms = [solve_svm(gram, signs, C) for C in grid]
    return np.array([cross @ svm.coefficients + svm.intercept for svm in svms]), all(
        s.converged for s in svms
    )


def _fit_mkl(
    key: str, stack: Array, train: Array, signs: Array, test: Array, grid: tuple[float, ...]
) -> tuple[Array, bool]:
    grams = np.ascontiguousarray(stack[:, train[:, None], train])
    if key in ("rmkl", "gmkl"):  # their weights depend on C
        mixes = [make_method(key, C).learn(grams, signs) for C in grid]
        tests = stack[:, test[:, None], train]
        return np.array([decide(mix, tests) for mix in mixes]), all(mix.converged for mix in mixes)
    mix = make_method(key, grid[0], hard=False).learn(grams, signs)
    decisions, converged = _fit_svm(np.tensordot(mix.history[-1].weights, stack, 1), train, signs, test, grid)
    return decisions, converged and mix.converged
