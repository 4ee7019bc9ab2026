"""What works on my data? How a file was read, and a cross-validated comparison of methods on it."""

from idk.studies.data.comparison import Comparison
from idk.studies.data.reading import Reading
from idk.studies.data.settings import DataSettings
from idk.studies.data.study import chosen_file, run

__all__ = ["Comparison", "DataSettings", "Reading", "chosen_file", "run"]
