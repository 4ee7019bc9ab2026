"""Putting figures and answers into the visitor's hand-in."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from idk.ui.controls import bound
from idk.ui.results import Shown
from idk.ui.visit import visit

from idk.course.exhibits import EXHIBITS
from idk.course.links import Position
from idk.course.work import LONGEST_ANSWER, Entry, Pin
from idk.refusal import Refusal

_LABELS = {"prediction": "Your prediction", "answer": "Your answer"}


def step_key(position: Position) -> str:
    """The key of a step's entry."""
    return f"{position.lesson.name}/{position.number}"


def step_entry(position: Position) -> Entry:
    """A step's entry, which is added if it is new."""
    title = f"{position.lesson.title}, step {position.number}: {position.step.title}"
    return visit().work.entry(step_key(position), title, position.step.question)


def pin(page: str, shown: Shown, position: Position | None, prediction: str = "", answer: str = "") -> None:
    """Pin a figure to a lesson's step, or to an entry of its own."""
    state, exhibit = visit(), EXHIBITS[page]
    work = state.work
    entry = (
        step_entry(position) if position else work.entry(work.free_key(page), exhibit.title, exhibit.question)
    )
    try:
        work.pin(entry, Pin.of(exhibit, shown.settings, shown.result, state.upload), state.upload)
    except Refusal as error:
        st.toast(str(error))
    else:
        entry.prediction, entry.answer = prediction or entry.prediction, answer or entry.answer
        st.toast("Pinned. Download your work from the Hand-in page before you leave.")
    work.tidy()


def writing(key: str, part: str, entry: Callable[[], Entry], **options: Any) -> None:
    """A box for the "prediction" or the "answer" of the entry `key`. `entry` makes it on the first word."""
    work = visit().work

    def write(text: str) -> None:
        setattr(entry(), part, text)
        work.tidy()

    text = getattr(work.find(key), part, "")
    st.text_area(_LABELS[part], max_chars=LONGEST_ANSWER, **options, **bound(f"{part}-{key}", text, write))
