"""Which kernels, MKL methods and data sets in the plane exist. Every page and command reads these lists.

A plug-in adds to them with `add_kernel`, `add_classifier`, `add_method` and `add_world`.
"""

from idk.catalogue.kernels import KERNELS, Architecture, KernelEntry, Learner, add_classifier, add_kernel
from idk.catalogue.methods import METHODS, MethodEntry, add_method
from idk.catalogue.plugins import load_plugin
from idk.catalogue.worlds import WORLDS, WorldEntry, add_world

__all__ = [
    "KERNELS",
    "METHODS",
    "WORLDS",
    "Architecture",
    "KernelEntry",
    "Learner",
    "MethodEntry",
    "WorldEntry",
    "add_classifier",
    "add_kernel",
    "add_method",
    "add_world",
    "load_plugin",
]
