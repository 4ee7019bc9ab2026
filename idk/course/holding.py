"""A figure that keeps its finding to itself, for the time before a prediction."""

import json
import re

ALT = "The figure, without its titles and numbers. They come after your prediction."
_NAME = re.compile(r"<b>(?![^<]*(?:\d[.,%]|=))(?=[^<]*[^\W\d])[^<\s]+(?: [^<\s]+){0,2}</b>")


def held_back(spec: str) -> str:
    """The figure with its axes and its legend. Of its titles, only the panels' short names are left."""
    figure = json.loads(spec)
    layout = figure["layout"]
    names = ((note, _NAME.search(note["text"])) for note in layout["annotations"])
    layout["annotations"] = [note | {"text": name[0]} for note, name in names if name]
    layout["hovermode"] = False
    for trace in figure["data"]:
        for key in ("text", "texttemplate", "hovertext", "hovertemplate"):
            trace.pop(key, None)
    return json.dumps(figure, ensure_ascii=False, separators=(",", ":"))
