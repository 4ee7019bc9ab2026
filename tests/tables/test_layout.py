"""Finding the table in a text file."""

import pytest

from idk.tables import TableError, read_table

BODY = "1,0,yes\n0,0,no\n0,1,yes\n1,1,no\n0,0,no\n1,0,yes\n"
PLAIN = "a,b,label\n" + BODY
BITS = [[1, 0], [0, 0], [0, 1], [1, 1], [0, 0], [1, 0]]


def read(text, **options):
    return read_table(text.encode(), **options)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("My survey\n" + PLAIN, "line 1 above"),
        ("My survey,,\n,,\n" + PLAIN, "line 2, where every cell is empty"),
        ("Survey, spring, group B\n\n" + PLAIN, "line 1 above"),
        ("Author:,Ada\nYear:,2024\n" + PLAIN, "lines 1 and 2 above"),
        ("Survey, spring, group B\n" + PLAIN, "line 1 above"),
        ("Inputs,,Output\n" + PLAIN, "line 1 above"),
        ("a,b,label\ncm,kg,\n" + BODY, "line 2 as more of the header"),
        ("# one, two, three\n" + PLAIN + "# the end\n", "lines 1 and 9, marked as a comment"),
        ("#Rows: 6\n" + PLAIN, "line 1, marked as a comment"),
        ("# savetxt\n# a b label\n" + BODY.replace(",", " "), "line 1, marked as a comment"),
        (PLAIN + "Source: our class\n", "line 8 below"),
        (PLAIN + "Total,2,\n", "line 8 below"),
        (PLAIN.replace("1,1,no", "a,b,label\n1,1,no"), "line 5, where the header is repeated"),
        (PLAIN.replace("1,1,no", "1,1,no,"), "end of line 5"),
        (PLAIN + "1,1,\n", "1 row with no label"),
        ("6,2,a,b,label\n" + BODY, "numbers of rows and features"),
        ("".join(f",{line}\n" for line in PLAIN.split()), "empty"),
        (PLAIN.replace(",", ",,"), "empty"),
        ("".join(f'"{line}";;\n' for line in PLAIN.split()), "Whole rows"),
        ("a,b,label\n" + "".join(f"{at},{line}\n" for at, line in enumerate(BODY.split(), 1)), "row names"),
        ("#,a,b,label\n" + "".join(f"#{at},{line}\n" for at, line in enumerate(BODY.split())), "an id"),
    ],
)
def test_what_surrounds_the_table_is_left_out_with_a_note(text, note):
    table = read(text)
    assert (table.feature_names, table.X.tolist()) == (("a", "b"), BITS)
    assert note in " ".join(table.notes)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(",", ", "),
        PLAIN.replace(",", " ;\u00a0"),
        PLAIN.replace(",", ":"),
        PLAIN.replace(",", " \t "),
        PLAIN.replace("\n", "\r\r\n"),
        PLAIN.replace("\n", "\n\n"),
        PLAIN.replace("yes", "'yes'"),
        "sep=~\n" + PLAIN.replace(",", "~"),
        f"```csv\n{PLAIN}```\n",
        "+---+---+\n" + "".join(f"| {line.replace(',', ' | ')} |\n+---+---+\n" for line in PLAIN.split()),
    ],
)
def test_other_ways_to_write_the_same_table(text):
    table = read(text)
    assert (table.feature_names, table.X.tolist()) == (("a", "b"), BITS)
    assert table.class_counts == {"no": 3, "yes": 3}


def test_trailing_separators_on_the_rows_alone_shift_nothing():
    table = read("a,y\n1,0,\n0,1,\n1,1,\n")
    assert (table.frame["a"].tolist(), table.y.tolist()) == ([True, False, True], ["0", "1", "1"])


