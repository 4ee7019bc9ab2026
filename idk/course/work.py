"""A student's work: questions with their predictions, answers and pinned figures."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

from idk.course.exhibits import Exhibit
from idk.settings import Settings
from idk.studies.result import Result
from idk.studies.upload import Upload

MOST_PINS = 60
LONGEST_ANSWER = 5000


@dataclass(frozen=True)
class DataNote:
    """Which file a figure used, and how it was read."""

    name: str
    sha256: str
    reading: dict[str, Any]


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
            figure.to_json(),
            DataNote(used.name, used.digest, json.loads(json.dumps(used.choices))) if used else None,
        )


@dataclass
class Entry:
    """One question. `key` is "<lesson>/<step>" for a lesson's step, and "<page>#<count>" otherwise."""

    key: str
    title: str
    question: str
    prediction: str = ""
    answer: str = ""
    pins: list[Pin] = field(default_factory=list)


@dataclass
class Work:
    """`files` holds the content of the data files that pins used, by SHA-256."""

    names: str = ""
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
            raise ValueError("This figure is already pinned.")
        if len(self.pins) >= MOST_PINS:
            raise ValueError(f"A hand-in holds {MOST_PINS} figures. Remove one on the Hand-in page.")
        entry.pins.append(pin)
        if pin.data and upload:
            self.files[upload.digest] = upload.content

    def tidy(self) -> None:
        """Forget the entries that hold nothing, and the files that no pin uses."""
        self.entries = [entry for entry in self.entries if entry.prediction or entry.answer or entry.pins]
        used = {pin.data.sha256 for pin in self.pins if pin.data}
        self.files = {digest: content for digest, content in self.files.items() if digest in used}

    def fingerprint(self) -> int:
        """A number that changes whenever the work does."""
        entries = [(e.key, e.prediction, e.answer, *(pin.figure for pin in e.pins)) for e in self.entries]
        return hash((self.names, *entries))
