"""Kernels: frozen, hashable, and callable as `k(X)` or `k(X, Z)`."""

from idk.kernels.arc_cosine import ArcCosine
from idk.kernels.base import Kernel, Normalized, Scaled, Sum
from idk.kernels.boolean import Conjunctive, Disjunctive
from idk.kernels.improper_deep import ImproperDeep
from idk.kernels.polynomial import HomogeneousPolynomial, Polynomial
from idk.kernels.radial import RBF, Cauchy, RationalQuadratic
from idk.kernels.sampled import HybridNetworks, RandomNetworks

__all__ = [
    "RBF",
    "ArcCosine",
    "Cauchy",
    "Conjunctive",
    "Disjunctive",
    "HomogeneousPolynomial",
    "HybridNetworks",
    "ImproperDeep",
    "Kernel",
    "Normalized",
    "Polynomial",
    "RandomNetworks",
    "RationalQuadratic",
    "Scaled",
    "Sum",
]
