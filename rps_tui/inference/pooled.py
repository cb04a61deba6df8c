"""The class model: each group finds its own strategy, and the class shares how common each is.

The class also has one of two starts (see `strategies`) and one of five timings (see `timings`). A
start with a timing is a case. `shares` works out the posterior in each of the ten cases, and this
module averages their answers, weighting each case by how well it explains the games.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.inference.arrays import Floats, log_sum, log_sum_over, normalised, quantiles
from rps_tui.inference.exact import Posterior
from rps_tui.inference.shares import ClassLikelihood, SharesPosterior
from rps_tui.inference.strategies import KNOWN, SHARES_PRIOR, STARTS_PRIOR, STRATEGIES, StrategyFit
from rps_tui.inference.timings import TIMINGS_PRIOR, timing_priors

_NEGLIGIBLE = 1e-11  # A case whose share of every answer is below this is left out.

_Case = tuple[int, int]  # A start and a timing, as indices.


@dataclass(frozen=True, eq=False)
class PooledGroup:
    """What the class model says of one group, using what it learned from all the groups."""

    p_change: float  # that it changed within its rounds
    p_a_free_given_change: float
    strategy: dict[str, float] | None  # given that it changed; None with under two rounds
    k_pmf_given_change: Floats  # [k = 1, ..., n - 1]; empty with under two rounds

    @property
    def p_a_free(self) -> float:
        """That A held the free card. A group that did not change gives no clue."""
        return 0.5 + self.p_change * (self.p_a_free_given_change - 0.5)

    @property
    def k_median(self) -> int | None:
        """The median of k, given that the group changed. None with under two rounds."""
        return _median_round(self.k_pmf_given_change)

    @property
    def k_90(self) -> tuple[int, int] | None:
        """The central 90% of k, given that the group changed. None with under two rounds."""
        if not len(self.k_pmf_given_change):
            return None
        low, high = quantiles(self.k_pmf_given_change, 0.05, 0.95)
        return low + 1, high + 1


@dataclass(frozen=True, eq=False)
class Pooled:
    """The class's posterior. Games of under two rounds say nothing, and are not counted."""

    changed_pmf: Floats  # [0, 1, ..., all]: how many groups changed within their rounds
    log10_bayes_factor: float | None  # at least one did, against none; None if none could
    pi_mean: float
    strategy_shares: dict[str, float]  # the mean of w
    theta2_mean: Floats  # [free player wins, draw, restricted player wins], over those that changed
    groups: tuple[PooledGroup, ...]  # one for each model given
    p_no_rock: float  # that no player had Rock, so that play was heavy in draws from round 1
    # [k = 1, ..., the longest game's n - 1]: the share of all the changes that came after round k.
    k_pmf_given_change: Floats

    @property
    def typical_change(self) -> int | None:
        """The median of k among the groups that changed. None if no group has two rounds."""
        return _median_round(self.k_pmf_given_change)

    @property
    def caveats(self) -> tuple[str, ...]:
        """Holds "never even" if the start without Rock is the likelier."""
        return ("never even",) if self.p_no_rock > 0.5 else ()

    @property
    def playing(self) -> int:
        """The number of groups with two rounds or more."""
        return len(self.changed_pmf) - 1


def _median_round(k_pmf: Floats) -> int | None:
    return quantiles(k_pmf, 0.5)[0] + 1 if len(k_pmf) else None


_TOO_SHORT = PooledGroup(0.0, 0.5, strategy=None, k_pmf_given_change=np.zeros(0))


def pool(models: Sequence[Posterior], checkpoint: Callable[[], None] = lambda: None) -> Pooled:
    """The class's posterior, from each group's own. They must share one prior.

    `checkpoint` is called between pieces of work, and may raise to cancel the rest.
    """
    limits.GROUPS.check(len(models))
    limits.POOLED_ROUNDS.check(sum(model.n for model in models))
    if any(model.prior != models[0].prior or model.categories != 3 for model in models):
        raise UserError("pooled games must share one prior, and have three categories")
    playing = [model for model in models if model.n > 1]
    if not playing:
        return _prior_only(len(models))

    timings = timing_priors(playing[0].prior, [model.n for model in playing])
    fits = []
    for model in playing:
        checkpoint()
        fits.append(StrategyFit(model, timings))
    pooled = _average_over_cases(fits, checkpoint)
    groups = iter(pooled.groups)
    return replace(pooled, groups=tuple(next(groups) if m.n > 1 else _TOO_SHORT for m in models))


