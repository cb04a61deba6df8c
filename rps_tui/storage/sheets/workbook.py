"""A workbook (xlsx, xls or ods) to one tab-separated text for each of its tabs."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from rps_tui import limits
from rps_tui.errors import UserError

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
PATIENCE = 60  # Seconds; the largest workbook allowed takes a few.
UNREADABLE = (
    "the workbook cannot be read: it is damaged, has a password, or has a cell very far from the "
    "rest; copy the rounds to a new workbook, or save them as CSV"
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def tabs_of(data: bytes) -> list[tuple[str, str]]:
    """Each tab's name and text.

    Calamine allocates rows times columns. When one stray cell makes that impossible it aborts,
    which Python cannot catch, so it gets a process of its own.
    """
    if data.startswith(ZIP):
        limits.FILE_BYTES.check(_unpacked_size(data))
    script = Path(__file__).with_name("workbook_process.py")
    try:
        done = subprocess.run(
            [sys.executable, "-P", script, str(limits.FILE_BYTES.most)],
            input=data,
            capture_output=True,
            timeout=PATIENCE,
            check=True,
        )
    except (subprocess.SubprocessError, OSError):
        raise UserError(UNREADABLE) from None
    tabs = [(tab, text) for tab, text in json.loads(done.stdout)]
    limits.FILE_BYTES.check(sum(len(text) for _, text in tabs))
    return tabs


def _unpacked_size(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        raise UserError(UNREADABLE) from None
