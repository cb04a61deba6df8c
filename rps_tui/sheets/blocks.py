"""Finds names that stand on lines of their own, each above its group's game."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from rps_tui.sheets import names, words
from rps_tui.sheets.line_scanner import MOST_TITLES
from rps_tui.sheets.lines import reads_as_groups

_MOST_LINES = 10_000  # A longer text was not typed by hand.
_RULE = re.compile(r"[-=_]{3,}")
_NAME = re.compile(r"([^\W\d][^,;\t|:#]{0,39}):?")
_LISTED = re.compile(r"(\d{1,3})(?:[.):]? ?[-\u2013] |[.):]?\s+)(\S.{0,19})")
_SPAN = re.compile(r"^(\d{1,3} ?[-\u2013] ?\d{1,3})\s+(?:[-\u2013] (?=\w\w))?(?=[^\s:])")


def with_names_marked(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Return the lines with a colon after each name, as in `Owls:`, and without lists' numbers.

    They change only if, below any titles, the whole text is several names with a game under each.
    One such line alone is a title, and one between shorter runs may be a remark.
    """
    top = list(islice(lines, _MOST_LINES))
    marked = _marked(top) if len(top) < _MOST_LINES else None
    return chain(marked or top, lines)


def _marked(lines: list[tuple[int, str]]) -> list[tuple[int, str]] | None:
    """Return the lines with `Owls` changed to `Owls:`, or None unless all are names and games."""
    marked: list[tuple[int, str]] = []
    sizes: list[int] = []  # The number of rounds under each name.
    above = ""  # The last line, if it had no rounds.
    for number, line in lines:
        if _RULE.fullmatch(text := line.strip()):
            if not above:
                return None  # Among rounds, dashes may be missed rounds.
            continue
        text = _SPAN.sub(r"\1: ", text)  # Without a colon, a short row would be a table's.
        text = _without_number(text, due=1 if above else sum(sizes[-1:]) + 1)
        if not (rounds := _rounds_in(text)):
            if above and (sizes or len(marked) > MOST_TITLES):
                return None
            above = text
        elif above and (name := _name(above)):
            marked[-1] = marked[-1][0], f"{name}:"
            sizes.append(rounds)
            above = ""
        elif above or not sizes:
            return None
        else:
            sizes[-1] += rounds
        marked.append((number, text if rounds else line))
    return marked if _are_games(sizes) and not above else None


def _are_games(sizes: list[int]) -> bool:
    """Say whether blocks with these numbers of rounds are several whole games."""
    return len(sizes) > 1 and min(sizes) >= names.ENOUGH_FOR_A_NAME and reads_as_groups(sizes)


def _without_number(text: str, due: int) -> str:
    """Return the letter in a list's line such as `7 - A`, if that round is due, or the line."""
    listed = _LISTED.fullmatch(text)
    found = listed and int(listed[1]) == due and words.outcome(listed[2])
    return found.letter if found and found.style in ("", "side") else text


def _rounds_in(text: str) -> int:
    """Return the number of rounds in a line of letters, which may have a label such as `1-50`."""
    named = names.split_at_colon(text) or names.split_without_colon(text)
    letters = named.letters if named and not names.without_label(named.name) else text
    return len(words.strip_separators(letters)) if words.only_letters(letters) else 0


def _name(text: str) -> str:
    """Return the name in a line, or "" if it is a heading, rounds, totals or a sentence."""
    found = _NAME.fullmatch(text)
    name = found[1].strip() if found else ""
    plain = words.kind(name) == "text" and not (words.topic(name) or words.is_totals(name))
    return name if plain and names.without_label(name) == name and len(name.split()) <= 5 else ""
