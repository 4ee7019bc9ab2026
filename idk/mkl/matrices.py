"""The base kernels' matrices, however they were given."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from idk.arrays import Array, as_gram, as_rows


class Matrices(Sequence[Array]):
    """Matrices that are made one at a time, on demand, so that a pass over them holds only one."""

    def __init__(self, make: Callable[[int], Array], count: int) -> None:
        self._make, self._count = make, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        return self._make(range(self._count)[index])

    def __iter__(self) -> Iterator[Array]:
        return map(self._make, range(self._count))


def stacked(matrices: Sequence[Array]) -> Array:
    """All the matrices at once, as an (R, n, n) array."""
    if isinstance(matrices, np.ndarray):
        return matrices
    stack = np.empty(0)
    for r, K in enumerate(matrices):
        if not r:
            stack = np.empty((len(matrices), *K.shape))
        stack[r] = K
    return stack


def precomputed(X: Any) -> Matrices:
    """A list of matrices of one shape, or an (m, n, R) array, as a sequence of float matrices."""
    if isinstance(X, list | tuple) and all(np.ndim(K) == 2 for K in X):
        parts = list(X)
    elif not isinstance(X, list | tuple) and np.ndim(X) == 3:
        parts = list(np.moveaxis(np.asarray(X), 2, 0))
    else:
        raise ValueError(
            "With kernels='precomputed', X must be a list of matrices or an (n, n, R) array. "
            "For one matrix K, pass [K]."
        )
    if not parts:
        raise ValueError("The list of precomputed matrices is empty.")
    for r, K in enumerate(parts):
        if np.shape(K) != np.shape(parts[0]):
            sizes = [" is {}×{}".format(*np.shape(matrix)) for matrix in (parts[0], K)]
            raise ValueError(f"The matrices differ in size: matrix 0{sizes[0]}, and matrix {r}{sizes[1]}.")
    return Matrices(lambda r: as_rows(parts[r], f"Precomputed matrix {r}"), len(parts))


def precomputed_grams(X: Any) -> Matrices:
    """As `precomputed`, for training: each matrix must be a Gram matrix."""
    matrices = precomputed(X)
    if isinstance(X, np.ndarray) and X.shape[0] != X.shape[1]:
        raise ValueError(f"A precomputed array must be square with kernels last, (n, n, R), not {X.shape}.")
    for r, K in enumerate(matrices):
        as_gram(K, f"Precomputed matrix {r}")
    return matrices
