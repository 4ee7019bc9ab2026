"""Where should the boundary go? The margin, the dual, the hulls, the lift and any kernel, in one plane."""

from idk.studies.svm.gestures import Gesture, handled
from idk.studies.svm.settings import SvmSettings
from idk.studies.svm.study import run

__all__ = ["Gesture", "SvmSettings", "handled", "run"]
