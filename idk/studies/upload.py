"""A user's file, held in memory with the choices that say how to read it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Self, TypeVar

from idk.memo import memo
from idk.tables import Table, TableError, read_table

T = TypeVar("T")
Recall = Callable[[Hashable, Callable[[], Any]], Any]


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
    encoding: str | None = None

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
    def recall(self) -> Recall:
        """A cache for what is computed from this file. It goes when the file does."""
        return _cache(megabytes=16)

    @cached_property
    def table(self) -> Table:
        """The file as read."""
        choices: dict[str, Any] = self.choices | {"kinds": dict(self.kinds)}
        return read_table(self.content, name=self.name, **choices)

    @cached_property
    def sheets(self) -> tuple[str, ...]:
        """A workbook's sheets, even if the chosen one cannot be read."""
        try:
            return self.table.sheets
        except TableError as error:
            return error.sheets


def remembered(key: Hashable, make: Callable[[], T], upload: Upload | None) -> T:
    """`make()`, cached under `key`. What comes from a file is never shared with another visitor."""
    return (upload.recall if upload else _shared)(key, make)


def _cache(megabytes: float) -> Recall:
    return memo(megabytes, key=lambda key, make: key)(lambda key, make: make())


_shared = _cache(megabytes=8)
