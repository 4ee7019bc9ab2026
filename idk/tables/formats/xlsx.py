"""Excel workbooks."""

import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from idk.tables.errors import TableError, on_lines, quoted, some
from idk.tables.grid import Row, filled, used_length
from idk.tables.limits import check_cells, check_rows, check_shape

_LAST_ROW = 2**20


def read(data: bytes, sheet: str | int | None, titles: list[str], notes: list[str]) -> tuple[list[Row], str]:
    """The rows and the name of one sheet, by default the fullest visible one. `titles` gets all names."""
    try:
        with warnings.catch_warnings():
            # openpyxl warns of styles and extensions that it does not keep.
            warnings.filterwarnings("ignore", module="openpyxl")
            return _read(data, sheet, titles, notes)
    except (TableError, MemoryError, ImportError):
        raise
    except Exception as error:
        # openpyxl has no error of its own: a damaged part raises whatever its parser happens to meet.
        raise TableError(
            "The workbook is damaged. Open it in a spreadsheet, and save it as xlsx or CSV."
        ) from error


def _read(data: bytes, sheet: str | int | None, titles: list[str], notes: list[str]) -> tuple[list[Row], str]:
    with closing(_open(data, values=True)) as book:
        titles += [page.title for page in book.worksheets]
        visible = [page.title for page in book.worksheets if page.sheet_state == "visible"]
        wanted = (visible or titles) if sheet is None else [_find(sheet, titles)]
        found = {title: _cells(book[title]) for title in wanted}
    chosen = max(found, key=lambda title: sum(map(filled, found[title][0].values())))
    texts, valueless = found[chosen]
    if valueless:
        _fill_formulas(data, chosen, texts, valueless)
    if not texts:
        raise TableError(f"The sheet {quoted(chosen)} is empty. Choose a sheet that holds the table.")
    if sheet is None and len(titles) > 1:
        others = some(quoted(title) for title in titles if title != chosen)
        notes.append(f"Read the fullest sheet, {quoted(chosen)}, and not {others}. You can choose another.")
    if empty := [line for line in range(min(texts), max(texts)) if line not in texts]:
        notes.append(f"Skipped {on_lines(empty)}, where every cell is empty.")
    width = max(map(len, texts.values()))
    check_shape(len(texts), width)
    rows = [Row(line, cells + [""] * (width - len(cells))) for line, cells in sorted(texts.items())]
    return rows, chosen


def _open(data: bytes, values: bool) -> Any:
    from openpyxl import load_workbook

    return load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)


def _find(sheet: str | int, titles: list[str]) -> str:
    if sheet in titles:
        return str(sheet)
    if str(sheet) in map(str, range(len(titles))):
        return titles[int(sheet)]
    raise TableError(f"There is no sheet {quoted(sheet)}. Choose among {some(map(quoted, titles), 10)}.")


def _lines(page: Any) -> Iterator[tuple[int, Any]]:
    page.reset_dimensions()  # The stated size of a sheet is often wrong.
    seen = 0
    for line, cells in enumerate(page.iter_rows(), 1):
        seen += len(cells)
        check_cells(seen)
        if line > _LAST_ROW:
            check_rows(line)
        if cells:
            yield line, cells


def _cells(page: Any) -> tuple[dict[int, list[str]], set[tuple[int, int]]]:
    """The text of each row that has any, and the places of cells that exist but hold no value."""
    from openpyxl.cell.read_only import EMPTY_CELL

    texts: dict[int, list[str]] = {}
    valueless = set()
    for line, cells in _lines(page):
        row = [""] * len(cells)
        for position, cell in enumerate(cells):
            if cell is EMPTY_CELL:
                continue
            if cell.value is not None:
                row[position] = _text(cell.value)
            elif cell.data_type == "n":
                valueless.add((line, position))
        if any(row):
            texts[line] = row[: used_length(row)]
            check_shape(len(texts), len(texts[line]))
    return texts, valueless


def _fill_formulas(
    data: bytes, title: str, texts: dict[int, list[str]], places: set[tuple[int, int]]
) -> None:
    """A formula that was never calculated is its own text in the top row, and an error below it."""
    top = min(texts, default=1)
    with closing(_open(data, values=False)) as book:
        for line, cells in _lines(book[title]):
            for position, cell in enumerate(cells):
                if cell.data_type != "f" or (line, position) not in places:
                    continue
                if line > top:
                    raise TableError(
                        f"Line {line}, cell {cell.coordinate}, holds a formula that was never calculated. "
                        "Open the workbook in a spreadsheet, and save it again."
                    )
                row = texts.setdefault(line, [])
                row.extend([""] * (position + 1 - len(row)))
                row[position] = str(cell.value)


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).strip()
