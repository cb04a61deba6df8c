"""The class's answer in words. Unless `named` is true, nothing here mentions a move."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.verdict import ChangeRound, summarise_k
from rps_tui.game.outcomes import codes
from rps_tui.inference.pooled import LONG_RUN as LONG_RUN
from rps_tui.inference.pooled import Pooled, PooledGroup, longest_run
from rps_tui.inference.strategies import STRATEGIES

ROLES = ("Free player wins", "Draw", "Restricted player wins")
WHO_IS_FREE = 'The "free" player held the card that allows every move.'
CAVEATS = {
    "never even": "Many draws all along, with no change, fit these games about as well or better."
}

# By strategy: a label that names the moves, and one that tells only of wins and draws.
_LABELS = {
    "drops paper": ("dropped Paper", "won more"),
    "plays scissors": ("played Scissors", "stopped losing"),
    "more draws": ("drew more often", "drew more often"),
    "other": ("did something else", "did something else"),
}
_ONE_SIDED = ("drops paper", "plays scissors")  # The others say nothing of who held the card.


@dataclass(frozen=True)
class ChangedCount:
    """How many groups changed: the median and a central interval that holds 90% or more."""

    median: int
    low: int
    high: int


@dataclass(frozen=True)
class LongRun:
    letter: str
    length: int
    start: int  # Its first round.

    def __str__(self) -> str:
        return f"{self.length:,} {self.letter}'s in a row from round {self.start:,}"


def changed_count(pooled: Pooled) -> ChangedCount:
    quantiles = np.array([0.5, 0.05, 0.95]) - 1e-12
    return ChangedCount(*np.searchsorted(np.cumsum(pooled.changed_pmf), quantiles).tolist())


def headline(pooled: Pooled) -> str:
    """How many groups changed, as in "About 9 of 12 changed; 90%: 6 to 11"."""
    if not pooled.playing:
        return "No group has two rounds yet"
    count = changed_count(pooled)
    verb = "seem to have changed" if pooled.caveats else "changed"
    if count.low == count.high:
        sure = wording.percent(pooled.changed_pmf[count.median])
        return f"{count.median:,} of {pooled.playing:,} {verb}; {sure} sure"
    interval = f"90%: {count.low:,} to {count.high:,}"
    return f"About {count.median:,} of {pooled.playing:,} {verb}; {interval}"


def evidence_line(pooled: Pooled) -> str:
    """The Bayes factor for "at least one group changed", in words and as a number."""
    if "never even" in pooled.caveats:
        factor = wording.bayes_factor(pooled.log10_bayes_factor)
        return f"Bayes factor {factor}, but play may have been lopsided from round 1"
    return evidence.headline(pooled.log10_bayes_factor)


def caveat_lines(pooled: Pooled) -> list[str]:
    return [CAVEATS[caveat] for caveat in pooled.caveats]


def strategy_label(strategy: str, named: bool) -> str:
    with_moves, without_moves = _LABELS[strategy]
    return with_moves if named else without_moves


def strategies_found(pooled: Pooled, named: bool) -> list[tuple[str, float]]:
    """Each strategy's label, and the expected number of groups that changed to it."""
    return [
        (
            strategy_label(strategy, named),
            sum(g.p_change * g.strategy[strategy] for g in pooled.groups if g.strategy),
        )
        for strategy in STRATEGIES
    ]


def likeliest_strategy(group: PooledGroup) -> str | None:
    """The likeliest strategy if the group changed; None with under two rounds."""
    return max(group.strategy, key=group.strategy.__getitem__) if group.strategy else None


def change_round(group: PooledGroup) -> ChangeRound | None:
    """The last round of the old strategy if the group changed."""
    return summarise_k(group.k_pmf[:-1])


def group_story(group: PooledGroup, named: bool) -> str:
    """A sentence on whether the group changed, and on its likeliest round, strategy and holder."""
    strategy, change = likeliest_strategy(group), change_round(group)
    if strategy is None:
        return "Too few rounds to say."
    chance = wording.percent(group.p_change)
    if group.p_change < 1 / 3 or change is None:
        return f"Probably did not change ({chance} that it did)."
    opening = f"Probably changed ({chance})"
    if group.p_change <= 2 / 3:
        opening = f"May have changed ({chance}); if so,"
    who, holder = "they", guess(group.p_a_free_given_change)
    if strategy in _ONE_SIDED:
        who = f"player {holder}" if holder else "one player"
    return f"{opening} {change}. Most likely {who} {strategy_label(strategy, named)}."


def long_run(outcomes: str) -> LongRun | None:
    """The game's longest run of equal outcomes, if it has LONG_RUN rounds or more."""
    places = longest_run(np.array(codes(outcomes), dtype=np.int64))
    if len(places) < LONG_RUN:
        return None
    return LongRun(outcomes[places[0]], len(places), int(places[0]) + 1)


def guess(p_a_free: float) -> str | None:
    """Who the model thinks held the free card; nobody when it is a toss-up."""
    if abs(p_a_free - 0.5) < 0.005:
        return None
    return "A" if p_a_free > 0.5 else "B"


def score(groups: Iterable[tuple[float, str | None]]) -> str | None:
    """How the guesses fared, from each group's p_a_free and its real holder where that is known."""
    told = [(p, holder) for p, holder in groups if holder]
    if not told:
        return None
    right = sum(guess(p) == holder for p, holder in told)
    expected = sum(max(p, 1 - p) for p, _ in told if guess(p))
    return f"The model got {right} of {len(told)} right, and expected {expected:.1f}."