def _average_over_cases(fits: list[StrategyFit], checkpoint: Callable[[], None]) -> Pooled:
    """The posterior of a class in which every group has two rounds."""
    # [start, timing]: the case's prior, times the likelihood if no group changed.
    log_unchanged = np.log(np.outer(STARTS_PRIOR, TIMINGS_PRIOR))
    log_unchanged += np.sum([fit.log_unchanged for fit in fits], axis=0)[:, None]
    log_late = np.stack([fit.log_late for fit in fits], axis=1)  # [timing, group]
    log_c = np.stack([fit.log_c for fit in fits], axis=2)  # [start, timing, group, strategy]
    likelihoods = {
        (start, timing): ClassLikelihood(log_late[timing], log_c[start, timing], checkpoint)
        for start in range(len(STARTS_PRIOR))
        for timing in range(len(TIMINGS_PRIOR))
    }
    cases = _cases_that_matter(likelihoods, log_unchanged)

    log_weight, log_changed = np.full_like(log_unchanged, -np.inf), np.full_like(log_c, -np.inf)
    for case, found in cases.items():
        log_weight[case] = log_unchanged[case] + found.log_integral
        log_changed[case] = log_weight[case] + found.log_p_changed
    log_total, weight = log_sum(log_weight), normalised(log_weight)

    def average(answer: Callable[[SharesPosterior], Floats | float]) -> Floats:
        parts = [weight[case] * answer(found) for case, found in cases.items()]
        return np.minimum(np.sum(parts, axis=0), 1)

    # The Bayes factor is the likelihood given some change, over the likelihood given none.
    prior_some = sum(
        p * likelihoods[0, timing].prior_p_some_changed() for timing, p in enumerate(TIMINGS_PRIOR)
    )
    log_some = log_total + math.log(average(lambda found: found.p_some_changed) / prior_some)
    groups, theta2_mean, k_pmf = _group_answers(fits, log_changed - log_total, checkpoint)
    return Pooled(
        changed_pmf=average(lambda found: found.changed_pmf),
        log10_bayes_factor=(log_some - log_sum(log_unchanged)) / math.log(10),
        pi_mean=float(average(lambda found: found.pi_mean)),
        strategy_shares=_by_name(average(lambda found: found.w_mean)),
        theta2_mean=theta2_mean,
        groups=groups,
        p_no_rock=min(float(weight[1].sum()), 1.0),
        k_pmf_given_change=k_pmf,
    )


def _cases_that_matter(
    likelihoods: dict[_Case, ClassLikelihood], log_unchanged: Floats
) -> dict[_Case, SharesPosterior]:
    """Integrate the cases, the most promising first. Skip any that could not move an answer."""
    bounds = {case: log_unchanged[case] + it.log_upper_bound() for case, it in likelihoods.items()}
    cases = {}
    # The weight of the cases so far, and the part of it in which each group changed.
    log_total: float = -math.inf
    log_changed: Floats | float = -math.inf
    for case in sorted(bounds, key=bounds.__getitem__, reverse=True):
        likelihood = likelihoods[case]
        # Some answers are "given that this group changed". A case with little weight can still
        # decide those, if a change in that group is far less likely in the other cases.
        least = min(log_total, (log_changed - likelihood.log_most_p_change).min())
        if bounds[case] > least + math.log(_NEGLIGIBLE):
            found = cases[case] = likelihood.posterior()
            log_weight = log_unchanged[case] + found.log_integral
            log_total = np.logaddexp(log_total, log_weight)
            log_changed = np.logaddexp(
                log_changed, log_weight + log_sum_over(found.log_p_changed, axis=1)
            )
    return cases


def _group_answers(
    fits: list[StrategyFit], log_changed: Floats, checkpoint: Callable[[], None]
) -> tuple[tuple[PooledGroup, ...], Floats, Floats]:
    """Each group's answer, then theta2's mean and k's distribution over all the changes.

    `log_changed` is [start, timing, group, strategy]: the log probability of each such change.
    """
    log_p_change = log_sum_over(log_changed, axis=(0, 1, 3))
    groups, theta2_mean, k_pmf = [], np.zeros(3), np.zeros(max(fit.rounds for fit in fits) - 1)
    for g, (fit, share) in enumerate(zip(fits, normalised(log_p_change), strict=True)):
        checkpoint()
        change, p_change = fit.change(log_changed[:, :, g]), min(math.exp(log_p_change[g]), 1.0)
        strategy = _by_name(change.strategy)
        groups.append(PooledGroup(p_change, change.p_a_free, strategy, change.k_pmf))
        theta2_mean += share * change.theta2_mean
        k_pmf[: fit.rounds - 1] += share * change.k_pmf
    return tuple(groups), theta2_mean, k_pmf


def _prior_only(groups: int) -> Pooled:
    """The answer for a class in which no group has two rounds."""
    shares = np.array(SHARES_PRIOR) / sum(SHARES_PRIOR)
    alpha = np.array([*KNOWN.values(), (1, 1, 1)])
    theta2_mean = shares @ (alpha / alpha.sum(axis=1, keepdims=True))
    return Pooled(
        changed_pmf=np.ones(1),
        log10_bayes_factor=None,
        pi_mean=0.5,
        strategy_shares=_by_name(shares),
        theta2_mean=theta2_mean,
        groups=(_TOO_SHORT,) * groups,
        p_no_rock=STARTS_PRIOR[1],
        k_pmf_given_change=np.zeros(0),
    )


def _by_name(values: Floats) -> dict[str, float]:
    return dict(zip(STRATEGIES, values.tolist(), strict=True))
