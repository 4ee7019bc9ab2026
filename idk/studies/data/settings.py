"""The settings of the data page."""

from dataclasses import dataclass

from idk.settings import Seeded, choice, flag, integer
from idk.studies.methods import METHODS

KERNELS = ("Linear", "RBF", "IDK", "CS0", "CS1", "Conjunctive")
COMPARED = (*KERNELS, *METHODS.values())


@dataclass(frozen=True)
class FoldSettings(Seeded):
    """All that decides the comparison."""

    source: str = choice(
        "survey.csv",
        {
            "survey.csv": "Sample: a survey",
            "switches.csv": "Sample: switches",
            "cards.arff": "Sample: cards",
            "file": "Your own file",
        },
        "Data",
        "A sample file, or your own.",
    )
    folds: int = integer(5, 2, 10, "Folds", "Each part of the rows is the test set once.")
    rows: int = integer(
        500, 20, 1500, "Rows, at most", "A larger file is sampled, in its classes' proportions.", 10
    )
    negations: bool = flag(
        True, "Negated columns", "Add each bit's negation. Conjunctions see only ones; this shows them zeros."
    )


@dataclass(frozen=True)
class DataSettings(FoldSettings):
    view: str = choice(
        "reading",
        {"reading": "1. How it was read", "comparison": "2. Compare methods"},
        "View",
        "What to show.",
    )
    confusion: str = choice(
        "best",
        {"best": "The best method", **{name.lower(): name for name in COMPARED}},
        "Confusion matrix of",
        "Whose predictions are counted on the right.",
    )
