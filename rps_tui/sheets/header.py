"""Finds a table's header, and splits a table that has only spaces between its cells."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from rps_tui.files.cells import Row, split_spaces
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.sheets import words
from rps_tui.sheets.messages import NoRounds, Notes, title_or_rounds

_NAME_WITH_HASH = re.compile(r"[^#]{1,200} # .{0,200}[AXB?]{20,}")  # Bob # Ann AXBAB...
KEY_ROWS = 4  # So many rows above a header may look like rounds, as a key to the letters does.


def find_header(top: list[Row], notes: Notes) -> tuple[list[str], list[str], list[Row]]:
    """Split a table's first rows into its titles, its header (or []) and the rows below."""
    if not top:
        raise NoRounds
    start, headed = _first_below_titles([row.cells[:200] for row in top])
    titles = []
    for line, cells in top[:start]:
        titles.append(" ".join(cells))
        numbered_round = cells[0].isdecimal() and any(map(words.is_value, cells))
        if numbered_round or words.has_run(titles[-1]):
            raise title_or_rounds(titles[-1], line)
        notes.add("skipped the title in line {}", line)
    header, below = top[start].cells if headed else [], top[start + headed :]
    if header == ["x"]:
        notes.add("read the x in the first line as R's heading, not as a draw")
    if below and _lacks_first_heading(header, below[0].cells):
        header = ["", *header]
    return titles, header, below


def is_header(cells: list[str]) -> bool:
    """Say whether a row can only be a header, as `round,outcome` and `group,1,2,3` can."""
    known = set(map(words.topic, cells)) & {"round", "outcome", "loser", "group"}
    return len(known) > 1 or bool(round_headings(cells))


def round_headings(cells: list[str]) -> list[int]:
    """Return the positions of the cells that number rounds, as 1, 2, 3 or as 1-10, 11-20.

    For `group,1,2,3` they are [1, 2, 3].
    """
    found = {at: n for at, n in enumerate(map(words.number, cells)) if n is not None}
    numbers = sorted(found.values()) if len(found) >= 10 else found.values()  # As in 1, 10, 2.
    steps = [b - a for a, b in pairwise(numbers)]
    # A few may be mistyped or left out, and are then named as faults.
    by_one = max(steps.count(1), steps.count(-1)) > 0.7 * len(steps)
    if by_one and len(found) > 2:
        return list(found)
    spans = {at: span for at, span in enumerate(map(words.span, cells[:200])) if span}
    follow = [b[0] == a[1] + 1 for a, b in pairwise(spans.values())]
    return list(spans) if follow and all(follow) else []


def tick_headings(cells: list[str]) -> list[int]:
    """Return the positions of the headings A, X and B, or [] unless there is one of each."""
    found = {at: word.letter for at, word in enumerate(map(words.outcome, cells[:50])) if word}
    return list(found) if sorted(found.values()) == sorted(OUTCOMES) else []


def _first_below_titles(rows: list[list[str]]) -> tuple[int, bool]:
    """Return the position of the first row that is not a title, and whether it is a header."""
    first = next((at for at, row in enumerate(rows) if _starts_the_rounds(row)), len(rows) - 1)
    for at, row in enumerate(rows[: first + KEY_ROWS + 1]):
        if is_header(row):
            return at, True
    for at in [*reversed(range(first)), first]:
        if _has_known_heading(rows[at]) and _is_as_wide(rows[at], rows[first][:2]):
            return at, True
    if _is_disguised_header(rows[first], rows[first + 1 :]):
        return first, True
    if first and _is_as_wide(rows[first - 1], rows[first]):
        return first - 1, True
    return first, False


def _has_known_heading(row: list[str]) -> bool:
    """Say whether a row has a heading for the round or the outcome, or one for each player."""
    topics = set(map(words.topic, row))
    if not any(map(words.is_value, row)):
        players = all({side} in map(words.sides, row) for side in "AB")
        return players or bool(topics & {"round", "outcome"})
    # Beside a round's number the word is a remark, and beside a game it is the group's name.
    heads = topics & {"round", "outcome"} and not words.has_run(" ".join(row))
    return bool(heads) and words.first_round(row[0]) is None


def _starts_the_rounds(row: list[str]) -> bool:
    """Say whether a row holds a round. A missed or mistyped one counts too, as in `1,S`."""
    if _is_title(row):
        return False
    if set(map(words.kind, row)) & {*words.VALUES, "missed"}:
        return True
    if len(row) > 1:
        return words.first_round(row[0]) is not None
    first_word = row[0].partition(" ")[0]
    return bool(re.fullmatch(r".{1,2}|#\S+|\d+\W* .*", row[0]) or words.outcome(first_word))


