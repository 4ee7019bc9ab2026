import json

import pytest

from idk.cli import main
from idk.tables import SAMPLES
from tests.tables.writers import workbook

GRADES = ("a,b,grade\n" + "".join(f"{at % 2},{at % 3},{at * 7 % 12}\n" for at in range(24))).encode()


@pytest.fixture
def inspect(tmp_path, capsys):
    def run(content, *options):
        path = tmp_path / "table"
        if content is not None:
            path.write_bytes(content)
        with pytest.raises(SystemExit) as stop:
            main(["inspect", str(path), *options])
        return stop.value.code, *capsys.readouterr()

    return run


def test_json(inspect):
    status, out, _ = inspect(b"id;y;a;b\n7;+1;ja;?\n3;-1;nein;2,5\n9;+1;ja;4\n", "--json")
    report = json.loads(out)
    assert (status, report["rows"], report["label_position"]) == (0, 3, 1)
    assert (report["class_counts"], report["missing_cells"], report["n_columns_used"]) == (
        {"+1": 2, "-1": 1},
        1,
        2,
    )
    assert any('"id"' in note for note in report["notes"])


def test_text_shows_each_column_and_the_notes(inspect):
    status, out, _ = inspect(SAMPLES["survey.csv"]())
    assert status == 0
    for expected in ("160 read, 160 kept", "passed (position 7, a guess)", "yes = 1, no = 0", "Notes:"):
        assert expected in out


@pytest.mark.parametrize(
    ("content", "options", "key", "value"),
    [
        (GRADES, ["--label", "1"], "label_name", "b"),
        (GRADES, ["--threshold", "3"], "class_counts", {"< 3": 6, "≥ 3": 18}),
        (GRADES, ["--label", "a", "--kind", "b=category", "--kind", "grade=ignore"], "n_bits", 3),
        (b"a,y\n1,p\n0,q\n", ["--no-header"], "rows", 3),
        (b"1,p\n1,p\n0,q\n", ["--header"], "rows", 2),
        (b"a,y\n1,p\n?,p\n0,q\n", ["--drop-missing"], "rows", 2),
        (workbook(one=[[1]], two=[["a", "y"], [0, 1], [1, 0]]), ["--sheet", "1"], "sheet", "two"),
    ],
    ids=range(7),
)
def test_options(inspect, content, options, key, value):
    assert json.loads(inspect(content, "--json", *options)[1])[key] == value


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (GRADES, [], "--threshold 6"),
        (GRADES, ["--label", "z"], 'no column "z"'),
        (GRADES, ["--kind", "b"], "COL=KIND"),
        (b"%PDF-1.4", [], "PDF"),
        (None, [], "Cannot read"),
    ],
    ids=range(5),
)
def test_a_mistake_ends_with_one_line(inspect, content, options, message):
    status, out, error = inspect(content, *options)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


def test_a_file_cannot_drive_the_terminal(inspect):
    content = b"\x1b[2Ja,y\n1,p\n0,q\n"
    assert "\x1b" not in inspect(content)[1]
    assert "\x1b" not in inspect(content, "--label", "z")[2]
