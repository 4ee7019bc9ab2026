"""The form in which a browser keeps a desk: texts, each named by its kind and by a digest of its content.

A part that has not changed keeps its name, so it crosses the network once. Students' browsers hold this form:
give every new field a default, and raise `VERSION`, with a migration, only if an old field changes meaning.
"""

import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, TypeVar

import msgspec

from idk import __version__
from idk.course.desk import Action, Desk, Rules
from idk.course.exhibits import EXHIBITS
from idk.course.handin import MOST_BYTES, fault
from idk.course.links import read_position
from idk.course.work import LONGEST_ANSWER, DataNote, Pin, Work
from idk.refusal import Refusal
from idk.runs import Job, Outcomes
from idk.runs.jobs import State
from idk.studies.experiments import ExperimentsSettings, summarise

VERSION = 1
LARGEST_RUN = 4 * 2**20
"""Of a larger run only the settings are kept, from which it can be made again."""
T = TypeVar("T")
Texts = dict[str, dict[str, str]]


class Newer(Refusal):
    """The parts come from a later release, and must be left as they are."""


@dataclass(frozen=True)
class _Header:
    version: int


@dataclass(frozen=True)
class _Work(_Header):
    """`work` comes without its pins and files. They are parts of their own, which are named here."""

    work: Work
    pins: dict[str, list[str]] = field(default_factory=dict)
    upload: DataNote | None = None
    drafts: dict[str, str] = field(default_factory=dict)
    with_data: bool = False
    downloaded: str = ""
    restored: bool = False


@dataclass(frozen=True)
class _Place:
    id: str = ""
    page: str = ""
    settings: Texts = field(default_factory=dict)
    held: Texts = field(default_factory=dict)
    rules: dict[str, Rules] = field(default_factory=dict)
    teach: dict[str, Rules] = field(default_factory=dict)
    projector: bool = False
    position: dict[str, str] = field(default_factory=dict)
    shelved: dict[str, str] = field(default_factory=dict)
    edited: str = ""


@dataclass(frozen=True)
class _Run:
    made_with: str
    settings: dict[str, str]
    total: int
    state: State
    outcomes: Outcomes


class Packer:
    """Turns a desk into parts. It remembers the names of the large ones, so that a call is cheap."""

    def __init__(self) -> None:
        self._names: dict[int, tuple[Any, str]] = {}

    def parts(self, desk: Desk) -> dict[str, Callable[[], str]]:
        """Each part's name, with a function that gives its text."""
        known, self._names, parts = self._names, {}, {}

        def add(kind: str, thing: Any, write: Callable[[Any], str] = _json) -> str:
            text = None if id(thing) in known else write(thing)
            name = known[id(thing)][1] if text is None else _name(kind, text)
            self._names[id(thing)], parts[name] = (thing, name), lambda: text or write(thing)
            return name

        work, upload = desk.work, desk.own_file
        pins = {entry.key: [add("pin", pin) for pin in entry.pins] for entry in work.entries}
        for content in (work.files | ({upload.digest: upload.content} if upload else {})).values():
            add("file", content, _write_file)
        for job in desk.runs.values():
            add("run", job, _write_run)
        note = DataNote(upload.name, upload.digest, upload.choices) if upload else None
        filed = desk.with_data, desk.downloaded, desk.restored
        add("work", _Work(VERSION, work.words(), pins, note, desk.drafts, *filed))
        add("place", _place(desk))
        add("clicks", dict(desk.actions))
        return parts


