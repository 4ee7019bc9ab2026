"""The MKL methods by name, as the pages run them."""

from idk.geometry import RIDGE
from idk.mkl import MKL, RMGD, RMKL, SPGGMKL, AverageMKL, EasyMKL

METHODS = {"average": "Average", "easymkl": "EasyMKL", "rmgd": "RM-GD", "rmkl": "R-MKL", "gmkl": "SPG-GMKL"}
GAP = 1e-3
"""The pages stop an optimiser within 0.1% of its optimum."""
RIDGE_REMEDY = f"each kernel got a ridge of {RIDGE} times its mean diagonal, which softens the margin"


def make_method(name: str, C: float = 10.0, lam: float = 0.1, p: float = 2.0, hard: bool = True) -> MKL:
    """A method for precomputed matrices. Unless `hard`, those with no C of their own end in a soft SVM."""
    final = None if hard else C
    methods = {
        "average": AverageMKL("precomputed", final),
        "easymkl": EasyMKL("precomputed", lam, final),
        "rmgd": RMGD("precomputed", final, tol=GAP, max_iter=150),
        "rmkl": RMKL("precomputed", C, tol=GAP, max_iter=150),
        "gmkl": SPGGMKL("precomputed", C, p, tol=GAP if p == 1 else GAP**2, max_iter=300),
    }
    return methods[name]
