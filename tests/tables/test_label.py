"""Choosing the label and reading its classes."""

import pickle

import pytest

from idk.tables import LabelError, read_table

GRADES = ("a,b,grade\n" + "".join(f"{at % 2},{at % 3},{at * 7 % 12}\n" for at in range(24))).encode()
VOTES = b"left,y,n,y,n\nright,n,y,n,y\nleft,y,y,n,n\nright,n,n,y,y\n"


@pytest.mark.parametrize(
    ("content", "position", "guessed"),
    [
        (b"a,Class,b\n0,1,1\n1,0,1\n1,1,0\n", 1, False),
        (b"Y,X1,X2\n0,1,1\n1,0,1\n1,1,0\n", 0, False),
        (b"a,b,c\n0,1,1\n1,0,1\n1,1,0\n", 2, True),
        (b"class,sex,survived\n1,m,no\n2,f,yes\n3,f,no\n", 2, True),
        (b"a,b,id\n0,1,7\n1,0,3\n1,1,9\n", 1, True),
        (("x,y,side\n" + "".join(f"{at}.5,{at}.25,{at % 2}\n" for at in range(12))).encode(), 2, True),
        (VOTES, 0, True),
        ("".join(f"{at % 3},{at}.5,{at}.25\n" for at in range(12)).encode(), 0, True),
    ],
)
def test_the_guess_and_whether_it_is_only_one(content, position, guessed):
    table = read_table(content)
    assert (table.label_position, table.label_guessed) == (position, guessed)
    assert ("only a guess" in " ".join(table.notes)) == guessed


@pytest.mark.parametrize(
    ("label", "position"), [("b", 1), (" B ", 1), (1, 1), ("1", 1), ("0", 2), (0, 0), (-1, 2)]
)
def test_a_name_comes_before_a_position(label, position):
    table = read_table(b"a,b,0\n0,1,1\n1,0,1\n1,1,0\n", label, header=True)
    assert (table.label_position, table.label_guessed) == (position, False)
    assert table.columns[position].kind == "label"


def test_classes_keep_the_commonest_spelling():
    assert read_table(b"a,y\n0,+1\n1,-1\n1,+1\n0,1.0\n").class_counts == {"+1": 3, "-1": 1}
    assert read_table(b"a,y\n0,Yes\n1,no\n1,Yes\n0,YES \n").class_counts == {"Yes": 3, "no": 1}
    assert read_table(b"a,y\n0,+\n1,-\n").class_counts == {"+": 1, "-": 1}


def test_a_measurement_asks_for_a_threshold_that_works():
    with pytest.raises(LabelError, match=r"measurement.*threshold") as caught:
        read_table(GRADES)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.columns, error.label, error.suggested_threshold) == (("a", "b", "grade"), "grade", 6)
    assert read_table(GRADES, threshold=6).class_counts == {"< 6": 12, "≥ 6": 12}
    assert len(read_table(GRADES, kinds={"grade": "category"}).class_counts) == 12


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (GRADES, {"label": "mark"}, 'no column "mark".*"grade"'),
        (GRADES, {"label": 3}, "from 0 to 2"),
        (GRADES, {"threshold": 50}, "leaves a single class"),
        (GRADES + b"0,1,absent\n", {}, '"absent" on line 26 is not a number'),
        (VOTES, {"threshold": 1}, "is not a number"),
        (b"a,label\n0,x\n1,x\n", {}, "single class"),
        (b"a,b,label\n0,1,\n1,0,\n", {}, '"label" has no values'),
        (b"id,label\n4,x\n9,z\n2,x\n", {}, "no column is left"),
        (
            ("a,who\n" + "".join(f"{at % 2},p{at}\n" for at in range(30))).encode(),
            {"label": "who"},
            "too many",
        ),
    ],
)
def test_trouble_with_the_label_names_the_columns(content, options, message):
    with pytest.raises(LabelError, match=message) as caught:
        read_table(content, **options)
    assert len(caught.value.columns) >= 2
