"""The same points in six panels, beside the kernels' spectral ratios and MKL weights."""

from itertools import product
from typing import Any

import numpy as np

from idk.arrays import Array
from idk.figures.canvas import Figure, Panel, Span, split
from idk.figures.raster import readout, shading, zero_line
from idk.figures.style import CLASS_MARKERS, INK, KERNELS, MUTED
from idk.studies.boundaries import Boundaries
from idk.studies.boundaries.fields import AXIS
from idk.studies.boundaries.study import describe
from idk.studies.methods import METHODS

_EDGE = 1 + (AXIS[1] - AXIS[0]) / 2
_PLANE = {
    "range": [-1, 1],
    "fixedrange": True,
    "constrain": "domain",
    "showgrid": False,
    "showticklabels": False,
    "showline": True,
    "mirror": True,
}
_SIMILARITY_COLOURS = (MUTED, "#7a1fc4")


def draw(result: Boundaries) -> Figure:
    """The figure of the boundaries page."""
    scores = ", ".join(f"{name} {result.fits[name].accuracy:.1%}" for name in result.shown)
    figure = Figure(
        f"The true boundary and five learned ones over the same points. Test accuracy: {scores}. "
        "Bars give each kernel's spectral ratio and MKL weight.",
        layout={"margin": {"l": 26, "r": 6, "t": 26, "b": 52}, "meta": {"planes": []}, "dragmode": False},
    )
    places = product(reversed(split(2, 0.08)), split(3, 0.012, (0, 0.72)))
    for index, (name, (up, across)) in enumerate(zip(["", *result.shown], places, strict=True)):
        x = _PLANE | ({"title": "x₁"} if index >= 3 else {})
        y = (
            _PLANE
            | {"scaleanchor": f"x{index + 1}" if index else "x"}
            | ({} if index % 3 else {"title": "x₂"})
        )
        _plane(figure.panel(across, up, _title(result, name), x, y), result, name)
    ratios = np.array([result.fits[name].spectral_ratio for name in result.kernels])
    _bars(figure, (0.58, 1), "<b>Spectral ratio</b>", result, ratios, "{:.2f}")
    title = f"<b>{METHODS[result.settings.method]} weights</b><br>{result.sparsity}"
    _bars(figure, (0, 0.42), title, result, result.weights, "{:.0%}")
    figure.legend(itemclick=False, itemdoubleclick=False)
    return figure


def _title(result: Boundaries, name: str) -> str:
    if not name:
        return "<b>Teacher</b>" if result.settings.data == "teacher" else "<b>True rule</b>"
    detail = describe(result.kernels[name]) if name in result.kernels else ""
    coloured = f'<span style="color:{KERNELS.get(name, INK)}"><b>{name}</b></span>'
    return f"{coloured} {detail} <b>{result.fits[name].accuracy:.1%}</b>"


def _plane(panel: Panel, result: Boundaries, name: str) -> None:
    """One square: the truth if `name` is empty, else that kernel's fit."""
    field = result.fits[name].field if name else result.truth
    if name in result.similarities:
        values, meaning = result.similarities[name], "similarity"
        # A deep kernel is mostly a constant, so the shading starts at the panel's lowest value.
        picture = shading(values - values.min(), float(np.ptp(values)) or 1.0, _SIMILARITY_COLOURS)
    else:
        values, meaning, picture = field, "decision value" if name else "class", shading(field)
    panel.image(picture, (-_EDGE, _EDGE), (-_EDGE, _EDGE))
    plane = {"x": panel.x, "y": panel.y, "meaning": meaning, **readout(values)}
    panel.figure.layout["meta"]["planes"].append(plane)

    def trace(label: str) -> dict[str, Any]:
        return {"hoverinfo": "skip"} | ({"name": label} if name == "IDK" else {})

    def mark(X: Array, marker: dict[str, Any], label: str) -> None:
        panel.points(X[:, 0].round(3), X[:, 1].round(3), marker, **trace(label))

    train, size = result.points.train, float(np.clip(95 / len(result.points.train.y) ** 0.5, 3, 7))
    ghost = {"color": MUTED, "symbol": "circle-open", "size": size - 1, "opacity": 0.8}
    for sign, marker in CLASS_MARKERS.items():
        mark(train.X[train.y == sign], marker | {"size": size}, f"class {sign:+d}".replace("-", "−"))
    mark(result.points.ghosts, ghost, "in the gap")
    if name:
        ring = {"color": INK, "symbol": "circle-open", "size": size + 3}
        mark(train.X[result.fits[name].support], ring, "support vector")
        learned = zero_line(AXIS, AXIS, field)
        panel.line(learned[:, 0], learned[:, 1], INK, width=2, **trace("learned"))
    truth = _true_boundary(result.points.world.boundary)
    panel.line(truth[:, 0], truth[:, 1], INK, "dot", 1.2, **trace("true boundary"))
    if result.probe is not None:
        star = {"color": INK, "symbol": "star", "size": 16}
        panel.points(result.probe[:1], result.probe[1:], star, hoverinfo="skip")


def _true_boundary(segments: Array) -> Array:
    """The segments as one line, broken only where one does not start at the last one's end."""
    broken = np.concatenate([segments, np.full((len(segments), 1, 2), np.nan)], axis=1)
    goes_on = np.append((segments[1:, 0] == segments[:-1, 1]).all(axis=1), False)
    return broken[np.column_stack([np.ones(len(segments), bool), ~goes_on, ~goes_on])].round(3)


def _bars(figure: Figure, up: Span, title: str, result: Boundaries, values: Array, form: str) -> None:
    x = {"range": [0, 1.45 * (float(values.max()) or 1.0)], "visible": False, "fixedrange": True}
    y = {"autorange": "reversed", "showline": True, "showgrid": False, "fixedrange": True}
    names = list(result.kernels)
    figure.panel((0.81, 1), up, title, x, y).bars(
        values,
        names,
        [KERNELS[name] for name in names],
        orientation="h",
        text=[form.format(value) for value in values],
        textposition="outside",
        hoverinfo="skip",
    )
