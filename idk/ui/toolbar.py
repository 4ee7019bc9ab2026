"""The buttons above a figure. A menu is built only while it is open, so that a slider's move stays cheap."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.resources import files

import streamlit as st

from idk.ui import pins
from idk.ui.components import browser_button
from idk.ui.results import Shown
from idk.ui.visit import visit

from idk.course.exhibits import EXHIBITS
from idk.course.links import Link
from idk.course.script import script
from idk.course.work import LONGEST_ANSWER
from idk.text import spreadsheet_csv

NO_FILE_IN_LINK = "A link never carries your file: whoever opens it is asked for one."


def toolbar(link: Link, shown: Shown | None) -> None:
    """On a projector only the formula and the way out remain."""
    _menu("Formula", lambda: st.markdown(EXHIBITS[link.page].formulas))
    if link.projector:
        st.button("Exit", help="Leave projector mode", on_click=lambda: setattr(visit(), "projector", False))
        return
    _menu("Glossary", glossary)
    _menu("Download", partial(_downloads, link.page, shown) if shown else None)
    if not (link.position and link.position.lesson.written):
        _menu("Pin", partial(_pin, link, shown) if shown else None)
    _copy("copy-link", "Copy link", link)
    _menu("Teach", partial(_teach, link))


def glossary() -> None:
    """The words that the pages use."""
    st.markdown((files("idk.course") / "glossary.md").read_text(encoding="utf-8"))


def _menu(label: str, content: Callable[[], object] | None) -> None:
    menu = st.popover(label, key=f"menu-{label}", on_change="rerun", disabled=content is None)
    if menu.open and content:
        with menu:
            content()


def _downloads(page: str, shown: Shown) -> None:
    exhibit, upload = EXHIBITS[page], visit().upload
    browser_button("picture", "Figure (PNG)", "picture", name=f"{page}-figure")
    offers = {
        "Figure (HTML)": ("-figure.html", lambda: exhibit.draw(shown.result).to_plotly().to_html()),
        "Numbers (CSV)": ("-numbers.csv", lambda: spreadsheet_csv(shown.result.numbers())),
        "Script (Python)": ("_script.py", lambda: script(exhibit, shown.settings, upload)),
    }
    for label, (ending, make) in offers.items():
        st.download_button(label, make, page + ending, on_click="ignore")


def _pin(link: Link, shown: Shown) -> None:
    def submit() -> None:
        written = (st.session_state[key] for key in ("pin-prediction", "pin-answer"))
        pins.pin(link.page, shown, link.position, *written)
        st.session_state["menu-Pin"] = False

    with st.form("pin", clear_on_submit=True, border=False, width=360):
        st.text_area("Your prediction", key="pin-prediction", max_chars=LONGEST_ANSWER, height=68)
        st.text_area("Your answer", key="pin-answer", max_chars=LONGEST_ANSWER, height=68)
        st.form_submit_button("Pin this figure", on_click=submit, type="primary")


def _teach(link: Link) -> None:
    labels = {name: kind.label for name, kind in link.settings.kinds().items()}
    with st.container(width=380):
        st.markdown("Make a link for a class. It holds every setting.")
        hide, lock = (
            tuple(st.multiselect(label, labels, given, labels.__getitem__, f"{link.page}-{label}"))
            for label, given in (("Hide these controls", link.hide), ("Lock these controls", link.lock))
        )
        projector = st.toggle("Open in projector mode", key="teach-projector")
        _copy(
            "copy-class-link",
            "Copy the class's link",
            replace(link, hide=hide, lock=lock, projector=projector),
        )
        st.caption(NO_FILE_IN_LINK)
        st.button("Switch to projector mode now", on_click=lambda: setattr(visit(), "projector", True))


def _copy(key: str, label: str, link: Link) -> None:
    remark = NO_FILE_IN_LINK if EXHIBITS[link.page].reads_file(link.settings) else "It holds every setting."
    browser_button(key, label, "copy", link=str(link), remark=remark)
