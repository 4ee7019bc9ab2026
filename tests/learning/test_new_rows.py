"""A second file is read as the first was, and labelled by the best method."""

import json

import numpy as np
import pytest
from sklearn.svm import SVC

from idk import read_table
from idk.cli import main
from idk.learning import read_new_rows
from idk.studies.data import DataSettings, refit, run
from idk.tables import SAMPLES, BitEncoder, TableError
from tests.shared import ROOT
from tests.tables.test_round_trip import FORMS, random_table, write

FILES = ROOT / "tests" / "reference" / "files"
TRAINING = b"id,sex,pet,size,code,label\n1,m,cat,1.5,1,p\n2,f,None,2.5,2,q\n3,f,eel,9,1,p\n4,m,cat,4,2,q\n"
TABLE = read_table(TRAINING)


@pytest.mark.parametrize("form", [form for form in FORMS if form != "utf-16 without mark"])
def test_every_form_of_the_training_rows_gives_the_same_bits(form):
    for seed in range(6):
        names, rows, bits, _ = random_table(seed)
        content = write(form, names, rows)
        table = read_table(content, label=-1)
        assert np.array_equal(table.encoder.bits(read_new_rows(table, content).frame), bits)


@pytest.mark.parametrize("path", sorted(FILES.iterdir()), ids=lambda path: path.name)
def test_an_awkward_file_reads_as_itself(path):
    table = read_table(path)
    new = read_new_rows(table, path)
    assert np.array_equal(table.encoder.bits(new.frame)[np.isin(new.lines, table.lines)], table.X)


@pytest.mark.parametrize(
    "content",
    [
        b"code,size,pet,sex\n2,2.5,None,f\n",
        b"Next year\n\nPET;Sex;SIZE;Code;remark\n;;;;\nnone;F;2,5;2,0;late\n",
        "label\tsex\tpet\tsize\tcode\n\tf\tNone\t2.50\t2\n".encode("utf-16"),
    ],
)
def test_one_row_in_another_order_and_spelling(content):
    new = read_new_rows(TABLE, content)
    assert new.frame.values.tolist() == TABLE.frame[1:2].values.tolist()
    assert not [note for note in new.notes if "Warning" in note]


def test_a_missing_column_and_unseen_values_are_named():
    with pytest.raises(TableError, match='lack column "size"'):
        read_new_rows(TABLE, b"sex,pet,code\nm,cat,1\n")
    notes = " ".join(read_new_rows(TABLE, b"sex,pet,size,code\nm,cat,1,1\nx,yak,big,\n").notes)
    for name, value in ("sex", "x"), ("pet", "yak"), ("size", "big"):
        assert f'"{name}" has "{value}", which the training file does not (line 3)' in notes
    assert '"code" is empty on line 3' in notes


def test_files_without_names_go_by_position():
    table = read_table(FILES / "label_first_no_header.csv")
    assert read_new_rows(table, b"4,1,4,4,5\n").frame.values.tolist() == table.frame[1:2].values.tolist()
    sparse = read_table(b"1 1:1 3:1\n0 2:1\n")
    assert read_new_rows(sparse, b"0 2:1\n").frame.values.tolist() == [[False, True, False]]


def test_the_refitted_model_is_scikit_learns():
    table = read_table(SAMPLES["survey.csv"]())
    X = BitEncoder(True).fit_transform(table.frame)
    peer = SVC(C=10, gamma=1 / (3 * 2 * X.var(axis=0).sum()), tol=1e-8).fit(X, table.y)
    scores = refit(table, "rbf", "width 3 × spread", 10).scores(table.frame)
    assert scores[:, 1] == pytest.approx(peer.decision_function(X), abs=1e-4)


def test_a_typed_row():
    for typed, label in ('{"a":"1","b":"yes"}', "1"), ('{"a":"0","c":"0"}', "0"):
        settings = DataSettings(source="switches.csv", view="predict", methods=("rbf",), typed=typed)
        assert run(settings).labels.tolist() == [label]


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    printed = capsys.readouterr()
    return json.loads(printed.out) if stop.value.code == 0 else (stop.value.code, printed.err)


def test_the_commands(tmp_path, capsys):
    file, new, out = FILES / "repeated_rows.csv", tmp_path / "new.csv", tmp_path / "out.csv"
    lectures, labs, group = file.read_text().split(",")[1:4]
    new.write_text(f"{group};{labs};{lectures}\nno;TRUE;ja\nyes;no;yes\n")
    quick = "--methods", "linear,average", "--json"
    assert command(capsys, "predict", file, new, "--out", out, *quick)["predictions"] == ["Yes", "No"]
    assert out.read_text().splitlines()[1] == "no,TRUE,ja,Yes"
    assert command(capsys, "analyze", file, *quick)["beats_baseline"] is True
    best = command(capsys, "rules", file, "--json")["rules"][0]
    assert (best["terms"], best["class"], best["precision"]) == ([f"{lectures}=Yes", f"{labs}=Yes"], "Yes", 1)
    new.write_text(f"{group},{labs}\nno,yes\n")
    status, message = command(capsys, "predict", file, new)
    assert (status, message.count("\n"), lectures in message) == (2, 1, True)


def test_a_row_without_values_is_named_even_where_training_had_blanks():
    table = read_table(b"size,age,label\n1.5,,p\n,20,q\n3.5,30,p\n4.5,40,q\n")
    new = read_new_rows(table, b"size,age\n?,?\n1.5,\n2.5,30\n")
    assert new.lines.tolist() == [2, 3, 4]
    assert [note for note in new.notes if "Warning" in note] == [
        "Warning: There is no value to go by on line 2, so a label there is a guess."
    ]
