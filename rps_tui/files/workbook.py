"""Reads the rows of a workbook's visible tabs (xlsx, xls or ods)."""

import json
import subprocess
import sys
from pathlib import Path

from rps_tui import limits
from rps_tui.errors import UserError

TIMEOUT_SECONDS = 60  # The largest workbook that is allowed takes a few.
UNREADABLE = (
    "the workbook cannot be read: it is damaged, has a password, or has a cell very far from the "
    "rest; copy the rounds to a new workbook, or save them as CSV"
)


def read_tabs(data: bytes) -> list[tuple[str, list[tuple[int, list[str]]]]]:
    """Return each visible tab's name and its numbered rows.

    The calamine library sets memory aside for every row times every column. One cell far from the
    rest can make that gigabytes, or cause a crash that Python cannot catch. So it runs in a process
    of its own, which watches its memory.
    """
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), str(limits.FILE_BYTES.most)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=TIMEOUT_SECONDS, check=True
        )
    except (subprocess.SubprocessError, OSError):
        raise UserError(UNREADABLE) from None
    characters, tabs = json.loads(done.stdout)
    limits.FILE_BYTES.check(characters)
    return list(tabs)
