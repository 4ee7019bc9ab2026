"""The kernel and bounds pages in Chromium."""

import pytest


def test_the_angle_redraws_during_the_drag_and_the_last_value_wins(visit):
    visitor = visit("kernel?angle=0")
    box, mouse = visitor.slider("Angle θ (°)").bounding_box(), visitor.page.mouse
    middle = box["y"] + box["height"] / 2
    mouse.move(box["x"] + 5, middle)
    mouse.down()
    with visitor.rerun():
        mouse.move(box["x"] + box["width"] / 2, middle, steps=10)
    held = int(visitor.query["angle"])
    assert 80 < held < 100
    assert f"H = {0.5 - held / 360:.3f}" in visitor.caption
    assert visitor.figure["layout"]["shapes"][0]["x0"] == held
    with visitor.rerun():
        mouse.move(box["x"] + box["width"] + 20, middle, steps=30)
        mouse.up()
    assert "180° apart" in visitor.caption


def test_the_last_width_is_said_to_have_no_effect(visit):
    visitor = visit("kernel?widths=4,4&angle=0")
    assert "½ · 15/16" in visitor.caption
    curve = next(trace["y"] for trace in visitor.figure["data"] if trace.get("name") == "IDK [4,4]")
    visitor.type("Widths", "4,20")
    assert next(trace["y"] for trace in visitor.figure["data"] if trace.get("name") == "IDK [4,20]") == curve
    assert "The last width, 20, has no effect" in visitor.caption


@pytest.mark.parametrize(
    ("page", "views"),
    [
        ("kernel", {"Layer by layer": "Layer 2", "Sampling and the hybrid": "Their standard errors"}),
        (
            "bounds",
            {
                "Stability radius": "Perturbing",
                "The bound's formula": "A power of L",
                "With a data gap": "dimension",
            },
        ),
    ],
)
def test_each_tab_draws_its_figure(visit, page, views):
    visitor = visit(page)
    for tab, title in views.items():
        visitor.click(tab, "radio")
        assert any(title in note["text"] for note in visitor.figure["layout"]["annotations"])
