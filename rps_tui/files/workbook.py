"""A workbook (xlsx, xls or ods) to the rows of its visible tabs."""

import json
import subprocess
import sys
from pathlib import Path

from rps_tui import limits
from rps_tui.errors import UserError

PATIENCE = 60  # Seconds; the largest workbook allowed takes a few.
UNREADABLE = (
    "the workbook cannot be read: it is damaged, has a password, or has a cell very far from the "
    "rest; copy the rounds to a new workbook, or save them as CSV"
)


def read_tabs(data: bytes) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Each visible tab's name and its numbered rows.

    Calamine allocates rows times columns. One stray cell can make that gigabytes, or an abort
    that Python cannot catch, so it runs in a process of its own that watches its memory.
    """
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), str(limits.FILE_BYTES.most)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=PATIENCE, check=True
        )
    except (subprocess.SubprocessError, OSError):
        raise UserError(UNREADABLE) from None
    characters, tabs = json.loads(done.stdout)
    limits.FILE_BYTES.check(characters)
    return list(tabs)
