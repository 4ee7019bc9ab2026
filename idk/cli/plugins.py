"""The `--plugin` option, which loads its files before the command runs."""

from pathlib import Path
from typing import Annotated

import typer

from idk.catalogue.plugins import PLUGINS, load_plugin


def _load(paths: list[Path] | None) -> list[Path] | None:
    for path in paths or ():
        load_plugin(path)
    return paths


Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        metavar="FILE",
        envvar=PLUGINS,
        callback=_load,
        help="A Python file that adds your own kernel, method or data set. Repeatable.",
    ),
]
