"""The methods' cross-validated scores, and a verdict on them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from idk.arrays import Array
from idk.catalogue import METHODS
from idk.runs import Outcome, Outcomes
from idk.studies.data.settings import DataSettings, comparable, confusion_options
from idk.studies.experiments.uncertainty import mean_and_spread
from idk.text import listing

BASELINE = "Majority class"
FEWEST_FOR_A_VERDICT = 10


@dataclass(frozen=True, eq=False)
class Comparison:
    """The spread of a score is its standard deviation over the folds."""

    settings: DataSettings
    title: str
    classes: list[str]
    outcomes: Outcomes
    remarks: tuple[str, ...]

    @property
    def compared(self) -> list[str]:
        """The methods' names."""
        return [comparable()[key] for key in self.settings.methods]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each method and one for the baseline, indexed by name."""
        rows = {}
        for method in self.compared:
            folds = self._folds(method)
            areas = [fold["auc"] for fold in folds if fold["auc"] is not None] or [np.nan]
            chosen = Counter(fold["chosen"] for fold in folds).most_common(1)[0][0]
            rows[method] = (*mean_and_spread(self.accuracies(method)), *mean_and_spread(areas), chosen)
        rows[BASELINE] = (*mean_and_spread(self.accuracies(BASELINE)), 0.5, 0.0, "")
        columns = ["accuracy", "accuracy_sd", "auc", "auc_sd", "most_chosen"]
        return pd.DataFrame(rows.values(), index=pd.Index(rows, name="method"), columns=columns)

    def accuracies(self, method: str) -> list[float]:
        """The accuracy in each fold."""
        folds, answer = (
            (self._folds(self.compared[0]), "majority")
            if method == BASELINE
            else (self._folds(method), "predicted")
        )
        return [float(np.mean(np.equal(fold["truth"], fold[answer]))) for fold in folds]

    @property
    def best(self) -> str:
        """The most accurate method; of equals, the simplest."""
        return self._best_of(self.compared)

    @property
    def focus(self) -> str:
        """The method whose confusion matrix is shown."""
        return name if (name := confusion_options()[self.settings.confusion]) in self.compared else self.best

    @property
    def confusion(self) -> Array:
        """Counts over all folds: a row for each true class, and a column for each predicted one."""
        counts = np.zeros((len(self.classes),) * 2, dtype=int)
        for fold in self._folds(self.focus):
            np.add.at(counts, (fold["truth"], fold["predicted"]), 1)
        return counts

    @property
    def caption(self) -> str:
        """The verdict."""
        best, accuracy = self.best, self.scores.accuracy
        if (rows := int(self.confusion.sum())) < FEWEST_FOR_A_VERDICT:
            return (
                f"{rows} rows are too few for a verdict: leaving one out tilts the rest towards the other "
                f"classes, so even guessing scores oddly. Use at least {FEWEST_FOR_A_VERDICT}."
            )
        lead = f"{best} scores highest, {accuracy[best]:.1%} ± {100 * self.scores.accuracy_sd[best]:.1f}"
        if not self._beats(best, BASELINE):
            return (
                f"{lead}, but always guessing the majority class scores {accuracy[BASELINE]:.1%}. "
                "No method beats that by more than the spread."
            )
        tied = [name for name in self.compared if name != best and not self._beats(best, name)]
        rivals = f"{len(tied)} other methods" if len(tied) > 3 else listing(tied) or "no other method"
        learners = [
            METHODS[key].label for key in self.settings.methods if key in METHODS and key != "average"
        ]
        learning = ""
        if learners and "average" in self.settings.methods:
            mkl = self._best_of(learners)
            who = mkl if self._beats(mkl, "Average") else "No learned mix"
            learning = f" {who} beats the average kernel by more than the spread."
        return (
            f"{lead}, which beats guessing the majority class ({accuracy[BASELINE]:.1%}). Within the spread, "
            f"it ties with {rivals}.{learning}"
        )

    @property
    def notes(self) -> tuple[str, ...]:
        folds = len(self._folds(self.compared[0]))
        notes = [
            f"The spread (±) is the standard deviation over {folds} folds. All tuning is inside each fold."
        ]
        if stalled := [name for name in self.compared if not all(f["converged"] for f in self._folds(name))]:
            notes.append(f"{listing(stalled)} stopped before converging in some folds.")
        return (*notes, *self.remarks)

    def numbers(self) -> pd.DataFrame:
        return self.scores.reset_index()

    def _folds(self, method: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes.values() if outcome["method"] == method]

    def _best_of(self, methods: list[str]) -> str:
        return str(self.scores.accuracy[methods].round(9).idxmax())

    def _beats(self, method: str, other: str) -> bool:
        """Whether the lead exceeds both spreads."""
        pair = self.scores.loc[[method, other]]
        return bool(pair.accuracy[method] - pair.accuracy[other] > pair.accuracy_sd.max() + 1e-9)
