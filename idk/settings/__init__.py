"""Settings records: declared fields, and their way to and from a URL or JSON."""

from idk.settings.fields import architectures, choice, counts, flag, integer, real, selection, text, widths
from idk.settings.record import Seeded, Settings

__all__ = [
    "Seeded",
    "Settings",
    "architectures",
    "choice",
    "counts",
    "flag",
    "integer",
    "real",
    "selection",
    "text",
    "widths",
]
