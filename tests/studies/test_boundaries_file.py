"""A user's file on the page Boundaries."""

import pandas as pd
import pytest
from sklearn.datasets import make_moons

from idk import Refusal
from idk.figures.boundaries import draw
from idk.studies.boundaries import BoundariesSettings, clicked, run
from idk.studies.upload import Upload
from idk.tables import SAMPLES

OWN = BoundariesSettings(data="file", panels=("linear", "rbf", "random"))


def moons(seed):
    X, y = make_moons(200, noise=0.08, random_state=seed)
    frame = pd.DataFrame({"height": 100 + 30 * X[:, 0], "weight": X[:, 1], "label": y})
    return Upload("moons.csv", frame.to_csv(index=False).encode())


def test_two_moons_need_a_curve():
    result = run(OWN, moons(0))
    assert result.fits["Linear"].accuracy < 0.96 < result.fits["RBF"].accuracy
    assert (len(result.points.train.y), len(result.points.test.y)) == (120, 40)
    assert abs(result.points.train.X).max() < 1
    assert "height" in draw(result).to_json()
    assert (run(OWN, moons(1)).points.train.X != result.points.train.X).any()


def test_a_click_removes_one_of_the_files_points():
    upload = moons(0)
    point = run(OWN, upload).points.train.X[5]
    edited = clicked(BoundariesSettings(data="file", click="remove"), *point, upload)
    assert edited.edits == "r5"


def test_a_file_without_two_numbers_is_refused():
    with pytest.raises(Refusal, match="two columns of numbers"):
        run(OWN, Upload("s.csv", SAMPLES["switches.csv"]()))
