"""Every word that the reader understands, and how a cell is matched against them."""

import re
import unicodedata
from functools import lru_cache

from rps_tui.game.outcomes import LETTERS, MISSED

# Kind -> meaning -> spellings. Letter case, spaces, dots, underscores and brackets do not count.
WORDS = {
    "sides": {
        "A": "a, a wins, a win, a won, win a, winner a, player a, player a wins, player a won, "
        "player 1, player 1 wins, p1",
        "B": "b, b wins, b win, b won, win b, winner b, player b, player b wins, player b won, "
        "player 2, player 2 wins, p2",
    },
    "as A saw it": {"A": "win, wins, won, w", "B": "lose, loses, loss, lost, l"},
    "football pools": {"A": "1", "B": "2"},
    "neither side": {
        "X": "x, ×, draw, draws, drawn, drew, tie, ties, tied, d, t, unentschieden",
        MISSED: "?, -, \u2013, \u2014, na, n/a, #n/a, <na>, nan, null, missed, miss, missing",
    },
    "move": {
        "R": "r, rock, stone, stein",
        "P": "p, paper, papier",
        "S": "s, scissors, scissor, schere",
    },
    "tick": {"yes": "x, 1, ✓, ✔, y, yes, true, *, |, /", "no": "0, n, no, false, -"},
    "heading": {
        "round": "round, rounds, round number, round no, round #, round index, rnd, trial, turn, "
        "throw, #, no, nr, number, runde",
        "outcome": "outcome, outcomes, result, results, winner, winners, who won, who won?, "
        "a/x/b, sequence, ergebnis, sieger, gewinner",
        "group": "group, groups, group name, group id, group number, group no, team, team name, "
        "table, pair, gruppe, tisch",
        "name": "name, names, game, game id, session, observer",
        "move A": "move a, a move, a's move, player a, player a move, a plays, a played, "
        "player 1, move 1, p1",
        "move B": "move b, b move, b's move, player b, player b move, b plays, b played, "
        "player 2, move 2, p2",
        "count": "count, counts, freq, frequency, total, totals, tally",
        "aside": "note, notes, comment, comments, remark, remarks, time, timestamp, date, "
        "email, email address, class, section",
    },
}
OUTCOME_KINDS = ("sides", "as A saw it", "football pools", "neither side")

GROUP_QUESTION = re.compile(r"\b(group|team|table|name)\b", re.I)  # "What is your group called?"
PLAYER = re.compile(r"\b(player|side|who|whose|spieler)\b", re.I)
LOSER = re.compile(r"(?<![a-z])(loser|losing (player|side)|who lost|verlierer)(?![a-z])", re.I)
DEFAULT_TAB = re.compile(r"((sheet|tabelle|feuille?|hoja|blad|foglio) ?\d*)?", re.I)

_TOTALS = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|counts?|tally|mean|average)"
    r"( (of|[axb]|wins?|draws?|ties?|rounds?)\b( \d+)?)* ?([:=].*)?",
    re.I,
)
_IGNORED = re.compile(r"[\s._:()\"“”\u200b\ufeff]")
_BETWEEN_LETTERS = str.maketrans("-×", f"{MISSED}X", " \t\n\xa0\u200b\ufeff,;|\"'“”\u2018\u2019")
_NOT_AVAILABLE = re.compile(r"<NA>|\bN/?A\b|\bNAN\b")
_HYPHENATED = re.compile(r"[AXB?](?: ?- ?[AXB?]){2,}|(?:[AXB?]{5}-|[AXB?]{10}-){2,}[AXB?]{1,10}")
# Refused, but not as titles. The last are the Cyrillic and Greek twins of A, B and X.
_OTHER_LETTERS = re.compile(
    r"[WDTL]{5,}|(?=.*X)[12X]{5,}|[ABX?\u0410\u0412\u0425\u0391\u0392\u03a7]{5,}(?<!\?{5})", re.I
)
_PLAIN_RUN = re.compile(r"(?<![\w?])(?=\?*\w)(?:[AXB?]{5,}|[axb?]{5,})(?![\w?])")
_REMARK = re.compile(r"#(?!N/A|\d)", re.I)
_ROUND_PREFIX = r"(?:rounds?|runde|row|trial|[rvxq#+])?[ _.]*"
_NUMBER = re.compile(rf"\[?,?{_ROUND_PREFIX}(\d{{1,18}}(?:[.,]\d*)?(?:e\+?\d\d?)?),?[\]):+]?", re.I)
_RANGE = re.compile(
    rf"{_ROUND_PREFIX}(\d{{1,9}}) ?(?:-+|\u2013|\u2014|to|\.\.+) ?(\d{{1,9}})[.:)]?", re.I
)
_LONGEST_WORD = 40


