"""What the observer sees: counts and history, and no inference."""

from collections.abc import Container
from functools import partial

from rich.text import Text

from rps_tui.drawing.digits import large
from rps_tui.drawing.layout import (
    Picture,
    centred,
    equal_columns,
    fit_height,
    letters,
    side_by_side,
)
from rps_tui.game.outcomes import MEANINGS, MISSED, OUTCOMES
from rps_tui.game.session import Session

_KEYS = {"A": "a ←", "X": "x ↓", "B": "b →"}


def scoreboard(game: Session, flash: bool, width: int, height: int) -> Picture:
    """Draw the tallies, the round counter and the history. `flash` highlights the last round."""
    roomy = width >= 60 and height >= 14
    top = 1 + (max((height - 3) // 2 // 5, 1) * 5 if roomy else 1)
    picture = [Text()] if height >= 19 else []
    picture += equal_columns([partial(_tally, game, letter) for letter in OUTCOMES], width, top)
    if height >= 9:
        picture.append(Text())
    rest = height - len(picture)
    history_width = len(str(game.n + 1).rjust(3)) + (22 if roomy else 12)
    left = width - history_width - 2
    history = in_tens(game.outcomes, rest, " " if roomy else "")
    return picture + side_by_side(
        (_counter(game, flash, left, rest), left), (history, history_width)
    )


def in_tens(
    outcomes: str,
    height: int,
    between: str = " ",
    cursor: int | None = None,
    marked: Container[int] | None = None,
) -> Picture:
    """Write outcomes in numbered rows of ten: the latest rows, or those around the cursor.

    The round at the cursor stands out, or else those that are `marked`. Both count from 0.
    """
    last_row = (len(outcomes) - (cursor is None)) // 10
    first_row = max(last_row - height + 1, 0)
    if cursor is not None:
        first_row = min(first_row, max(cursor // 10 - height // 2, 0))
    pad, picture = len(str(len(outcomes) + 1).rjust(3)), []
    for start in range(10 * first_row, 10 * min(last_row + 1, first_row + height), 10):
        row = Text(f"{start + 1:>{pad}}", "faint")
        for i in range(start, start + 10):
            cell = letters(outcomes[i]) if i < len(outcomes) else Text("·", "faint")
            if i == cursor if marked is None else i in marked:
                cell.stylize("chosen")
            row = Text.assemble(row, between, " " if i % 5 == 0 else "", cell)
        picture.append(row)
    return picture


def _tally(game: Session, letter: str, width: int, height: int) -> Picture:
    keys = f"  {_KEYS[letter]}" if width >= 11 else ""
    label = centred(Text.assemble((MEANINGS[letter], letter), (keys, "faint")), width)
    return [label, *large(str(game.outcomes.count(letter)), letter, width, height - 1, 3)]


def _counter(game: Session, flash: bool, width: int, height: int) -> Picture:
    missed = game.outcomes.count(MISSED)
    plain = f"{game.n} / {game.planned}" + (f", {missed} missed" if missed else "")
    band = 3 if height >= 9 else 1
    room = height - band - 2
    glyphs = 2 * len(str(game.planned)) + 1
    picture = large(f"{game.n}/{game.planned}", "strong", width, room, glyphs)
    if len(picture) == 1:  # There was no room for block letters, so this would stand twice.
        picture = []
    picture.append(centred(Text(plain, "strong"), width))
    if not game.n:
        return [*picture, Text(), centred("Press a, x or b.", width)]
    last = game.outcomes[-1]
    style = ("chosen_" if flash else "") + ("faint" if last == MISSED else last)
    rows = fit_height([Text()] * (band // 2) + [Text(f"Round {game.n}: {MEANINGS[last]}")], band)
    if height > len(picture) + band:
        picture.append(Text())
    return picture + [Text.assemble(centred(row, width), style=style) for row in rows]
