"""Sources, encodings, and the formats other than delimited text."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys

import pytest

from idk.tables import TableError, read_table
from tests.tables.writers import workbook, zipped

CSV = b"a,b,label\n1,0,yes\n0,1,no\n"
ROWS = [["a", "b", "label"], [1, False, "yes"], [0, True, "no"]]
ARFF = "@RELATION r\n@ATTRIBUTE 'my age' REAL\n@attribute c{'x, y', z, w}\n@attribute out {p,q}\n"


@pytest.mark.parametrize("file", [io.BytesIO(CSV), io.StringIO(CSV.decode())])
def test_an_upload_is_not_consumed(file):
    file.read(4)
    assert read_table(file).X.tolist() == read_table(file).X.tolist() == [[1, 0], [0, 1]]
    assert file.tell() == 4


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_content_decides_and_not_the_name(pack, tmp_path):
    path = tmp_path / "table.xlsx"
    path.write_bytes(pack(CSV))
    table = read_table(path)
    assert (table.format, table.name, table.y.tolist()) == ("csv", "table.xlsx", ["yes", "no"])


@pytest.mark.parametrize(
    ("encoding", "name", "words"),
    [
        *((e, "Größe €", ["café", "thé"]) for e in ("utf-8", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        ("cp1251", "возраст студента", ["хорошо", "плохо"]),
        ("cp932", "学生の年齢", ["ごうかく", "しっぱい"]),
    ],
)
def test_encodings(encoding, name, words):
    table = read_table(f"{name};label\r\n1;{words[0]}\r\n0;{words[1]}\r\n".encode(encoding))
    assert (table.feature_names, table.y.tolist()) == ((name,), words)


def test_the_encoding_can_be_named():
    content = "a,label\n1,çay\n0,şeker\n".encode("cp1254")
    assert read_table(content, encoding="cp1254").y.tolist() == ["çay", "şeker"]
    for wrong in ("utf-8", "no such", "hex"):
        with pytest.raises(TableError, match=f'not text in "{wrong}"'):
            read_table(content, encoding=wrong)


def test_arff_with_quotes_comments_and_weights():
    table = read_table((ARFF + "@DATA\n1.5,'x, y',p % first\n% no row\n?,z,q,{2}\n3\tw\tp\n4,w,q").encode())
    assert list(table.frame) == ["my age", "c"]
    assert table.frame["c"].tolist() == ["x, y", "z", "w", "w"]
    assert (table.y.tolist(), table.missing_cells) == (["p", "q", "p", "q"], 1)
    assert "weights" in table.notes[0]


def test_a_sparse_row_leaves_out_zero_and_the_first_category():
    table = read_table((ARFF + "@data\n{}\n{0 2, 1 z, 2 q}\n{0 5, 1 'w'}\n").encode())
    assert table.frame.to_numpy().tolist() == [[0, "x, y"], [2, "z"], [5, "w"]]
    assert table.y.tolist() == ["p", "q", "p"]


def test_declared_categories_stay_categories():
    table = read_table(b"@attribute a {1,2,3}\n@attribute y {p,q}\n@data\n1,p\n2,q\n3,p\n")
    assert table.feature_names == ("a = 1", "a = 2", "a = 3")


def test_keel_and_orange_declare_the_label():
    keel = b"@relation r\n@attribute k {p,q}\n@attribute a real[0.0,1.0]\n@output k\n@data\np, 1.0\nq, 0.0\n"
    orange = b"k\twho\ta\nd\tstring\td\nclass\tmeta\t\np\tAda\t1\nq\tAda\t0\n"
    for content in (keel, orange, b"A title\n\n" + orange, b"cD#k,mS#who,a\np,Ada,1\nq,Ada,0\n"):
        table = read_table(content)
        assert (table.label_name, table.label_guessed, table.X.tolist()) == ("k", False, [[1], [0]])


def test_orange_with_no_roles():
    assert read_table(b"a\tk\ncontinuous\tdiscrete\n\n1\tp\n0\tq\n").y.tolist() == ["p", "q"]


def test_letters_that_are_data_and_not_orange_types():
    assert len(read_table(b"a,b\nc,d\nc,c\nd,c\nc,d\n").y) == 4


def test_libsvm_with_comments_and_an_empty_row():
    table = read_table(b"# made up\n+1 0:1 2:1 # first\n-1\n-1 1:1\n")
    assert (table.feature_names, table.X.tolist()) == (("x0", "x1", "x2"), [[1, 0, 1], [0, 0, 0], [0, 1, 0]])


def test_the_fullest_sheet_is_read_unless_another_is_chosen():
    content = workbook(about=[["Our data"]], few=ROWS, many=[["Title"], [], *ROWS, [1, True, "no"]])
    table = read_table(content)
    assert (table.sheet, table.sheets, table.lines.tolist()) == ("many", ("about", "few", "many"), [4, 5, 6])
    assert (
        read_table(content, sheet="few").X.tolist()
        == read_table(content, sheet=1).X.tolist()
        == [[1, 0], [0, 1]]
    )
    with pytest.raises(TableError, match=r'no sheet "x".*"many"'):
        read_table(content, sheet="x")


def test_a_text_file_opened_into_one_column_of_a_sheet():
    assert read_table(workbook(one=[[line] for line in CSV.decode().split()])).X.tolist() == [[1, 0], [0, 1]]


def test_a_formula_as_a_name_stays_text():
    assert read_table(workbook(one=[["=SUM(A1)", "b", "label"], *ROWS[1:]])).feature_names[0] == "=SUM(A1)"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook(one=[*ROWS, ["=A2", True, "no"]]), "cell A4, holds a formula"),
        (workbook(one=[]), "is empty"),
        (workbook(one=ROWS)[:-200], "damaged"),
        (gzip.compress(CSV)[:-9], "cut short"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), '"a.csv" and "b.csv"'),
        (zipped({"content.xml": "", "mimetype": ""}), "OpenDocument"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.xls"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n", "image"),
        (b'[{"a": 1, "y": 0}]', "JSON"),
        (b"\n<!DOCTYPE html>\n<html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1\n", "LFS"),
        (CSV + b"\x01\x02", "Line 4 holds a control character"),
        (ARFF.encode(), "@data"),
        (ARFF.encode() + b"@data\n1,z\n", 'Line 6 has 2 values.*column "out"'),
        (ARFF.encode() + b"@data\n{7 1}\n", 'Line 6 has the entry "7 1"'),
        (b"1 1:1\n0 2:1\n1 2:1\n1 2:x\n", 'Line 4 has the entry "2:x"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(TableError, match=message):
        read_table(content)


def test_reading_text_loads_no_heavy_library():
    code = f"import sys, idk; idk.read_table({CSV!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"openpyxl", "streamlit", "plotly"} & set(loaded.split())
