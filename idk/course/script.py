"""A short program that makes a page's numbers and figure."""

from pathlib import Path

from idk.catalogue.entries import Plugin
from idk.catalogue.plugins import plugins_of
from idk.course.exhibits import Exhibit
from idk.settings import Settings
from idk.studies.upload import Upload

_SCRIPT = '''"""The numbers and the figure of idk-lab's page "{title}"."""

from pathlib import Path

from idk.figures.{page} import draw
from idk.studies.{page} import {record}, run
from idk.text import spreadsheet_csv
{imports}{plugins}
settings = {record}(
{fields}
)
{upload}result = run({arguments})

print(result.caption)
print(result.numbers().to_string(index=False))
Path("{page}-numbers.csv").write_bytes(spreadsheet_csv(result.numbers()))
draw(result).to_plotly().write_html("{page}-figure.html")
'''


def script(exhibit: Exhibit, settings: Settings, upload: Upload | None = None) -> str:
    """The program's text, with its plug-ins inside. It reads an uploaded file from the folder it runs in."""
    parts = {"imports": "", "upload": "", "arguments": "settings"}
    if upload is not None and exhibit.reads_file(settings):
        choices = "".join(f", {name}={value!r}" for name, value in upload.choices.items())
        parts = {
            "imports": "from idk.studies.upload import Upload\n",
            "upload": f"upload = Upload.open({upload.name!r}{choices})\n",
            "arguments": "settings, upload",
        }
    plugins = "".join(map(_loading, plugins_of(settings.listed_keys())))
    parts["plugins"] = plugins and f"from idk.catalogue import load_plugin\n{plugins}"
    fields = "\n".join(f"    {name}={getattr(settings, name)!r}," for name in settings.kinds())
    return _SCRIPT.format(
        title=exhibit.title, page=exhibit.page, record=exhibit.record, fields=fields, **parts
    )


def _loading(plugin: Plugin) -> str:
    text = plugin.source.rstrip().replace("\\", "\\\\").replace('"""', r"\"\"\"")
    return f'\nload_plugin({Path(plugin.path).name!r}, source="""\\\n{text}\n""")\n'
