"""The script that workbook.py runs: a workbook on stdin, its tabs as JSON on stdout."""

import csv
import io
import json
import sys
from contextlib import suppress

from python_calamine import CalamineSheet, CalamineWorkbook

MEMORY = 1_000_000_000
MOST_CELLS = 10_000_000  # Empty ones included.


def text_of(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(str(cell).split())  # One line a row, so that messages give the row's number.


def tab_text(sheet: CalamineSheet) -> str:
    if sheet.start is None:
        return ""
    if sheet.height * sheet.width > MOST_CELLS:
        raise MemoryError
    text = io.StringIO()
    text.write("\n" * sheet.start[0])
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows(map(text_of, row) if any(map(str, row)) else () for row in sheet.to_python())
    return text.getvalue()


def main() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # A lower limit may stand already.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    tabs = []
    room = int(sys.argv[1])
    for name in workbook.sheet_names:
        text = tab_text(workbook.get_sheet_by_name(name))[: room + 1]
        tabs.append((name, text))
        room -= len(text)
        if room < 0:  # Enough for the caller to see that the limit is passed.
            break
    json.dump(tabs, sys.stdout)


if __name__ == "__main__":
    main()
