"""Held-out scores for any number of classes."""

import math

import numpy as np
from scipy.stats import rankdata

from idk.arrays import Array
from idk.mkl.mix import Mix


def by_class(decisions: Array) -> Array:
    """One column of scores for each class, given one row for each problem of one class against the rest."""
    return np.column_stack([-decisions[0], decisions[0]]) if len(decisions) == 1 else decisions.T


def auc(scores: Array, classes: Array, y: Array) -> float:
    """The mean area under each class's ROC curve against the rest; NaN if `y` has only one class."""
    areas = []
    for column, label in zip(scores.T, classes, strict=True):
        inside, outside = int(np.sum(y == label)), int(np.sum(y != label))
        if inside and outside:
            ranks = rankdata(column.round(7))  # scores that differ only by rounding are ties
            areas.append((ranks[y == label].sum() - inside * (inside + 1) / 2) / (inside * outside))
    return float(np.mean(areas)) if areas else math.nan


def winners(scores: Array, classes: Array) -> Array:
    """The predicted classes."""
    return classes[scores.round(7).argmax(axis=1)]


def decide(mix: Mix, tests: Array) -> Array:
    """A learned mix's decision values, given each base kernel between the test and the training rows."""
    return mix.history[-1].weights @ (tests @ mix.svm.coefficients) + mix.svm.intercept
