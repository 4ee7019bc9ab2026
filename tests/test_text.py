import io

import pandas as pd
import pytest

from idk.text import as_markdown, code, plot_text, spreadsheet_csv

ACTIVE = [
    "![x](http://a.b/c)",
    "[a](b)",
    "**b**",
    "_i_",
    "<b>",
    "$x$",
    ":smile:",
    ":red[x]",
    "www.a.b",
    "a@b.c",
    "`",
]


@pytest.mark.parametrize("word", ACTIVE)
def test_a_word_that_markdown_would_read_becomes_code(word):
    assert as_markdown(f"the “{word}” column") == f"the {code(f'“{word}”')} column"


def test_ordinary_prose_is_left_alone():
    prose = "The slides' K(x,x) at 60° is 3.1e-09 for [40,20], and “left_colour” has x > 2: 95.6% ± 2.5."
    assert as_markdown(prose) == prose


@pytest.mark.parametrize("start", ["1.", "-", ">", "#"])
def test_text_cannot_start_a_block(start):
    assert as_markdown(f"{start} x").startswith("`")


def test_a_code_span_outlasts_the_backticks_inside():
    assert code("a``b\nc") == "``` a``b c ```"


def test_plot_text_holds_no_tag_template_or_formula():
    assert not any(mark in plot_text("<a href='x'>%{y}$x$") for mark in ("<", "%{", "$"))


def test_no_cell_or_name_starts_a_spreadsheet_formula():
    frame = pd.DataFrame({"=SUM(A1)": ["=1+1", "@x", " +cmd", "-1.5", "plain"], "n": [-1, 2, 3, 4, 5]})
    back = pd.read_csv(io.BytesIO(spreadsheet_csv(frame)), encoding="utf-8-sig")
    assert back["'=SUM(A1)"].tolist() == ["'=1+1", "'@x", "' +cmd", "-1.5", "plain"]
    assert back.n.tolist() == [-1, 2, 3, 4, 5]
