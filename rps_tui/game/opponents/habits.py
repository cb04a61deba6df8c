"""A person's habits, in words.

The mixture's experts are too many and too alike to be named, so this counts the simple patterns
among them afresh, without discounting: a percentage on the screen can be checked by hand.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from rps_tui.game.moves import MOVE_NAMES, MOVES
from rps_tui.game.opponents.protocol import Floats, Round, expected_scores

# Many habits are tried after every round, so by luck alone some will look fairly good.
BAYES_FACTOR = 200
# The last rounds are also counted alone, to notice a new habit and to let go of a dropped one.
LATELY = 40
# A habit is being exploited if the opponent aimed at it on this share of its latest occasions.
AIMED_SHARE = 2 / 3
AIMED_ROUNDS = 15


class Habit(NamedTuple):
    """A pattern in the next move, counted from an earlier move that is called its anchor."""

    when: str
    actions: tuple[str, ...]  # For a move 0, 1 and 2 places after the anchor.


class Occasion(NamedTuple):
    """A round in which a habit could show. A move is given as 0, 1 or 2 steps from the anchor."""

    habit: Habit
    theirs: int
    intended: int


NAMES = tuple(MOVE_NAMES[move] for move in MOVES)
REPEAT = "repeat your move"

# Anchored on Rock.
FAVOURITE = Habit("", tuple(f"play {name}" for name in NAMES))
AFTER_MOVE = tuple(Habit(f"after your {name}, ", FAVOURITE.actions) for name in NAMES)
# Anchored on the opponent's last move.
REPLY = Habit(
    "", ("copy my last move", "play what beats my last move", "play what loses to my last move")
)
# Anchored on the person's last move.
STEP = Habit("", (REPEAT, "cycle Rock, Paper, Scissors", "cycle Rock, Scissors, Paper"))
AFTER_RESULT = (
    Habit("after a draw, ", (REPEAT, "play what beats that move", "play what loses to that move")),
    Habit("after you win, ", (REPEAT, "play what beats your move", "switch to what you beat")),
    Habit("after you lose, ", (REPEAT, "switch to what beat you", "play what beats my move")),
)

Tally = defaultdict[Habit, Floats]


class Habits:
    def __init__(self) -> None:
        self._last: Round | None = None
        self._whole_match = _tally([])
        self._lately: deque[list[Occasion]] = deque(maxlen=LATELY)

    def add(self, played: Round, intended: int) -> None:
        """Count a round in which the opponent's own belief called for the move `intended`."""
        occasions = [
            Occasion(habit, (played.theirs - anchor) % 3, (intended - anchor) % 3)
            for habit, anchor in _anchors(self._last)
        ]
        for occasion in occasions:
            self._whole_match[occasion.habit][occasion.theirs] += 1
        self._lately.append(occasions)
        self._last = played

    def describe(self) -> str | None:
        """The habit with most evidence, of those that still show and are being exploited."""
        lately = _tally(self._lately)
        found = [
            (_rank(lately[habit], counts), prefix + _words(habit, counts))
            for prefix, tally in (("", self._whole_match), ("lately, ", lately))
            for habit, counts in tally.items()
            if _convincing(counts)
            and self._aimed_at(habit, _best_reply(counts))
            and _best_reply(lately[habit]) == _best_reply(counts)
        ]
        return max(found, key=lambda each: each[0])[1] if found else None

    def _aimed_at(self, habit: Habit, reply: int) -> bool:
        latest = list(self._lately)[-AIMED_ROUNDS:]
        aimed = [o.intended == reply for occasions in latest for o in occasions if o.habit == habit]
        return bool(aimed) and sum(aimed) / len(aimed) >= AIMED_SHARE


def favourite_move(counts: Floats) -> str | None:
    """Describe a favourite or avoided move, if these counts of R, P and S clearly show one."""
    return _words(FAVOURITE, counts) if _convincing(counts) else None


def _anchors(last: Round | None) -> Iterator[tuple[Habit, int]]:
    """The habits that could show after this round, each with the move that it is counted from."""
    yield FAVOURITE, 0
    if last is not None:
        yield STEP, last.theirs
        yield REPLY, last.own
        yield AFTER_RESULT[last.result], last.theirs
        yield AFTER_MOVE[last.theirs], 0


def _tally(rounds: Iterable[list[Occasion]]) -> Tally:
    tally: Tally = defaultdict(partial(np.zeros, 3))
    for occasions in rounds:
        for occasion in occasions:
            tally[occasion.habit][occasion.theirs] += 1
    return tally


def _words(habit: Habit, counts: Floats) -> str:
    """Describe a habit by the action whose share is furthest from a third."""
    rarest, middle, commonest = np.argsort(counts)
    avoids = 3 * counts[middle] > counts.sum()
    you, action = ("you rarely", rarest) if avoids else ("you", commonest)
    share = counts[action] / counts.sum()
    if avoids and share > 1 / 5:
        you = "you less often"
    return f"{habit.when}{you} {habit.actions[action]}: {share:.0%}"


def _rank(lately: Floats, counts: Floats) -> tuple[float, float]:
    """A habit's sort key: its evidence in the last rounds, then in the whole match."""
    return max(_log_bayes_factor(lately), math.log(BAYES_FACTOR)), _log_bayes_factor(counts)


def _best_reply(counts: Floats) -> int:
    return int(expected_scores(counts).argmax())


def _convincing(counts: Floats) -> bool:
    return _log_bayes_factor(counts) >= math.log(BAYES_FACTOR)


def _log_bayes_factor(counts: Floats) -> float:
    """The log Bayes factor for unknown chances, Dirichlet(1, 1, 1), against a third each."""
    n = counts.sum()
    log_factorials = sum(math.lgamma(count + 1) for count in counts)
    return math.log(2) + log_factorials - math.lgamma(n + 3) + n * math.log(3)
