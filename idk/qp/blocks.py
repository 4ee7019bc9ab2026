"""Reading parts of the kernel matrix, without the copies that NumPy's indexing makes on the way."""

import numpy as np

from idk.arrays import Array
from idk.compiled import Float, IndicesIn, MatrixIn, Vector, VectorIn, compiled


@compiled(MatrixIn, IndicesIn)
def block(K: Array, chosen: Array) -> Array:
    """The chosen rows and columns of `K`."""
    part = np.empty((len(chosen), len(chosen)))
    columns = chosen.astype(np.uint32)  # an unsigned index needs no test for counting from the end
    for i in range(len(chosen)):
        row = K[chosen[i]]
        for j in range(len(chosen)):
            part[i, j] = row[columns[j]]
    return part


@compiled(MatrixIn, Float, IndicesIn, VectorIn, Vector, Vector)
def move(K: Array, ridge: float, chosen: Array, values: Array, x: Array, g: Array) -> None:
    """Give the chosen variables these values, and update the gradient `g`."""
    for k, i in enumerate(chosen):
        change, x[i] = values[k] - x[i], values[k]
        if change != 0:
            g[i] += change * ridge
            for j in range(len(g)):
                g[j] += change * K[i, j]
