"""What works on my data?"""

from dataclasses import replace

import streamlit as st

from idk.ui import page
from idk.ui.reading import column_table, label_controls, layout_controls, paste_box
from idk.ui.upload import file_control

from idk.studies.data import Reading, chosen_file

with page("data") as p:
    s = p.settings
    upload = p.visit.upload if s.source == "file" else None
    reading = s.view == "reading"

    p.controls("source")
    file_control(p)
    with p.sidebar or st.sidebar, st.container():
        if upload:
            label_controls(upload)
        else:
            paste_box()
        if s.source != "file":
            st.download_button(
                "Download this sample", chosen_file(s, None).content, s.source, width="stretch"
            )
    if not reading:
        p.controls("negations", "confusion")
    with p.more():
        if upload and p.sidebar:
            with p.sidebar:
                layout_controls(upload)
        p.controls("methods", "folds", "rows", "seed", idle="These shape the comparison." * reading)

    beside = p.aside() if reading else None
    result = p.show()
    if beside and isinstance(result, Reading):
        with beside:
            column_table(result, editable=upload is not None)
        if p.offers("view") and "view" not in p.link.lock:
            onward = replace(s, view="comparison")
            p.above.button("Looks right: compare →", on_click=p.visit.adopt, args=(onward,), type="primary")
