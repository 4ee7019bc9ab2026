"""The controls that correct how a file is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from idk.ui.controls import bound
from idk.ui.upload import choose
from idk.ui.visit import visit

from idk.studies.data import Reading
from idk.studies.upload import Upload
from idk.tables import KINDS, LabelError, Table, TableError

_HEADERS = {"guess": None, "names": True, "data": False}
_BY_NAME: dict[str, Any] = {"label": None, "threshold": None, "kinds": ()}
"""The choices that refer to columns by name, and so go when the names change."""


def paste_box() -> None:
    """A box for cells copied from a spreadsheet."""
    with (
        st.popover("Paste a table", width="stretch"),
        st.form("paste", clear_on_submit=True, border=False, width=400),
    ):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=160)
        st.form_submit_button("Read them", on_click=_read_pasted)


def label_controls(upload: Upload) -> None:
    """The label and, for a measurement, its threshold. They are offered for an unreadable file too."""
    table, error = _outcome(upload)
    names = [column.name for column in table.columns] if table else list(getattr(error, "columns", ()))
    label = table.label_name if table else getattr(error, "label", None)
    if names:
        st.selectbox(
            "Label (a guess)" if table and table.label_guessed else "Label",
            names,
            help="The column to predict.",
            index=None,
            **bound(
                "label", label if label in names else None, lambda name: _correct(label=name, threshold=None)
            ),
        )
    suggested = error.suggested_threshold if isinstance(error, LabelError) else None
    if upload.threshold is not None:
        split = bound("threshold", upload.threshold, lambda value: _correct(threshold=value))
        st.number_input("Split the label at", format="%g", step=1.0, help="Below it, and the rest.", **split)
    elif suggested is not None:
        st.button(
            f"Split the label at {suggested:g}",
            on_click=lambda: _correct(threshold=float(suggested)),
            type="primary",
        )
    if error and upload.choices:
        st.button("Undo my corrections", on_click=choose, args=(Upload(upload.name, upload.content),))


def layout_controls(upload: Upload) -> None:
    """The header, the sheet and incomplete rows."""
    table, _ = _outcome(upload)
    header = next(key for key, value in _HEADERS.items() if value is upload.header)
    st.selectbox(
        "The first row holds",
        _HEADERS,
        format_func={"guess": "Guess", "names": "Names", "data": "Data"}.__getitem__,
        **bound("header", header, lambda key: _correct(header=_HEADERS[key], **_BY_NAME)),
    )
    if table and len(table.sheets) > 1:
        st.selectbox(
            "Sheet",
            table.sheets,
            **bound("sheet", table.sheet, lambda name: _correct(sheet=name, **_BY_NAME)),
        )
    dropping = bound("dropping", upload.drop_missing, lambda drop: _correct(drop_missing=drop))
    st.toggle("Drop rows with missing cells", help="Otherwise such a cell sets a “missing” bit.", **dropping)


def column_table(reading: Reading, editable: bool) -> None:
    """Each column's reading. The grid draws on a canvas, so names stay text."""
    frame, key = reading.numbers(), f"columns-{hash(visit().upload)}"

    def retype() -> None:
        upload, edits = visit().upload, st.session_state[key]["edited_rows"]
        kinds = {
            frame["column"][int(row)]: edit["read as"] for row, edit in edits.items() if "read as" in edit
        }
        for name, kind in kinds.items():
            if upload and kind == "label":
                _correct(label=name, threshold=None)
            elif upload:
                _correct(kinds=tuple((dict(upload.kinds) | {name: kind}).items()))

    hint = (
        "Double-click under “read as” to correct one."
        if editable
        else "With your own file, you can correct them."
    )
    st.markdown(f"**The columns.** {hint}")
    st.data_editor(
        frame.astype({"missing": int}),
        key=key,
        on_change=retype,
        hide_index=True,
        height=28 * min(len(frame), 12) + 38,
        row_height=28,
        disabled=["column", "missing", "reading"] if editable else True,
        column_config={
            "column": st.column_config.Column(width=110),
            "read as": st.column_config.SelectboxColumn(width=90, options=[*KINDS, "label"], required=True),
            "missing": st.column_config.Column(width=60),
            "reading": st.column_config.Column(width=260),
        },
        alt="How each column of the file was read",
    )


def _outcome(upload: Upload) -> tuple[Table | None, TableError | None]:
    try:
        return upload.table, None
    except TableError as error:
        return None, error


def _correct(**choices: Any) -> None:
    if upload := visit().upload:
        choose(replace(upload, **choices))


def _read_pasted() -> None:
    choose(Upload("pasted.tsv", st.session_state.pasted.encode("utf-8", "replace")))
