"""`idk app`: start the dashboard from any folder."""

import os
from pathlib import Path
from typing import Annotated

import typer

from idk.course.lesson import OWN_LESSONS, read_lesson
from idk.refusal import Refusal

Lessons = Annotated[
    list[Path] | None,
    typer.Option("--lesson", metavar="FILE", help="A lesson of your own, in TOML. Repeatable."),
]


def app(context: typer.Context, lesson: Lessons = None) -> None:
    """Start the dashboard. Other options go to Streamlit, such as --server.port 8600."""
    from streamlit.web.cli import main as streamlit  # the other commands should not wait for this import

    if lesson:
        names = [read_lesson(path).name for path in lesson]
        if len(set(names)) < len(names):
            raise Refusal("Links name a lesson by its file, so give the lesson files different names.")
        os.environ[OWN_LESSONS] = os.pathsep.join(str(path.resolve()) for path in lesson)
    streamlit(["run", str(_start_page()), *context.args], prog_name="idk app", standalone_mode=False)


def _start_page() -> Path:
    """A wheel carries the pages inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[1]
    packed = package / "_app" / "app.py"
    return packed if packed.exists() else package.parent / "app.py"
