"""The only Streamlit code outside the pages: the frame, controls, links and jobs."""

from idk.ui.frame import frame
from idk.ui.page import Page, page

__all__ = ["Page", "frame", "page"]
