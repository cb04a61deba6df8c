"""Tells a paste from quick typing, in terminals that send a paste as plain keys."""

import re

ROUND_KEYS = "axbAXB-?"
_LONGEST_BURST = 4  # Keys. A slow connection may deliver so many commands at once.
_ROUNDS = re.compile(r"[axb?\s,;-]+", re.IGNORECASE)
_NAMED = re.compile(r"\S:\s*\S")
_ROWS_OR_REMARK = re.compile(r"\S(?:[\t\n]| #)\s*\S")


def looks_pasted(text: str, quick_keys: str | None) -> bool:
    """Say whether characters that came all at once are a paste: "Owls: AXB" is, and "aaxb" is not.

    `quick_keys` are those that people press in quick runs on this screen. None is for a screen
    on which no character is a command, so that all text is taken as pasted.
    """
    if quick_keys is None or _NAMED.search(text):
        return True
    quick = sum(character in quick_keys for character in text)
    if quick == len(text):
        return False
    if _ROUNDS.fullmatch(text):
        return len(text.strip()) > 2
    one_case = text in (text.lower(), text.upper())
    with_slips = 2 * quick > len(text) and one_case and not _ROWS_OR_REMARK.search(text)
    held_down = len(set(text)) == 1
    return len(text) > _LONGEST_BURST and not (with_slips or held_down)
