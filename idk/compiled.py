"""Compiling the few inner loops that NumPy cannot express as array operations."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types

F = TypeVar("F", bound=Callable[..., Any])

Int, Float = types.int64, types.float64
# "In" arrays are only read, so they may be read-only.
Vector, VectorIn = types.float64[::1], types.Array(types.float64, 1, "C", readonly=True)
Matrix, MatrixIn = types.float64[:, ::1], types.Array(types.float64, 2, "C", readonly=True)
StackIn = types.Array(types.float64, 3, "C", readonly=True)
WordsIn = types.Array(types.int64, 2, "C", readonly=True)
IndicesIn = types.Array(types.int64, 1, "C", readonly=True)


def compiled(*arguments: Any) -> Callable[[F], F]:
    """Compile a function for these argument types on import, and keep the machine code on disk.

    It runs without the interpreter's lock, so one visitor's solve does not hold up another's.
    """
    options = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
    return cast("Callable[[F], F]", njit([arguments], **options))
