"""`idk check`: recompute hand-ins."""

from collections.abc import Iterator
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

import typer

from idk.cli.output import Json, print_json, print_text, progress_bars
from idk.cli.plugins import Plugins
from idk.course.check import TOLERANCE, check
from idk.course.handin import INDEX, read_handin
from idk.refusal import Refusal
from idk.tables import MAX_BYTES
from idk.text import shorten

Target = Annotated[Path, typer.Argument(metavar="HANDIN", help="A hand-in, or a folder of them.")]
Data = Annotated[
    list[Path] | None, typer.Option(help="A data file or a folder, for hand-ins without theirs. Repeatable.")
]
Tolerance = Annotated[
    float, typer.Option(min=0, help="How far numbers may differ, relatively or absolutely.")
]


def check_handins(
    target: Target,
    data: Data = None,
    tolerance: Tolerance = TOLERANCE,
    json: Json = False,
    plugin: Plugins = None,
) -> None:
    """Recompute a hand-in and list what differs. The exit status is 1 if anything does."""
    paths = [
        path
        for path in _files(target)
        if path == target or path.suffix.lower() == ".zip" or path.name == INDEX
    ]
    if not paths:
        raise Refusal(f"The folder {target} holds no hand-in (a .zip file, or {INDEX}).")
    offered = (path for given in data or [] for path in _files(given) if path.stat().st_size <= MAX_BYTES)
    files = {sha256(content).hexdigest(): content for content in map(Path.read_bytes, offered)}
    reports = []
    for path in paths:
        with progress_bars():
            reports.append(_report(path, files, tolerance))
        if path == target and reports[0]["status"] == "unreadable":
            raise Refusal(f"{path}: {reports[0]['error']}")
        if not json:
            _print(reports[-1])
    passed = all(report["status"] in ("ok", "corrected", "incomplete") for report in reports)
    if json:
        print_json({"ok": passed, "handins": reports})
    raise typer.Exit(0 if passed else 1)


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise Refusal(f"There is no file or folder {path}.")
    yield from sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


def _report(path: Path, files: dict[str, bytes], tolerance: float) -> dict[str, Any]:
    try:
        handin = read_handin(path)
    except (Refusal, OSError) as error:
        return {"file": str(path), "status": "unreadable", "error": str(error)}
    found, work = check(handin, files, tolerance), handin.work
    status = "differs" if found.differences else "incomplete" if found.unchecked else "ok"
    status = "corrected" if status == "ok" and found.corrected else status
    facts = {"names": work.names, "seed": work.seed, "figures": len(work.pins)}
    return {"file": str(path), "status": status, **facts, **asdict(found)}


def _print(report: dict[str, Any]) -> None:
    if report["status"] == "unreadable":
        print_text(f"{report['file']}: unreadable. {report['error']}")
        return
    print_text(
        f"{report['file']}: {report['status']}. {report['recomputed']} of {report['figures']} figures "
        f"recomputed ({shorten(report['names'] or 'no names', 60)}; seed {report['seed']})."
    )
    for line in report["differences"] + report["unchecked"]:
        print_text(f"  - {' '.join(line.split())}")
    for lines in report["corrected"]:
        print_text("  - " + lines.replace("\n", "\n      "))
