"""How much is read, and the refusals past that."""

from idk.tables.errors import TableError

MAX_BYTES = 10 * 2**20
MAX_ROWS = 100_000
MAX_BITS = 2_000
MAX_CELLS = 20_000_000
"""Only sparse files and workbooks, which leave cells out, can reach this within `MAX_BYTES`."""

SLACK = 100
"""Room for titles, labels and ids while it is not yet known which rows and columns are data."""


def check_bytes(size: int, unpacked: bool = False) -> None:
    """Refuse a file that is too large."""
    if size > MAX_BYTES:
        raise TableError(
            f"{'Unpacked, the' if unpacked else 'The'} file is larger than the limit of "
            f"{MAX_BYTES >> 20} MB. Keep fewer rows or columns."
        )


def check_rows(rows: int, slack: int = 0) -> None:
    """Refuse a table that is too long."""
    if rows > MAX_ROWS + slack:
        raise TableError(f"The file has more rows than the limit of {MAX_ROWS:,}. Keep a sample of them.")


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is far too large, before its cells are laid out."""
    check_rows(rows, SLACK)
    if columns > MAX_BITS + SLACK:
        raise TableError(
            f"The file has {columns:,} columns, and the limit is {MAX_BITS:,} after encoding. "
            "Keep fewer columns."
        )
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    """Refuse a table whose rows times columns are too many."""
    if cells > MAX_CELLS:
        raise TableError(
            f"Written out in full, the table has more cells than the limit of {MAX_CELLS:,}. "
            "Keep fewer rows or columns."
        )
