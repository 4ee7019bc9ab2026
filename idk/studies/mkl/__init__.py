"""Which kernels does the data pick? Five MKL methods over one family of kernels."""

from idk.studies.mkl.settings import MklSettings
from idk.studies.mkl.views import Sparsity, Steps, Weights, run

__all__ = ["MklSettings", "Sparsity", "Steps", "Weights", "run"]
