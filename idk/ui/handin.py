"""The parts of the hand-in page: saving, restoring, and each question with its figures."""

from functools import partial
from hashlib import sha256
from uuid import uuid4

import streamlit as st

from idk.ui import components, line, pins
from idk.ui.controls import bound
from idk.ui.shell import script_of
from idk.ui.upload import choose, one_file
from idk.ui.visit import visit

from idk.course.handin import MOST_BYTES, pack, unpack
from idk.course.links import Link
from idk.course.work import Entry, Pin
from idk.refusal import Refusal
from idk.text import as_markdown, code, shorten


def save_controls() -> None:
    """The names, and the download."""
    state = visit()
    work = state.work
    pins.names_box()
    if work.files:
        st.checkbox(
            "Include my data file",
            help="Otherwise the hand-in holds only its name and SHA-256.",
            **bound("with-data", state.with_data, partial(setattr, state, "with_data")),
        )
    components.posting_button(
        "download", "Download the hand-in", "download", primary=True, disabled=not work.entries
    )
    if state.unsaved:
        changed = "Your last download lacks some of this" if state.downloaded else "Not downloaded yet"
        st.info(f"{changed}. Download the hand-in before you leave this computer.")
    elif work.entries:
        st.container(key="all-saved").success("Your hand-in file has all of this.")


def restore_control() -> None:
    """The uploader for an earlier hand-in."""
    one_file(
        "Restore a hand-in", _restore, MOST_BYTES, "Upload a handin.zip to go on with it. What is here stays."
    )


def question(entry: Entry) -> None:
    """One question: its answers beside its figures."""
    words, figures = st.container(border=True).columns([1, 3.2])
    with words:
        st.header(as_markdown(entry.title), anchor=False)
        st.markdown(as_markdown(entry.question))
        for part in ("prediction", "answer"):
            pins.writing(entry.key, part)
        if visit().work.rival_of(entry):
            key = f"swap-{sha256(entry.key.encode()).hexdigest()[:12]}"
            components.button(key, "Swap with the words above", partial(visit().work.swap, entry.key))
    with figures:
        for place, pin in enumerate(entry.pins):
            _figure(entry, pin, f"pin-{sha256(entry.key.encode()).hexdigest()[:12]}-{place}")
        if not entry.pins:
            st.info("No figure is pinned to this question.")


def _figure(entry: Entry, pin: Pin, key: str) -> None:
    components.figure(key, pin.shown, pin.alt, height=400)
    st.caption(as_markdown(pin.caption))
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Open on its page", key=f"{key}-open"):
            _open(pin)
        with st.popover("Remove", key=f"{key}-ask"):
            st.button("Remove this figure for good", key=f"{key}-remove", on_click=_remove, args=(entry, pin))
        if pin.data:
            st.caption(f"From {code(shorten(pin.data.name))}")


def _open(pin: Pin) -> None:
    state = visit()
    files = state.work.files | ({state.upload.digest: state.upload.content} if state.upload else {})
    try:
        settings = pin.read_settings()
        if pin.data and pin.data.sha256 not in files:
            raise Refusal(f"This figure needs the file “{shorten(pin.data.name)}”. Upload it on Your data.")
        if pin.data:
            choose(pin.data.upload(files))
    except Refusal as error:
        st.warning(as_markdown(str(error)))
    else:
        state.follow(Link(pin.page, settings))
        st.switch_page(script_of(pin.page))


def _remove(entry: Entry, pin: Pin) -> None:
    entry.pins = [kept for kept in entry.pins if kept is not pin]
    visit().work.tidy()


def _restore(name: str, content: bytes) -> None:
    state = visit()
    try:
        handin, fresh = unpack(content), not state.work.entries
        state.work.merge(handin.work)
    except Refusal as error:
        state.notices = [f"“{shorten(name)}” was not restored. {error}"]
        return
    state.notices = []
    if fresh:
        state.with_data = bool(handin.work.files)
        state.downloaded = handin.work.fingerprint(state.with_data)
    rivals = any(map(state.work.rival_of, state.work.entries))
    state.toasts.append("Restored." + " Where the file's words differ, they are shown below yours." * rivals)


@line.standing("download")
def _download(_: None) -> None:
    state = visit()
    if state.work.entries:
        fingerprint = state.work.fingerprint(state.with_data)
        state.parcel = uuid4().hex, fingerprint, pack(state.work, state.with_data)


@line.standing("saved")
def _saved(parcel: str) -> None:
    state = visit()
    if state.parcel and state.parcel[0] == parcel:
        state.downloaded, state.parcel = state.parcel[1], None
