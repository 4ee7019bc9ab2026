"""The start page. Run the dashboard with `streamlit run app.py`."""

import streamlit as st

from idk.ui import frame
from idk.ui.pins import seed_box
from idk.ui.shell import script_of, step_link
from idk.ui.toolbar import glossary

from idk.course.exhibits import EXHIBITS
from idk.course.lesson import lessons
from idk.course.links import Position

with frame("start") as visit:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("idk-lab: see what a kernel learns")
        with st.popover("Glossary"):
            glossary()
    st.markdown(
        "Deep kernels, support vector machines and multiple kernel learning, live. "
        "Open a question and move a control, or follow a lesson: predict, try, reveal."
    )

    explore, *columns = st.columns([1.35, 1, 1, 1], border=True)
    with explore:
        st.header("Explore")
        for exhibit in EXHIBITS.values():
            st.page_link(script_of(exhibit.page), label=f"**{exhibit.title}:** {exhibit.question}")

    for index, lesson in enumerate(lessons().values()):
        with columns[index % len(columns)]:
            st.header(lesson.title)
            st.caption(lesson.introduction)
            if lesson.own_seed:
                seed_box(lesson.name)
            large = not lesson.written and st.toggle("Projector mode", key=f"large-{lesson.name}")
            for number, step in enumerate(lesson.steps, start=1):
                step_link(Position(lesson, number), f"{number}\\. {step.title}", large)
