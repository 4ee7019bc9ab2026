"""What surrounds every page: its style, the links to the others, and the receipt that ends a run."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from idk.ui import components
from idk.ui.bugs import reported
from idk.ui.server import prepare_process
from idk.ui.turns import Turns
from idk.ui.visit import Visit, visit

from idk.course.exhibits import EXHIBITS
from idk.course.links import Position, read_link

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
    with _RUNS.take():
        state = _top(page)
        with st.container(key=f"page-{page}"), reported():
            yield state
        components.receipt()


def script_of(page: str) -> str:
    """The path by which Streamlit knows a page."""
    return "app.py" if page == "start" else f"pages/{page}.py"


def step_link(position: Position, label: str, projector: bool | None = None) -> None:
    """A link to a lesson's step, at the step's own settings."""
    large = visit().projector if projector is None else projector
    query = position.query() | ({"projector": "true"} if large else {})
    st.page_link(script_of(position.step.page), label=label, query_params=query)


def _top(page: str) -> Visit:
    st.set_page_config(f"{TITLES[page]} · idk-lab", "🌀", "wide", SIDEBAR_PIXELS)
    state = visit()
    _arrive(state, page)
    large = state.projector and page in EXHIBITS
    st.html(f"<style>{components.asset('page.css')}{components.asset('projector.css') * large}</style>")
    with st.container(key="top"):
        if not large:
            _navigation(state, page)
    return state


def _arrive(state: Visit, page: str) -> None:
    """Follow the address if it is a link, and then make it mirror the settings."""
    query, moved = st.query_params.to_dict(), state.page != page
    state.page = page
    if moved:
        state.mistakes, state.notices = {}, []
    if page not in EXHIBITS:
        return
    state.followed = bool(query) and (moved or query not in state.written)
    if state.followed:
        link, notices = read_link(page, query, state.work.seed)
        state.follow(link)
        state.written.clear()
        state.notices = notices
    link = state.link(page)
    if link.position and link.position.lesson.own_seed:
        state.work.seed = state.settings(page).seed
    if (mirror := link.query()) != query:
        st.query_params.from_dict(mirror)
    if mirror not in state.written:
        state.written.append(mirror)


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
