"""The parts that Streamlit lacks, each a short script in `assets/`."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit.components import v1, v2

from idk.ui.visit import visit

from idk.figures.style import INK


@cache
def asset(name: str) -> str:
    """The text of a file in `assets/`."""
    return (files("idk.ui") / "assets" / name).read_text(encoding="utf-8")


def figure(
    key: str,
    spec: str | None,
    alt: str,
    on_click: Callable[[float, float], None] | None = None,
    height: int | None = None,
) -> None:
    """A Plotly figure that is updated in place, so it never goes blank. Without a `spec` the last one fades.

    It fills the window unless it has a `height`. `on_click` hears of clicks on the figure's planes.
    """
    # This serves plotly.js from the installed package, so that no other host is asked.
    plotly = v1.declare_component("plotly", path=str(files("plotly") / "package_data"))

    def clicked() -> None:
        if on_click and (spot := st.session_state[key].get("click")):
            on_click(*spot)

    data = {"spec": spec, "alt": alt, "ink": INK, "height": height, "projector": visit().projector}
    _mount(
        "figure", key, data | {"script": f"component/{plotly.name}/plotly.min.js"}, on_click_change=clicked
    )


def slider(
    key: str,
    label: str,
    help: str,
    stops: Sequence[float],
    value: float,
    on_change: Callable[[Any], None],
    live: bool = False,
    disabled: bool = False,
) -> None:
    """A slider over `stops`. A `live` one reports during the drag, with one request in flight."""

    def moved() -> None:
        if move := st.session_state[key].get("move"):
            visit().moves_heard = move["count"]
            on_change(move["value"])

    data = {"label": label, "help": help, "stops": sorted({*stops, value}), "value": value}
    _mount("slider", key, data | {"live": live, "disabled": disabled}, on_move_change=moved)


def browser_button(key: str, label: str, action: str, **data: str) -> None:
    """A button that works in the browser alone: it can "copy" a `link`, or save the figure as a "picture"."""
    _mount("button", key, {"label": label, "action": action, **data}, width="content")


def save_handin(content: bytes) -> None:
    """Make the browser save a hand-in."""
    _mount("save", f"save-{visit().runs}", content)


def receipt() -> None:
    """End a run: let the sliders send again, and tell the browser whether leaving would lose work."""
    state = visit()
    state.runs += 1
    _mount("receipt", "receipt", {"run": state.runs, "heard": state.moves_heard, "unsaved": state.unsaved})


def _mount(name: str, key: str, data: dict[str, Any] | bytes, **options: Any) -> None:
    script = asset("planes.js") * (name == "figure") + asset(f"{name}.js")
    v2.component(f"idk_{name}", js=script, isolate_styles=False)(key=key, data=data, **options)
