"""Running a page's study: cached, and with a progress bar if it lasts."""

from dataclasses import dataclass
from time import monotonic
from typing import Any, Self

from streamlit.delta_generator import DeltaGenerator

from idk.ui.jobs import run_in_queue
from idk.ui.visit import visit

from idk.course.exhibits import Exhibit
from idk.memo import memo
from idk.progress import Listener, listening
from idk.runs.execute import delegating
from idk.settings import Settings

QUIET_SECONDS = 0.3


@dataclass(frozen=True, eq=False)
class Shown:
    """A result, with its settings and its figure."""

    settings: Settings
    result: Any
    spec: str
    alt: str

    @classmethod
    def of(cls, exhibit: Exhibit, settings: Settings, result: Any) -> Self:
        figure = exhibit.draw(result)
        return cls(settings, result, figure.to_json(), figure.alt)


def compute(exhibit: Exhibit, settings: Settings, status: DeltaGenerator) -> Shown:
    """All visitors share the results on generated data. One from an upload stays with its visitor."""
    with listening(progress_bar(status)), delegating(run_in_queue):
        if not exhibit.reads_file(settings):
            return _shared(exhibit, settings)
        state = visit()
        if state.private[0] != (key := (exhibit, settings, state.upload)):
            state.private = key, Shown.of(exhibit, settings, exhibit.run(settings, state.upload))
        return state.private[1]


@memo(megabytes=24)
def _shared(exhibit: Exhibit, settings: Settings) -> Shown:
    return Shown.of(exhibit, settings, exhibit.run(settings))


def progress_bar(status: DeltaGenerator) -> Listener:
    """Drawing the bar also lets Streamlit stop a run whose settings have changed since."""
    due = monotonic() + QUIET_SECONDS

    def show(what: str, done: int, total: int) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + QUIET_SECONDS
            status.progress(min(done / max(total, 1), 1.0), f"{what}…")

    return show
