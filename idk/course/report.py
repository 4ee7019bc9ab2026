"""The hand-in's report: one HTML file that opens offline."""

from importlib.resources import files

from jinja2 import Environment, PackageLoader

from idk.course.stored_figure import safe_figure
from idk.course.work import Work

_templates = Environment(loader=PackageLoader("idk.course", "."), autoescape=True)
_templates.filters["safe_figure"] = safe_figure
_templates.filters["cell"] = lambda cell: (
    "" if cell is None else f"{cell:.5g}" if isinstance(cell, float) else cell
)


def report(work: Work) -> str:
    """The questions, the answers and the figures, with plotly.js inside."""
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return _templates.get_template("report.html").render(work=work, plotly=plotly if work.pins else "")
