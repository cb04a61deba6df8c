"""The script that workbook.py runs. It reads a workbook on stdin and prints its tabs as JSON."""

import io
import json
import os
import sys
import threading
import time
import zipfile

import psutil
from python_calamine import CalamineWorkbook, SheetVisibleEnum

MEMORY = 400_000_000
MOST_CELLS = 10_000_000  # Empty ones included.


def exit_past_memory() -> None:
    """End the process once it is too large. Only Linux would enforce a limit for us."""
    process = psutil.Process()
    while process.memory_info().rss < MEMORY:
        time.sleep(0.005)
    os._exit(1)


def errors_as_text(data: bytes) -> io.BytesIO:
    """Mark an xlsx file's error values, such as #N/A, as text. Calamine would blank them."""
    if not data.startswith(b"PK"):
        return io.BytesIO(data)
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(copy := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b' t="e"', b' t="str"'))
    copy.seek(0)
    return copy


def text_of(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(str(cell).split())


def main() -> None:
    threading.Thread(target=exit_past_memory, daemon=True).start()
    workbook = CalamineWorkbook.from_filelike(errors_as_text(sys.stdin.buffer.read()))
    tabs, characters, most = [], 0, int(sys.argv[1])
    for tab in workbook.sheets_metadata:
        if tab.visible != SheetVisibleEnum.Visible:
            continue
        sheet, rows = workbook.get_sheet_by_name(tab.name), []
        if sheet.height * sheet.width > MOST_CELLS:
            raise MemoryError
        for line, row in enumerate(sheet.to_python(), sheet.start[0] + 1 if sheet.start else 1):
            cells = list(map(text_of, row)) if row.count("") < len(row) else []
            while cells and not cells[-1]:
                cells.pop()
            characters += sum(map(len, cells))
            if cells and characters <= most:
                rows.append((line, cells))
        tabs.append((tab.name, rows))
    json.dump([characters, tabs], sys.stdout)


if __name__ == "__main__":
    main()