def _key(cell: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", cell).casefold())


_MEANINGS = {
    kind: {_key(word): meaning for meaning, words in table.items() for word in words.split(", ")}
    for kind, table in WORDS.items()
}


@lru_cache(maxsize=4096)
def meaning(kind: str, cell: str) -> str | None:
    """What a cell stands for among one kind of word, such as meaning("move", "Rock") == "R"."""
    return _MEANINGS[kind].get(_key(cell)) if len(cell) <= _LONGEST_WORD else None


@lru_cache(maxsize=4096)
def outcome(cell: str) -> tuple[str, str] | None:
    """The letter that a cell stands for, and the kind of word that it is."""
    for kind in OUTCOME_KINDS:
        if letter := meaning(kind, unremarked(cell)):
            return letter, kind
    return None


def unremarked(text: str) -> str:
    """What stands before a remark. #N/A is a missed round, and #2 is part of a name."""
    return _REMARK.split(text, maxsplit=1)[0].rstrip()


def strip_separators(text: str) -> str:
    """A run of letters without what stands between them. Strays stay in, to be reported."""
    text = _NOT_AVAILABLE.sub(MISSED, text.upper())
    if _HYPHENATED.fullmatch(text):  # A-X-B-A: here the dashes are not missed rounds.
        text = text.replace("-", "")
    return text.translate(_BETWEEN_LETTERS)


def mostly_letters(text: str) -> bool:
    """Whether this is a run of outcomes, if perhaps with a slip in it, rather than a word."""
    if _OTHER_LETTERS.fullmatch(text[:200]):
        return True
    run = strip_separators(text[:200])
    return 3 * sum(map(run.count, LETTERS)) >= 2 * len(run) and bool(run.strip(MISSED))


def is_run(cell: str) -> bool:
    return len(cell) > 1 and not outcome(cell) and mostly_letters(cell)


def has_run(text: str) -> bool:
    """Whether rounds stand somewhere in a line, which can then be neither title nor header."""
    return bool(_PLAIN_RUN.search(unremarked(text[:1000])))


def is_value(cell: str) -> bool:
    """Whether a cell shows that its row holds a round. Digits and dashes could be anything."""
    if found := outcome(cell):
        return found[0] != MISSED and found[1] != "football pools"
    return bool(meaning("move", cell)) or (len(cell) > 2 and is_run(cell))


def is_totals(cell: str) -> bool:
    """Whether a cell labels a row of totals, as Total A does and Total Chaos does not."""
    return bool(_TOTALS.fullmatch(cell[:200]))


def number(cell: str) -> int | None:
    """The whole number in 7, 7.0, 7), Round 7, or R's V7 and [7,]."""
    if cell.isdecimal() and len(cell) < _LONGEST_WORD:
        return int(cell)
    if len(cell) < _LONGEST_WORD and (match := _NUMBER.fullmatch(cell)):
        value = float(match[1].replace(",", "."))
        # 1,000 and 1.000 are a thousand in some countries and one in others.
        if value.is_integer() and not re.fullmatch(r"\d+[.,]000", match[1]):
            return int(value)
    return None


def span(cell: str) -> tuple[int, int] | None:
    """The first and last round of a label such as 11-20."""
    match = _RANGE.fullmatch(cell)
    return (int(match[1]), int(match[2])) if match and int(match[1]) < int(match[2]) else None
