"""A user's file to a table of bits: unpack, decode, parse, describe and encode."""

from idk.tables.cautions import warnings_for
from idk.tables.columns import KINDS, Column
from idk.tables.encoder import BitEncoder
from idk.tables.errors import LabelError, TableError
from idk.tables.limits import MAX_BITS, MAX_BYTES, MAX_ROWS
from idk.tables.reading import read_table
from idk.tables.rows import duplicate_groups, stratified_sample
from idk.tables.samples import SAMPLES
from idk.tables.table import Table

__all__ = [
    "KINDS",
    "MAX_BITS",
    "MAX_BYTES",
    "MAX_ROWS",
    "SAMPLES",
    "BitEncoder",
    "Column",
    "LabelError",
    "Table",
    "TableError",
    "duplicate_groups",
    "read_table",
    "stratified_sample",
    "warnings_for",
]
