"""`idk app`: start the dashboard from any folder."""

import os
from pathlib import Path
from typing import Annotated

import typer

from idk.catalogue.plugins import PLUGINS
from idk.cli.plugins import Plugins
from idk.course.lesson import OWN_LESSONS, read_lesson
from idk.refusal import Refusal

Lessons = Annotated[
    list[Path] | None,
    typer.Option("--lesson", metavar="FILE", help="A lesson of your own, in TOML. Repeatable."),
]


Dev = Annotated[
    bool, typer.Option("--dev", help="Listen on loopback alone, restart on a change, and show tracebacks.")
]


def app(context: typer.Context, lesson: Lessons = None, plugin: Plugins = None, dev: Dev = False) -> None:
    """Start the dashboard. Other options go to Streamlit, such as --server.port 8600."""
    if lesson:
        names = [read_lesson(path).name for path in lesson]
        if len(set(names)) < len(names):
            raise Refusal("Links name a lesson by its file, so give the lesson files different names.")
    for variable, paths in (OWN_LESSONS, lesson), (PLUGINS, plugin):
        if paths:
            os.environ[variable] = os.pathsep.join(str(path.resolve()) for path in paths)
    arguments = ["run", str(_start_page()), *context.args]
    if dev:
        _develop(arguments, [*(lesson or ()), *(plugin or ())])
    else:
        _serve(arguments)


def _serve(arguments: list[str]) -> None:
    from streamlit.web.cli import main as streamlit  # the other commands should not wait for this import

    streamlit(arguments, prog_name="idk app", standalone_mode=False)


def _develop(arguments: list[str], own_files: list[Path]) -> None:
    """Serve from a new process after each change. An open page reconnects, and carries on."""
    from watchfiles import run_process

    print("Developing: the app listens on 127.0.0.1 alone, and restarts when a file changes.")
    os.environ["IDK_DEV"] = "1"
    os.environ["WATCHFILES_FORCE_POLLING"] = "1"  # editors replace a file, which other ways of watching miss
    start = _start_page()
    watched = [Path(__file__).parents[1], start, start.with_name("pages"), *own_files]
    headless = [] if any("--server.headless" in a for a in arguments) else ["--server.headless=true"]
    run_process(*watched, target=_serve, args=([*arguments, *headless, "--server.address=127.0.0.1"],))


def _start_page() -> Path:
    """A wheel carries the pages inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[1]
    packed = package / "_app" / "app.py"
    return packed if packed.exists() else package.parent / "app.py"
