"""MKLpy's side of the MKL rows. MKLpy is GPL, so this script runs in an environment of its own.

`python mklpy_peer.py METHOD FILE` reads a problem from an .npz file. It prints the processor time, the
weights and the setting of MKLpy's fastest configuration as JSON, or null if none reaches the goal.
"""

import json
import sys
import time
import warnings
from contextlib import suppress
from itertools import product
from statistics import median
from typing import Any

import numpy as np
import torch
from MKLpy.algorithms import CKA, GRAM, EasyMKL
from MKLpy.callbacks import Callback
from MKLpy.metrics.pairwise import monotone_conjunctive_kernel
from MKLpy.preprocessing import kernel_normalization
from MKLpy.scheduler import ReduceOnWorsening
from sklearn.svm import SVC

RATES = (10, 14, 20, 28, 7, 5, 40, 56, 80, 200, 3, 1)
PATIENCE = 60.0
"""The seconds after which a learning rate is given up, until another has reached the goal."""

Run = dict[str, Any]


class Stop(Exception):
    """Ends a run of GRAM from inside."""


class Watch(Callback):
    """Notes when GRAM's ratio reaches `goal`, and stops it then or after `limit` seconds."""

    def __init__(self, goal: float, limit: float) -> None:
        super().__init__()
        self.goal, self.limit, self.start = goal, limit, time.process_time()
        self.reached: Run | None = None

    def on_step_end(self, step: int) -> None:
        spent, solution = time.process_time() - self.start, self.model.solution
        if 0 < solution.objective <= self.goal:
            self.reached = {"seconds": spent, "weights": solution.weights.tolist(), "steps": step}
        if self.reached or spent > self.limit:
            raise Stop


def conjunctive(X: Any, degrees: Any) -> list[Any]:
    """The normalised kernels. MKLpy divides 0 by 0 in a row with too few ones, which is mended here."""
    matrices = (kernel_normalization(monotone_conjunctive_kernel(X, c=int(degree))) for degree in degrees)
    return [K.nan_to_num_().fill_diagonal_(1) for K in matrices]


def easy(data: dict[str, Any]) -> Run:
    """EasyMKL with its faster solver and libsvm as the classifier, and the time of its slower defaults."""

    def fit(choices: dict[str, Any]) -> Run:
        start = time.process_time()
        matrices = list(data["K"]) if "K" in data else conjunctive(data["X"], data["degrees"])
        model = EasyMKL(lam=float(data["lam"]), **choices).fit(matrices, data["y"])
        return {"seconds": time.process_time() - start, "weights": model.solution.weights.tolist()}

    settings = {f"{name} and SVC": {"solver": name, "learner": SVC(C=1000)} for name in ("cvxopt", "libsvm")}
    runs = [typical([fit(choices) for _ in range(7)], name) for name, choices in settings.items()]
    defaults = typical([fit({}) for _ in range(5)], "its defaults")
    return min([*runs, defaults], key=lambda run: run["seconds"]) | {"default_seconds": defaults["seconds"]}


def cka(data: dict[str, Any]) -> Run:
    """CKA, and libsvm on its mix."""

    def fit() -> Run:
        start = time.process_time()
        model = CKA(learner=SVC(C=10)).fit(list(data["K"]), data["y"])
        return {"seconds": time.process_time() - start, "weights": model.solution.weights.tolist()}

    return typical([fit() for _ in range(5)], "with SVC")


def gram(data: dict[str, Any]) -> Run | None:
    """GRAM at the learning rate, fixed or halved on worsening, that reaches the goal soonest."""
    matrices, y = list(data["K"]), data["y"]

    def descend(rate: float, halving: bool, limit: float) -> Run | None:
        watch = Watch(float(data["goal"]) / len(y), limit)  # GRAM divides the ratio by the number of rows
        scheduler = ReduceOnWorsening() if halving else None
        model = GRAM(learning_rate=rate, scheduler=scheduler, callbacks=[watch], tolerance=1e-12)
        with suppress(Stop, ValueError, ArithmeticError):  # too high a rate overflows
            model.combine_kernels(matrices, y)
        return watch.reached

    limit, best = PATIENCE, None
    for halving, rate in product((True, False), RATES):
        if (run := descend(rate, halving, limit)) and run["seconds"] < limit:
            limit, best = run["seconds"], (rate, halving)
    if best is None:
        return None
    setting = f"rate {best[0]}{', halved on worsening' if best[1] else ''}"
    return typical([run for _ in range(3) if (run := descend(*best, PATIENCE))], setting)


def typical(runs: list[Run], setting: str) -> Run:
    """One of several equal runs, with their median time."""
    return runs[0] | {"seconds": median(run["seconds"] for run in runs), "setting": setting}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    problem = {name: torch.tensor(value) for name, value in np.load(sys.argv[2]).items()}
    print(json.dumps({"easy": easy, "cka": cka, "gram": gram}[sys.argv[1]](problem)))
