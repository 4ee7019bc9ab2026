"""A user's file, held in memory with the choices that say how to read it."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Self

from idk.tables import Table, read_table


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
    def table(self) -> Table:
        """The file as read."""
        return read_table(self.content, name=self.name, **self.choices | {"kinds": dict(self.kinds)})
