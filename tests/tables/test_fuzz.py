"""Whatever the content, reading gives a consistent table or a `TableError`."""

import io
import random
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from idk.tables import TableError, read_table, warnings_for
from tests.tables.test_round_trip import random_table
from tests.tables.writers import FORMS, libsvm, write, zipped

PIECES = [
    *",;\t|:\n\r\"'{}%#@?.-+ \x00\x1a²٣é",
    *["\n", "\n", "0", "1", "1", "2", "yes", "no", "a", "d", "class", "id", "NA", "1e999", "9" * 30, "1,5"],
    *["@data\n", "@attribute a ", "@outputs ", "numeric", "sep=", "1:1", "3:", "---", "Total", "cD#y"],
]


def check(content, **options):
    try:
        table = read_table(content, **options)
    except TableError as error:
        messages = [str(error)]
    else:
        assert table.X.shape == (len(table.y), len(table.feature_names))
        assert len(table.class_counts) > 1
        assert table.missing_cells == table.frame.isna().sum().sum()
        assert len({column.name for column in table.columns}) == len(table.columns)
        messages = [*table.notes, *warnings_for(table)]
    assert [message for message in messages if not message.endswith(".")] == []


def mutated(content, dice):
    content = bytearray(content)
    for _ in range(dice.randint(1, 4)):
        at = dice.randrange(len(content) + 1)
        piece = dice.choice([dice.choice(PIECES).encode(), dice.randbytes(1), b""])
        content[at : at + dice.choice([0, 0, 1, 1, 5, 40, 10_000])] = piece
    return bytes(content)


@pytest.mark.parametrize("form", [*FORMS, "libsvm"])
def test_damaged_files(form):
    dice = random.Random(form)
    names, rows, *_ = random_table(3, numeric=form == "libsvm")
    content = libsvm(rows).encode() if form == "libsvm" else write(form, names, rows)
    for _ in range(30):
        check(mutated(content, dice), header=dice.choice([None, None, True, False]))


def test_damaged_parts_of_a_workbook():
    dice = random.Random(0)
    with zipfile.ZipFile(io.BytesIO(write("xlsx", *random_table(3)[:2]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for name in list(parts) * 4:
        check(zipped(parts | {name: mutated(parts[name], dice)}))


@settings(max_examples=300)
@example(b'"a,b\n ,1')
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary(max_size=60))
def test_arbitrary_content(content):
    check(content)


@settings(max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from([*PIECES[18:], ""]), min_size=3, max_size=3), min_size=1, max_size=9),
    st.sampled_from([None, 0, "2", "a"]),
    st.none() | st.floats(),
    st.dictionaries(st.just("a"), st.sampled_from(["boolean", "category", "number", "ignore"])),
    st.booleans(),
)
def test_arbitrary_cells_and_options(rows, label, threshold, kinds, drop_missing):
    content = write("tsv", ["a", "b", "c"], rows)
    check(content, label=label, threshold=threshold, kinds=kinds, drop_missing=drop_missing)
