"""Deep kernels, SVMs and multiple kernel learning."""

from idk.tables import BitEncoder, read_table

__all__ = ["BitEncoder", "read_table"]
