"""Random tables, written in every form, come back as the bits that they were made from."""

import numpy as np
import pytest

from idk.tables import read_table
from tests.tables.writers import FORMS, libsvm, write

PAIRS = [("0", "1"), ("-1", "1"), ("1", "2"), ("0.0", "1.0"), ("FALSE", "TRUE"), ("n", "y"), ("nein", "ja")]
PAIRS += [("f", "m"), ("non", "oui"), ("no", "sí")]
CATEGORIES = [("blue", "green", "red"), ("b", "o", "x"), ("café", "juice", "milk", "tea")]
NUMBERS = [("-2.5", "0", "0.75", "31"), ("1", "2", "3"), ("0.5", "1.5", "2.25", "10.5", "200")]


def random_column(random, n, numeric):
    """A column's cells and, worked out without the reader, its bits."""
    family = random.choice(["pair", "number"] if numeric else ["pair", "category", "number"])
    options = {"pair": PAIRS[:4] if numeric else PAIRS, "category": CATEGORIES, "number": NUMBERS}[family]
    values = options[random.integers(len(options))]
    codes = np.arange(n) % len(values)
    if not numeric and random.random() < 0.3:
        codes[-2:] = -1
    codes = random.permutation(codes)
    levels = np.arange(len(values))
    bits = codes[:, None] == levels if family == "category" else codes[:, None] > levels[:-1]
    if (codes < 0).any():
        bits = np.column_stack([bits, codes < 0])
    return [values[code] if code >= 0 else "" for code in codes], bits


def random_table(seed, numeric=False):
    random = np.random.default_rng(seed)
    n, width = random.integers(15, 40), random.integers(1, 7)
    cells, bits = zip(*(random_column(random, n, numeric) for _ in range(width)), strict=True)
    classes = ["-1", "1"] if numeric else [["no", "yes"], ["0", "1"], ["ant", "bee", "fly"]][seed % 3]
    y = random.permutation(np.resize(classes, n)).tolist()
    names = [*(f"feature{at}" for at in range(width)), "label"]
    return names, [list(row) for row in zip(*cells, y, strict=True)], np.hstack(bits), y


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_bits(form):
    for seed in range(25):
        names, rows, bits, y = random_table(seed)
        encoding = "utf-16-be" if form == "utf-16 without mark" else None
        table = read_table(
            write(form, names, rows), label=-1 if form == "no header" else None, encoding=encoding
        )
        assert table.y.tolist() == y, seed
        assert np.array_equal(table.X, bits), seed


def test_libsvm_gives_the_same_bits():
    for seed in range(25):
        _, rows, bits, y = random_table(seed, numeric=True)
        table = read_table(libsvm(rows).encode())
        assert (table.format, table.y.tolist()) == ("libsvm", y), seed
        assert np.array_equal(table.X, bits), seed


def test_the_order_of_the_rows_does_not_change_the_bits():
    for seed in range(25):
        names, rows, bits, _ = random_table(seed)
        assert np.array_equal(read_table(write("csv", names, rows[::-1])).X, bits[::-1]), seed
