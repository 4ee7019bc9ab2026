"""A kernel's matrices and its functions Σ c_i k(x_i, ·) on the points and on the drawing grid."""

import numpy as np

from idk.arrays import Array
from idk.estimator import expand
from idk.kernels import RBF, ArcCosine, Kernel, RandomNetworks
from idk.memo import memo
from idk.studies.boundaries.points import Pool, Sample, make_points
from idk.studies.boundaries.settings import PointSettings

AXIS = np.linspace(-1, 1, 100)
GRID = np.dstack(np.meshgrid(AXIS, AXIS)).reshape(-1, 2)
"""Row by row, from the bottom of the square to its top."""

# Without a bias a network kernel sees only direction, so a circle of points stands for the whole grid.
_TURNS = np.linspace(-np.pi, np.pi, 721)
_CIRCLE = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_GRID_TURNS = np.rint((np.arctan2(GRID[:, 1], GRID[:, 0]) + np.pi) / (_TURNS[1] - _TURNS[0])).astype(int)
_GRID_LENGTHS = np.hypot(*GRID.T)


@memo(megabytes=16)
def gram(data: PointSettings, kernel: Kernel) -> Array:
    """The training matrix."""
    train = make_points(data).train
    if isinstance(kernel, RandomNetworks):
        features = _sample_features(kernel, train)
        return features @ features.T
    return kernel(train.X)


def on_sample(kernel: Kernel, train: Sample, coefficients: Array, sample: Sample) -> Array:
    """The function's values on a sample."""
    if isinstance(kernel, RandomNetworks):
        return _sample_features(kernel, sample) @ (coefficients @ _sample_features(kernel, train))
    return expand(kernel, sample.X, train.X[coefficients != 0], coefficients[coefficients != 0])


def on_grid(kernel: Kernel, train: Sample, coefficients: Array) -> Array:
    """The function's values on the grid."""
    if isinstance(kernel, RandomNetworks):
        return _random_field(kernel, coefficients @ _sample_features(kernel, train))
    return _field(kernel, train.X[coefficients != 0], coefficients[coefficients != 0])


def similarity(kernel: Kernel, point: Array) -> Array:
    """k(point, ·) on the grid."""
    if isinstance(kernel, RandomNetworks):
        return _random_field(kernel, kernel.features(point[None])[0])
    return _field(kernel, point[None], np.ones(1))


def _field(kernel: Kernel, centres: Array, coefficients: Array) -> Array:
    if isinstance(kernel, RBF):  # it is a product over the coordinates
        across, up = (kernel(AXIS[:, None], centres[:, [axis]]) for axis in (0, 1))
        return (up * coefficients) @ across.T
    return _spread(kernel, expand(kernel, _stand_ins(kernel), centres, coefficients))


def _random_field(kernel: RandomNetworks, weights: Array) -> Array:
    return _spread(kernel, _features(kernel, None) @ weights.astype(np.float32))


def _stand_ins(kernel: Kernel) -> Array:
    return GRID if getattr(kernel, "bias", True) else _CIRCLE


def _spread(kernel: Kernel, values: Array) -> Array:
    if len(values) == len(_CIRCLE):
        grows = isinstance(kernel, ArcCosine) and kernel.order == 1
        values = values[_GRID_TURNS] * (_GRID_LENGTHS if grows else 1.0)
    return values.reshape(len(AXIS), len(AXIS))


def _sample_features(kernel: RandomNetworks, sample: Sample) -> Array:
    features = _features(kernel, sample.pool)[sample.kept].astype(float)
    added = sample.X[len(sample.kept) :]
    return np.vstack([features, kernel.features(added)]) if len(added) else features


def _features(kernel: RandomNetworks, pool: Pool | None) -> Array:
    """Kept for whole pools, which the margin does not change. Only with a bias are they dear to remake."""
    return (_dear_features if kernel.bias else _cheap_features)(kernel, pool)


def _compute_features(kernel: RandomNetworks, pool: Pool | None) -> Array:
    return kernel.features(pool.X if pool else _stand_ins(kernel)).astype(np.float32)


_dear_features, _cheap_features = (memo(megabytes)(_compute_features) for megabytes in (64, 12))
