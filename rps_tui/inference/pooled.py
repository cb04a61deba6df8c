"""The class model: each group finds its own strategy, and the class shares how common each is.

A share pi of the groups ever catch on, and those take strategy j with probability w[j]. Against no
change, a group's likelihood is

    (1 - pi q)  +  pi * sum over j of w[j] C[j]

The first term is for no change within its rounds, with q the prior probability of k < n. The second
is for a change, and `strategies` works out its C. Given pi and w the groups are independent, so the
class's likelihood is their product, which `quadrature` integrates without sampling.

All that is worked out once for each way in which the class may have started, and the answers are
averaged by the starts' posterior.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.inference.arrays import Floats, Ints, log_sum, normalised, quantiles
from rps_tui.inference.exact import Posterior
from rps_tui.inference.quadrature import integrate
from rps_tui.inference.strategies import (
    KNOWN,
    SHARES_PRIOR,
    STARTS_PRIOR,
    STRATEGIES,
    StrategyFit,
    fit_strategies,
)

_EXACT_COUNT_UP_TO = 60  # Groups. Past this, changed_pmf is averaged over _TYPICAL_NODES nodes.
_TYPICAL_NODES = 1_000
_NEGLIGIBLE = 1e-11  # A start whose share of every answer is below this is left out.
_CELLS_AT_ONCE = 40_000  # Groups times nodes: this fits a processor's cache.


@dataclass(frozen=True, eq=False)
class PooledGroup:
    """One group in the light of the whole class."""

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

    fits = []
    for model in playing:
        checkpoint()
        fits.append(fit_strategies(model))
    log_q = np.array([log_sum(model.log_h[:-1]) for model in playing])
    pooled = _average_over_starts(fits, log_q, checkpoint)
    groups = iter(pooled.groups)
    return replace(pooled, groups=tuple(next(groups) if m.n > 1 else _TOO_SHORT for m in models))


def _average_over_starts(
    fits: list[StrategyFit], log_q: Floats, checkpoint: Callable[[], None]
) -> Pooled:
    """The posterior of a class in which every group has two rounds."""
    # [start]: its prior, times the likelihood if no group changed.
    log_unchanged = np.log(STARTS_PRIOR) + sum(fit.log_unchanged for fit in fits)
    log_c = np.stack([fit.log_c for fit in fits], axis=1)  # [start, group, j]
    starts = _starts_that_matter(log_unchanged, log_q, log_c, checkpoint)

    log_weight, log_some = np.full((2, len(log_c)), -np.inf)
    log_changed = np.full_like(log_c, -np.inf)
    for s, start in starts.items():
        log_weight[s] = log_unchanged[s] + start.log_integral
        log_some[s] = log_unchanged[s] + start.log_some_changed()
        log_changed[s] = log_weight[s] + start.log_p_changed
    log_changed -= log_sum(log_weight)
    weight = normalised(log_weight)

    def average(answer: Callable[[_ClassPosterior], Floats]) -> Floats:
        parts = [weight[s] * answer(starts[s]) for s in starts if weight[s] > _NEGLIGIBLE]
        return np.minimum(np.sum(parts, axis=0), 1)

    # Without data every likelihood ratio is 1, so C is q.
    log_prior_some = _ClassPosterior(log_q, log_q[:, None], (1.0,), checkpoint).log_some_changed()
    log_factor = log_sum(log_some) - log_prior_some - log_sum(log_unchanged)
    theta2_means = np.array([fit.theta2_mean for fit in fits])
    groups = tuple(map(_pooled_group, fits, log_changed.swapaxes(0, 1)))
    k_pmf = np.zeros(max(len(group.k_pmf_given_change) for group in groups))
    for group, share in zip(groups, normalised(log_changed).sum(axis=(0, 2)), strict=True):
        k_pmf[: len(group.k_pmf_given_change)] += share * group.k_pmf_given_change
    return Pooled(
        changed_pmf=average(_ClassPosterior.changed_pmf),
        log10_bayes_factor=log_factor / math.log(10),
        pi_mean=float(average(lambda start: start.pi @ start.mass)),
        strategy_shares=_by_name(average(lambda start: start.w @ start.mass)),
        theta2_mean=np.einsum("sgj,gsjr->r", normalised(log_changed), theta2_means),
        groups=groups,
        p_no_rock=float(weight[1]),
        k_pmf_given_change=k_pmf,
    )


def _starts_that_matter(
    log_unchanged: Floats, log_q: Floats, log_c: Floats, checkpoint: Callable[[], None]
) -> "dict[int, _ClassPosterior]":
    """Integrate under each start, unless even its best case could not move an answer."""
    # Whatever pi and w are, a group's likelihood is at most 1, or 1 - q + its largest C.
    with np.errstate(divide="ignore"):  # q can be 1.
        log_late = np.log1p(-np.minimum(np.exp(log_q), 1))
    best_case = log_unchanged + np.logaddexp(log_late, log_c.max(axis=2)).clip(0).sum(axis=1)
    starts, floor = {}, -math.inf
    for s in np.argsort(-best_case).tolist():
        if best_case[s] > floor:
            start = starts[s] = _ClassPosterior(log_q, log_c[s], SHARES_PRIOR, checkpoint)
            # Some answers are "given that this group changed", so the least likely change counts.
            rarest = start.log_p_changed.max(axis=1).min()
            floor = log_unchanged[s] + start.log_integral + rarest + math.log(_NEGLIGIBLE)
    return starts


class _ClassPosterior:
    """The posterior of pi and w under one start, as masses on nodes.

    It is made from log q [group] and log C [group, j].
    """

    def __init__(
        self, log_q: Floats, log_c: Floats, w_prior: Sequence[float], checkpoint: Callable[[], None]
    ) -> None:
        self._checkpoint = checkpoint
        # C can lie far outside the range of a float. Beyond e^100 a group has surely changed, so
        # its row can be scaled down; if all are below e^-100 the odds only add, so all can be
        # scaled up. The Bayes factor is scaled back in logs.
        excess = np.maximum(log_c.max(axis=1, keepdims=True) - 100, 0)
        lift = max(-100 - log_c.max(), 0)
        self._log_c = log_c - excess
        self._c = np.exp(np.maximum(self._log_c + lift, -300))
        self._lift = float(lift)
        self._coefficients = np.column_stack([np.ones(len(log_q)), -np.exp(log_q), self._c])

        nodes = integrate(self._log_likelihood, len(log_q), w_prior)
        self.pi, self.w, self.mass = nodes.pi, nodes.w, normalised(nodes.log_mass)
        self.log_integral = log_sum(nodes.log_mass) + float(excess.sum())

    @cached_property
    def log_p_changed(self) -> Floats:
        """[group, j]: log P(it changed within its rounds, to strategy j)."""
        mean = np.zeros_like(self._c)  # of pi w[j] / likelihood: the probability is C[j] times it
        for nodes in self._pieces(len(self.pi)):
            pi, w = self.pi[nodes], self.w[:, nodes]
            mean += (1 / self._likelihood(pi, w)) @ (self.mass[nodes] * pi * w).T
        return self._log_c + np.log(mean)

    def changed_pmf(self) -> Floats:
        """[0, 1, ..., all]: the posterior of the number of groups that changed.

        At each node the groups are independent coins, so add them one by one and count the heads.
        """
        groups = len(self._c)
        chosen, mass = np.arange(len(self.pi)), self.mass
        if groups > _EXACT_COUNT_UP_TO:
            chosen, mass = self._typical_nodes()
        total = np.zeros(groups + 1)
        for nodes in self._pieces(len(chosen)):
            coins = self._p_change(chosen[nodes])
            pmf = np.zeros((groups + 1, coins.shape[1]))
            pmf[0] = mass[nodes]
            for g, coin in enumerate(coins):
                heads = pmf[: g + 1] * coin
                pmf[: g + 1] -= heads
                pmf[1 : g + 2] += heads
            total += pmf.sum(axis=1)
        return total / total.sum()

    def _typical_nodes(self) -> tuple[Ints, Floats]:
        """Nodes and their masses, at evenly spaced quantiles of the expected number of changes."""
        expected = [self._p_change(nodes).sum(axis=0) for nodes in self._pieces(len(self.pi))]
        order = np.argsort(np.concatenate(expected))
        marks = (np.arange(_TYPICAL_NODES) + 0.5) / _TYPICAL_NODES
        chosen = order[np.searchsorted(np.cumsum(self.mass[order]), marks)]
        return chosen, np.full(_TYPICAL_NODES, 1 / _TYPICAL_NODES)

    def log_some_changed(self) -> float:
        """The log of the integral without its term for "no group changed".

        Subtracting that term would lose every digit where it is nearly the whole.
        """
        p_some = 0.0
        for nodes in self._pieces(len(self.pi)):
            with np.errstate(divide="ignore"):  # A group that surely changed gives log(0).
                log_p_none = np.log1p(-self._p_change(nodes)).sum(axis=0)
            p_some -= self.mass[nodes] @ np.expm1(log_p_none)
        return self.log_integral + math.log(p_some) - self._lift

    def _p_change(self, nodes: slice | Ints) -> Floats:
        """[group, node]: the probability of a change, were pi and w known."""
        pi, w = self.pi[nodes], self.w[:, nodes]
        return np.minimum(self._c @ (pi * w) / self._likelihood(pi, w), 1)

    def _likelihood(self, pi: Floats, w: Floats) -> Floats:
        """[group, node]: 1 - pi q + sum of pi w[j] C[j], as one matrix product."""
        return self._coefficients @ np.vstack([np.ones_like(pi), pi, pi * w])

    def _log_likelihood(self, pi: Floats, w: Floats) -> Floats:
        """[node]: the log likelihood of the whole class."""
        pieces = (self._likelihood(pi[nodes], w[:, nodes]) for nodes in self._pieces(len(pi)))
        return np.concatenate([np.log(piece).sum(axis=0) for piece in pieces])

    def _pieces(self, nodes: int) -> Iterator[slice]:
        """Slices that cover the nodes, with a chance to cancel before each."""
        step = _CELLS_AT_ONCE // len(self._c)
        for start in range(0, nodes, step):
            self._checkpoint()
            yield slice(start, start + step)


def _pooled_group(fit: StrategyFit, log_changed: Floats) -> PooledGroup:
    """Average a group's answers over [start, strategy], by the probability of a change to each."""
    share = normalised(log_changed)
    return PooledGroup(
        p_change=min(math.exp(log_sum(log_changed)), 1.0),
        p_a_free_given_change=min(float((share * fit.p_a_free).sum()), 1.0),
        strategy=_by_name(np.minimum(share.sum(axis=0), 1)),
        k_pmf_given_change=np.minimum(np.tensordot(share, fit.k_pmf), 1),
    )


def _prior_only(groups: int) -> Pooled:
    """The answer for a class in which no group has two rounds."""
    shares = np.array(SHARES_PRIOR) / sum(SHARES_PRIOR)
    alpha = np.array([*KNOWN.values(), (1, 1, 1)])
    theta2_mean = shares @ (alpha / alpha.sum(axis=1, keepdims=True))
    too_short = (_TOO_SHORT,) * groups
    return Pooled(
        np.ones(1),
        None,
        0.5,
        _by_name(shares),
        theta2_mean,
        too_short,
        STARTS_PRIOR[1],
        np.zeros(0),
    )


def _by_name(values: Floats) -> dict[str, float]:
    return dict(zip(STRATEGIES, values.tolist(), strict=True))
