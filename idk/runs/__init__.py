"""Long runs as many small tasks: at the command line with `run`, and in the app with `JobQueue`."""

from idk.runs.execute import run
from idk.runs.jobs import Job, JobQueue
from idk.runs.plan import Outcome, Outcomes, Plan

__all__ = ["Job", "JobQueue", "Outcome", "Outcomes", "Plan", "run"]
