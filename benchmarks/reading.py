"""Reading under a memory cap: `python -m benchmarks reading` (Linux).

Each file is read in a process of its own with 2 GB of address space. Files past a limit must be refused
within seconds, files at the limits must be read, and the time must grow in step with the rows.
"""

import gzip
import io
import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl import Workbook

from benchmarks.rows import ROOT, Options, Row
from idk.tables import MAX_BITS, MAX_BYTES, MAX_ROWS, TableError, read_table

CAP = 2 * 2**30
MEGABYTE = 2**20


def bits_csv(rows: int, columns: int) -> bytes:
    """Random bits below a header, with a label."""
    text = np.full((rows, 2 * columns + 2), ord(","), dtype=np.uint8)
    text[:, ::2] = np.random.default_rng(0).integers(ord("0"), ord("2"), (rows, columns + 1))
    text[:, -1] = ord("\n")
    return ("".join(f"x{at}," for at in range(columns)) + "label\n").encode() + text.tobytes()


def mixed_csv(rows: int) -> bytes:
    """An id, numbers that all differ, categories and booleans."""
    lines = [
        f"p{at},{a:.6f},{b:.6f},{c:.6f},k{int(a * 9)},{'yes' if b < 0.5 else 'no'},{int(c < 0.5)}\n"
        for at, (a, b, c) in enumerate(np.random.default_rng(0).random((rows, 3)))
    ]
    return ("id,a,b,c,kind,flag,label\n" + "".join(lines)).encode()


def categories_csv(rows: int, levels: int) -> bytes:
    """One column that gives `levels` bits."""
    return ("kind,label\n" + "".join(f"k{at % levels},{at % 2}\n" for at in range(rows))).encode()


def libsvm(rows: int, columns: int) -> bytes:
    """One bit a row."""
    return "".join(f"{at % 2} {columns - at % columns}:1\n" for at in range(rows)).encode()


def gzip_bomb() -> bytes:
    """Three gigabytes of rows in three megabytes."""
    return gzip.compress(b"0,1\n" * (MEGABYTE // 4)) * 3000


def sheet(chunks: Iterable[bytes]) -> bytes:
    """A workbook whose only sheet has these rows of XML."""
    empty, packed = io.BytesIO(), io.BytesIO()
    Workbook().save(empty)
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            with new.open(name, "w") as part:
                if "worksheets/" not in name:
                    part.write(old.read(name))
                    continue
                part.write(b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">')
                part.writelines([b"<sheetData>", *chunks, b"</sheetData></worksheet>"])
    return packed.getvalue()


def sheet_rows(count: int, columns: int = 2) -> list[bytes]:
    """Rows of zeros and of ones, in turn."""
    return [b"<row>" + b"<c><v>%d</v></c>" % bit * columns + b"</row>" for bit in (0, 1)] * (count // 2)


PAST: dict[str, Callable[[], bytes]] = {
    "CSV of 11 MB": lambda: bits_csv(11 * MEGABYTE // 200, 99),
    "gzip of 3 GB": gzip_bomb,
    "xlsx of 500 MB unpacked": lambda: sheet([b"".join(sheet_rows(25_000))] * 500),
    "xlsx with a cell in its last column": lambda: sheet([b'<row><c r="XFD1"><v>1</v></c></row>'] * 50_000),
    "xlsx with row 10^12": lambda: sheet([b'<row r="1000000000000"><c><v>1</v></c></row>']),
    "xlsx of 100,200 rows": lambda: sheet(sheet_rows(MAX_ROWS + 200)),
    "CSV of 100,001 rows": lambda: bits_csv(MAX_ROWS + 1, 40),
    "CSV of 2,600,000 rows": lambda: bits_csv(2_600_000, 1),
    "CSV of 2,001 columns": lambda: bits_csv(2_000, MAX_BITS + 1),
    "CSV of one 10 MB line": lambda: b"10," * (MAX_BYTES // 3),
    "2,001 categories": lambda: categories_csv(MAX_ROWS, MAX_BITS + 1),
    "LIBSVM with column 10^9": lambda: libsvm(10, 10**9),
    "LIBSVM of 100,000 × 2,000": lambda: libsvm(MAX_ROWS, MAX_BITS),
}
WITHIN: dict[str, Callable[[], bytes]] = {
    "CSV of 100,000 × 50 bits": lambda: bits_csv(MAX_ROWS, 50),
    "CSV of 2,500 × 2,000 bits": lambda: bits_csv(2_500, MAX_BITS),
    "100,000 rows, 2,000 categories": lambda: categories_csv(MAX_ROWS, MAX_BITS),
    "LIBSVM of 9,900 × 2,000": lambda: libsvm(9_900, MAX_BITS),
    "xlsx of 20,000 × 20": lambda: sheet(sheet_rows(20_000, 20)),
}
GROWING: dict[str, Callable[[int], bytes]] = {"bits": lambda rows: bits_csv(rows, 50), "mixed": mixed_csv}


def read_capped(content: bytes) -> dict[str, Any]:
    """The outcome, seconds and peak memory of reading `content` to bits in a capped process."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        path.write_bytes(content)
        run = subprocess.run(
            [sys.executable, "-m", "benchmarks.reading", str(path)],
            cwd=ROOT,
            stdout=subprocess.PIPE,
            check=True,
        )
    return json.loads(run.stdout)


def _read_here(path: str) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    start = time.process_time()
    try:
        outcome = "read as {:,} × {:,}".format(*read_table(path).X.shape)
    except TableError as error:
        outcome = f"refused: {str(error).split('. ')[0]}"
    seconds = time.process_time() - start
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024
    print(json.dumps({"outcome": outcome, "seconds": seconds, "megabytes": peak}))


def rows(options: Options) -> Iterator[Row]:
    """Each file's outcome, time and peak memory, and how the time grows with the rows."""
    for cases, expected in ((PAST, "limit"), (WITHIN, "read as")):
        for name, make in cases.items():
            result = read_capped(make())
            note = "{outcome}; peak {megabytes:,} MB".format(**result)
            fault = "" if expected in result["outcome"] else "wrong outcome"
            yield Row(f"Reading: {name}", ours=result["seconds"], note=note, fault=fault)
    for name, grow in GROWING.items():
        few, many = (read_capped(grow(count))["seconds"] for count in (MAX_ROWS // 10, MAX_ROWS))
        yield Row(f"Reading: 100,000 rows, {name}", "10,000 rows", ours=many, peer=few)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Run this group with: python -m benchmarks reading")
    _read_here(sys.argv[1])