@pytest.mark.parametrize(
    ("text", "has_header", "rows"),
    [
        (BODY, False, 6),
        ("1,,yes\n" + BODY, False, 7),
        ("1,oops,yes\n" + BODY, False, 7),
        ("red,small,yes\nblue,big,no\nred,big,no\nblue,small,yes\n", False, 4),
        ("green,small,yes\nblue,big,no\nred,big,no\nblue,small,yes\nred,big,no\n", False, 5),
        ("colour,size,buy\nblue,big,no\nred,big,no\nblue,small,yes\n", True, 3),
        ("cat,small,pet\n" * 3 + "dog,big,wild\n" * 3, False, 6),
        ("x,y\nyes,no\nno,yes\nyes,yes\n", True, 3),
        ("0,1,2\n" + BODY.replace("yes", "1").replace("no", "0"), True, 6),
        ("2019,2020,trend\n" + BODY, True, 6),
        ("10,20,trend\n" + BODY, True, 6),
        ("1,2,3\n2,1,1\n3,3,3\n1,2,1\n2,2,3\n3,1,1\n", False, 6),
        ("12,2,setosa,virginica\n" + "5.1,3.5,0\n6.4,2.8,1\n" * 6, False, 12),
    ],
)
def test_a_header_is_told_from_data(text, has_header, rows):
    table = read(text)
    assert (table.has_header, len(table.y)) == (has_header, rows)


def test_the_user_can_overrule_the_header():
    assert len(read(BODY, header=True).y) == 5
    assert read(PLAIN, header=False).class_counts == {"label": 1, "no": 3, "yes": 3}


def test_repeated_and_blank_names_become_unique():
    table = read("a,a,a (2),,label\n1,0,1,0,x\n0,1,1,1,z\n")
    assert list(table.frame) == ["a", "a (3)", "a (2)", "column 3"]
    assert '"a (3)"' in table.notes[0]


def test_quoted_cells_may_hold_separators_and_line_breaks():
    table = read('"how, then",label\n"a, b",yes\n"two\n# lines",no\n"say ""hi""",yes\n')
    assert table.frame["how, then"].tolist() == ["a, b", "two # lines", 'say "hi"']
    assert table.lines.tolist() == [2, 3, 5]


@pytest.mark.parametrize("separator", [";", "\t", " ", "|"])
def test_decimal_commas_are_not_separators(separator):
    table = read("35,5;0,25;no\n37,0;1,5;yes\n40,1;2,75;yes\n".replace(";", separator))
    assert table.frame.to_numpy().tolist() == [[35.5, 0.25], [37, 1.5], [40.1, 2.75]]


def test_tabs_win_over_the_spaces_inside_cells():
    table = read("my age\tmy label\n" + "5 years\tvery good\n9 years\tvery bad\n" * 5)
    assert table.class_counts == {"very bad": 5, "very good": 5}


def test_spaces_win_over_a_single_tab():
    table = read('18.0  8  307  1\t"car one"\n15.0  6  350  2\t"car two"\n16.5  4  318  1\t"car one"\n')
    assert len(table.columns) == 5


def test_aligned_columns_may_hold_single_spaces():
    table = read(
        "home town   age   label\nNew York    30    yes\nRome        41    no\nSan Jose    25    no\n"
    )
    assert table.frame["home town"].tolist() == ["New York", "Rome", "San Jose"]


def test_rows_may_leave_off_a_column_that_is_mostly_empty():
    table = read("a,b,label,remark\n" + BODY.replace("1,1,no", "1,1,no,late"))
    assert (len(table.y), table.missing_cells) == (6, 5)
    assert "left off lines 2" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "1,0\n", "Line 8 has 2 cells.*column 2.*Add"),
        (PLAIN + "1", "Line 8 has 1 cell"),
        (PLAIN.replace("0,1,yes", "0,1,1,yes"), 'Line 4 has 4 cells.*"yes".*Remove'),
        ("a,b,c,label\n" + BODY, "Line 2 has 3 cells"),
        ("a,label\n" + BODY, "header on line 1 has 2 names"),
        ("t,label\n1,5,yes\n2,5,no\n7,25,no\n", "header on line 1 has 2 names.*decimal commas"),
        (PLAIN.replace("0,1,yes", '0,1,"yes'), "Line 4 opens a quotation mark"),
        ("a,b,label\n", "no rows of data"),
        ("a\n1\n0\n", "more than one value"),
        (
            "Notes on it\nWe made it\nIt has many rows in it\nSee below\nAsk us for more\n",
            "may not be a table",
        ),
        (" \n\n", "empty"),
    ],
)
def test_broken_files_say_where_and_what_to_do(text, message):
    with pytest.raises(TableError, match=message):
        read(text)
