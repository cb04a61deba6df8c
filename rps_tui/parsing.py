"""Reads numbers and paths as people type them, in a form or after a flag."""

import math
import os
import re
import shlex
from contextlib import suppress
from pathlib import Path
from typing import Literal
from urllib.parse import urlparse

from rps_tui.errors import UserError

_THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+"


def number(text: str) -> float:
    """Read a finite number. A decimal comma works, unless it could as well mark thousands."""
    text = text.strip()
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        either = f"{text.replace(',', '')} or {float(text.replace(',', '.')):g}"
        raise UserError(f"{text} could be {either}: type one of those")
    grouped = re.fullmatch(_THOUSANDS + r"(\.\d*)?", text)
    try:
        value = float(text.replace(",", "" if grouped else "."))
    except ValueError:
        raise UserError(f"{text!r} is not a number") from None
    if not math.isfinite(value):
        raise UserError(f"{text!r} is not a finite number")
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


def whole(text: str) -> int:
    """Read a whole number, in which a comma can only mark thousands."""
    text = text.strip()
    if re.fullmatch(_THOUSANDS + r"|\d{1,100}", text):
        return int(text.replace(",", ""))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise UserError(f"{text} is unclear: type a whole number without the point")
    value = number(text)
    if value != int(value):
        raise UserError(f"{text} is not a whole number")
    return int(value)


def path(text: str, folder: Path) -> Path:
    """Read a typed path, or a dropped one, which a terminal quotes, escapes or gives as a URL."""
    text = text.strip().removeprefix("& ")  # PowerShell puts that first.
    if text.startswith("file://"):
        from urllib.request import url2pathname  # Slow to import, and seldom needed.

        text = url2pathname(urlparse(text).path)
    readings = [text, text.strip("'\"")]
    with suppress(ValueError):
        if len(words := shlex.split(text)) == 1:
            readings += words
    # Unlike pathlib's, these two raise nothing for an unknown user or an impossible name.
    paths = [folder / os.path.expanduser(reading) for reading in readings]  # noqa: PTH111
    return next(filter(os.path.exists, paths), paths[1])


def change(text: str, n: int) -> int | Literal["none"] | None:
    """Read the last round before a change in a game of n rounds. Empty text gives None."""
    text = text.strip().lower()
    if text in ("", "n", "no", "none", "never"):
        return "none" if text else None
    if not (text.replace(",", "").isdecimal() and 1 <= whole(text) <= n):
        raise UserError(f"give a round from 1 to {n:,}, or none")
    return whole(text)
