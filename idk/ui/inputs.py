"""The controls of the pages that take Gaussian points as well as bits."""

from idk.ui.bits import data_controls, more_data_controls
from idk.ui.page import Page


def input_controls(p: Page, needs_bits: str) -> None:
    """The choice between points and bits. `needs_bits` says why there is none, if so."""
    p.controls("inputs", idle=needs_bits or "A file is chosen as the data." * (p.settings.source == "file"))
    if p.settings.uses_bits:
        data_controls(p)


def more_input_controls(p: Page) -> None:
    """The size and the noise of the data, and the seed."""
    if p.settings.uses_bits:
        more_data_controls(p)
    else:
        p.controls("dimensions", "rows", "label_noise", "seed")
