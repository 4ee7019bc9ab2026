"""Multiple kernel learning: classifiers that learn the weights of K_w = Σ w_r K_r."""

from idk.mkl.average import AverageMKL
from idk.mkl.base import MKL, OverlapWarning
from idk.mkl.cka import CKA
from idk.mkl.easy import EasyMKL
from idk.mkl.mix import Sparsity, Step, sparsity
from idk.mkl.rmgd import RMGD
from idk.mkl.rmkl import RMKL
from idk.mkl.simple import SimpleMKL
from idk.mkl.spg import SPGGMKL

__all__ = [
    "CKA",
    "MKL",
    "RMGD",
    "RMKL",
    "SPGGMKL",
    "AverageMKL",
    "EasyMKL",
    "OverlapWarning",
    "SimpleMKL",
    "Sparsity",
    "Step",
    "sparsity",
]
