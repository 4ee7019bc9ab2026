"""A user's file, held in memory with the choices that say how to read it."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Self, TypeVar

from idk.memo import memo
from idk.tables import Table, read_table

S = TypeVar("S")
T = TypeVar("T")


@dataclass(frozen=True)
class Upload:
    """Every field after `content` is an argument of `read_table`."""

    name: str
    content: bytes = field(repr=False)
    label: str | int | None = None
    threshold: float | None = None
    kinds: tuple[tuple[str, str], ...] = ()
    header: bool | None = None
    drop_missing: bool = False
    sheet: str | None = None

    @classmethod
    def open(cls, path: str | Path, **choices: Any) -> Self:
        """The file at `path`."""
        return cls(Path(path).name, Path(path).read_bytes(), **choices)

    @cached_property
    def digest(self) -> str:
        """The content's SHA-256."""
        return sha256(self.content).hexdigest()

    @property
    def choices(self) -> dict[str, Any]:
        """The reading choices that are not at their defaults."""
        given = {part.name: (getattr(self, part.name), part.default) for part in fields(self)[2:]}
        return {name: value for name, (value, default) in given.items() if value != default}

    @cached_property
    def recall(self) -> Callable[..., Any]:
        """`recall(function, settings)` is `function(settings, self)`, cached while this file lives."""
        return memo(megabytes=4)(lambda function, settings: function(settings, self))

    @cached_property
    def table(self) -> Table:
        """The file as read."""
        choices: dict[str, Any] = self.choices | {"kinds": dict(self.kinds)}
        return read_table(self.content, name=self.name, **choices)


def remembered(function: Callable[[S, Upload | None], T], settings: S, upload: Upload | None) -> T:
    """`function(settings, upload)`, cached. What comes from a file is never shared with another visitor."""
    return upload.recall(function, settings) if upload else _shared(function, settings)


@memo(megabytes=8)
def _shared(function: Callable[[Any, None], Any], settings: Any) -> Any:
    return function(settings, None)
