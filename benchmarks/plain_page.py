"""The peer of the boundaries page: the same points, kernels and panels, built the obvious way."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots
from sklearn.svm import SVC

from idk import spectral_ratio
from idk.kernels import ArcCosine, ImproperDeep, RandomNetworks
from idk.kernels.grids import RBF_WIDTHS
from idk.mkl import EasyMKL
from idk.studies.boundaries.fields import AXIS, GRID
from idk.studies.boundaries.points import make_points
from idk.studies.boundaries.settings import PointSettings

st.set_page_config(layout="wide")
points = make_points(PointSettings(n=st.sidebar.slider("Points drawn, n", 10, 2000, 100, 10)))
X, y = points.train.X, points.train.y

kernels = {"IDK": ImproperDeep(), "CS0": ArcCosine(0, 2), "CS1": ArcCosine(1, 2), "Random": RandomNetworks()}
models = {name: SVC(kernel=kernel, C=10).fit(X, y) for name, kernel in kernels.items()}
candidates = [SVC(gamma=1 / width, C=10).fit(X, y) for width in RBF_WIDTHS]
models["RBF"] = max(candidates, key=lambda model: model.score(points.holdout.X, points.holdout.y))
distances = ((X[:, None] - X) ** 2).sum(axis=2)
grams = [kernel(X) for kernel in kernels.values()] + [np.exp(-models["RBF"].gamma * distances)]
weights = EasyMKL("precomputed", C=1).fit_matrices([K / K.diagonal().mean() for K in grams], y).weights_

titles = ["Teacher", *(f"{name} {m.score(points.test.X, points.test.y):.1%}" for name, m in models.items())]
figure = make_subplots(2, 4, subplot_titles=[*titles[:3], "Spectral ratio", *titles[3:], "Weights"])
truth = np.concatenate([[*segment, [np.nan] * 2] for segment in points.world.boundary])
for index, model in enumerate([None, *models.values()]):
    place = {"row": index // 3 + 1, "col": index % 3 + 1}
    field = model.decision_function(GRID) if model else points.world.labels(GRID)
    contour = go.Contour(
        x=AXIS, y=AXIS, z=field.reshape(100, 100), zmid=0, colorscale="RdBu_r", showscale=False
    )
    figure.add_trace(contour, **place)
    figure.add_scatter(x=X[:, 0], y=X[:, 1], mode="markers", marker_color=y, **place)
    rings = np.vstack([points.ghosts, X[model.support_]]) if model else points.ghosts
    figure.add_scatter(x=rings[:, 0], y=rings[:, 1], mode="markers", marker_symbol="circle-open", **place)
    figure.add_scatter(x=truth[:, 0], y=truth[:, 1], mode="lines", line_dash="dot", **place)
figure.add_bar(x=[spectral_ratio(K) for K in grams], y=list(models), orientation="h", row=1, col=4)
figure.add_bar(x=list(weights), y=list(models), orientation="h", row=2, col=4)
st.plotly_chart(figure.update_layout(showlegend=False, height=540), key="panels")
