"""The reckoning: the observers' guesses and the model's, held against what the players say.

The model is worked out from the rounds alone. It never sees a guess or a truth.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mean

from rps_tui import wording
from rps_tui.classroom import answer
from rps_tui.classroom.groups import Group
from rps_tui.game.session import Change, Truth
from rps_tui.inference.pooled import PooledGroup


@dataclass(frozen=True)
class Claims:
    """What each side says of one group. None stands for something that has not been said."""

    observer: Change | None = None
    model: Change | None = None
    interval: answer.PooledRound | None = None  # The model's, if there was a change.
    truth: Change | None = None
    p_a_free: float = 0.5
    holder: str | None = None  # "A" or "B", if the players said that just one of them was free.

    @property
    def interval_held(self) -> bool | None:
        """Whether the interval held the true round, for a group that changed."""
        if self.interval is None or not isinstance(self.truth, int):
            return None
        return self.interval.low <= self.truth <= self.interval.high


def claims(group: Group, pooled: PooledGroup | None, truth: Truth | None) -> Claims:
    """Return a group's claims, given the truth to show. Its guess waits for the reveal."""
    n, truth = group.session.n, truth or Truth()
    interval = answer.change_round(pooled) if pooled else None
    return Claims(
        _seen(group.session.guess, n) if group.revealed else None,
        (answer.model_guess(pooled) or "none") if pooled and interval else None,
        interval,
        _seen(truth.change, n),
        pooled.p_a_free if pooled else 0.5,
        truth.free_player,
    )


def _seen(change: Change | None, n: int) -> Change | None:
    """A change after the last round is no change within the game."""
    return "none" if isinstance(change, int) and change >= n else change


@dataclass(frozen=True)
class Score:
    right: int
    of: int

    @classmethod
    def count(cls, verdicts: Iterable[bool | None]) -> "Score":
        """Count the verdicts that are true, among those that are not None."""
        given = [verdict for verdict in verdicts if verdict is not None]
        return cls(sum(given), len(given))

    def __str__(self) -> str:
        return f"{self.right:,} of {self.of:,}"


@dataclass(frozen=True)
class Reckoning:
    observers_whether: Score  # Whether play changed.
    model_whether: Score
    observers_error: float | None  # In rounds, over the same groups as the model's.
    model_error: float | None
    timed: int  # How many groups those are.
    intervals: Score
    interval_width: float | None
    holders: Score  # Only the groups for which the model named one.
    holders_expected: float

    def headline(self) -> str | None:
        """Say how far each side missed the round, or return None before any group has changed."""
        if not self.intervals.of:
            return None
        noun = "interval" if self.intervals.of == 1 else "intervals"
        held = f"{self.intervals} {noun} held the truth"
        if self.model_error is None:
            return held
        if self.observers_error is None:
            return f"The model missed by {_rounds(self.model_error)}; {held}"
        missed = f"The observers missed by {_rounds(self.observers_error)}"
        return f"{missed}, the model by {_rounded(self.model_error):,g}; {held}"

    def details(self) -> list[str]:
        """Return what the headline rests on, and then a sentence for each of the other scores."""
        lines = []
        if self.interval_width is not None:
            means = f"Mean miss over {wording.count(self.timed, 'group')}. " if self.timed else ""
            lines.append(f"{means}Intervals average {_rounds(self.interval_width)} wide.")
        if self.observers_whether.of:
            both = f"observers {self.observers_whether} right, model {self.model_whether}"
            lines.append(f"Changed or not: {both}.")
        elif self.model_whether.of:
            lines.append(f"Changed or not: model {self.model_whether} right.")
        if self.holders.of:
            expected = f"it expected {self.holders_expected:.1f}"
            lines.append(f"Who was free: model {self.holders} right; {expected}.")
        return lines


def reckon(groups: Sequence[Claims]) -> Reckoning:
    """Score the observers and the model on the groups that have told."""
    groups = [each for each in groups if each.model is not None]
    widths = [
        c.interval.high - c.interval.low
        for c in groups
        if c.interval and c.interval_held is not None
    ]
    named = [c for c in groups if c.holder and answer.likelier_holder(c.p_a_free)]
    return Reckoning(
        Score.count(_agree_on_whether(each.observer, each.truth) for each in groups),
        Score.count(_agree_on_whether(each.model, each.truth) for each in groups),
        *_mean_errors(groups),
        Score.count(each.interval_held for each in groups),
        mean(widths) if widths else None,
        Score.count(answer.likelier_holder(each.p_a_free) == each.holder for each in named),
        sum(max(each.p_a_free, 1 - each.p_a_free) for each in named),
    )


def _agree_on_whether(claim: Change | None, truth: Change | None) -> bool | None:
    return None if claim is None or truth is None else (claim == "none") == (truth == "none")


def _mean_errors(groups: Sequence[Claims]) -> tuple[float | None, float | None, int]:
    """Return both errors where both named a round, or else the model's; and over how many."""
    errors = [(_error(c.observer, c.truth), _error(c.model, c.truth)) for c in groups]
    both = [(ours, its) for ours, its in errors if ours is not None and its is not None]
    if both:
        return mean(ours for ours, _ in both), mean(its for _, its in both), len(both)
    alone = [its for _, its in errors if its is not None]
    return None, mean(alone) if alone else None, len(alone)


def _error(claim: Change | None, truth: Change | None) -> int | None:
    return abs(claim - truth) if isinstance(claim, int) and isinstance(truth, int) else None


def _rounds(amount: float) -> str:
    return f"{_rounded(amount):,g} round{'' if _rounded(amount) == 1 else 's'}"


def _rounded(rounds: float) -> float:
    """Round to a whole number, unless that would hide most of a small miss."""
    return round(rounds, 1 if rounds < 2 else 0)
