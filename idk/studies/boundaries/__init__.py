"""Which kernel learns a network's data? An SVM for each, and their MKL mix, on the same points."""

from idk.studies.boundaries.clicks import clicked
from idk.studies.boundaries.settings import BoundariesSettings
from idk.studies.boundaries.study import Boundaries, run

__all__ = ["Boundaries", "BoundariesSettings", "clicked", "run"]
