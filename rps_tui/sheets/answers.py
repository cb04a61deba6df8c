"""Reads the answers at the end of a group's line, such as `# prediction=30 guess=45 free=B`."""

import re

from rps_tui import limits, parsing
from rps_tui.errors import UserError
from rps_tui.game.session import PLANNED, Change, Truth
from rps_tui.sheets.messages import Notes
from rps_tui.sheets.phone_lines import FREE_PLAYERS, Answers
from rps_tui.wording import shown

LONGEST_REMARK = 1000

_ANSWER_KEYS = ("prediction", "guess", "free", "change")
_CARDS = {free.lower(): cards for cards, free in FREE_PLAYERS.items()}
# A value is one word. "40 or 50" is taken whole, so that it is reported and not read as 40.
_PAIR = re.compile(
    r"\b([^\W\d]+)\s*=(?:\s*(?![^\W\d]+\s*=)"
    r"((?:(?![,;][^\W\d]+\s*=)\S)+(?:\s+(?:(?:or|and|to|[-/&])\s+[^\s=]+|\d+))?))?"
)


def pairs_in(remark: str) -> list[tuple[str, str]]:
    """Return each key and value in a remark: "# Guess = 45, v=7" has guess 45 and v 7."""
    found = _PAIR.findall(remark[:LONGEST_REMARK])
    return [(key.lower(), value.strip(',;."')) for key, value in found]


def answers_text(line: str) -> str:
    """Return what follows a line's # if it holds an answer, and otherwise ""."""
    remark = line.partition("#")[2]
    has_answer = "=" in remark and any(key in _ANSWER_KEYS for key, _ in pairs_in(remark))
    return remark.strip() if has_answer else ""


def read_answers(remark: str, name: str, rounds: int, notes: Notes) -> Answers:
    """Return the answers in a group's remark. Each bad one is skipped and named in a note."""
    given: dict[str, list[str]] = {}
    for key, value in dict.fromkeys(pairs_in(remark)):
        if key not in ("id", "v") and value not in ("", "?"):
            given.setdefault(key, []).append(value)
    cards, changes = None, {}
    for key, (value, *others) in given.items():
        try:
            if others:
                raise UserError(f"the line has another {key} too")
            if key == "free":
                cards = _cards(value)
            else:
                changes[key] = _round(key, value, rounds)
        except UserError as error:
            whose = f" of {shown(name)}" if name else ""
            notes.add_whole(f"the answer {shown(f'{key}={value}')}{whose} was skipped: {error}")
    truth = Truth(cards, changes.get("change")) if cards or "change" in changes else None
    return Answers(changes.get("prediction"), changes.get("guess"), truth)


def _cards(free: str) -> str:
    if free.lower() not in _CARDS:
        raise UserError("give A, B, both or neither")
    return _CARDS[free.lower()]


def _round(key: str, value: str, rounds: int) -> Change | None:
    if key not in _ANSWER_KEYS:
        raise UserError("the answers are prediction, guess, free and change")
    # A line may be handed in before its rounds are played, so they set no limit to a prediction.
    last = limits.ROUNDS.most if key == "prediction" else max(rounds, PLANNED)
    try:
        return parsing.change(value, last)
    except UserError:
        raise UserError("give the number of one of the game's rounds, or none") from None
