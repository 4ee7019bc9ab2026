"""A lesson's step around a page: predict, try, reveal."""

import streamlit as st

from idk.ui import pins
from idk.ui.shell import script_of, step_link
from idk.ui.visit import visit

from idk.course.glossary import linked
from idk.course.links import Position


def heading(position: Position) -> str:
    """The page's title during a step."""
    return f"{position.number}/{len(position.lesson.steps)} · {position.step.title}"


def question(position: Position) -> None:
    """The question above the figure, and the explanation once it is revealed."""
    st.container(key="question").markdown(linked(position.step.question))
    if st.session_state.get(_reveal_key(position)):
        st.success(linked(position.step.explanation))


def predict(position: Position) -> None:
    """What comes before the controls."""
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        if position.number > 1:
            step_link(Position(position.lesson, position.number - 1), "← Back")
        else:
            st.page_link(script_of("start"), label="← Start")
        if position.number < len(position.lesson.steps):
            step_link(Position(position.lesson, position.number + 1), "**Next →**")
        else:
            last = ("handin", "**Hand in →**") if position.lesson.written else ("start", "**Finish →**")
            st.page_link(script_of(last[0]), label=last[1])
    if position.lesson.written:
        _writing(position, "prediction", "Write it before you touch a control.")
    if position.step.task:
        st.markdown(f"**Try:** {position.step.task}")


def conclude(position: Position) -> None:
    """What comes after the controls."""
    if position.lesson.written:
        _writing(position, "answer", "What did you find?")
        count = len(getattr(visit().work.find(pins.step_key(position)), "pins", ()))
        label = f"Pin this figure ({count} pinned)" if count else "Pin this figure"
        pins.pin_button("pin-step", label, position.step.page, position)
    st.toggle("Reveal the explanation", key=_reveal_key(position))
    st.button("Leave the lesson", on_click=lambda: setattr(visit(), "position", None), type="tertiary")


def _writing(position: Position, part: str, hint: str) -> None:
    pins.writing(pins.step_key(position), part, hint, rows=2)


def _reveal_key(position: Position) -> str:
    return f"{pins.step_key(position)}-reveal"
