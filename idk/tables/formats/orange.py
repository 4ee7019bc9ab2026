"""Orange's tables, whose header gives names, types and roles on three lines or as prefixes."""

import re

from idk.tables.errors import TableError
from idk.tables.grid import Grid, Kind, Row, used_length
from idk.tables.limits import check_shape

_TYPES: dict[str, Kind] = {
    **dict.fromkeys(("d", "discrete"), "category"),
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("s", "string", "text", "t", "time"), "ignore"),
}
_LABEL = {"class", "c"}
_ASIDE = {"meta", "m", "ignore", "i", "weight", "w"}
_PREFIXED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")


def matches(rows: list[Row]) -> bool:
    """Whether the second row holds types and the third, which may be blank, holds roles."""
    if len(rows) < 3 or rows[1].line != rows[0].line + 1:
        return False
    types = [cell for cell in rows[1].cells if cell]
    if not all(cell in _TYPES or " " in cell for cell in types):
        return False
    # Rows of single letters, such as c, d and t, could be data.
    if _has_blank_roles(rows):
        later = {cell for row in rows[2:50] for cell in row.cells}
        return any(cell in _TYPES for cell in types) and not later.issuperset(types)
    words = [word for cell in rows[2].cells for word in cell.replace("\\ ", "_").split()]
    roles = all(word in _LABEL | _ASIDE or "=" in word for word in words)
    return roles and ("class" in words or len(words) < len(rows[0].cells)) and rows[0].cells != rows[1].cells


def parse(rows: list[Row]) -> Grid:
    """The table below a header of three lines."""
    names = rows[0].cells[: used_length(rows[0].cells)]
    roles, data = ([], rows[2:]) if _has_blank_roles(rows) else (rows[2].cells, rows[3:])
    if not data:
        raise TableError("There are no rows below the three lines of the header. Add some.")
    width = len(names)
    check_shape(len(data), width)
    for row in data:
        if len(row.cells) < width or any(row.cells[width:]):
            raise TableError(
                f"Line {row.line} has {len(row.cells)} cells, but the header names {width} columns. "
                "Give one cell for each column, with ? for an unknown value."
            )
    grid = Grid("orange", [Row(row.line, row.cells[:width]) for row in data], names)
    grid.kinds = {at: _TYPES.get(cell, "category") for at, cell in enumerate(rows[1].cells[:width]) if cell}
    for position, cell in enumerate(roles[:width]):
        _assign(grid, position, set(cell.split()))
    return grid


def with_prefixes(grid: Grid) -> Grid:
    """`grid` with names such as `cD#kind` taken apart, if its label is marked in that way."""
    found = [_PREFIXED.fullmatch(name) for name in grid.names or []]
    if not grid.names or not any(match and "c" in match[1] for match in found):
        return grid
    for position, match in enumerate(found):
        if match:
            grid.names[position] = match[2]
            if letter := match[1].strip("cmi"):
                grid.kinds[position] = _TYPES[letter.lower()]
            _assign(grid, position, set(match[1]))
    grid.format = "orange"
    return grid


def _has_blank_roles(rows: list[Row]) -> bool:
    return rows[2].line > rows[1].line + 1


def _assign(grid: Grid, position: int, roles: set[str]) -> None:
    if roles & _LABEL and grid.label is None:
        grid.label = position
    elif roles & (_LABEL | _ASIDE):
        grid.kinds[position] = "ignore"
