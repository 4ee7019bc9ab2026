"""What the experiments' results share: a table of rows, and the command that makes it."""

import shlex
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Self, TypeVar

import pandas as pd

from idk.settings import Settings
from idk.settings.fields import Flag

S = TypeVar("S", bound=Settings)


@dataclass(frozen=True, eq=False)
class Report(Generic[S]):
    """An experiment's result, whole or so far. `data` is the path that it read, if any."""

    name: ClassVar[str]
    record: ClassVar[type[Any]]
    always_shown: ClassVar[tuple[str, ...]] = ("repeats",)

    settings: S
    rows: pd.DataFrame
    remarks: tuple[str, ...] = ()
    facts: dict[str, int] = field(default_factory=dict)
    data: str = ""

    @property
    def caption(self) -> str:
        """The verdict."""
        raise NotImplementedError

    @property
    def notes(self) -> tuple[str, ...]:
        return self.remarks

    def numbers(self) -> pd.DataFrame:
        return self.rows.copy()

    def table(self) -> pd.DataFrame:
        """The rows as text for a reader."""
        raise NotImplementedError

    @property
    def command(self) -> str:
        """The command line that computes this result."""
        words = ["idk", "reproduce", self.name]
        defaults = self._defaults().to_text()
        for name, value in self.settings.to_text().items():
            option = name.replace("_", "-")
            if value == defaults[name] and name not in self.always_shown:
                continue
            if isinstance(self.settings.kinds()[name], Flag):
                words.append(f"--{option}" if value == "true" else f"--no-{option}")
            else:
                words += [f"--{option}", value]
        return shlex.join([*words, "--data", self.data] if self.data else words)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints, and what a stored result holds."""
        return {
            "experiment": self.name,
            "command": self.command,
            "settings": self.settings.to_text(),
            "data": self.data,
            "verdict": self.caption,
            "notes": list(self.remarks),
            "facts": self.facts,
            "rows": self.rows.to_dict("records"),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        rows = pd.DataFrame(
            [{k: float("nan") if v is None else v for k, v in r.items()} for r in saved["rows"]]
        )
        return cls(
            cls.record(**saved["settings"]), rows, tuple(saved["notes"]), saved["facts"], saved["data"]
        )

    def _defaults(self) -> Settings:
        return self.record()


def identity(name: str, settings: Settings, **more: str) -> dict[str, str]:
    """What a resumed run must share with its folder. More repetitions only add tasks, so they may differ."""
    fields = {field: value for field, value in settings.to_text().items() if field != "repeats"}
    return {"experiment": name, **fields, **more}
