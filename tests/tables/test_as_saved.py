"""Files as forms, textbooks and other tools write them."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from idk import BitEncoder, Refusal, read_table
from idk.tables import TableError, warnings_for
from tests.shared import ROOT
from tests.tables.test_formats import ROWS, workbook

FILES = ROOT / "tests" / "reference" / "files"


def arff(values, rows):
    return read_table(f"@relation r\n@attribute a numeric\n@attribute class {values}\n@data\n{rows}".encode())


def test_a_header_of_questions_above_options():
    table = read_table(FILES / "survey_two_header_rows.csv")
    snacks = [f"Which snacks do you buy?: {snack}" for snack in ("Apples", "Nuts", "Crisps")]
    assert table.feature_names == ("Do you cycle to class?", *snacks, "Do you own a kettle?")
    assert (len(table.y), table.label_name) == (14, "Would you join the club?")
    assert table.X[:2].tolist() == [[0, 0, 1, 0, 1], [0, 1, 0, 1, 1]]


@pytest.mark.parametrize("separator", [";", ", "])
def test_ticked_options_get_a_bit_each(separator):
    table = read_table((FILES / "forms_checkboxes.csv").read_text().replace(";", separator).encode())
    options = [name.split("[")[1][:-1] for name in table.feature_names[:6]]
    assert options == ["Bike", "Bus", "Car", "Train", "Tram", "Walk"]
    assert (table.X[0].tolist(), table.label_position) == ([0, 0, 1, 0, 1, 0, 1], 3)


def test_ticked_options_pasted_from_a_spreadsheet():
    path = FILES / "forms_checkboxes.csv"
    pasted = path.read_text().replace(",", "\t").replace('"', "")
    assert np.array_equal(read_table(pasted.encode()).X, read_table(path).X)


@pytest.mark.parametrize("stray", [";", "1;2"])
def test_one_stray_separator_makes_no_options(stray):
    text = "a,label\n" + "".join(f"{a},{at % 2}\n" for at, a in enumerate([stray, *"012" * 4]))
    assert not read_table(text.encode()).parts


def test_answers_that_hold_a_comma_are_not_options():
    answers = ["Yes, often", "Yes, rarely", "No", "No, never"] * 3
    table = read_table(("a;label\n" + "".join(f"{a};{at % 2}\n" for at, a in enumerate(answers))).encode())
    assert table.frame["a"].tolist() == answers


@pytest.mark.parametrize("name", ["bar.txt", "bar_titled.txt", "preamble.csv"])
def test_truth_tables(name):
    table = read_table(FILES / f"truth_table_{name}")
    assert (table.feature_names, table.label_name) == (("a", "b", "c"), "f")
    assert table.class_counts == {"0": 3, "1": 5}


def test_a_truth_table_of_two_letters():
    assert read_table(b"p q | r\nT T | T\nT F | F\nF T | F\nF F | F\n").feature_names == ("p", "q")


def test_a_header_of_one_word():
    table = read_table(FILES / "header_one_word.csv")
    assert (table.label_name, table.class_counts) == ("outcome", {"0": 8, "1": 8})


def test_the_only_two_valued_column_is_the_label_of_ratings():
    assert read_table(FILES / "label_first_no_header.csv").label_position == 0


def test_a_sequence_is_a_column_for_each_position():
    table = read_table(FILES / "sequence_column.data")
    assert "".join(table.frame.iloc[0]) == "ttaggccgttac"
    assert table.class_counts == {"+": 10, "-": 10}


def test_sequences_past_the_limit_are_refused():
    rows = [",".join([letter * 1500] * 2 + [str(at % 2)]) for at, letter in enumerate("acgt")]
    with pytest.raises(TableError, match="3,000 columns"):
        read_table("\n".join(["a,b,label", *rows]).encode())


def test_among_categories_na_is_a_name():
    table = read_table(FILES / "class_named_NA.csv", kinds={"region": "category"})
    assert table.class_counts == {"AS": 4, "EU": 4, "NA": 4}


def test_a_third_answer_is_no_slip():
    assert "slip" not in " ".join(read_table(FILES / "third_answer_not_a_slip.csv").notes)


def test_a_short_western_file():
    assert read_table(FILES / "western_cp1252.csv").label_name == "Classificação"


def test_a_label_that_leaks_through_blanks():
    assert 'straight from column "prize"' in warnings_for(read_table(FILES / "leak_by_blank.csv"))[0]


@pytest.mark.parametrize("values", ["Low,low,High", "1.1,1.10,1.2", "NA,EU,AS", "null,alt"])
def test_declared_values_are_kept(values):
    names = values.split(",")
    rows = "".join(f"{at},{name}\n" for at, name in enumerate([*names, "?"]))
    assert arff(f"{{{values}}}", rows).y.tolist() == names
    text = f"@attribute a {{{values}}}\n@attribute class {{0,1}}\n@data\n"
    table = read_table((text + "".join(f"{name},{at % 2}\n" for at, name in enumerate(names))).encode())
    assert (len(np.unique(table.X, axis=0)), table.missing_cells) == (len(names), 0)


def test_weights_and_comments_as_weka_reads_them():
    table = arff("{a,b,'5%'}", "1,a,{1.0E-4}\n2,a%comment\n3,b,{2} % why\n4,'5%'\n")
    assert table.y.tolist() == ["a", "a", "b", "5%"]


def test_keel_leaves_out_what_is_no_input():
    head = "".join(f"@attribute {name} {{p,q}}\n" for name in "abk") + "@inputs a\n@outputs k\n@data\n"
    table = read_table(f"{head}p,p,p\nq,q,q\n<null>,p,q\n".encode())
    assert (list(table.frame), table.missing_cells) == (["a"], 1)


@pytest.mark.parametrize(
    "header",
    [
        "k\twho\ta\n\t\t\nclass\tmeta\t",
        "k\twho\ta\n\nc\tm\t",
        "k\twho\ta\ncategorical\tcategorical\tnumeric\nclass\tignore\t",
        "k\twho\ta\nd\td\tn\nc\ti\t",
        "cD#k\ti#who\ta",
    ],
)
def test_orange_headers(header):
    short = "\nq\tu\t" if "#" in header else "\nq\tu"
    table = read_table(f"{header}\np\tu\t1\nq\tv\t2\np\tv\t3\nq\tu\t~{short}\n".encode())
    assert (table.label_name, list(table.frame), table.missing_cells) == ("k", ["a"], 2)


def test_orange_prefixes_without_a_class():
    table = read_table(b"m#who,i#b,a,k\nu,0,1,p\nv,1,0,q\n")
    assert (table.label_name, list(table.frame)) == ("k", ["a"])


def test_libsvm_with_many_classes():
    text = "".join(f"{at % 26 + 1} 1:{at % 7} 2:1\n" for at in range(78))
    assert len(read_table(text.encode()).class_counts) == 26


def test_a_strict_workbook_is_named():
    strict = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(one=ROWS))) as source, zipfile.ZipFile(strict, "w") as target:
        for name in source.namelist():
            usual = b"schemas.openxmlformats.org/spreadsheetml/2006/main"
            target.writestr(name, source.read(name).replace(usual, b"purl.oclc.org/ooxml/spreadsheetml/main"))
    with pytest.raises(TableError, match="Strict Open XML"):
        read_table(strict.getvalue())


@pytest.mark.parametrize(
    "values",
    [
        "yes no",
        "Ja nein ?",
        "m f",
        "1 2",
        "-1 0",
        "TRUE FALSE",
        "j n",
        "red Green blue RED",
        "1.5 2 7 ?",
        "5% 7% 9%",
    ],
)
def test_a_frame_from_pandas_gives_the_same_bits(values):
    text = "a,label\n" + "".join(f"{value},{at % 2}\n" for at, value in enumerate(values.split() * 4))
    table, frame = read_table(text.encode()), pd.read_csv(io.StringIO(text))[["a"]]
    encoder = BitEncoder().fit(table.frame[:10])
    assert np.array_equal(encoder.transform(frame), table.X)
    assert np.array_equal(encoder.transform(frame[:1]), table.X[:1])


@pytest.mark.parametrize(
    ("fitted", "given"),
    [([True, False], ["m", "f"]), ([1, 2], [True, False]), (pd.Categorical(["None", "a"]), [None, "a"])],
)
def test_a_frame_that_would_be_misread_is_refused(fitted, given):
    with pytest.raises(Refusal, match='Column "a"'):
        BitEncoder().fit(pd.DataFrame({"a": fitted})).transform(pd.DataFrame({"a": given}))
