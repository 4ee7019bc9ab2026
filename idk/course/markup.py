"""A lesson's Markdown and formulas as HTML, where Streamlit does not draw them. Never a student's text."""

from functools import lru_cache

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _formula(latex: str, _: object) -> str:
    try:
        return convert(latex)
    except Exception:  # the converter's errors have no common class
        return str(escape(latex))


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(
    dollarmath_plugin, double_inline=True, renderer=_formula
)


@lru_cache(1024)
def as_html(text: str) -> Markup:
    """Formulas become MathML, which browsers draw by themselves.

    >>> as_html("**If** a < b")
    Markup('<strong>If</strong> a &lt; b')
    """
    return Markup(_MARKDOWN.renderInline(text))
