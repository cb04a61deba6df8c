"""Writes the command line that makes a report again, quoted for this system's shell."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from rps_tui.files import disk
from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings


def command(
    source: Sequence[Path] | Session,
    group: str | None,
    prior: Prior | None,
    settings: Settings,
    extra: Sequence[str] = (),
) -> str:
    """Return the `rps-tui report` command for these files.

    A game that is in no file is piped in, as in `echo AXB | rps-tui report - ...`.
    Without a `prior` there are no prior flags. `extra` holds further flags, as unquoted words.
    """
    if isinstance(source, Session):
        # cmd.exe would echo quotes too, and on Windows these letters need none.
        letters = source.outcomes if disk.WINDOWS else shlex.quote(source.outcomes)
        start, words = f"echo {letters} | rps-tui report", ["-"]
    else:
        start, words = "rps-tui report", [_path_word(path) for path in source]
    if group is not None:
        words.append(f"--group={group}")
    words += map(disk.strip_controls, extra)
    for name, value in ((asdict(prior) if prior else {}) | asdict(settings)).items():
        if value is not None:
            words += [f"--{name.replace('_', '-')}", str(value).removesuffix(".0")]
    return f"{start} {join_words(words)} --out report.html"


def join_words(words: Iterable[str]) -> str:
    """Join words into a command line: for cmd.exe on Windows, and for a POSIX shell elsewhere."""
    return " ".join(map(_quote_for_windows if disk.WINDOWS else shlex.quote, words))


def _quote_for_windows(word: str) -> str:
    """Quote a word unless it is plain. `subprocess.list2cmdline` would leave & and ( bare."""
    if re.fullmatch(r"[\w.:=+/\\-]+", word):
        return word
    # Backslashes are doubled before a quote. A quote is doubled too: \" would end it for cmd.exe.
    return '"' + re.sub(r'(\\+)("|$)', r"\1\1\2", word).replace('"', '""') + '"'


def _path_word(path: Path) -> str:
    """Write a path so that it cannot be taken for a flag: "-a.csv" becomes "./-a.csv"."""
    word = disk.display_path(path)
    return f".{os.sep}{word}" if word.startswith("-") and word != "-" else word
