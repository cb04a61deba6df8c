"""Turns a cell's text into letters. It may hold an outcome, a run, two moves or ticks."""

import re

from rps_tui.game import moves
from rps_tui.game.outcomes import LETTERS, MISSED
from rps_tui.sheets import words
from rps_tui.sheets.messages import HOW_TO_WRITE
from rps_tui.wording import shown

BLANK = " "  # A round whose cell is empty.
JOIN = "\t"  # Between the cells that together tell one round.

_LEADING_DASH = re.compile(r"\s*[-\u2013\u2014]+ *[\w?]")
# A long dash that touches a letter, since a phone makes one of --; a dash that stands alone beside
# a run; and a dash that touches a run which is whole without it, as in "AXBAB- AXBAB".
_UNCLEAR_DASH = re.compile(
    r"(?<=[\w?])[\u2013\u2014]+|[\u2013\u2014]+(?=[\w?])"
    r"|(?<=[\w?]{2}) +[-\u2013\u2014]+(?= |$)|(?<![^ ])[-\u2013\u2014]+ +(?=[\w?]{2})"
    r"|(?<![^ ])(?:[\w?]{5})+(-) (?=[\w?]{2})|(?<=[\w?]{2}) (-)(?:[\w?]{5})+(?![^ ])"
)


class BadCell(Exception):
    """A cell cannot be read. The message is `what`, then its round and line, and then `why`."""

    def __init__(self, what: str, why: str, offset: int = 0) -> None:
        self.what, self.why = what, why
        self.offset = offset  # How many good rounds stand before the fault.


def one_round(cell: str) -> str:
    """Return the letter for a cell with one outcome: `Draw` gives X, and an empty cell BLANK."""
    if found := words.outcome(cell):
        return found.letter
    if cell in ("0", "0.0", "3", "-1"):
        raise numbers_refused(cell)
    if cell:
        raise _not_an_outcome(cell)
    return BLANK


def many_rounds(cell: str) -> str:
    """Return the letters in a cell with many rounds: `a, x, -, b` gives `AX?B`."""
    run = words.strip_separators(text := words.without_remark(cell))
    if stray := run.lstrip(LETTERS):
        value = re.findall(r"(?s)^#[^!?]{1,12}[!?]|^.", stray[:20])[0]  # #REF! is one value.
        why = f"is not an outcome; {HOW_TO_WRITE}, and # before a title or a remark"
        raise BadCell(f"the value {shown(value)}", why, len(run) - len(stray))
    if "-" in text and run.count(MISSED) >= text.count("-") and _evenly_dashed(text):
        raise BadCell(
            f"the dashes in {shown(text)}",
            "could be a ruled line, separators or missed rounds; delete them, and write ? for "
            "each missed round",
        )
    if (dash := _unclear_dash(text)) is not None:
        raise _bad_dash(len(words.strip_separators(text[:dash])))
    # In "A X AB B", the AB is a typing error that would shift every later round.
    pieces = [words.strip_separators(piece) for piece in re.findall(r"[^\s,;|]+", text[:2000])]
    doubled = [at for at, piece in enumerate(pieces) if len(piece) > 1]
    if 0 < 5 * len(doubled) <= len(pieces):
        raise _not_an_outcome(pieces[doubled[0]], doubled[0])
    return run


def refuse_leading_dash(cell: str) -> None:
    """Refuse a dash between a name and its rounds that could be round 1, as in `Owls:-AXB`."""
    if _LEADING_DASH.match(cell):
        raise _bad_dash(0)


def played(a_heading: str, b_heading: str, cells: str) -> str:
    """Return the letter for two moves: Rock against Paper gives B.

    A third cell may hold the outcome or the winner's name, which must agree with the moves.
    """
    first, second, written = [*cells.split(JOIN), ""][:3]
    names = {a_heading.casefold(): "A", b_heading.casefold(): "B", "": BLANK}
    letter = names.get(written.casefold()) or one_round(written)
    a, b = _move(first), _move(second)
    if not (a and b) or letter == MISSED:
        return MISSED if letter == BLANK and first + second else letter
    if letter not in (BLANK, moves.outcome(a, b)):
        raise BadCell(
            "the moves",
            f"contradict its outcome: {shown(first)} against {shown(second)} gives "
            f"{moves.outcome(a, b)}, not {letter}; correct one or the other",
        )
    return moves.outcome(a, b)


def ticked(headings: list[str], cells: str) -> str:
    """Return the letter at the top of the one column that has a tick."""
    marks = zip(headings, cells.split(JOIN), strict=False)
    marked = {top: cell for top, cell in marks if cell and words.meaning("tick", cell) != "no"}
    if not marked:
        return BLANK
    if [words.meaning("tick", cell) for cell in marked.values()] != ["yes"]:
        found = " and ".join(map(shown, marked.values()))
        raise BadCell(found, "is not one tick; mark one of its three columns with x or 1")
    return one_round(next(iter(marked)))


def numbers_refused(cell: str) -> BadCell:
    """Return the error for outcomes written as numbers such as 0, 1 and 2."""
    return BadCell(
        f"the outcome {shown(cell)}",
        f"is a number, and it is not clear which number means a draw; {HOW_TO_WRITE}",
    )


def _not_an_outcome(value: str, offset: int = 0) -> BadCell:
    return BadCell(f"the value {shown(value)}", f"is not an outcome; {HOW_TO_WRITE}", offset)


def _bad_dash(offset: int) -> BadCell:
    why = "could be punctuation or missed rounds; delete it, or write ? for each missed round"
    return BadCell("the dash", why, offset)


def _unclear_dash(text: str) -> int | None:
    """Return where a dash may not be one missed round, as in `AXB - AXB`, or None."""
    if (text.isascii() and "-" not in text) or words.is_hyphenated(text):
        return None
    found = _UNCLEAR_DASH.search(text)
    return found.start(found.lastindex or 0) if found else None


def _move(cell: str) -> str | None:
    """Return R, P or S, or None for a move that was not seen."""
    move = words.meaning("move", cell)
    if not move and words.kind(cell) not in ("", "missed"):
        raise BadCell(
            f"the value {shown(cell)}", "is not a move; write Rock, Paper or Scissors, or R, P or S"
        )
    return move


def _evenly_dashed(text: str) -> bool:
    """Say whether dashes are so regular that they may only divide letters, as in `AXB-AXB-AX`."""
    *widths, last = map(len, re.split(r" ?-+ ?", text.strip("- ")))
    if not widths:
        return not last and len(text) > 1
    if len(widths) == 1:
        return last == widths[0] and last in (1, 5, 10)
    return len(set(widths)) == 1 and last <= widths[0] and not re.search(r"\w[ ,;]+\w|[,;]", text)
