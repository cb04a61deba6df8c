"""A class: every group under one prior, each on its own and all together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rps_tui import limits, wording
from rps_tui.analysis import evidence
from rps_tui.analysis.duplicates import find_duplicates
from rps_tui.analysis.fitting import Checkpoint, fit, never_cancel, prior_for
from rps_tui.analysis.verdict import change_round
from rps_tui.game.outcomes import MISSED, tallies
from rps_tui.game.session import DEALS, Session, Truth
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.inference.pooled import Pooled, pool
from rps_tui.inference.prior import Prior

ROLES = ("Free player wins", "Draw", "Other player wins")
WHO_IS_FREE = 'The "free" player is whoever gains from the change.'


@dataclass(frozen=True, eq=False)
class Group:
    session: Session
    model: Posterior
    copy_of: str | None = None  # The name under which the same game is counted.

    @property
    def level(self) -> evidence.Level:
        return evidence.level(self.model.log10_bayes_factor)


@dataclass(frozen=True, eq=False)
class Classroom:
    prior: Prior
    groups: tuple[Group, ...]

    @property
    def counted(self) -> tuple[Group, ...]:
        return tuple(group for group in self.groups if group.copy_of is None)

    def pooled(self, first: int | None = None, checkpoint: Checkpoint = never_cancel) -> Pooled:
        """The class model for the counted groups, or for the first few of them."""
        return pool([group.model for group in self.counted[:first]], checkpoint=checkpoint)

    def summary(self) -> str:
        levels = [group.level for group in self.counted]
        parts = (f"{levels.count(key)} {label}" for key, label in evidence.LABELS.items())
        return f"{wording.count(len(levels), 'group')}, one by one: {', '.join(parts)}"


def longest(games: Sequence[Session]) -> Session:
    """The game whose prior serves the class."""
    return max(games, key=lambda game: game.n, default=Session())


def class_prior(games: Sequence[Session], chosen: Mapping[str, float]) -> Prior:
    return prior_for(longest(games), chosen)


def gather(
    games: Sequence[Session], prior: Prior, checkpoint: Checkpoint = never_cancel
) -> Classroom:
    limits.GROUPS.check(len(games))
    copies, groups = find_duplicates(games), []
    for i, game in enumerate(games):
        checkpoint()
        original = games[copies[i]].name if i in copies else None
        groups.append(Group(game, fit(game.outcomes, prior), original))
    return Classroom(prior, tuple(groups))


def with_holders(room: Classroom, told: Mapping[Group, str | None]) -> Classroom:
    """With the truth of each group that has said who held the free card, "A" or "B"."""

    def informed(group: Group) -> Group:
        game, holder = group.session, told.get(group)
        if holder is None or (game.truth and game.truth.free_player == holder):
            return group
        truth = Truth(DEALS["AB".index(holder)], game.truth.change if game.truth else None)
        return replace(group, session=replace(game, truth=truth))

    return replace(room, groups=tuple(map(informed, room.groups)))


def interval(cdf: Floats) -> str:
    """The central 90%, from a CDF on an even grid over 0..1."""
    low, high = np.interp([0.05, 0.95], cdf, np.linspace(0, 1, len(cdf)))
    return f"{wording.percent(low)} to {wording.percent(high)}"


def guess(p_a_free: float) -> str | None:
    """Who the model thinks held the free card; nobody when it is a toss-up."""
    return None if abs(p_a_free - 0.5) < 0.005 else "A" if p_a_free > 0.5 else "B"


def score(p_a_free: Sequence[float], holders: Sequence[str | None]) -> str | None:
    """How the guesses fared, over the groups that have told."""
    told = [(p, holder) for p, holder in zip(p_a_free, holders, strict=True) if holder]
    if not told:
        return None
    right = sum(guess(p) == holder for p, holder in told)
    expected = sum(max(p, 1 - p) for p, _ in told)
    return f"The model got {right} of {len(told)} right, and expected {expected:.1f}."


def table(room: Classroom, pooled: Pooled) -> list[dict[str, object]]:
    """The board as records, for export."""
    places = {group: i for i, group in enumerate(room.counted)}
    records: list[dict[str, object]] = []
    for group in room.groups:
        game, change, i = group.session, change_round(group.model), places.get(group)
        a, x, b = tallies(game.outcomes)
        records.append(
            {
                "name": game.name,
                "n": game.n,
                "a_wins": a,
                "draws": x,
                "b_wins": b,
                "missed": game.outcomes.count(MISSED),
                "verdict": group.level,
                "log10_bayes_factor": group.model.log10_bayes_factor,
                "p_change": group.model.p_change,
                "k_mode": change and change.mode,
                "k_90_low": change and change.low,
                "k_90_high": change and change.high,
                "pooled_p_change": None if i is None else float(pooled.group_p_change[i]),
                "p_a_free": None if i is None else float(pooled.group_p_a_free[i]),
                "copy_of": group.copy_of,
            }
        )
    return records
