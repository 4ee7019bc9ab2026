"""A figure that keeps its finding to itself, for the time before a prediction."""

import json
import re

ALT = "The figure, without its titles and numbers. They come after your prediction."
_NAME = re.compile(r"<b>(?![^<]*(?:\d[.,%]|=))(?=[^<]*[^\W\d])[^<\s]+(?: [^<\s]+){0,2}</b>")


def held_back(spec: str, charts: bool = False) -> str:
    """The figure with its axes and its legend. Of its titles, only the panels' short names are left.

    With `charts`, nothing is drawn on a panel unless it is a plane, whose axes have equal scales.
    """
    figure = json.loads(spec)
    layout = figure["layout"]
    titles = (note for note in layout["annotations"] if note.get("xanchor") != "right")  # not a table's rows
    names = ((note, _NAME.search(note["text"])) for note in titles)
    layout["annotations"] = [note | {"text": name[0].replace(":<", "<")} for note, name in names if name]
    layout["hovermode"] = False
    layout.get("meta", {}).pop("film", None)  # its frames would put the titles back
    for trace in figure["data"]:
        for key in ("text", "texttemplate", "hovertext", "hovertemplate"):
            trace.pop(key, None)
        if charts and "scaleanchor" not in layout[trace["yaxis"].replace("y", "yaxis")]:
            trace |= {"opacity": 0, "showlegend": False}
    return json.dumps(figure, ensure_ascii=False, separators=(",", ":"))
