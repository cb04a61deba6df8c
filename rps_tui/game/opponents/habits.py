"""A person's habits, in words.

The mixture's experts are too many and too alike to be named, so this counts the simple patterns
among them afresh, without discounting: a percentage on the screen can be checked by hand.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rps_tui.game.moves import MOVE_NAMES, MOVES

NAMES = tuple(MOVE_NAMES[move] for move in MOVES)

# Dozens of habits are tried after every round, so by luck alone some will look fairly good.
BAYES_FACTOR = 200
# Recent rounds have the first say, so that a habit which has been dropped is not held against you.
RECENT = 40

Round = tuple[int, int]  # The opponent's move, then the person's.


class Habit(NamedTuple):
    when: str
    actions: tuple[str, ...]  # For a move 0, 1 and 2 places after the anchor.


PLAY = tuple(f"you play {name}" for name in NAMES)
STEP = (
    "you repeat your move",
    "you step on (Rock, Paper, Scissors)",
    "you step back (Scissors, Paper, Rock)",
)
REPLY = (
    "you copy my last move",
    "you play what beats my last move",
    "you play what loses to my last move",
)
# By how many places the person's move came after the opponent's.
AFTER_RESULT = (
    Habit(
        "after a draw, ", (STEP[0], "you switch to what beats it", "you switch to what it beats")
    ),
    Habit(
        "after you win, ", (STEP[0], "you switch to what beats it", "you switch to what you beat")
    ),
    Habit(
        "after you lose, ", (STEP[0], "you switch to what beat you", "you play what beats my move")
    ),
)


def find_habit(rounds: Sequence[Round]) -> str | None:
    return _best(_tally(rounds, 0))


def favourite_move(counts: Sequence[int]) -> str | None:
    return _best({Habit("", PLAY): Counter(dict(enumerate(counts)))})


def _best(tally: dict[Habit, Counter[int]]) -> str | None:
    if not tally:
        return None
    habit = max(tally, key=lambda habit: _log_bayes_factor(tally[habit]))
    counts = tally[habit]
    if _log_bayes_factor(counts) < math.log(BAYES_FACTOR):
        return None
    action, times = counts.most_common(1)[0]
    return f"{habit.when}{habit.actions[action]}: {times / counts.total():.0%}"


def _tally(rounds: Sequence[Round], start: int) -> dict[Habit, Counter[int]]:
    tally: dict[Habit, Counter[int]] = defaultdict(Counter)
    for now in range(start, len(rounds)):
        for habit, anchor in _occasions(rounds[max(now - 2, 0) : now]):
            tally[habit][(rounds[now][1] - anchor) % 3] += 1
    return tally


def _occasions(before: Sequence[Round]) -> Iterator[tuple[Habit, int]]:
    """The habits that could show after these rounds, each with the move it is counted from."""
    yield Habit("", PLAY), 0
    if before:
        own, theirs = before[-1]
        yield Habit("", STEP), theirs
        yield Habit("", REPLY), own
        yield AFTER_RESULT[(theirs - own) % 3], theirs


def _log_bayes_factor(counts: Counter[int]) -> float:
    """For unknown probabilities, Dirichlet(1, 1, 1), against a third each."""
    n = counts.total()
    log_factorials = sum(math.lgamma(count + 1) for count in counts.values())
    return math.log(2) + log_factorials - math.lgamma(n + 3) + n * math.log(3)
