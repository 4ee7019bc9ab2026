"""From bytes to text with plain line ends."""

import codecs
import re

from idk.tables.errors import TableError
from idk.tables.unpack import SAVE_AS

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_NON_LATIN = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "cp949", "cp950"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def decode(data: bytes, notes: list[str]) -> tuple[str, str]:
    """The text, with every line ending in a line feed, and the name of its encoding."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise TableError(f"The file is damaged {encoding.upper()}, or not text. {SAVE_AS}") from None
        text, encoding = _legacy(data.removeprefix(codecs.BOM_UTF8))
        notes.append(
            f"The file is not UTF-8, so it was read as {encoding}. "
            "If letters look wrong, save it as CSV UTF-8."
        )
    text = text.rstrip("\x00\x1a\r\n").replace("\ufeff", "").replace("\u200b", "")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise TableError(
            f"Line {line} holds a control character (code {ord(control[0])}), so the file is damaged "
            f"or is not text. {SAVE_AS}"
        )
    return text, encoding


def _unmarked(data: bytes) -> str:
    """UTF-16 shows in the zero byte beside each digit, separator and line end."""
    head = data[:4096].rstrip(b"\x00")
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) <= max(len(head) / 20, 4 * min(even, odd), 1):
        return "utf-8"
    return "utf-16-le" if odd > even else "utf-16-be"


def _legacy(data: bytes) -> tuple[str, str]:
    """Accented Latin letters come alone, and the letters of other scripts come in runs."""
    lines = data.splitlines(keepends=True)
    sample = b"".join([line for line in lines if not line.isascii() and not _is_utf8(line)][:200])[:20_000]
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if sum(runs) > 1.8 * len(runs):
        from charset_normalizer import from_bytes

        if match := from_bytes(sample, cp_isolation=_NON_LATIN).best():
            return data.decode(match.encoding, errors="replace"), match.encoding
    # Line by line, because a UTF-8 file may have had rows added to it in an older editor.
    text = "".join(line.decode("utf-8" if _is_utf8(line) else "cp1252", errors="replace") for line in lines)
    return text, "cp1252"


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line
