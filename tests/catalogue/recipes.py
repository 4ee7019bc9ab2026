"""The plug-ins that docs/extending.md teaches."""

import re

from tests.shared import ROOT

_TEXT = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
_BLOCKS = re.findall(r"^```python\n(.*?)^```", _TEXT, re.S | re.M)
RECIPES = {re.search(r'add_\w+\("(\w+)"', block)[1]: block for block in _BLOCKS}


def write_recipes(folder):
    for key, text in RECIPES.items():
        (folder / f"{key}.py").write_text(text, encoding="utf-8")
    return [folder / f"{key}.py" for key in RECIPES]
