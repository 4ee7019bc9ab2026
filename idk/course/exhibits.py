"""The pages that show a figure. Each has a study, a drawing and formulas under its own name."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.resources import files

from idk.catalogue.plugins import blaming_plugins
from idk.figures.canvas import Figure
from idk.settings import Seeded, Settings
from idk.studies.result import Result
from idk.studies.upload import Upload


@dataclass(frozen=True)
class Exhibit:
    """`idk.studies.<page>` has `run` and the settings class `record`; `idk.figures.<page>` has `draw`."""

    page: str
    title: str
    question: str
    record: str
    takes_file: bool = False

    @cached_property
    def settings(self) -> type[Seeded]:
        """The class of the page's settings."""
        return getattr(import_module(f"idk.studies.{self.page}"), self.record)

    @property
    def formulas(self) -> str:
        """The page's formulas, in Markdown."""
        return (files("idk.course") / "formulas" / f"{self.page}.md").read_text(encoding="utf-8")

    def guide(self, settings: Settings) -> str:
        """How to read the view that these settings name."""
        return _guides()[self.page][getattr(settings, "view", "default")]

    @property
    def source_field(self) -> str:
        """The setting whose value "file" asks for a file, if the page takes one."""
        return "source" if "source" in self.settings.kinds() else "data"

    def reads_file(self, settings: Settings) -> bool:
        """Whether these settings ask for the user's own file."""
        return self.takes_file and getattr(settings, "source", "") == "file"

    def run(self, settings: Settings, upload: Upload | None = None) -> Result:
        """The page's result."""
        study = import_module(f"idk.studies.{self.page}")
        with blaming_plugins():
            return study.run(settings, upload) if self.reads_file(settings) else study.run(settings)

    def draw(self, result: Result) -> Figure:
        """The page's figure."""
        return import_module(f"idk.figures.{self.page}").draw(result)


@cache
def _guides() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("idk.course") / "guides.toml").read_text(encoding="utf-8"))


EXHIBITS = {
    exhibit.page: exhibit
    for exhibit in (
        Exhibit("svm", "SVM", "Where should the boundary go?", "SvmSettings"),
        Exhibit("network", "Network", "Why not just train the network?", "NetworkSettings"),
        Exhibit("kernel", "Kernel", "What does a random network say about two points?", "KernelSettings"),
        Exhibit(
            "boundaries",
            "Boundaries",
            "Which kernel learns a network's data?",
            "BoundariesSettings",
            takes_file=True,
        ),
        Exhibit("bounds", "Bounds", "How many samples does the theory ask for?", "BoundsSettings"),
        Exhibit(
            "expressiveness",
            "Expressiveness",
            "Which kernel is more general?",
            "ExpressivenessSettings",
            takes_file=True,
        ),
        Exhibit("series", "Series", "What is a kernel made of?", "SeriesSettings", takes_file=True),
        Exhibit("mkl", "MKL", "Which kernels does the data pick?", "MklSettings", takes_file=True),
        Exhibit("data", "Your data", "What works on my data?", "DataSettings", takes_file=True),
        Exhibit("experiments", "Experiments", "Do the published results hold?", "ExperimentsSettings"),
    )
}
