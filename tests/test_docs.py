"""The examples in the README and the docs run, and their links lead somewhere."""

import doctest
import re

import pytest

from idk.course.lesson import read_lesson
from idk.tables import SAMPLES
from tests.shared import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "(?:python|pycon)")], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "survey.csv").write_bytes(SAMPLES["survey.csv"]())
    names = {"__name__": "example"}
    for block in blocks(page, "(?:python|pycon)"):
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            exec(block, names)
    assert len(names) > 2


def test_the_guides_lesson_is_valid(tmp_path):
    (lesson,) = blocks(ROOT / "docs" / "instructors.md", "toml")
    (tmp_path / "own.toml").write_text(lesson, encoding="utf-8")
    assert read_lesson(tmp_path / "own.toml").steps[0].page == "boundaries"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_runs_the_readmes_test_command():
    command = 'pip install -e ".[test]" && pytest'
    assert all(command in (ROOT / name).read_text(encoding="utf-8") for name in ("README.md", ".ci/run"))
