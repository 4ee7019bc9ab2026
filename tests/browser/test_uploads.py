"""A file that is chosen arrives, whatever else the student does meanwhile."""

from contextlib import contextmanager

import pytest

from tests.browser.test_heavy import table

UPLOADS = "**/upload_file/**"


def file(name, rows):
    return {"name": name, "mimeType": "text/csv", "buffer": table(rows, 3)}


@contextmanager
def on_its_way(student, chosen):
    """Choose a file, and hold it up on the network for the time inside."""
    held = []
    student.page.route(UPLOADS, lambda route: held.append(route), times=1)
    student.page.locator("input[type=file]").first.set_input_files(chosen)
    while not held:
        student.page.wait_for_timeout(50)
    yield
    held[0].continue_()
    student.settle()


@pytest.mark.parametrize("link", ["data", "mkl?source=rule", "expressiveness?inputs=bits", "handin"])
def test_the_dialog_for_a_second_file_may_be_open_while_the_first_is_read(visit, link):
    student = visit(link)
    with student.page.expect_file_chooser() as dialog:
        student.page.get_by_test_id("stFileUploaderDropzone").get_by_role("button").last.click()
    student.upload("first.csv", table(71, 3))
    with student.rerun():
        dialog.value.set_files(file("second.csv", 83))
    assert "second.csv" in student.text
    assert "first.csv" not in student.text


def test_a_link_waits_for_a_file_that_is_on_its_way(visit):
    student = visit("data")
    with on_its_way(student, file("slow.csv", 71)):
        student.page.get_by_role("link", name="MKL", exact=True).click()
        student.page.wait_for_timeout(2000)
    assert "/mkl" in student.page.url
    assert "slow.csv" in student.caption


def test_a_file_outlasts_a_change_of_the_controls_above_it(visit):
    student = visit("mkl?source=rule")
    with on_its_way(student, file("slow.csv", 71)):
        student.page.get_by_role("combobox", name="Data").first.click()
        student.page.get_by_role("option").first.click()
        student.page.wait_for_function("!location.search.includes('source=rule')")
        student.page.wait_for_timeout(1000)
    assert "slow.csv" in student.caption


def test_a_removed_file_leaves_no_trace_and_can_be_chosen_again(visit):
    student = visit("data")
    student.upload("mine.csv", table(71, 3))
    student.click("Remove")
    assert "mine.csv" not in student.text
    student.upload("mine.csv", table(71, 3))
    assert "71 rows read" in student.caption


def test_a_file_past_the_limit_is_named_with_the_limit_and_the_last_one_stays(visit):
    student = visit("data")
    student.upload("mine.csv", table(71, 3))
    huge = {"name": "huge.csv", "mimeType": "text/csv", "buffer": b"0,1\n" * 3_000_000}
    student.page.locator("input[type=file]").set_input_files(huge)
    student.page.get_by_text("huge.csv").wait_for()
    assert "10.0MB or smaller" in student.text
    assert "71 rows read" in student.caption
