"""The Reckoning view: a row for each group, with what the observer, the model and the truth say."""

from collections.abc import Sequence

from rich.text import Text

from rps_tui import wording
from rps_tui.classroom import answer
from rps_tui.classroom.groups import Group
from rps_tui.classroom.pictures.board import Widths
from rps_tui.classroom.reckoning import Claims, reckon
from rps_tui.drawing.layout import Picture, fit_width, left_and_right
from rps_tui.game.session import Change, Truth

_CELL, _TYPED = 6, 4  # Columns for a round, and for the digits of one that is being typed.
_OBSERVER, _INTERVAL, _FREE = 8, 10, 16
_LEAST_LINE = 12
_QUESTION = "Who saw the change better: the observers, or the model?"
_WHO_WAS_FREE = {"I1,I2": "A", "I2,I1": "B", "I1,I1": "both", "I2,I2": "neither"}


def summary(groups: Sequence[Group], claims: Sequence[Claims]) -> Text:
    """Say how the observers and the model have done so far, or what to do next."""
    reckoning = reckon(claims)
    headline, lines = reckoning.headline(), reckoning.details()
    first = Text.assemble((wording.sentence(headline or _QUESTION), "strong"))
    if headline:  # What it rests on fills its second row.
        first.append(f" {lines.pop(0)}")
    rest = "\n".join(lines)
    return first.append(f"\n{f'{rest} {_progress(groups)}'.strip()}")


def _progress(groups: Sequence[Group]) -> str:
    hidden = sum(not group.revealed for group in groups)
    told = sum(group.shown_truth != Truth() for group in groups)
    if hidden == len(groups):
        return "Press e to begin the reveal."
    late = f"; e reveals {hidden:,} more" if hidden else ""
    return f"{told:,} of {len(groups):,} have told{late}." if late or told < len(groups) else ""


def heading(groups: Sequence[Group], widths: Widths) -> Picture:
    """Draw the two rows over the table. Only a simulated game knows its own chances."""
    simulated = any(g.session.guess and g.session.truth and g.session.truth.theta1 for g in groups)
    title = "Last round before the change" + " (simulated guesses)" * simulated
    line = _line_width(widths)
    rounds = Text.assemble(
        "Observer", ("Model".rjust(_CELL), "draws"), _if_wide(widths, "90%".rjust(_INTERVAL))
    ).append("Truth".rjust(_CELL), "truth")
    scale = left_and_right("1", f"{widths.longest_game:,}", line) if line else Text()
    above = fit_width(title, rounds.cell_len + 2 + line)
    free = Text.assemble("  ", ("Model  ", "draws"), ("Truth", "truth"))
    return [
        Text.assemble(widths.name(""), above, _if_wide(widths, "  Who was free")),
        Text.assemble(widths.name("Group"), rounds, "  ", scale, _if_wide(widths, free)),
    ]


def row(group: Group, claims: Claims, widths: Widths) -> Text:
    """Draw a group's row. A guess that may not be shown yet is only said to be there."""
    observer = Text(_round(claims.observer), "strong")
    if group.session.guess and not group.revealed:
        observer = Text("hidden", "faint")
    observer.align("right", _OBSERVER)
    interval = claims.interval
    span = f"{interval.low}–{interval.high}" if interval else ""
    return Text.assemble(
        widths.name(group.name),
        observer,
        (_round(claims.model).rjust(_CELL), "draws"),
        _if_wide(widths, span.rjust(_INTERVAL)),
        (_round(claims.truth).rjust(_CELL), "truth"),
        "  ",
        _line(claims, group.session.n, widths),
        _if_wide(widths, _who_was_free(claims, group.shown_truth.cards)),
    )


def cell_start(widths: Widths, of_guess: bool) -> int:
    """Return the column at which a row's guess, or else its true round, is typed."""
    to_truth = 0 if of_guess else 2 * _CELL + _INTERVAL * _is_wide(widths)
    return widths.names + _OBSERVER + to_truth - _TYPED


def _round(change: Change | None) -> str:
    return "" if change is None else str(change)


def _line(claims: Claims, n: int, widths: Widths) -> Text:
    """Draw the game's rounds as a line, with the model's interval and a letter for each claim."""
    if not (width := _line_width(widths)):
        return Text()

    def column(round_number: int) -> int:
        return min((round_number - 1) * width // max(widths.longest_game, 1), width - 1)

    cells = [("·" if at <= column(n) else " ", "faint") for at in range(width)]
    if claims.interval:
        first, last = column(claims.interval.low), column(claims.interval.high)
        cells[first : last + 1] = [("─", "draws")] * (last + 1 - first)
    for claim, mark in (
        (claims.model, ("M", "draws")),
        (claims.observer, ("O", "strong")),
        (claims.truth, ("T", "truth")),
    ):
        if isinstance(claim, int):
            cells[column(claim)] = mark
    return Text.assemble(*cells)


def _who_was_free(claims: Claims, cards: str | None) -> Text:
    guess, truth = answer.likelier_holder(claims.p_a_free), _WHO_WAS_FREE.get(cards or "", "")
    chance = wording.percent(max(claims.p_a_free, 1 - claims.p_a_free))
    model = Text.assemble((guess, guess), f" {chance}") if guess else Text("-", "faint")
    return Text.assemble("  ", fit_width(model, 7), (truth, claims.holder or ""))


def _is_wide(widths: Widths) -> bool:
    return _spare(widths) >= 0


def _if_wide(widths: Widths, text: Text | str) -> Text | str:
    return text if _is_wide(widths) else ""


def _line_width(widths: Widths) -> int:
    return _spare(widths) if _spare(widths) >= _LEAST_LINE else 0


def _spare(widths: Widths) -> int:
    return widths.width - widths.names - _OBSERVER - 2 * _CELL - _INTERVAL - 2 - _FREE
