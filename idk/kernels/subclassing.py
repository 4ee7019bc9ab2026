"""What `Kernel` does for each subclass, so that its author need only write `gram`."""

from collections.abc import Hashable
from dataclasses import fields, is_dataclass
from functools import cached_property
from typing import Any

import numpy as np

from idk.arrays import as_rows

_FORMULA = ("gram", "_gram", "__call__", "features")
_FOLLOWS_FROM_FORMULA = ("diag", "traits", "parts", "_maclaurin")


def complete(cls: Any, base: type) -> None:
    """Fill in a new subclass of `base`."""

    def depth(*names: str) -> int:
        """How far up the line of ancestors the first of these names is defined."""
        found = (i for i, owner in enumerate(cls.__mro__) if any(name in vars(owner) for name in names))
        return next(found, len(cls.__mro__))

    # `_gram` and `_diag` are version 1.0's names. Either name may be written, and either may be called.
    if depth("_gram") < depth("gram"):
        cls.gram = cls._gram
    if depth("_diag") < depth("diag"):
        unchecked = cls._diag
        cls.diag = lambda self, X: unchecked(self, as_rows(X))
    # What an ancestor knew about its own formula need not hold for a new one.
    formula = depth(*_FORMULA)
    for name in _FOLLOWS_FROM_FORMULA:
        if formula < depth(name):
            setattr(cls, name, vars(base)[name])
    for name in ("gram", "diag"):
        if depth(name) < depth(f"_{name}"):
            setattr(cls, f"_{name}", getattr(cls, name))
    # Named in the class itself, these are not replaced by `dataclass`, whose own see only the fields.
    cls.__eq__, cls.__hash__ = cls.__eq__, cls.__hash__


def attributes(kernel: Any) -> dict[str, Any]:
    """All that an instance holds, but for cached properties and fields that are marked as not compared."""
    state = object.__getstate__(kernel)
    held = {**(state[0] or {}), **state[1]} if isinstance(state, tuple) else state or {}
    ignored = [field.name for field in fields(kernel) if not field.compare] if is_dataclass(kernel) else []
    return {
        name: value
        for name, value in held.items()  # type: ignore[attr-defined]
        if name not in ignored and not isinstance(getattr(type(kernel), name, None), cached_property)
    }


def comparable(value: Any) -> Hashable:
    """A hashable stand-in for an attribute. What cannot be compared by value equals only itself."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.str, value.tobytes()
    if isinstance(value, list | tuple):
        return tuple(map(comparable, value))
    if isinstance(value, dict):
        return frozenset((key, comparable(item)) for key, item in value.items())
    try:
        hash(value)
    except TypeError:
        return "unhashable", id(value)
    return value
