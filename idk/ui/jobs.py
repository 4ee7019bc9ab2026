"""The worker processes that all visitors share, so that long work never holds up a page."""

from collections.abc import Callable

import streamlit as st
from joblib import cpu_count
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from idk.ui.visit import visit

from idk.progress import report
from idk.refusal import Refusal
from idk.runs import Outcomes, Plan
from idk.runs.jobs import JobQueue

MOST_WORKERS = 4


@st.cache_resource(show_spinner=False)
def queue() -> JobQueue:
    """The server's one queue. It leaves a core to the pages."""
    return JobQueue(workers=max(min(cpu_count() - 1, MOST_WORKERS), 1), capacity=400)


def presence() -> Callable[[], bool]:
    """A test, for any thread, of whether this visitor is still connected."""
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    server, session = runtime.get_instance(), context.session_id
    return lambda: server.is_active_session(session)


def run_in_queue(plan: Plan) -> Outcomes:
    """Wait for a study's plan. If the page reruns meanwhile with the same plan, its job goes on."""
    name = f"{visit().id}/study"
    job = queue().job(name)
    if job is None or job.tag != plan.identity or job.state in ("cancelled", "failed"):
        queue().submit(name, plan, plan.identity)
    elif job.state == "paused":
        queue().submit(name, plan, plan.identity, job.outcomes)
    queue().attend(name, presence())
    while (job := queue().wait(name, timeout=0.1)) and job.state == "running":
        report(plan.title, job.done, job.total)
    if job is None or job.state != "finished":
        raise Refusal(job.error if job and job.error else "The work was stopped. Try again.")
    return job.outcomes
