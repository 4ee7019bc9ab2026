"""Do the published results hold? The sources' experiments, as stored or run afresh."""

from idk.studies.experiments.study import ExperimentsSettings, plan, run, stored_result, summarise

__all__ = ["ExperimentsSettings", "plan", "run", "stored_result", "summarise"]
