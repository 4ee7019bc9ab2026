"""Record what this release lets users save, as fixtures for every later one: `python -m scripts.release`."""

import inspect
import json
import shutil
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import Any

import typer

from idk import __version__
from idk.cli import cli
from idk.course.desk import Desk
from idk.course.exhibits import EXHIBITS
from idk.course.handin import pack
from idk.course.identity import seed_of
from idk.course.kept import Packer
from idk.course.lesson import SHIPPED, lessons
from idk.course.links import Link, Position
from idk.course.script import script
from idk.course.work import Former, Numbers, Pin, Reply, Work
from idk.settings import Seeded
from idk.studies.upload import Upload
from idk.tables import SAMPLES
from tests.shared import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
PUBLIC = "bounds datasets datasets.images kernels kernels.decompositions mkl plot qp runs spectral tables"
SURVEY = Upload("survey.csv", SAMPLES["survey.csv"](), label="passed")


def views() -> Iterator[tuple[str, Any]]:
    """Each view of each page, at its defaults."""
    for page, exhibit in EXHIBITS.items():
        kind = exhibit.settings.kinds().get("view")
        for changes in [{"view": key} for key, _ in getattr(kind, "options", ())] or [{}]:
            yield page, replace(exhibit.settings(), seed=3, **changes)


def links() -> Iterator[dict[str, Any]]:
    """Each view and each lesson's step, with its numbers."""
    found = [Link(page, settings) for page, settings in views()]
    for lesson in lessons().values():
        for number, step in enumerate(lesson.steps, start=1):
            found.append(Link(step.page, step.settings, position=Position(lesson, number)))
    for link in found:
        numbers = Numbers.of(EXHIBITS[link.page].run(link.settings))
        rows = [
            [float(f"{cell:.8g}") if isinstance(cell, float) else cell for cell in row]
            for row in numbers.rows
        ]
        yield {"link": str(link), "columns": numbers.columns, "rows": rows}


def pinned(page: str, settings: Seeded, upload: Upload | None = None) -> Pin:
    exhibit = EXHIBITS[page]
    return Pin.of(exhibit, settings, exhibit.run(settings, upload), upload)


def work() -> Work:
    """A pair's first step of the lab, a figure of every page, and one of their own file."""
    ids, lab = ["s117", "s204"], lessons()["lab"]
    step, seed = lab.steps[0], seed_of(ids, lab.name)
    made = Work("A pair of students", seed, ids=ids, former=[Former(["s117", "s2o4"], restored=False)])
    entry = made.entry("lab/1", step.title, step.question)
    entry.prediction, entry.locked, entry.answer = "Both", True, "=SUM(A1) </script> **ρ** ½"
    entry.replies = {"a": Reply(step.asks[0].text, "0,333", seed)}
    made.pin(entry, pinned(step.page, replace(step.settings, seed=seed)))
    own = [(page, exhibit.settings(), None) for page, exhibit in EXHIBITS.items()]
    for page, settings, upload in [*own, ("data", _on_file("rules"), SURVEY)]:
        entry = made.entry(made.free_key(page), EXHIBITS[page].title, "")
        made.pin(entry, pinned(page, settings, upload), upload)
    return made


def _on_file(view: str) -> Any:
    record: Any = EXHIBITS["data"].settings
    return record(source="file", view=view)


def names() -> Iterator[tuple[str, list[str]]]:
    """Each public name and method, with its arguments."""
    for module in map(import_module, ["idk", *(f"idk.{name}" for name in PUBLIC.split())]):
        own = (
            name
            for name, value in vars(module).items()
            if getattr(value, "__module__", "") == module.__name__
        )
        for name in getattr(module, "__all__", [name for name in own if name[0] != "_"]):
            value = getattr(module, name)
            yield f"{module.__name__}:{name}", _arguments(value)
            for part, method in inspect.getmembers(value, inspect.isfunction) * inspect.isclass(value):
                if part[0] != "_" and method.__module__.startswith("idk"):
                    yield f"{module.__name__}:{name}.{part}", _arguments(method)


def _arguments(value: Any) -> list[str]:
    """A default that has no lasting text is written "..."."""
    if not (inspect.isfunction(value) or (inspect.isclass(value) and not issubclass(value, Exception))):
        return []
    arguments = []
    for one in inspect.signature(value).parameters.values():
        default = repr(one.default) if isinstance(one.default, str | int | float | None) else "..."
        arguments.append(one.name if one.default is one.empty else f"{one.name}={default}")
    return arguments


def flags(command: Any, words: tuple[str, ...] = ()) -> Iterator[tuple[str, list[str]]]:
    """Each command's arguments and options."""
    if not hasattr(command, "commands"):
        yield (
            " ".join(words),
            [flag for option in command.params for flag in option.opts + option.secondary_opts],
        )
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, (*words, word))


def scripts() -> Iterator[tuple[str, dict[str, str]]]:
    """Each page's downloaded script, with the numbers that it writes."""
    cases = [(page, exhibit.settings(seed=3), None) for page, exhibit in EXHIBITS.items()]
    for page, settings, upload in [*cases, ("data", _on_file("rules"), SURVEY)]:
        text, numbers = script(EXHIBITS[page], settings, upload), pinned(page, settings, upload).numbers
        yield (
            f"{page}{' on a file' * bool(upload)}",
            {"text": text, "numbers": numbers.to_csv().decode("utf-8-sig")},
        )


def write(name: str, content: object) -> None:
    (FIXTURES / f"{name}-{__version__}.json").write_text(
        json.dumps(content, ensure_ascii=False) + "\n", "utf-8"
    )


def main() -> None:
    write("links", list(links()))
    commands = flags(typer.main.get_command(cli))
    write("interface", {"names": dict(names()), "flags": dict(commands), "scripts": dict(scripts())})
    (FIXTURES / f"handin-{__version__}.zip").write_bytes(pack(made := work(), with_data=True))
    desk = Desk(work=replace(made, entries=made.entries[:1], files={}))
    write("desk", {name: text() for name, text in Packer().parts(desk).items()})
    for name, path in SHIPPED.items():
        shutil.copyfile(path, FIXTURES / f"lesson-{__version__}-{name}.toml")


if __name__ == "__main__":
    main()