def _is_as_wide(row: list[str], below: list[str]) -> bool:
    """Say whether a row could be the header of the row below: no title, and with enough cells."""
    wide = len(row) >= max(len(below) - below[0].isdecimal(), len(below[:2]))
    return wide and any(row) and not _is_title(row)


def _is_title(row: list[str]) -> bool:
    """Say whether a row is a title such as `Rock, Paper, Scissors`, or a field: `Group, A`."""
    first, second = [*row, ""][:2]
    if words.explains_the_game(" ".join(row)):
        return not first.isdecimal()
    if words.topic(first) in ("group", "name"):
        labelled = first.endswith(":") or second.isdecimal() or (len(second) == 1 and len(row) == 2)
        return labelled and sum(map(words.is_value, row)) <= 2
    a_name = words.kind(second) == "text" and not (words.topic(second) or words.sides(second))
    return a_name and words.mentions(first, "player") and bool(words.sides(first))


def _is_disguised_header(row: list[str], below: list[list[str]]) -> bool:
    """Say whether a row that looks like rounds is really a header.

    There are three such headers: `A,B` above moves, R's `x`, and `A,X,B` above ticks.
    """
    kinds, under = list(map(words.kind, row)), list(map(words.kind, chain(*below[:3])))
    if "moves" in under:
        return "outcomes" in kinds and "moves" not in kinds
    if "x" in map(str.lower, row[:2]) and kinds.count("outcomes") == 1:
        # R heads a vector x. That is no draw beside row numbers, nor above capitals.
        capitals = row == ["x"] and len(below) > 2 and not {*"axb"} & {*chain(*below)}
        return capitals or ("numbers" in under and "numbers" not in kinds)
    ticks = tick_headings(row)
    marks = ["".join(chain(*(cells[at : at + 1] for at in ticks))) for cells in below]
    return any(marks) and not any(map(words.is_run, marks))


def _lacks_first_heading(header: list[str], first: list[str]) -> bool:
    """Say whether the header has no cell for the rows' labels, as from R's write.table."""
    if not 0 < len(header) < len(first):
        return False
    if 0 in round_headings(header):
        return not words.is_value(first[0])
    numbered = first[0].strip("[,]").isdecimal()  # R labels a matrix's rows [1,].
    return numbered and (words.topic(header[0]) != "round" or first[1].isdecimal())


def is_spaced(top: list[Row]) -> bool:
    """Say whether spaces divide the cells, as in a table that R or pandas printed."""
    lines = [words.without_remark(row.cells[0]) for row in top if len(row.cells) == 1]
    return 2 * sum(" " in line and not _is_phrase(line) for line in lines) >= len(top)


def split_by_spaces(rows: Iterable[Row]) -> Iterator[Row]:
    """Split each row at its spaces. `Player A`, `A wins` and `Round 3` stay one cell each."""
    for line, (text, *rest) in rows:
        if text.startswith("# "):
            yield Row(line, [text])
        elif _NAME_WITH_HASH.fullmatch(text):
            raise title_or_rounds(text, line)
        elif not text.startswith(">"):
            yield Row(line, _phrases(" ".join([words.without_remark(text) or text, *rest])))


def join_names(rows: Iterable[Row], header: list[str]) -> Iterator[Row]:
    """Join a name that was split at its spaces.

    Under `group round outcome`, the row `Red Owls 1 A` has one cell too many, so its group is Red
    Owls.
    """
    topics = list(map(words.topic, header))
    only_names_have_spaces = "group" in topics and "notes" not in topics
    for row in rows:
        if only_names_have_spaces and len(row.cells) > len(header):
            start = topics.index("group")
            end = start + 1 + len(row.cells) - len(header)
            row.cells[start:end] = [" ".join(row.cells[start:end])]
        yield row


def _is_phrase(line: str) -> bool:
    """Say whether a line is one cell although it has spaces, as `A wins` or a sentence is."""
    kinds = list(map(words.kind, line[:200].split()))
    return bool(words.outcome(line)) or (kinds.count("text") > 3 and line[0].isalpha())


def _phrases(line: str) -> list[str]:
    """Split a line at its spaces, except inside a phrase such as `A wins`."""
    cells = split_spaces(line)[:1] or [""]
    for word in split_spaces(line)[1:]:
        before = cells[-1]
        label = words.topic(before) == "round" and word[:1].isdigit()
        phrase = before.isalpha() and len(before + word) > 3 and words.outcome(f"{before} {word}")
        cells.append(f"{cells.pop()} {word}" if label or phrase else word)
    return cells
