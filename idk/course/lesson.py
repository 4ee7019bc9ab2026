"""Lessons: TOML files whose steps each open a page at some settings, and ask a question."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from idk.course.exhibits import EXHIBITS
from idk.refusal import Refusal
from idk.settings import Settings
from idk.text import listing, shorten

OWN_LESSONS = "IDK_LESSONS"
"""The environment variable that lists an instructor's own lesson files."""
_SHIPPED = [
    Path(__file__).with_name("lessons") / f"{name}.toml"
    for name in ("margins", "improper", "lecture", "lab", "home")
]

_LESSON_KEYS = {"title": str, "introduction": str, "own_seed": bool, "written": bool, "step": list}
_STEP_TEXTS = ("page", "title", "question", "task", "explanation")
_STEP_KEYS: dict[str, type] = {**dict.fromkeys(_STEP_TEXTS, str), "open": list, "settings": dict}
_TYPE_NAMES = {str: "text in quotes", bool: "true or false", list: "a list", dict: "a table"}


@dataclass(frozen=True)
class LessonStep:
    """`open` names the controls that are shown; None shows them all. The texts are Markdown."""

    page: str
    title: str
    settings: Settings
    open: tuple[str, ...] | None
    question: str
    task: str
    explanation: str


@dataclass(frozen=True)
class Lesson:
    """With `own_seed` each visitor has a seed of their own. With `written` they type their answers."""

    name: str
    title: str
    introduction: str
    own_seed: bool
    written: bool
    steps: tuple[LessonStep, ...]


@cache
def lessons() -> dict[str, Lesson]:
    """The instructor's own lessons and then the shipped ones, by the names of their files."""
    own = [Path(path) for path in os.environ.get(OWN_LESSONS, "").split(os.pathsep) if path]
    found: dict[str, Lesson] = {}
    for path in own + _SHIPPED:
        found.setdefault(path.stem, read_lesson(path))
    return found


def read_lesson(path: Path) -> Lesson:
    """The lesson in a file. A mistake raises a Refusal that gives its line."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        table = tomllib.loads(text)
    except UnicodeDecodeError:
        raise Refusal(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"{path.name} is not valid TOML: {error}.") from None
    place = _Place(path.name, text.splitlines())
    _check_keys(table, _LESSON_KEYS, ("title", "step"), place)
    steps = [_step(step, _Place(path.name, place.lines, n)) for n, step in enumerate(table["step"], start=1)]
    return Lesson(
        path.stem,
        table["title"],
        table.get("introduction", ""),
        table.get("own_seed", False),
        table.get("written", False),
        tuple(steps),
    )


@dataclass(frozen=True)
class _Place:
    """A step of a file, counted from 1, or the lines above the steps."""

    file: str
    lines: list[str]
    step: int = 0

    def fail(self, key: str, message: str) -> NoReturn:
        heads = [i for i, line in enumerate(self.lines) if re.match(r"\s*\[\[\s*step\s*\]\]", line)]
        start, end, *_ = [0, *heads, len(self.lines)][self.step if len(heads) >= self.step else 0 :]
        mention = re.compile(rf"(^\s*|[{{,.]\s*)[\"']?{re.escape(key)}[\"']?\s*=")
        line = next((i for i in range(start, end) if mention.search(self.lines[i])), start)
        raise Refusal(f"{self.file}, line {line + 1}{f' (step {self.step})' * bool(self.step)}: {message}")

    def require(self, key: str, name: object, known: Mapping[str, Any], what: str) -> None:
        """Fail at `key` unless `name` is one of `known`."""
        if not isinstance(name, str) or name not in known:
            near = get_close_matches(str(name), known, 1)
            hint = f"Did you mean “{near[0]}”?" if near else f"Choose from {listing(known)}."
            self.fail(key, f"“{shorten(name)}” is not {what}. {hint}")


def _step(table: Any, place: _Place) -> LessonStep:
    if not isinstance(table, dict):
        place.fail("step", "Start each step with the line [[step]].")
    _check_keys(table, _STEP_KEYS, ("page", "question", "explanation"), place)
    place.require("page", table["page"], EXHIBITS, "a page")
    exhibit, given = EXHIBITS[table["page"]], table.get("settings", {})
    kinds, what = exhibit.settings.kinds(), f"a setting of the page {exhibit.page}"
    for name, value in given.items():
        place.require(name, name, kinds, what)
        try:
            kinds[name].read(value)
        except Refusal as error:
            place.fail(name, f"{name}: {error}")
    for name in table.get("open", ()):
        place.require("open", name, kinds, what)
    return LessonStep(
        exhibit.page,
        table.get("title", exhibit.title),
        exhibit.settings(**given),
        tuple(table["open"]) if "open" in table else None,
        table["question"],
        table.get("task", ""),
        table["explanation"],
    )


def _check_keys(
    table: dict[str, Any], types: Mapping[str, type], needed: tuple[str, ...], place: _Place
) -> None:
    for key, value in table.items():
        place.require(key, key, types, "a key of a step" if place.step else "a key of a lesson")
        if not isinstance(value, types[key]):
            place.fail(key, f"{key} must be {'[[step]]' if key == 'step' else _TYPE_NAMES[types[key]]}.")
    for key in needed:
        if not table.get(key):
            place.fail(key, f"{'[[step]]' if key == 'step' else key} is missing.")
