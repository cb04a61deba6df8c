"""The score against the opponent. You are A, and it is B."""

from functools import partial

from rich.text import Text

from rps_tui.drawing.digits import large
from rps_tui.drawing.layout import Picture, centred, equal_columns, letters
from rps_tui.game.match import Match, RiggedMatch
from rps_tui.game.moves import MOVE_NAMES

_TALLIES = {"A": "You (A)", "X": "Draw (X)", "B": "Opponent (B)"}
_RESULTS = {"A": "you win", "X": "a draw", "B": "you lose"}


def score(match: Match | RiggedMatch, width: int, height: int) -> Picture:
    """Draw the three tallies large, over the last round and the moves so far."""

    def tally(letter: str, width: int, height: int) -> Picture:
        digits = large(str(match.outcomes.count(letter)), letter, width, height - 1, 3)
        return [centred(Text(_TALLIES[letter], letter), width), *digits]

    picture = equal_columns([partial(tally, letter) for letter in _TALLIES], width, height - 4)
    if not match.outcomes:
        return [*picture, centred("Press r, p or s. The computer has already chosen.", width)]
    last, room = match.outcomes[-1], max(width - 7, 1)
    moves = f"{MOVE_NAMES[match.yours[-1]]} against {MOVE_NAMES[match.its[-1]]}"
    number = f"Round {len(match.outcomes):,}: " if width >= 56 else ""
    return [
        *picture,
        centred(Text(f" {number}{moves}, {_RESULTS[last]} ", f"chosen_{last}"), width),
        Text.assemble(("   you ", "faint"), match.yours[-room:]),
        Text.assemble(("    it ", "faint"), match.its[-room:]),
        Text.assemble(("winner ", "faint"), letters(match.outcomes[-room:])),
    ]
