"""Which kernel learns a network's data? Five SVMs and their MKL mix, on the same points in the plane."""

from idk.studies.boundaries.clicks import clicked
from idk.studies.boundaries.settings import BoundariesSettings
from idk.studies.boundaries.study import Boundaries, run

__all__ = ["Boundaries", "BoundariesSettings", "clicked", "run"]
