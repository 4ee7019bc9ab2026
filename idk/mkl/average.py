"""The baseline: equal weights."""

import numpy as np

from idk.arrays import Array
from idk.geometry import smallest_ball
from idk.mkl.base import MKL, Kernels
from idk.mkl.matrices import Stack
from idk.mkl.mix import Mix, Step, final_svm, hard_margin, separate


class AverageMKL(MKL):
    """An SVM on the mean of the kernels; `C=None` gives it a hard margin. `objective_` is R²/ρ²."""

    def __init__(self, kernels: Kernels = None, C: float | None = None) -> None:
        self.kernels = kernels
        self.C = C

    def learn(self, matrices: Stack, signs: Array) -> Mix:
        K = sum(matrices, np.zeros((len(signs), len(signs)))) / len(matrices)
        hulls, ridge = separate(K, signs)
        ratio = smallest_ball(K, ridge).radius2 / hulls.distance2
        svm, ridge = (hard_margin(hulls), ridge) if self.C is None else final_svm(K, signs, self.C)
        return Mix([Step(np.full(len(matrices), 1 / len(matrices)), ratio, ratio)], svm, ridge=ridge)
