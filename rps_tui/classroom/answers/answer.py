"""Puts the pooled answer into words, for the class and for each group.

Unless `named` is true, nothing here mentions a move, because that would give the secret away.
"""

from dataclasses import dataclass
from itertools import groupby

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.verdict import between
from rps_tui.inference.arrays import quantiles
from rps_tui.inference.exact import Posterior
from rps_tui.inference.pooled import Pooled, PooledGroup
from rps_tui.inference.strategies import STRATEGIES

LONG_RUN = 15  # This many equal outcomes in a row look more like a held key than like play.
ROLES = ("Free player wins", "Draw", "Restricted player wins")
TOO_FEW_ROUNDS = "No group has two rounds yet."
WHO_IS_FREE = 'The "free" player held the card that allows every move.'
CAVEATS = {"never even": "There were many draws from round 1 on. That is not counted as a change."}
BELIEVE_THE_CLASS = "Believe the class's answer: it learns from all the games."

ROUND_SUMMARIES = "“Around” gives the median of a posterior, and “most likely” gives its peak."

# By strategy: a label that names the moves, and one that tells only of wins and draws.
_LABELS = {
    "drops paper": ("dropped Paper", "won more"),
    "plays scissors": ("played Scissors", "stopped losing"),
    "more draws": ("drew more often", "drew more often"),
    "other": ("did something else", "did something else"),
}
_PROBABLY = 2 / 3  # Nothing less likely than this is called probable.


@dataclass(frozen=True)
class ChangedCount:
    """How many groups changed: the median and a central interval that holds 90% or more."""

    median: int
    low: int
    high: int


@dataclass(frozen=True)
class PooledRound:
    """A group's last round of the old strategy if it changed: the median and a 90% interval."""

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
    return ChangedCount(*quantiles(pooled.changed_pmf, 0.5, 0.05, 0.95))


def evidence_line(pooled: Pooled) -> str:
    """Give the Bayes factor for "at least one group changed", in words and as a number."""
    return evidence.headline(pooled.log10_bayes_factor)


def caveat_lines(pooled: Pooled) -> list[str]:
    return [CAVEATS[caveat] for caveat in pooled.caveats]


def strategy_label(strategy: str, named: bool) -> str:
    with_moves, without_moves = _LABELS[strategy]
    return with_moves if named else without_moves


def strategies_found(pooled: Pooled, named: bool) -> list[tuple[str, float]]:
    """Return each strategy's label, with the expected number of groups that changed to it."""
    return [
        (
            strategy_label(strategy, named),
            sum(g.p_change * g.strategy[strategy] for g in pooled.groups if g.strategy),
        )
        for strategy in STRATEGIES
    ]


def likeliest_strategy(group: PooledGroup) -> str | None:
    """Return the group's likeliest strategy if it changed, or None if it has under two rounds."""
    return max(group.strategy, key=group.strategy.__getitem__) if group.strategy else None


def change_round(group: PooledGroup) -> PooledRound | None:
    """Return the group's round of change if it changed, or None if it has under two rounds."""
    median, interval = group.k_median, group.k_90
    return PooledRound(median, *interval) if median and interval else None


def model_guess(group: PooledGroup) -> int | None:
    """Return the round that the model guesses, or None if it thinks no change is more likely."""
    change = change_round(group)
    return change.median if change and group.p_change >= 0.5 else None


def group_answer(group: PooledGroup) -> str:
    """Say whether and when a group changed, by the pooled answer. It fits 64 columns."""
    change, chance = change_round(group), wording.percent(group.p_change)
    if change is None:
        return "Too few rounds to say."
    if group.p_change < 1 - _PROBABLY:
        return f"Probably did not change ({chance} that it did)."
    if group.p_change < _PROBABLY:
        return f"May have changed ({chance}); if so, around round {change.median:,}."
    return f"Probably changed ({chance}), around round {change.median:,}."


def group_interval(group: PooledGroup) -> str:
    """Give the pooled 90% interval of a group's change as a sentence, or "" if it has none."""
    change = change_round(group)
    if change is None:
        return ""
    return f"If it changed, the model is 90% sure that it was {between(change.low, change.high)}."


def both_answers(group: PooledGroup, own: Posterior) -> tuple[str, str]:
    """Return a group's pooled answer and its answer on its own, each as a line of 80 columns."""
    return (
        f"With the class: {group_answer(group)}",
        f"On its own: {evidence.headline(own.log10_bayes_factor)}.",
    )


def why_they_differ(pooled: Pooled) -> str:
    """Explain why a group's two answers can differ, and which to believe."""
    if pooled.caveats:
        reason = (
            "in one game alone the many draws can look like a change, but the class shows that "
            "they were there from round 1"
        )
    else:
        reason = (
            "it learns from all the groups how common a change is, what it looks like and when it "
            "tends to come, while a game on its own has only the prior for that"
        )
    return f"Where the two differ, believe the answer with the class: {reason}."


def long_run(outcomes: str) -> LongRun | None:
    """Return the game's longest run of equal outcomes, if it has LONG_RUN rounds or more."""
    # A missed round does not end a run.
    places = (place for place, letter in enumerate(outcomes) if letter != "?")
    runs = (list(run) for _, run in groupby(places, outcomes.__getitem__))
    longest = max(runs, key=len, default=[])
    if len(longest) < LONG_RUN:
        return None
    return LongRun(outcomes[longest[0]], len(longest), longest[0] + 1)


def likelier_holder(p_a_free: float) -> str | None:
    """Return who the model thinks held the free card, or None if it is about 50% for each."""
    if abs(p_a_free - 0.5) < 0.005:
        return None
    return "A" if p_a_free > 0.5 else "B"
