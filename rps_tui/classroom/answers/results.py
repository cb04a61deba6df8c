"""The results for a game, a group and a class, which the board, JSON, CSV and report all show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from rps_tui.analysis import evidence, verdict
from rps_tui.analysis.fitting import Checkpoint, fit, never_cancel
from rps_tui.classroom.answers.answer import LongRun, long_run
from rps_tui.classroom.groups import ClassState, Group, GroupId, prior_with_room
from rps_tui.errors import UserError
from rps_tui.inference.exact import Posterior
from rps_tui.inference.pooled import Pooled, PooledGroup, pool
from rps_tui.inference.prior import Prior


@dataclass(frozen=True, eq=False)
class GameResult:
    """What one game says by itself."""

    outcomes: str
    model: Posterior

    @cached_property
    def level(self) -> evidence.Level:
        return evidence.level(self.model.log10_bayes_factor)

    @cached_property
    def change(self) -> verdict.ChangeRound | None:
        return verdict.change_round(self.model)

    @cached_property
    def long_run(self) -> LongRun | None:
        return long_run(self.outcomes)


@dataclass(frozen=True, eq=False)
class GroupResult:
    """A group, its own result, and what the class model says of it."""

    group: Group
    own: GameResult
    pooled: PooledGroup | None = None  # None unless it is counted and the class is pooled.


@dataclass(frozen=True, eq=False)
class ClassResult:
    state: ClassState
    prior: Prior
    groups: tuple[GroupResult, ...]  # All of them, counted or not.
    pooled: Pooled | None = None
    why_not_pooled: str | None = None

    @property
    def counted(self) -> tuple[GroupResult, ...]:
        return tuple(result for result in self.groups if result.group.counted)

    @cached_property
    def by_id(self) -> dict[GroupId, GroupResult]:
        return {result.group.id: result for result in self.groups}

    def summary(self) -> str:
        """Say how many of the counted groups have each verdict."""
        levels = [result.own.level for result in self.counted]
        parts = (f"{levels.count(key)} {label}" for key, label in evidence.LABELS.items())
        return f"Evidence of a change: {', '.join(parts)}"


def analyse_class(
    state: ClassState, prior: Prior, checkpoint: Checkpoint = never_cancel
) -> ClassResult:
    """Fit every group, and pool those that count."""
    return pool_class(fit_class(state, prior, checkpoint), checkpoint)


def fit_class(
    state: ClassState,
    prior: Prior,
    checkpoint: Checkpoint = never_cancel,
    earlier: ClassResult | None = None,
) -> ClassResult:
    """Fit each group by itself, without pooling. Games that `earlier` has are not fitted again."""
    known = {}
    if earlier is not None and earlier.prior == prior:
        known = {result.own.outcomes: result.own for result in earlier.groups}
    groups = []
    for group in state.groups:
        checkpoint()
        outcomes = group.session.outcomes
        if outcomes not in known:
            model = fit(outcomes, prior_with_room(prior, len(outcomes)))
            known[outcomes] = GameResult(outcomes, model)
        groups.append(GroupResult(group, known[outcomes]))
    return ClassResult(state, prior, tuple(groups))


def pool_class(
    result: ClassResult, checkpoint: Checkpoint = never_cancel, earlier: ClassResult | None = None
) -> ClassResult:
    """Add the class model's answer. If `earlier` has the same games, its answer is reused."""
    counted = result.counted
    if earlier is not None and earlier.pooled and _models(earlier.counted) == _models(counted):
        pooled = earlier.pooled
    else:
        try:
            pooled = pool(_models(counted), checkpoint=checkpoint)
        except UserError as error:  # Too many rounds. Each group's own answer still stands.
            return replace(result, why_not_pooled=str(error))
    # The only place where groups are matched to the pooled answer by position.
    found = dict(zip(counted, pooled.groups, strict=True))
    groups = tuple(replace(group, pooled=found.get(group)) for group in result.groups)
    return replace(result, groups=groups, pooled=pooled)


def _models(groups: Sequence[GroupResult]) -> list[Posterior]:
    return [result.own.model for result in groups]
