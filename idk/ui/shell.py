"""What surrounds every page: its style, the links to the others, and the line to the browser."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from idk.ui import address, components, keeping, line, runs
from idk.ui.bugs import reported
from idk.ui.server import prepare_process
from idk.ui.turns import Turns
from idk.ui.visit import Visit, visit

from idk.course.exhibits import EXHIBITS
from idk.course.links import Position
from idk.text import as_markdown

SIDEBAR_PIXELS = 270
TITLES = {"start": "Start", **{page: shown.title for page, shown in EXHIBITS.items()}, "handin": "Hand-in"}
_RUNS = Turns(seconds=0.25)


@contextmanager
def frame(page: str) -> Iterator[Visit]:
    """Every page's script runs inside this, so that a cold link to any of them works."""
    prepared = False
    with reported():
        prepare_process()
        prepared = True
    if not prepared:
        st.stop()
    st.set_page_config(f"{TITLES[page]} · idk-lab", "🌀", "wide", SIDEBAR_PIXELS)
    state = visit()
    keeping.await_desk(state)
    with _RUNS.take():
        _take_input(state, page)
        _top(state, page)
        with st.container(key=f"page-{page}"), reported():
            yield state
        _finish(state)


def script_of(page: str) -> str:
    """The path by which Streamlit knows a page."""
    return "app.py" if page == "start" else f"pages/{page}.py"


def step_link(position: Position, label: str, projector: bool | None = None) -> None:
    """A link to a lesson's step, at the step's own settings."""
    large = visit().projector if projector is None else projector
    query = position.query() | ({"projector": "true"} if large else {})
    st.page_link(script_of(position.step.page), label=label, query_params=query)


def _take_input(state: Visit, page: str) -> None:
    """The browser hears of the result before the address shows it, so that a reload repeats no click."""
    with st.container(key="wiring"), state.line.lock:
        query = st.query_params.to_dict()
        with st.container(), reported():
            address.arrive(state, page, query, keeping.restore(state))
            line.hear(state)
            runs.refresh(state)
        if (position := state.position) and position.lesson.own_seed and position.step.page == page:
            state.work.seed = state.settings(page).seed
        components.line_end(keeping.news(state), boot=not state.line.heard)
        address.mirror(state, query)


def _top(state: Visit, page: str) -> None:
    large = state.projector and page in EXHIBITS
    st.html(f"<style>{components.asset('page.css')}{components.asset('projector.css') * large}</style>")
    with st.container(key="top"):
        if not large:
            _navigation(state, page)
    while state.toasts:
        st.toast(as_markdown(state.toasts[0]))
        state.toasts.popleft()


def _finish(state: Visit) -> None:
    first, state.line.drawn = not state.line.drawn, True
    if first and line.behind(state):
        st.rerun()
    state.line.runs += 1
    components.receipt(keeping.news(state) | {"run": state.line.runs})
    if state.parcel:
        components.save_handin(state.parcel[0], state.parcel[2])


def _navigation(state: Visit, here: str) -> None:
    pins = len(state.work.pins)
    with st.container(key="navigation", horizontal=True):
        for page, title in TITLES.items():
            place = st.container(key="here", width="content") if page == here else st
            place.page_link(
                script_of(page), label=f"{title} ({pins})" if page == "handin" and pins else title
            )
        if state.position and state.position.step.page != here:
            st.page_link(script_of(state.position.step.page), label=f"**↩ Step {state.position.number}**")
