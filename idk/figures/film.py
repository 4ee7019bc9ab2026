"""A figure that the browser can play: the values that change from frame to frame, by their place in it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from idk.figures.canvas import Figure, Spec

Path = list[str | int]


def film(frames: Iterable[Figure]) -> Spec:
    """What `layout.meta.film` holds, for figures with the same traces and labels. `assets/film.js` reads it.

    Whatever knows nothing of films, such as a hand-in's report, shows the figure as it stands.
    """
    changes = list(_changes([json.loads(frame.to_json()) for frame in frames], []))
    return {"paths": [path for path, _ in changes], "values": [values for _, values in changes]}


def _changes(values: list[Any], path: Path) -> Iterator[tuple[Path, list[Any]]]:
    first = values[0]
    if all(value == first for value in values):
        return
    if isinstance(first, dict) or (isinstance(first, list) and first and isinstance(first[0], dict)):
        for key in first if isinstance(first, dict) else range(len(first)):
            yield from _changes([value[key] for value in values], [*path, key])
    else:
        yield path, values
