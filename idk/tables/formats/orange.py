"""Orange's tables, whose header gives names, types and roles on three lines or as prefixes."""

import re

from idk.tables.errors import TableError
from idk.tables.grid import ColumnKind, Grid, Row, used_length
from idk.tables.limits import check_shape

_TYPES: dict[str, ColumnKind] = {
    **dict.fromkeys(("d", "discrete"), "category"),
    **dict.fromkeys(("c", "continuous"), "number"),
    **dict.fromkeys(("s", "string", "text", "t", "time"), "ignore"),
}
_LABEL = {"class", "c"}
_ASIDE = {"meta", "m", "ignore", "i", "weight", "w"}
_PREFIXED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")


def find_header(rows: list[Row]) -> int | None:
    """The place of the row of names, if a row of types and a row of roles follow it."""
    return next((at for at in range(min(5, len(rows) - 2)) if _is_header(rows[at : at + 50])), None)


def parse(rows: list[Row]) -> Grid:
    """The table below a header of three lines."""
    names = rows[0].cells[: used_length(rows[0].cells)]
    roles, data = (rows[2].cells, rows[3:]) if _holds_roles(rows[2].cells) else ([], rows[2:])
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


def _is_header(rows: list[Row]) -> bool:
    names, types, third = rows[:3]
    kinds = [cell for cell in types.cells if cell]
    # A type may also be the list of a column's categories.
    if len(names.cells) < max(2, len(kinds)) or not all(cell in _TYPES or " " in cell for cell in kinds):
        return False
    # Rows of single letters, such as c, d and t, could be data.
    if {cell for row in rows[3:] for cell in row.cells}.issuperset(kinds):
        return False
    if _holds_roles(third.cells):
        return True
    return third.line > types.line + 1 and sum(cell in _TYPES for cell in kinds) > len(kinds) / 2


def _holds_roles(cells: list[str]) -> bool:
    words = [word for cell in cells for word in cell.replace("\\ ", "_").split()]
    known = all(word in _LABEL | _ASIDE or "=" in word for word in words)
    return known and (len(words) < max(2, len(cells)) or any(len(word) > 1 for word in words))


def _assign(grid: Grid, position: int, roles: set[str]) -> None:
    if roles & _LABEL and grid.label is None:
        grid.label = position
    elif roles & (_LABEL | _ASIDE):
        grid.kinds[position] = "ignore"
