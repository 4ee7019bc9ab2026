"""A student's work: questions with their predictions, answers and pinned figures."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, Self

import msgspec
import pandas as pd

from idk import __version__
from idk.course.exhibits import EXHIBITS, Exhibit
from idk.course.stored_figure import safe_figure
from idk.figures.film import still
from idk.refusal import Refusal
from idk.settings import Settings
from idk.studies.result import Result
from idk.studies.upload import Upload
from idk.text import shorten, spreadsheet_csv

MOST_PINS = 60
LONGEST_ANSWER, LONGEST_NAMES = 5000, 200
_WORDS = ("prediction", "answer")


@dataclass(frozen=True)
class DataNote:
    """Which file a figure used, and how it was read."""

    name: str
    sha256: str
    reading: dict[str, Any]

    def upload(self, files: Mapping[str, bytes]) -> Upload:
        """The file, read in the same way, given contents by SHA-256."""
        try:
            return msgspec.convert({**self.reading, "name": self.name, "content": files[self.sha256]}, Upload)
        except msgspec.ValidationError as error:
            raise Refusal(f"The record of how the file was read is damaged ({error}).") from None


@dataclass(frozen=True)
class Numbers:
    """A table whose cells are text, numbers or None."""

    columns: list[str]
    rows: list[list[str | bool | int | float | None]]

    @classmethod
    def of(cls, result: Result) -> Self:
        """A result's numbers. JSON has no infinity, so that becomes text."""
        frame = result.numbers().astype(object)
        frame = frame.replace({float("inf"): "inf", float("-inf"): "-inf"}).where(frame.notna(), None)
        rows = json.dumps(frame.to_numpy().tolist(), default=lambda cell: cell.item())
        return cls([str(name) for name in frame.columns], json.loads(rows))

    def to_csv(self) -> bytes:
        """The table as a CSV file, the same on every system."""
        return spreadsheet_csv(pd.DataFrame(self.rows, columns=self.columns, dtype=object))


@dataclass(frozen=True)
class Pin:
    """A figure as it stood, with all that is needed to show it again or to recompute it."""

    page: str
    settings: dict[str, str]
    caption: str
    notes: list[str]
    numbers: Numbers
    alt: str
    figure: str
    """Plotly's JSON."""
    data: DataNote | None = None
    made_with: str = ""
    """The release that computed it, which stays when a later one restores the work."""

    @classmethod
    def of(cls, exhibit: Exhibit, settings: Settings, result: Result, upload: Upload | None = None) -> Self:
        figure, used = exhibit.draw(result), upload if exhibit.reads_file(settings) else None
        return cls(
            exhibit.page,
            settings.to_text(),
            result.caption,
            list(result.notes),
            Numbers.of(result),
            figure.alt,
            still(figure).to_json(),
            DataNote(used.name, used.digest, json.loads(json.dumps(used.choices))) if used else None,
            __version__,
        )

    @cached_property
    def digest(self) -> str:
        """Tells pins apart."""
        return sha256(msgspec.json.encode(self)).hexdigest()

    @cached_property
    def shown(self) -> str | None:
        """The figure in a form that is safe to draw."""
        return safe_figure(self.figure)

    def read_settings(self) -> Settings:
        """The settings as a record."""
        if self.page not in EXHIBITS:
            raise Refusal(f"There is no page “{shorten(self.page)}”.")
        record = EXHIBITS[self.page].settings
        if unknown := sorted(self.settings.keys() - record.kinds().keys()):
            raise Refusal(f"The page has no setting “{shorten(unknown[0])}”. Update idk-lab.")
        return record(**self.settings)


@dataclass
class Entry:
    """One question. `key` is "<lesson>/<step>" for a lesson's step, and "<page>#<count>" otherwise.

    "<key>~<count>" holds a restored file's words for the question `key`, where they differ from those here.
    """

    key: str
    title: str
    question: str
    prediction: str = ""
    answer: str = ""
    pins: list[Pin] = field(default_factory=list)


