"""Running an experiment afresh: the button, its progress, and the results so far."""

from dataclasses import replace

import streamlit as st

from idk.ui.controls import tabs
from idk.ui.jobs import queue
from idk.ui.parts import Page
from idk.ui.results import Shown, compute
from idk.ui.visit import visit

from idk.refusal import Refusal
from idk.runs.jobs import Job
from idk.studies.experiments import ExperimentsSettings, plan, summarise
from idk.text import as_markdown, code

POLL_SECONDS = 2


def run_controls(p: Page) -> None:
    """The button that starts a run, or the progress of the one under way."""
    if p.visit.followed and p.settings.results == "own":
        start()
    job = queue().job(p.visit.id)
    with p.sidebar or st.sidebar, st.container():
        if job and job.state == "running":
            st.button("Cancel the run", on_click=queue().cancel, args=(p.visit.id,), width="stretch")
            _progress(job.done)
        elif p.settings.view != "cifar10":
            st.button("Run afresh", on_click=start, type="primary", width="stretch")
        if job and job.state == "failed":
            st.error(as_markdown(job.error))


def start() -> None:
    """Run the experiment at the visitor's settings, unless that very run is under way or done."""
    state = visit()
    settings = replace(state.settings("experiments"), results="own")
    job = queue().job(state.id)
    try:
        if not (job and job.tag == settings and job.state in ("running", "finished")):
            queue().submit(state.id, plan(settings), settings)
    except Refusal as error:
        state.notices = [str(error)]
    else:
        state.change("results", settings.kinds()["results"], "own")


def show_results(p: Page) -> None:
    """The visitor's own run if it is of this experiment and has results, and else the stored one."""
    s: ExperimentsSettings = p.settings
    job = queue().job(p.visit.id)
    own = job if job and job.tag.view == s.view and job.done else None
    if own and p.offers("results"):
        with p.above:
            tabs("results", p.settings.kinds()["results"], s.results, "results" in p.link.lock)
    if own and s.results == "own" and (shown := _so_far(p, own)):
        p.present(shown, keepable=own.state == "finished")
        p.above.caption(_own_label(own, s, shown))
    else:
        shown = compute(p.exhibit, replace(s, results="stored"), st.empty())
        p.present(shown)
        p.above.caption(f"Stored result of {code(shown.result.command)}", width="stretch")
    st.dataframe(shown.result.table(), hide_index=True, height="content", alt="The figure's numbers")


def _so_far(p: Page, job: Job) -> Shown | None:
    try:
        return Shown.of(p.exhibit, job.tag, summarise(job.tag, job.outcomes))
    except Refusal as error:
        if job.state == "finished":
            p.below.warning(as_markdown(str(error)))
        return None


def _own_label(job: Job, settings: ExperimentsSettings, shown: Shown) -> str:
    state = "so far" if job.state == "running" else job.state
    moved = " The controls have changed since: run afresh to use them." * (job.tag != settings)
    return f"Your run, {state} ({job.done} of {job.total} tasks): {code(shown.result.command)}.{moved}"


@st.fragment(run_every=POLL_SECONDS)
def _progress(drawn: int) -> None:
    """Redraw the page when more tasks are done than its figure shows."""
    job = queue().job(visit().id)
    if job is None or job.state != "running" or job.done > drawn:
        st.rerun()
    others = queue().running() - 1
    sharing = f", taking turns with {others} other run{'s' * (others > 1)}" if others else ""
    st.progress(
        job.done / job.total, f"{job.done} of {job.total} tasks{sharing}. It goes on if you switch pages."
    )
