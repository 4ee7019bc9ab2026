"""Values from independent solvers: 40-digit arithmetic for the kernel, and cvxopt for MKL."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from idk.kernels import RBF, Conjunctive, HomogeneousPolynomial

IMPROPER_DEEP = json.loads(Path(__file__).with_name("improper_deep.json").read_text("utf-8"))
DEEP_RELU = json.loads(Path(__file__).with_name("deep_relu.json").read_text("utf-8"))["cases"]


def _case(raw):
    spec = raw["kernels"]
    family = {"mC": Conjunctive, "rbf": RBF, "hpk": HomogeneousPolynomial}[spec["type"]]
    kernels = [family(parameter) for parameter in spec.get("degrees") or spec["gammas"]]
    kernels = [kernel.normalized() for kernel in kernels] if spec.get("normalised") else kernels
    return SimpleNamespace(**raw | {"X": np.array(raw["X"]), "y": np.array(raw["y"]), "kernels": kernels})


MKL_CASES = [
    _case(raw) for raw in json.loads(Path(__file__).with_name("mkl.json").read_text("utf-8"))["cases"]
]
