"""What to print before the lesson: the instructor's page, secret cards and score sheets."""

from typing import NamedTuple

from rps_tui import limits
from rps_tui.drawing.pages import render
from rps_tui.errors import UserError
from rps_tui.game.session import PLANNED

ROUNDS_ON_PAPER = limits.Limit(1_000, "rounds on a printed score sheet")

# What fits in the part of a page that A4 and US Letter have in common.
GROUPS_ON_CARD_PAGE = 4
GROUPS_ON_INSTRUCTOR_PAGE = 24
GROUPS_ON_RECORD_PAGE = 120
ROUNDS_ON_SHEET = 200


class Card(NamedTuple):
    moves: tuple[str, ...]
    note: str


# Each word on one card is as long as its partner on the other, and the font has a fixed width.
# So the two cards look the same from across the table, or through the paper.
CARDS = (
    Card(("ROCK", "PAPER", "or SCISSORS"), "Enjoy your game."),
    Card(("ONLY", "PAPER", "or SCISSORS"), "Never play Rock."),
)


def kit(groups: int, rounds: int = PLANNED, with_sheets: bool = True) -> str:
    """Return the printable kit as one HTML file. A class on phones needs no score sheets."""
    if groups < 1:
        raise UserError("a kit needs 1 group or more", "groups")
    if rounds < 1:
        raise UserError("a game needs 1 round or more", "rounds")
    limits.GROUPS.check(groups, "groups")
    (ROUNDS_ON_PAPER if with_sheets else limits.ROUNDS).check(rounds, "rounds")

    numbers = range(1, groups + 1)
    sheets = _batches(range(1, rounds + 1), ROUNDS_ON_SHEET) if with_sheets else []
    needs_record_pages = with_sheets and groups > GROUPS_ON_INSTRUCTOR_PAGE
    return render(
        "kit.html",
        groups=numbers,
        rounds=rounds,
        cards=CARDS,
        record_pages=_batches(numbers, GROUPS_ON_RECORD_PAGE) if needs_record_pages else [],
        card_pages=_batches(numbers, GROUPS_ON_CARD_PAGE),
        sheets=[_batches(sheet, 10) for sheet in sheets],
    )


def _batches(numbers: range, size: int) -> list[range]:
    """Split `numbers` into runs of `size`, the last of which may be shorter."""
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
