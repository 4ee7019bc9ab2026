"""Choosing one's own file. It stays in the visitor's memory, and is chosen on every page that can use it."""

import streamlit as st

from idk.course.exhibits import EXHIBITS
from idk.studies.upload import Upload
from idk.tables import MAX_BYTES
from idk.text import code, shorten
from idk.ui.page import Page
from idk.ui.visit import visit


def choose(upload: Upload | None) -> None:
    """Make `upload` the data of every page; None forgets the file."""
    state = visit()
    state.upload, state.private = upload, (None, None)
    for exhibit in (exhibit for exhibit in EXHIBITS.values() if exhibit.takes_file):
        kind = exhibit.settings.kinds()["source"]
        if upload or state.values.get(("source", kind)) == "file":
            state.change("source", kind, "file" if upload else exhibit.settings().to_text()["source"])


def file_control(p: Page) -> None:
    """The uploader, or the name of the file that is in use."""
    wanted = p.settings.source == "file"
    if p.sidebar is None or not (wanted or (p.offers("source") and "source" not in p.link.lock)):
        return
    with p.sidebar.container():
        if wanted and p.visit.upload:
            with st.container(horizontal=True, vertical_alignment="center", gap=None):
                st.markdown(code(shorten(p.visit.upload.name, 60)), width="stretch")
                st.button("Remove", on_click=choose, args=(None,), type="tertiary", help="Forget this file.")
        # A new key empties the box, so that it holds no second copy and always takes the next file.
        key = f"file-{st.session_state.get('uploads', 0)}"
        st.file_uploader(
            "Upload a table",
            key=key,
            on_change=_receive,
            args=(key,),
            max_upload_size=MAX_BYTES >> 20,
            help="CSV, Excel, ARFF and more. It stays in memory, and no other visitor sees it.",
        )


def _receive(key: str) -> None:
    if file := st.session_state[key]:
        choose(Upload(file.name, file.getvalue()))
        st.session_state.uploads = st.session_state.get("uploads", 0) + 1
