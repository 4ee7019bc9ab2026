"""The race, which the browser plays on its own."""

from idk.studies.network import NetworkSettings, run
from idk.studies.network.arena import FRAMES

_TITLES = "() => document.querySelector('.idk-plot').whole.layout.annotations.map(label => label.text)"
_RECORD = f"""() => {{
    window.seen = [];
    const box = document.querySelector(".idk-figure");
    const step = () => +({_TITLES})().join().match(/at step (\\d+)/)[1];
    const note = () => seen.push([step(), +document.body.dataset.run]);
    new MutationObserver(note).observe(box, {{ attributeFilter: ["data-paints"] }});
}}"""


def drawn_at(visitor, step):
    visitor.page.wait_for_function(f"({_TITLES})().some(text => text.endsWith('at step {step}'))")


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name)


def play_to_the_end(visitor):
    button(visitor, "Play").click()
    visitor.page.get_by_text("After training, the ten networks").wait_for()
    visitor.settle()


def test_playing_sends_nothing_until_it_stops(visit):
    visitor, sent = visit(), []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visitor.open("network?trained=0")
    visitor.page.evaluate(_RECORD)
    first_run, before = int(visitor.page.evaluate("document.body.dataset.run")), len(sent)
    assert before > 0
    play_to_the_end(visitor)
    seen = visitor.page.evaluate("seen")
    on_the_way = {step: run for step, run in seen if 0 < step < FRAMES[-1]}
    assert len(on_the_way) >= 5  # a busy browser skips frames
    assert list(on_the_way) == sorted(on_the_way)
    assert set(on_the_way.values()) == {first_run}
    assert len(sent) - before <= 2
    assert visitor.query["trained"] == "300"


def test_a_pause_and_a_scrub_reach_the_caption_and_the_link(visit):
    visitor = visit("network?seed=0")
    button(visitor, "Play").click()  # from the end, it starts again
    visitor.page.wait_for_function(
        "[2, 3, 4, 5, 6, 7, 8].includes(document.querySelector('.idk-player').frame)"
    )
    visitor.click("Pause")
    paused = int(visitor.query["trained"])
    assert f"At step {paused} of 300" in visitor.caption
    drawn_at(visitor, paused)

    visitor.slide("Training step", -1)
    earlier = FRAMES[FRAMES.index(paused) - 1]
    visitor.open(visitor.page.url)
    drawn_at(visitor, earlier)
    assert (
        visitor.page.evaluate(_TITLES)[0] == f"1: {run(NetworkSettings(trained=earlier)).accuracies[0]:.1%}"
    )


def test_a_click_picks_a_network_and_a_pin_keeps_it(visit):
    visitor = visit("network?seed=0")
    with visitor.rerun():
        visitor.page.mouse.click(*visitor.in_plane(0, 0))
    assert visitor.query["pick"] == "2"
    visitor.click("Pin")
    visitor.click("Pin this figure")
    visitor.page.keyboard.press("Escape")
    visitor.go("Hand-in")
    visitor.page.locator(".idk-figure[data-paints]").wait_for()
    assert any("Network 2<" in title for title in visitor.page.evaluate(_TITLES))


def test_leaving_while_it_plays_leaves_the_next_view_alone(visit):
    visitor = visit("network?trained=0")
    button(visitor, "Play").click()
    visitor.click("The mix", "radio")
    visitor.page.wait_for_timeout(800)
    visitor.settle()
    assert "add up to a mix" in visitor.caption
    visitor.click("The race", "radio")
    drawn_at(visitor, visitor.query["trained"])
    assert button(visitor, "Play").is_visible()


def test_a_class_votes_plays_and_votes_again(visit):
    visitor = visit("network?lesson=improper&step=2")
    visitor.click("Go on without a vote")
    play_to_the_end(visitor)
    visitor.click("Vote again")
    visitor.page.wait_for_function(f"!({_TITLES})().some(text => text.includes('%'))")
    assert "film" not in visitor.figure["layout"]["meta"]
