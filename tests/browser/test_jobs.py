import re


def done(visitor):
    return int(re.search(r"(\d+) of 700 tasks", visitor.text)[1])


def test_a_run_goes_on_across_a_page_switch_and_can_be_cancelled(visit):
    runner = visit("experiments?repeats=700&margins=0")
    assert "Stored result of" in runner.text
    runner.click("Run afresh")
    runner.page.get_by_text("Your run, so far").wait_for()
    before = done(runner)
    runner.go("Kernel")

    other = visit("boundaries")
    caption = other.caption
    other.slide("Margin (data gap)", 3)
    assert other.caption != caption

    runner.go("Experiments")
    assert before < done(runner) < 700
    runner.click("Cancel the run")
    runner.page.get_by_text("Your run, cancelled").wait_for()
    stopped = done(runner)
    assert f"over {stopped} teacher" in runner.caption
    runner.go("Kernel")
    runner.go("Experiments")
    assert done(runner) == stopped


def test_only_a_press_starts_a_run_and_each_experiment_keeps_its_own(visit):
    visitor = visit("experiments?view=mkl-table&results=own&repeats=2")
    assert "Press Run afresh for a run at these settings" in visitor.text
    visitor.click("Run afresh")
    visitor.page.get_by_text("Your run, finished").wait_for()
    assert "Over 2 splits" in visitor.caption

    visitor.open("experiments?repeats=700&margins=0")
    visitor.click("Run afresh")
    visitor.page.get_by_text("Your run, so far").wait_for()
    visitor.page.reload()
    visitor.page.get_by_text("Your run, so far").wait_for()
    visitor.click("Cancel the run")
    stopped = done(visitor)
    visitor.go("Bounds")
    with visitor.rerun():
        visitor.page.go_back()
    assert f"Resume the run ({stopped} of 700 done)" in visitor.text

    visitor.open("experiments?view=mkl-table&results=own&repeats=2")
    assert "Your run, finished" in visitor.text
