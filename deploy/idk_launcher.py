"""idk-lab in JupyterLab's launcher. This stands outside the package, so that Jupyter need not import that."""

import sys
from typing import Any


def server() -> dict[str, Any]:
    """The entry for jupyter-server-proxy, which fills in the port and the user's own path."""
    options = ["--server.headless=true", "--server.port={port}", "--server.baseUrlPath={base_url}idk-lab"]
    return {
        "command": [sys.executable, "-m", "idk", "app", "--local", *options],
        "absolute_url": True,
        "timeout": 120,
        "launcher_entry": {"title": "idk-lab"},
    }
