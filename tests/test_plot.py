"""The notebook figures show what the model does."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from idk import KernelSVC, Refusal, plot
from idk.mkl import CKA

X, Y = make_moons((40, 20), noise=0.2, random_state=0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", [KernelSVC(), LogisticRegression(solver="newton-cholesky")])
def test_the_drawn_boundary_is_where_the_score_is_zero(model):
    frame = pd.DataFrame(X * [3, 1] + 5, columns=["<b>width", "height"])
    figure = plot.boundary(model.fit(frame, Y), frame, Y)
    curve = pd.DataFrame({"<b>width": figure.data[0].x, "height": figure.data[0].y}).dropna()
    assert len(curve) > 50
    assert_allclose(model.decision_function(curve), 0, atol=0.01)
    assert "<b>" not in figure.layout.xaxis.title.text


def test_three_classes_and_a_model_without_scores():
    iris = load_iris()
    rows, names = iris.data[:, 2:], iris.target_names[iris.target]
    figure = plot.boundary(KNeighborsClassifier().fit(rows, names), rows, names)
    assert [trace.name for trace in figure.data if trace.name] == iris.target_names.tolist()
    assert len(figure.layout.images) == 3


def test_the_matrix_is_sorted_by_class_and_the_bars_are_the_weights():
    same = np.equal.outer(Y, Y) * 1.0
    shuffled, ordered = plot.gram(same, Y), plot.gram(np.equal.outer(*[np.sort(Y)] * 2) * 1.0, np.sort(Y))
    assert shuffled.layout.images[0].source == ordered.layout.images[0].source
    assert shuffled.layout.shapes[0].x0 == 40
    model = CKA().fit(X, Y)
    assert_allclose(plot.weights(model).data[0].x, model.weights_)


def test_mistakes_are_named():
    wide = np.hstack([X, X])
    with pytest.raises(Refusal, match="two columns"):
        plot.boundary(KernelSVC().fit(wide, Y), wide, Y)
    with pytest.raises(Refusal, match="after its fit"):
        plot.weights(CKA())
    with pytest.raises(Refusal, match="60 rows"):
        plot.gram(np.eye(60), Y[:5])