def unpack_desk(parts: Mapping[str, Any]) -> tuple[Desk, set[str]]:
    """The desk that the parts describe, and the kinds of part that were damaged and are left out.

    Settings, pages and lessons that this server lacks are passed over.
    """
    sound = {n: t for n, t in parts.items() if isinstance(t, str) and n == _name(n.split("/")[0], t)}
    damaged = {name.split("/")[0] for name in parts.keys() - sound.keys()}

    def read(kind: str, reader: Callable[[str], T]) -> dict[str, T]:
        found = {}
        for name in (name for name in sound if name.startswith(f"{kind}/")):
            try:
                found[name] = reader(sound[name])
            except (ValueError, zlib.error, RecursionError):
                damaged.add(kind)
        return found

    if any(header.version > VERSION for header in read("work", _reader(_Header)).values()):
        raise Newer("The work in this browser was saved by a newer idk-lab, and is left as it is.")
    desk, pins = Desk(), read("pin", _reader(Pin))
    files = {sha256(content).hexdigest(): content for content in read("file", _read_file).values()}
    for kept in read("work", _reader(_Work)).values():
        work = replace(kept.work, files=files)
        for entry in work.entries:
            entry.pins = [pins[name] for name in kept.pins.get(entry.key, ()) if name in pins]
        if fault(work):
            damaged.add("work")
            continue
        work.tidy()
        desk.work, desk.with_data, desk.downloaded = work, kept.with_data, kept.downloaded
        desk.restored = kept.restored
        desk.drafts = {key: text[:LONGEST_ANSWER] for key, text in kept.drafts.items()}
        try:
            desk.own_file = kept.upload.upload(files) if kept.upload else None
        except (Refusal, KeyError):
            damaged.add("file")
    for place in read("place", _reader(_Place)).values():
        _take_place(desk, place)
    for actions in read("clicks", _reader(dict[str, list[Action]])).values():
        desk.actions = {
            page: [Action(_known(page, step.before), _known(page, step.after)) for step in steps]
            for page, steps in actions.items()
            if page in EXHIBITS
        }
    desk.runs = {job.tag.view: job for job in read("run", _read_run).values()}
    return desk, damaged


def _name(kind: str, text: str) -> str:
    return f"{kind}/{sha256(text.encode(errors='replace')).hexdigest()[:16]}"


def _json(thing: Any) -> str:
    return msgspec.json.encode(thing).decode()


def _reader(shape: type[T]) -> Callable[[str], T]:
    return lambda text: msgspec.json.decode(text, type=shape)


def _place(desk: Desk) -> _Place:
    settings = {
        page: {
            name: kind.write(value)
            for name, kind in exhibit.settings.kinds().items()
            if (value := desk.values.get((name, kind))) is not None
        }
        for page, exhibit in EXHIBITS.items()
    }
    step = desk.position.query() if desk.position else {}
    shown = desk.held, desk.rules, desk.teach, desk.projector, step
    return _Place(desk.id, desk.page, settings, *shown, desk.shelved, desk.edited)


def _take_place(desk: Desk, place: _Place) -> None:
    desk.id = place.id if re.fullmatch("[0-9a-f]{32}", place.id) else desk.id
    desk.page, desk.projector, desk.position = place.page, place.projector, read_position(place.position)
    for page, exhibit in EXHIBITS.items():
        kinds = exhibit.settings.kinds()
        for name, text in _known(page, place.settings.get(page, {})).items():
            desk.values[name, kinds[name]] = kinds[name].read(text)
        if page in place.held:
            desk.held[page] = _known(page, place.held[page])
        for given, taken in (place.rules, desk.rules), (place.teach, desk.teach):
            if rules := given.get(page):
                hide, lock = (tuple(n for n in names if n in kinds) for names in (rules.hide, rules.lock))
                taken[page] = replace(rules, hide=hide, lock=lock)
    desk.edited = place.edited
    desk.shelved = {data: e for data, e in place.shelved.items() if _known("boundaries", {"edits": e})}


def _known(page: str, texts: dict[str, str]) -> dict[str, str]:
    """The settings that the page has, at values that it takes."""
    kinds, known = EXHIBITS[page].settings.kinds(), {}
    for name in filter(kinds.__contains__, texts):
        with suppress(Refusal):
            known[name] = kinds[name].write(kinds[name].read(texts[name]))
    return known


def _write_file(content: bytes) -> str:
    return b64encode(zlib.compress(content, 1)).decode()


def _read_file(text: str) -> bytes:
    content = zlib.decompressobj().decompress(b64decode(text), MOST_BYTES // 8)
    if len(content) == MOST_BYTES // 8:
        raise Refusal("The file is too large.")
    return content


def _write_run(job: Job) -> str:
    """A run under way is kept without its outcomes, which the server holds and adds to."""
    run = _Run(__version__, job.tag.to_text(), job.total, job.state, job.outcomes)
    if job.state == "running":
        return _json(replace(run, outcomes={}))
    text = _json(run)
    return text if len(text) <= LARGEST_RUN else _json(replace(run, state="paused", outcomes={}))


def _read_run(text: str) -> Job:
    run = _reader(_Run)(text)
    settings, _ = ExperimentsSettings.from_text(run.settings)
    if run.made_with == __version__ and run.state != "failed" and len(run.outcomes) <= run.total:
        with suppress(Exception):  # outcomes of any other shape are made again
            if run.outcomes:
                summarise(settings, run.outcomes).numbers()
            return Job(settings, max(run.total, 1), run.outcomes, run.state)
    return Job(settings, max(run.total, 1), {}, "paused")
