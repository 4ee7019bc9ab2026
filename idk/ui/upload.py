"""Choosing one's own file. It stays with its visitor, and is chosen on every page that can use it."""

from collections.abc import Callable
from io import BytesIO

import streamlit as st

from idk.ui import line
from idk.ui.internals import release
from idk.ui.parts import Page
from idk.ui.turns import give_way
from idk.ui.visit import Unfinished, visit

from idk.course.exhibits import EXHIBITS
from idk.studies.upload import Upload
from idk.tables import MAX_BYTES
from idk.text import code, shorten


def choose(upload: Upload | None) -> None:
    """Make `upload` the data of every page; None forgets the file."""
    state = visit()
    if not (upload and state.upload and upload.content == state.upload.content):
        state.new_rows = None
    state.upload, state.private, state.unfinished = upload, (None, None), Unfinished()
    state.change("view", EXHIBITS["data"].settings.kinds()["view"], "reading")  # check before comparing
    for exhibit in (exhibit for exhibit in EXHIBITS.values() if "source" in exhibit.settings.kinds()):
        kind = exhibit.settings.kinds()["source"]
        if upload or state.values.get(("source", kind)) == "file":
            state.change("source", kind, "file" if upload else exhibit.settings().to_text()["source"])


def file_control(p: Page) -> None:
    """The uploader, or the name of the file that is in use."""
    wanted = p.settings.source == "file"
    free = p.offers("source") and "source" not in p.link.lock and not p.link.projector
    if p.sidebar is None or not (wanted or free):
        return
    if p.visit.lesson_file:
        p.sidebar.markdown(f"The lesson's data: {code(shorten(p.visit.lesson_file.name, 60))}")
        return
    with p.sidebar.container(key="upload"):  # so that it outlasts the controls above it
        if wanted and p.visit.upload:
            with st.container(horizontal=True, vertical_alignment="center", gap=None):
                st.markdown(code(shorten(p.visit.upload.name, 60)), width="stretch")
                st.button("Remove", on_click=choose, args=(None,), type="tertiary", help="Forget this file.")
        hint = "CSV, Excel, ARFF and more. It is kept in this browser, and no other visitor sees it."
        one_file("Upload a table", lambda name, content: choose(Upload(name, content)), MAX_BYTES, hint)


def one_file(label: str, receive: Callable[[str, bytes], None], most_bytes: int, help: str) -> None:
    """An uploader that hands over a file's name and content.

    It keeps its key, as a new uploader would drop a file that is being chosen or sent. So Streamlit goes on
    listing the last file, which `page.css` hides.
    """

    def take(file: object) -> None:
        if isinstance(file, BytesIO):  # and not the note that Streamlit keeps of a released one
            give_way()  # packing it for the browser takes long, but not the interpreter's lock
            release(file)
            receive(file.name, file.getvalue())

    changed = line.on_change(label, take)
    st.file_uploader(label, key=label, on_change=changed, max_upload_size=most_bytes >> 20, help=help)