@dataclass
class Work:
    """`seed` is the student's own, for lessons. `files` holds the data files that pins used, by SHA-256."""

    names: str = ""
    seed: int = field(default_factory=lambda: random.randrange(1, 10_000))
    entries: list[Entry] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def pins(self) -> list[Pin]:
        return [pin for entry in self.entries for pin in entry.pins]

    def find(self, key: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.key == key), None)

    def entry(self, key: str, title: str, question: str) -> Entry:
        """The entry with this key, which is added if it is new."""
        if (found := self.find(key)) is None:
            self.entries.append(found := Entry(key, title, question))
        return found

    def free_key(self, page: str) -> str:
        """A key for a figure that answers no lesson's question."""
        keys = (f"{page}#{count}" for count in range(1, len(self.entries) + 2))
        return next(key for key in keys if not self.find(key))

    def pin(self, entry: Entry, pin: Pin, upload: Upload | None = None) -> None:
        """Add a figure to an entry."""
        if pin in entry.pins:
            raise Refusal("This figure is already pinned.")
        if len(self.pins) >= MOST_PINS:
            raise Refusal(f"A hand-in holds {MOST_PINS} figures. Remove one on the Hand-in page.")
        entry.pins.append(pin)
        if pin.data and upload:
            self.files[upload.digest] = upload.content

    def merge(self, saved: "Work") -> None:
        """Add saved work. Words that are here keep their place, and the file's others come after them."""
        merged = replace(self, entries=[replace(entry, pins=[*entry.pins]) for entry in self.entries])
        for entry in saved.entries:
            merged._add(entry)
        if len(merged.pins) > MOST_PINS:
            raise Refusal(f"With the figures already here, that makes over {MOST_PINS}. Remove some first.")
        if not any("/" in entry.key for entry in self.entries):  # no step was answered with this seed
            self.seed = saved.seed
        order = {entry.key: place for place, entry in enumerate(saved.entries)}
        self.entries = sorted(
            merged.entries, key=lambda entry: order.get(entry.key.split("~")[0], len(order))
        )
        self.names, self.files = self.names or saved.names, self.files | saved.files

    def rival_of(self, entry: Entry) -> Entry | None:
        """The entry to whose question `entry` holds a restored file's words."""
        return self.find(entry.key.rpartition("~")[0])

    def swap(self, key: str) -> None:
        """Exchange a restored file's words with those that kept their place."""
        if (entry := self.find(key)) and (rival := self.rival_of(entry)):
            for part in _WORDS:
                if words := getattr(entry, part):
                    setattr(entry, part, getattr(rival, part))
                    setattr(rival, part, words)

    def _add(self, saved: Entry) -> None:
        here = self.find(saved.key)
        if "#" in saved.key and saved.pins:  # such a key only counts, so the figure says which entry is meant
            free = (entry for entry in self.entries if "#" in entry.key and saved.pins[0] in entry.pins)
            if (same := next(free, None)) is None and here:
                saved = replace(saved, key=self.free_key(saved.key.split("#")[0]))
            here = here if here and saved.pins[0] in here.pins else same
        if here is None:
            self.entries.append(saved)
            return
        here.pins += [pin for pin in saved.pins if pin not in here.pins]
        for part in _WORDS:
            setattr(here, part, getattr(here, part) or getattr(saved, part))
        known = [entry for entry in self.entries if entry is here or self.rival_of(entry) is here]
        others = {
            part: words
            for part in _WORDS
            if (words := getattr(saved, part)) and words not in (getattr(entry, part) for entry in known)
        }
        if others:
            key = next(key for n in range(1, len(known) + 1) if not self.find(key := f"{here.key}~{n}"))
            rival = Entry(key, f"{here.title} (the other version)", here.question, **others)
            self.entries.insert(self.entries.index(here) + 1, rival)

    def tidy(self) -> None:
        """Forget the entries that hold nothing, and the files that no pin uses."""
        self.entries = [entry for entry in self.entries if entry.prediction or entry.answer or entry.pins]
        used = {pin.data.sha256 for pin in self.pins if pin.data}
        self.files = {digest: content for digest, content in self.files.items() if digest in used}

    def words(self) -> Self:
        """The work without its figures and files."""
        return replace(self, entries=[replace(entry, pins=[]) for entry in self.entries], files={})

    def fingerprint(self, with_data: bool = False) -> str:
        """A text that changes whenever the hand-in would."""
        pins = [[pin.digest for pin in entry.pins] for entry in self.entries]
        return sha256(msgspec.json.encode([self.words(), pins, sorted(self.files) * with_data])).hexdigest()
