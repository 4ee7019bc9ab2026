"""The five methods, learned on a training half and scored on the other."""

import math
from dataclasses import dataclass

import numpy as np

from idk.arrays import Array
from idk.estimator import one_against_rest
from idk.geometry import smallest_ball
from idk.mkl.mix import Mix, separate, shares
from idk.progress import track
from idk.spectral import trace_ratio
from idk.studies.bits import load_halves
from idk.studies.families import Ladder, ladder
from idk.studies.methods import METHODS, make_method
from idk.studies.mkl.settings import MixSettings
from idk.studies.scores import auc, by_class, decide, winners
from idk.studies.upload import Upload


@dataclass(frozen=True, eq=False)
class Learned:
    """One class against the rest. The geometry is for weights that sum to 1, with `ridge` if needed."""

    mix: Mix
    spectral_ratio: float
    radius2: float
    margin2: float
    ridge: float

    @property
    def weights(self) -> Array:
        return shares(self.mix.history[-1].weights)

    @property
    def ratio(self) -> float:
        return self.radius2 / self.margin2


@dataclass(frozen=True, eq=False)
class Scored:
    """A method's binary problems, and its results on the test half."""

    problems: list[Learned]
    accuracy: float
    stderr: float
    auc: float


@dataclass(frozen=True, eq=False)
class Mixes:
    """`methods` is keyed by the methods' names, and `spectral_ratios` follows the ladder's kernels."""

    title: str
    classes: list[str]
    tested: int
    baseline: float
    ladder: Ladder
    spectral_ratios: Array
    methods: dict[str, Scored]
    notes: tuple[str, ...]


def learn_all(s: MixSettings, upload: Upload | None) -> Mixes:
    """Fit and score every method."""
    data = load_halves(s, upload)
    rungs = ladder(s.family, data.X)
    kernels = [kernel.normalized() for kernel in rungs.kernels.values()]
    stack = np.array([kernel(data.X) for kernel in track(kernels, "Computing the kernels")])
    tests = np.array([kernel(data.X_test, data.X) for kernel in track(kernels, "Computing the kernels")])
    classes, codes = np.unique(data.y, return_inverse=True)
    methods = {}
    for key, name in track(METHODS.items(), "Learning the weights"):
        method, sides = make_method(key, s.C, s.lam, s.p), one_against_rest(codes)
        mixes = [method.learn(stack, signs) for signs in track(sides, "Learning each class")]
        scores = by_class(np.array([decide(mix, tests) for mix in mixes]))
        accuracy = float(np.mean(winners(scores, classes) == data.y_test))
        methods[name] = Scored(
            [_measure(mix, stack, signs) for mix, signs in zip(mixes, sides, strict=True)],
            accuracy,
            math.sqrt(accuracy * (1 - accuracy) / len(scores)),
            auc(scores, classes, data.y_test),
        )
    ratios, notes = np.array([trace_ratio(K) for K in stack]), data.notes + rungs.notes
    return Mixes(
        data.title, list(map(str, classes)), len(data.y_test), data.baseline, rungs, ratios, methods, notes
    )


def _measure(mix: Mix, stack: Array, signs: Array) -> Learned:
    weights = shares(mix.history[-1].weights)
    K = np.tensordot(weights if weights.any() else shares(weights + 1), stack, 1)
    hulls, ridge = separate(K, signs)
    return Learned(mix, trace_ratio(K), smallest_ball(K, ridge).radius2, hulls.distance2, ridge)
