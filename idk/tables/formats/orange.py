"""Orange's tables, whose header gives names, types and roles on three lines or as prefixes."""

import re
from itertools import zip_longest

from idk.tables.errors import TableError
from idk.tables.grid import ColumnKind, Grid, Row, used_length
from idk.tables.layout import note_titles
from idk.tables.limits import check_shape

_TYPES: dict[str, ColumnKind] = {
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("s", "string", "text", "t", "time"), "ignore"),
}
_LABEL = {"class", "c"}
_ASIDE = {"meta", "m", "ignore", "i", "weight", "w"}
_PREFIXED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(\S.*)")
_MISSING = {"?", "~", ".", "", "NA", "nan"}


def parse(rows: list[Row], notes: list[str]) -> Grid | None:
    """The table, if a row of names is followed by a row of types, of roles, or of each."""
    start = next((at for at in range(min(5, len(rows) - 2)) if _is_header(rows[at : at + 50])), None)
    if start is None:
        return None
    note_titles(rows[:start], notes)
    names = rows[start].cells[: used_length(rows[start].cells)]
    data, width = rows[start + 1 :], len(names)
    types = [] if _lacks_types(rows[start:]) else data.pop(0).cells
    roles = data.pop(0).cells if _holds_roles(data[0].cells) else []
    if not data:
        raise TableError("There are no rows below the three lines of the header. Add some.")
    check_shape(len(data), width)
    if long := next((row for row in data if any(row.cells[width:])), None):
        raise TableError(f"Line {long.line} has more cells than the header's {width} names. Remove the rest.")
    grid = Grid("orange", [Row(row.line, (row.cells + [""] * width)[:width]) for row in data], names)
    for position, (kind, role) in enumerate(zip_longest(types[:width], roles[:width], fillvalue="")):
        _declare(grid, position, kind, set(role.split()))
    return _without_tildes(grid)


def with_prefixes(grid: Grid) -> Grid:
    """`grid` with names such as `cD#kind` taken apart, if any has a role."""
    found = [_PREFIXED.fullmatch(name) for name in grid.names or []]
    if not grid.names or not any(match and not match[1].isupper() for match in found):
        return grid
    for position, match in enumerate(found):
        if match:
            grid.names[position] = match[2]
            _declare(grid, position, match[1].strip("cmi").lower(), set(match[1]))
    grid.format = "orange"
    return _without_tildes(grid)


def _without_tildes(grid: Grid) -> Grid:
    grid.rows = [Row(row.line, ["?" if cell == "~" else cell for cell in row.cells]) for row in grid.rows]
    return grid


def _lacks_types(rows: list[Row]) -> bool:
    words = set(" ".join(rows[1].cells).split())
    return _holds_roles(rows[1].cells) and bool(words - set(_TYPES) or rows[1].line == rows[0].line + 2)


def _is_header(rows: list[Row]) -> bool:
    names, types, third = rows[:3]
    kinds = [cell for cell in types.cells if cell]
    if _lacks_types(rows):
        return not any("=" in cell or cell in row.cells for cell in kinds for row in rows[2:])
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


def _declare(grid: Grid, position: int, kind: str, roles: set[str]) -> None:
    if kind:
        grid.kinds[position] = _TYPES.get(kind, "category")
    if grid.kinds.get(position) == "category":
        listed = [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) ", kind)]
        grid.levels[position] = (
            listed if " " in kind else [*{row.cells[position] for row in grid.rows} - _MISSING]
        )
    if roles & _LABEL and grid.label is None:
        grid.label = position
    elif roles & (_LABEL | _ASIDE):
        grid.kinds[position] = "ignore"
