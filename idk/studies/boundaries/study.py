"""From the settings to the panels' fits, and what can be said about them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from idk.arrays import Array
from idk.kernels import RBF, ArcCosine, ImproperDeep, Kernel, RandomNetworks
from idk.kernels.grids import paper_grids
from idk.mkl.mix import Mix, shares, sparsity
from idk.progress import track
from idk.studies.boundaries.fields import AXIS, GRID, similarity
from idk.studies.boundaries.fits import PanelFit, fit, mix, tune
from idk.studies.boundaries.points import Points, make_points, parse_point
from idk.studies.boundaries.settings import BoundariesSettings, PointSettings
from idk.studies.methods import METHODS, RIDGE_REMEDY
from idk.text import listing

MIX = "MKL mix"


@dataclass(frozen=True, eq=False)
class Boundaries:
    """`fits` has the five kernels, and the mix where it is shown. `similarities` is empty without a probe."""

    settings: BoundariesSettings
    points: Points
    kernels: dict[str, Kernel]
    fits: dict[str, PanelFit]
    mix: Mix
    probe: Array | None
    similarities: dict[str, Array]

    @property
    def weights(self) -> Array:
        """The kernels' shares of the mix."""
        return shares(self.mix.history[-1].weights)

    @property
    def shown(self) -> list[str]:
        """The fits that have a panel."""
        return [name for name in self.fits if name != "Random" or MIX not in self.fits]

    @property
    def truth(self) -> Array:
        """The true labels on the grid."""
        return self.points.world.labels(GRID).reshape(len(AXIS), len(AXIS))

    @property
    def caption(self) -> str:
        points, count = self.points, len(self.points.test.y)
        best = max(self.shown, key=lambda name: self.fits[name].accuracy)
        level = [name for name in self.shown if name != best and not self._behind(name, best)]
        rivals = (
            f"{listing(level)} {'is' if len(level) == 1 else 'are'} within" if level else "no other is within"
        )
        return (
            f"The margin keeps {points.passed} of {self.settings.n} points. "
            f"On {count} test points {best} scores {self.fits[best].accuracy:.1%}, "
            f"and {rivals} two standard errors of it. "
            f"Always guessing the majority class scores {points.baseline:.1%}."
        )

    @property
    def notes(self) -> tuple[str, ...]:
        s, notes = self.settings, []
        if self.probe is not None:
            notes.append(
                "The shading is each kernel's similarity to the star, from its lowest to its highest."
            )
        if s.data in ("rings", "moons") and not s.bias:
            notes.append(
                "Without a bias, IDK, CS0 and random features see only direction, so they draw rays."
            )
        if flat := [name for name in self.shown if np.ptp(np.sign(self.fits[name].field)) == 0]:
            notes.append(f"No boundary is drawn for {listing(flat)}: the whole square gets one class.")
        if self.mix.ridge:
            notes.append(f"The classes overlap, so for {METHODS[s.method]} {RIDGE_REMEDY}.")
        stopped = [name for name, found in self.fits.items() if not found.converged]
        if stopped := stopped + [METHODS[s.method]] * (not self.mix.converged):
            notes.append(f"{listing(stopped)} stopped before converging. A lower C helps.")
        return tuple(notes)

    def numbers(self) -> pd.DataFrame:
        weights, count = dict(zip(self.kernels, self.weights, strict=True)), len(self.points.test.y)
        rows = [
            {
                "kernel": name,
                "parameters": describe(self.kernels[name]) if name in self.kernels else "",
                "test accuracy": found.accuracy,
                "standard error": (found.accuracy * (1 - found.accuracy) / count) ** 0.5,
                "spectral ratio": found.spectral_ratio,
                "MKL weight": weights.get(name),
            }
            for name, found in self.fits.items()
        ]
        return pd.DataFrame([*rows, {"kernel": "Majority class", "test accuracy": self.points.baseline}])

    @property
    def sparsity(self) -> str:
        """How thin the weights are, in words."""
        counted = sparsity(self.weights)
        return f"{counted.above_one_percent} above 1%, 1/Σw² = {counted.effective:.1f}"

    def _behind(self, name: str, best: str) -> bool:
        """Whether `name` trails by over two standard errors, paired on the same test points."""
        lead = self.fits[best].correct.astype(float) - self.fits[name].correct
        return bool(lead.mean() > 2 * lead.std(ddof=1) / len(lead) ** 0.5)


def run(settings: BoundariesSettings) -> Boundaries:
    """Fit every kernel and the mix."""
    s, data = settings, settings.part(PointSettings)
    points, probe = make_points(data), parse_point(s.probe) if s.probe.strip() else None
    kernels, fits = {}, {}
    for name, candidates in track(_candidates(s).items(), "Fitting the kernels"):
        kernels[name] = tune(data, candidates, s.C, s.intercept) if len(candidates) > 1 else candidates[0]
        fits[name] = fit(data, ((1.0, kernels[name]),), s.C, s.intercept)
    learned, scales = mix(
        data, tuple(kernels.values()), s.method, s.C if s.method in ("rmkl", "gmkl") else 1.0
    )
    similarities = {name: similarity(k, probe) for name, k in kernels.items()} if probe is not None else {}
    if s.sixth == "mix":
        weights = shares(learned.history[-1].weights) / scales
        fits[MIX] = fit(data, tuple(zip(weights.tolist(), kernels.values(), strict=True)), s.C, s.intercept)
        if similarities:
            similarities[MIX] = np.tensordot(weights, list(similarities.values()), 1)
    return Boundaries(s, points, kernels, fits, learned, probe, similarities)


def describe(kernel: Kernel) -> str:
    """A kernel's parameters, short enough for a panel's title."""
    match kernel:
        case ImproperDeep(widths=widths):
            return f"[{','.join(map(str, widths))}]"
        case ArcCosine(layers=layers):
            return f"{layers} layer{'s' * (layers > 1)}"
        case RBF(gamma=gamma):
            return f"width {1 / gamma:g}"
        case RandomNetworks(n_features=count):
            return f"{count} net{'s' * (count > 1)}"
    return repr(kernel)


def _candidates(s: BoundariesSettings) -> dict[str, tuple[Kernel, ...]]:
    widths, bias = s.teacher if s.linked else s.kernel, float(s.bias)
    candidates = paper_grids(bias, s.readout)
    if not s.tuned:
        candidates["IDK"] = (ImproperDeep(widths, s.readout, bias),)
        candidates["CS0"] = (ArcCosine(0, len(widths), bias),)
        candidates["CS1"] = (ArcCosine(1, len(widths), bias),)
    return candidates | {"Random": (RandomNetworks(widths, s.features, s.readout, bias, s.seed),)}
