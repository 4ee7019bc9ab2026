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
    assert f"Over {stopped} teachers" in runner.caption
    runner.go("Kernel")
    runner.go("Experiments")
    assert done(runner) == stopped
