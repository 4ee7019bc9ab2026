"""The wedge and one network, beside K(θ) with the sampled networks landing on it."""

import numpy as np

from idk.arrays import Array
from idk.figures.canvas import Figure, Panel
from idk.figures.kernel.estimates import MARKERS, NAMES
from idk.figures.kernel.units import network, wedge
from idk.figures.style import DASHES, INK, KERNELS
from idk.studies.kernel import Curve
from idk.studies.kernel.samples import DEGREES

_FIXED = {"itemclick": False, "itemdoubleclick": False}


def draw(result: Curve) -> Figure:
    """The first view."""
    figure = Figure(
        "The directions in which a unit fires on both inputs, one sampled network, and the kernel against "
        f"the angle. {result.caption}",
        layout={"margin": {"l": 30, "r": 20, "t": 50, "b": 110}, "dragmode": False},
    )
    wedge(figure, (0, 0.29), result)
    network(figure, (0.31, 0.49), result)
    s = result.settings
    factor = result.factor if s.scaled else 1
    # The range ignores the sample, so that the curves stand still while the networks are added.
    top = factor * float(result.limit.max())
    x = {"title": "angle θ between x and x′", "range": [-4, 184], "dtick": 30, "ticksuffix": "°"}
    y = {"title": f"{factor}K" if s.scaled else "K", "range": _range(result, factor, top)}
    title = "<b>All networks</b><br>K(θ) is the mean of f(x) f(x′)"
    _curves(figure.panel((0.57, 1), title=title, x=x | {"fixedrange": True}, y=y), result, factor)
    figure.legend(x=1, xanchor="right", **_FIXED)
    figure.layout["legend2"] = figure.layout["legend"] | {
        "x": 0,
        "xanchor": "left",
        "title": {"text": "Fires on"},
    }
    return figure


def _range(result: Curve, factor: int, top: float) -> list[float]:
    means = factor * np.concatenate([found.means[-1] for found in result.estimates.values()])
    return [min(-0.05 * top, float(means.min()) - 0.05 * top), max(1.25 * top, 1.05 * float(means.max()))]


def _curves(panel: Panel, result: Curve, factor: int) -> None:
    s = result.settings

    def curve(values: Array, colour: str, dash: str, width: float, name: str) -> None:
        hover = f"%{{x}}: %{{y:.4f}}<extra>{name}</extra>"
        panel.line(DEGREES, (factor * values).round(5), colour, dash, width, name=name, hovertemplate=hover)

    for index, (label, values) in enumerate(result.exact.items()):
        curve(values, KERNELS["IDK"], DASHES[index], 2 if index else 3.5, f"IDK {label}")
    limit = result.limit_name if s.scaled else f"{result.limit_name} ÷ {result.factor}"
    curve(result.limit, KERNELS["CS1" if s.relu else "CS0"], "dot", 2.5, limit)
    if result.printed is not None:
        curve(result.printed, INK, "dashdot", 2, "Theorem 3.1 as printed")
    panel.rule("x", s.angle, dash="solid")
    marked = result.marked
    for method, found in result.estimates.items():
        bars = {"array": 2 * factor * found.errors[-1, marked], "color": KERNELS[method], "width": 3}
        panel.points(
            marked,
            factor * found.means[-1, marked],
            MARKERS[method] | {"size": np.where(marked == s.angle, 13, 7)},
            error_y=bars,
            name=NAMES[method] + " ± 2 s.e." * (s.networks > 1),
            hovertemplate="%{x}: %{y:.4f}<extra></extra>",
        )
