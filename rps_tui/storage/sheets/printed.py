"""What editors, R, Python and our own screen print around the rounds. Line numbers are kept."""

import re
from dataclasses import replace

from rps_tui.errors import UserError
from rps_tui.storage.sheets.grid import Page
from rps_tui.storage.sheets.messages import Notes

# One dash between separators is a missed round, so a rule needs three in a row.
_RULE = re.compile(r"^(?=.*?[-=_~*\u2013\u2014─═]{3})[-=_~*\u2013\u2014─═+:|,; \t]+$", re.M)
_CUT_SHORT = re.compile(r"^# .{0,9} \d[\d,]{0,9} more rows?\b|^ *\.{2,3}(?: +\.{2,3})* *$", re.M)
_TYPES = re.compile(
    r"^(?:# A tibble: .*|(?: +<(?:int|dbl|chr|fct|lgl|ord|date|dttm)>)+ *"
    r"|(?:Name: .{1,99}, )?dtype: \w+|Categories \(\d.*)$",
    re.M,
)
_LAST_ARGUMENT = re.compile(
    r"(?<=[)\]]),[\s+]{0,99}(?:levels ?= ?c\([^()]{0,99}\)|dtype=[\w<'\"]{1,20})(?=\))"
)
_DPUT_FACTOR = re.compile(
    r"structure\(c\(([\dLNA,\s]+)\),\s+(?:levels|\.Label) = c\(([^()]{1,200})\),"
    r'\s+class = "factor"\)'
)


def strip_decoration(page: Page, notes: Notes) -> Page:
    text = page.text.rstrip(" ·")  # The app's history shows a dot for each round still to come.
    if cut := _CUT_SHORT.search(text):
        raise UserError(
            f"line {_line(cut)} says that rows were left out; print all of them, or save as CSV"
        )
    if rule := _RULE.search(text):
        notes.add(f"ruled line {_line(rule)} passed over; a missed round is ?", "rule")
        text, count = _RULE.subn("", text)
        notes.repeat("rule", count - 1)
    text = _DPUT_FACTOR.sub(_decoded, _TYPES.sub("", text))
    return replace(page, text=_LAST_ARGUMENT.sub(_line_breaks, text))


def _decoded(factor: re.Match[str]) -> str:
    """R's dput writes a factor as the positions of its levels."""
    levels = {f"{at}L": level.strip() for at, level in enumerate(factor[2].split(","), 1)}
    values = re.sub(r"\d+L?", lambda code: levels.get(code[0], code[0]), factor[1])
    return f"c({values})" + "\n" * (factor[0].count("\n") - values.count("\n"))


def _line_breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _line(match: re.Match[str]) -> int:
    return match.string.count("\n", 0, match.start()) + 1
