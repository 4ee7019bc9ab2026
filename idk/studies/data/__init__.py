"""What works on my data? How a file was read, a comparison of methods, the rules, and predictions."""

from idk.studies.data.comparison import Comparison
from idk.studies.data.prediction import Prediction, refit
from idk.studies.data.reading import Reading
from idk.studies.data.rules import Rules
from idk.studies.data.settings import DataSettings
from idk.studies.data.study import chosen_file, run

__all__ = ["Comparison", "DataSettings", "Prediction", "Reading", "Rules", "chosen_file", "refit", "run"]
