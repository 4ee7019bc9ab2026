"""Users' text, made inert for each place that would otherwise interpret it."""

import html
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd


def code(text: object) -> str:
    """`text` as a Markdown code span. Backslashes alone do not stop Streamlit's links and emoji."""
    flat = " ".join(str(text).split()) or " "
    fence = "`" * (max(map(len, re.findall("`+", flat)), default=0) + 1)
    return f"{fence} {flat} {fence}"


_SPECIAL = re.compile(r"[\\`*\[\]<>#|~$&@]|(?<![^\W_])_|_(?![^\W_])|^:|:[^\s”\"),.;]|www\.|--|^[-+=]+$", re.I)
_HARMLESS = re.compile(r"[(“]*\[[\d, ]+\][”).,;?]*|[(“\"]*[-+=<>]")
_STARTS_A_BLOCK = re.compile(r"[-+=>]|\d+[.)]")


def as_markdown(text: str) -> str:
    """Plain text for a place that reads Markdown: each word that could mean something becomes code.

    >>> as_markdown('The label is "class", not **bold** or http://x.y')
    'The label is "class", not ` **bold** ` or ` http://x.y `'
    """
    words = re.findall(r"\[[\d, ]+\]\S*|\S+", text)
    inert = [
        code(word) if _SPECIAL.search(word) and not _HARMLESS.fullmatch(word) else word for word in words
    ]
    if inert and _STARTS_A_BLOCK.fullmatch(inert[0]):
        inert[0] = code(inert[0])
    return " ".join(inert)


def plot_text(text: object) -> str:
    """`text` for a Plotly label or hover box, which read tags, `%{x}` and `$x$`."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def shorten(text: object, length: int = 40) -> str:
    """`text` on one line of at most `length` characters."""
    flat = " ".join(str(text).split())
    return flat if len(flat) <= length else flat[: length - 1] + "…"


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 row", "2 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object], conjunction: str = "and") -> str:
    """The items as English: "a, b and c"."""
    *most, last = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def spreadsheet_csv(frame: pd.DataFrame) -> bytes:
    """`frame` as a CSV file in which no text starts a spreadsheet formula."""
    inert = frame.map(_inert_cell).rename(columns=_inert_cell)
    return str(inert.to_csv(index=False, lineterminator="\r\n")).encode("utf-8-sig")


def _inert_cell(cell: Any) -> Any:
    if not isinstance(cell, str) or re.fullmatch(r"[+-]?\d+(\.\d+)?", cell):
        return cell
    return f"'{cell}" if re.match(r"[\t\r]|\s*[=+\-@]", cell) else cell
