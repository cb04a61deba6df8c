"""Numbers as people type them, in a form or after a flag."""

import math
import re

from rps_tui.errors import UserError

_THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+"


def number(text: str) -> float:
    """A decimal comma works. Where it could as well mark thousands, the user has to say."""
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
    """In a whole number a comma can only mark thousands."""
    text = text.strip()
    if re.fullmatch(_THOUSANDS + r"|\d{1,100}", text):
        return int(text.replace(",", ""))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        raise UserError(f"{text} is unclear: type a whole number without the point")
    value = number(text)
    if value != int(value):
        raise UserError(f"{text} is not a whole number")
    return int(value)
