"""Each limit, just inside and just past. `benchmarks/reading.py` measures time and memory."""

import gzip

import pytest

from benchmarks.reading import bits_csv, categories_csv, libsvm, sheet, sheet_rows
from idk.tables import MAX_BITS, MAX_BYTES, MAX_ROWS, TableError, read_table
from tests.tables.writers import zipped

PAST = {
    "bytes": (lambda: b"0" * (MAX_BYTES + 1), "limit of 10 MB"),
    "gzip": (lambda: gzip.compress(b"0" * (MAX_BYTES + 1)), "Unpacked.*10 MB"),
    "zip": (lambda: zipped({"a.csv": b"0" * (MAX_BYTES + 1)}), "Unpacked.*10 MB"),
    "xlsx": (lambda: sheet([b"".join(sheet_rows(25_000))] * 11), "Unpacked.*10 MB"),
    "far cell": (lambda: sheet([b'<row><c r="XFD1"><v>1</v></c></row>']), "16,384 columns"),
    "rows": (lambda: bits_csv(MAX_ROWS + 1, 1), "limit of 100,000"),
    "columns": (lambda: bits_csv(4, MAX_BITS + 1), "2,001 columns"),
    "bits": (lambda: categories_csv(5000, MAX_BITS + 1), '2,001 columns.*"kind" is the widest'),
    "index": (lambda: libsvm(4, 10**9), "limit is 2,000"),
    "cells": (lambda: libsvm(20_000, MAX_BITS), "more cells"),
}


@pytest.mark.parametrize("case", PAST)
def test_past_a_limit(case):
    make, message = PAST[case]
    with pytest.raises(TableError, match=message):
        read_table(make())


def test_at_the_limits():
    assert read_table(bits_csv(MAX_ROWS, 1)).X.shape == (MAX_ROWS, 1)
    assert read_table(bits_csv(8, MAX_BITS)).X.shape == (8, MAX_BITS)
