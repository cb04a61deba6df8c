"""Telling a paste that arrived as plain keys from a burst of the observer's own keys."""

import re

from rps_tui.errors import UserError
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.sheets import opening


def is_pasted_game(text: str) -> bool:
    """Whether characters that came all at once are text for the score-sheet reader.

    Nothing is lost where the answer is no: each round's key is logged, and the others are named.
    """
    text = text.strip()
    if not re.search(r"[\s,;:]", text) or len(text) < 3:
        return False
    if re.search(r"\S[:\t\n]\s*\S.*\S", text, re.DOTALL):  # A name, or a table.
        return True
    letters = re.findall(r"[^\W\d]", text.upper())
    if 2 * sum(letter in OUTCOMES for letter in letters) < len(letters) and len(letters) > 8:
        return True  # Prose, which the reader will refuse.
    try:
        opening.open_text(text, "pasted")
    except opening.AmbiguousSheet:
        return True
    except UserError:
        return False
    return True
