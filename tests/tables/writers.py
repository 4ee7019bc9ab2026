"""Write one table in each supported form. The last column is the label, and "" is a missing cell."""

import csv
import gzip
import io
import zipfile

from openpyxl import Workbook


def delimited(names, rows, separator=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows([names, *rows])
    return text.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def _marked(rows):
    return [[cell or "?" for cell in row] for row in rows]


def _is_number(cell):
    return cell.lstrip("-").replace(".", "", 1).isdecimal()


def _native(cell):
    return float(cell) if _is_number(cell) else {"TRUE": True, "FALSE": False, "": None}.get(cell, cell)


def _attributes(names, rows):
    """Each column's ARFF type, and the value that a sparse row leaves out."""
    for column in zip(*rows, strict=True):
        values = sorted(set(column) - {""})
        yield ("numeric", "0") if all(map(_is_number, values)) else ("{" + ", ".join(values) + "}", values[0])


def arff(names, rows, sparse=False, extra=""):
    kinds, omitted = zip(*_attributes(names, rows), strict=True)
    head = [f"@attribute '{name}' {kind}" for name, kind in zip(names, kinds, strict=True)]
    body = [
        "{" + ", ".join(f"{at} {cell}" for at, cell in enumerate(row) if cell != omitted[at]) + "}"
        if sparse
        else ",".join(row)
        for row in _marked(rows)
    ]
    return "\n".join(["% made up", "@relation test", *head, extra, "@data", *body])


def libsvm(rows):
    """Only for numbers. The last feature is always written, since nothing else states the width."""
    lines = []
    for *cells, label in rows:
        entries = [f"{at}:{cell}" for at, cell in enumerate(cells, 1) if cell != "0" or at == len(cells)]
        lines.append(" ".join([label, *entries]))
    return "\n".join(lines)


def _orange(names, rows):
    types = ["c" if kind == "numeric" else "d" for kind, _ in _attributes(names, rows)]
    return delimited(names, [types, [""] * (len(names) - 1) + ["class"], *_marked(rows)], "\t")


def _european(names, rows):
    commas = [[cell.replace(".", ",") for cell in row] for row in rows]
    return delimited(names, commas, ";", "\r\n").encode("cp1252")


def _quoted_whole(names, rows):
    first, *rest = ([line] for line in delimited(names, rows, quoting=csv.QUOTE_ALL).splitlines())
    return delimited(first, rest)


def _markdown(names, rows):
    return "\n".join("| " + " | ".join(row) + " |" for row in [names, ["---"] * len(names), *rows])


def _indexed(names, rows):
    return [[str(at), *row] for at, row in enumerate(rows, 1)]


FORMS = {
    "csv": delimited,
    "tsv": lambda n, r: delimited(n, r, "\t"),
    "pipes": lambda n, r: delimited(n, r, "|"),
    "all quoted": lambda n, r: delimited(n, r, quoting=csv.QUOTE_ALL),
    "mac line ends": lambda n, r: delimited(n, r, end="\r"),
    "trailing separators": lambda n, r: delimited(n, r, end=",,\n"),
    "european": _european,
    "sep line": lambda n, r: "sep=;\n" + delimited(n, r, ";"),
    "title": lambda n, r: "Our data, week 3\n\n" + delimited(n, r),
    "comments": lambda n, r: "# made up\n" + delimited(n, r) + "# end\n\x1a",
    "no header": lambda n, r: delimited(r[0], r[1:]),
    "pandas index": lambda n, r: delimited(["", *n], _indexed(n, r)),
    "R row names": lambda n, r: delimited(n, _indexed(n, _marked(r)), " ", quoting=csv.QUOTE_ALL),
    "rows quoted whole": _quoted_whole,
    "whitespace": lambda n, r: "\n".join("".join(f"{cell:>12}" for cell in row) for row in [n, *_marked(r)]),
    "markdown": _markdown,
    "utf-8 with mark": lambda n, r: delimited(n, r).encode("utf-8-sig"),
    "utf-16": lambda n, r: delimited(n, r, "\t", "\r\n").encode("utf-16"),
    "utf-16 without mark": lambda n, r: delimited(n, r).encode("utf-16-be"),
    "gzip": lambda n, r: gzip.compress(delimited(n, r).encode(), mtime=0),
    "zip": lambda n, r: zipped({"data/table.csv": delimited(n, r), "__MACOSX/._table.csv": "x"}),
    "xlsx": lambda n, r: workbook(data=[n, *([_native(cell) for cell in row] for row in r)]),
    "arff": arff,
    "sparse arff": lambda n, r: arff(n, r, sparse=True),
    "keel": lambda n, r: arff(n, r, extra=f"@inputs {', '.join(n[:-1])}\n@outputs {n[-1]}"),
    "orange": _orange,
}


def write(form, names, rows):
    content = FORMS[form](names, rows)
    return content.encode() if isinstance(content, str) else content
