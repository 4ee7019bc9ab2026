"""All that the app remembers about one visitor. It lives in memory, and no other visitor sees it."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

from idk.course.exhibits import EXHIBITS
from idk.course.links import Link, Position
from idk.course.work import Work
from idk.refusal import Refusal
from idk.settings import Settings
from idk.settings.fields import FieldKind
from idk.studies.upload import Upload


@dataclass
class Visit:
    id: str = field(default_factory=lambda: uuid4().hex)
    page: str = ""
    values: dict[tuple[str, FieldKind], Any] = field(default_factory=dict)
    """Keyed by name and declaration, so that pages share just the fields that they inherit."""
    mistakes: dict[str, str] = field(default_factory=dict)
    """Why the text in a control was not taken, by the field's name."""
    notices: list[str] = field(default_factory=list)
    """What was wrong with the link. They go when a setting changes."""
    written: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=8))
    """The latest queries that the app put in the address bar. A slow browser sends old ones back."""
    restricted: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = field(default_factory=dict)
    """Each page's hidden and locked controls."""
    projector: bool = False
    position: Position | None = None
    upload: Upload | None = None
    private: tuple[Any, Any] = (None, None)
    """The last result that came from the upload, with its key."""
    work: Work = field(default_factory=Work)
    saved: int = Work().fingerprint()
    """The work's fingerprint when it was last downloaded or restored."""
    followed: bool = False
    """Whether this run began with a link."""
    runs: int = 0
    moves_heard: int = 0

    @property
    def unsaved(self) -> bool:
        """Whether closing the tab would lose work."""
        return bool(self.work.entries) and self.work.fingerprint() != self.saved

    def settings(self, page: str) -> Any:
        """The page's settings as they stand."""
        record = EXHIBITS[page].settings
        return record(**{key[0]: self.values[key] for key in record.kinds().items() if key in self.values})

    def link(self, page: str) -> Link:
        """The link to the page as it stands."""
        position = self.position if self.position and self.position.step.page == page else None
        hide, lock = self.restricted.get(page, ((), ()))
        return Link(page, self.settings(page), hide, lock, self.projector, position)

    def follow(self, link: Link) -> None:
        """Take everything from a link."""
        self.adopt(link.settings)
        self.restricted[link.page] = link.hide, link.lock
        self.projector, self.position = link.projector, link.position

    def adopt(self, settings: Settings) -> None:
        """Take every field of a record."""
        self.values |= {key: getattr(settings, key[0]) for key in settings.kinds().items()}
        self.mistakes, self.notices = {}, []

    def change(self, name: str, kind: FieldKind, value: Any) -> None:
        """Take a control's value, or remember why it is refused."""
        self.notices = []
        try:
            self.values[name, kind] = kind.read(value)
            self.mistakes.pop(name, None)
        except Refusal as error:
            self.mistakes[name] = str(error)


def visit() -> Visit:
    """The current visitor's state."""
    if "visit" not in st.session_state:
        st.session_state.visit = Visit()
    return st.session_state.visit
