"""The class model: each group finds its own strategy, and the class shares how common each is.

A share pi of the groups ever catch on, and those take strategy j with probability w[j]. Against no
change, a group's likelihood is

    (1 - pi q)  +  pi * sum over j of w[j] C[j]

The first term is for no change within its rounds, with q the prior probability of k < n. The second
is for a change, and `strategies` works out its C. Given pi and w the groups are independent, so the
class's likelihood is their product, which `quadrature` integrates without sampling.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.inference.arrays import Floats, Ints, log_sum, normalised
from rps_tui.inference.exact import Posterior
from rps_tui.inference.quadrature import integrate
from rps_tui.inference.strategies import (
    KNOWN,
    SHARES_PRIOR,
    STRATEGIES,
    StrategyFit,
    fit_strategies,
    log_ratio_uneven,
)

LONG_RUN = 15  # So many equal outcomes in a row look more like a held key than like play.

_EXACT_COUNT_UP_TO = 60  # Groups. Past this, changed_pmf is averaged over _TYPICAL_NODES nodes.
_TYPICAL_NODES = 1_000
_CELLS_AT_ONCE = 40_000  # Groups times nodes: this fits a processor's cache.


@dataclass(frozen=True, eq=False)
class PooledGroup:
    """One group in the light of the whole class."""

    p_change: float  # that it changed within its rounds
    p_a_free_given_change: float
    strategy: dict[str, float] | None  # given that it changed; None with under two rounds
    k_pmf: Floats  # laid out like Posterior.k_pmf

    @property
    def p_a_free(self) -> float:
        """That A held the free card. A group that did not change gives no clue."""
        return 0.5 + self.p_change * (self.p_a_free_given_change - 0.5)


@dataclass(frozen=True, eq=False)
class Pooled:
    """The class's posterior. Games of under two rounds say nothing, and are not counted."""

    changed_pmf: Floats  # [0, 1, ..., all]: how many groups changed within their rounds
    log10_bayes_factor: float | None  # at least one did, against none; None if none could
    pi_mean: float
    strategy_shares: dict[str, float]  # the mean of w
    theta2_mean: Floats  # [free player wins, draw, restricted player wins], over those that changed
    groups: tuple[PooledGroup, ...]  # one for each model given
    caveats: tuple[str, ...] = ()

    @property
    def playing(self) -> int:
        """The number of groups with two rounds or more."""
        return len(self.changed_pmf) - 1


_TOO_SHORT = PooledGroup(p_change=0.0, p_a_free_given_change=0.5, strategy=None, k_pmf=np.ones(1))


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
    log_c = np.array([fit.log_c for fit in fits])
    posterior = _ClassPosterior(log_q, log_c, SHARES_PRIOR, checkpoint)
    log_factor = posterior.log_bayes_factor()

    log_changed = posterior.log_p_changed()
    groups = map(_pooled_group, fits, log_changed)
    theta2_means = np.array([fit.theta2_mean for fit in fits])
    never_even = _never_even(playing, log_q, log_c, log_factor, checkpoint)
    return Pooled(
        changed_pmf=posterior.changed_pmf(),
        log10_bayes_factor=log_factor / math.log(10),
        pi_mean=float(posterior.pi @ posterior.mass),
        strategy_shares=_by_name(posterior.w @ posterior.mass),
        theta2_mean=np.einsum("gj,gjr->r", normalised(log_changed), theta2_means),
        groups=tuple(next(groups) if model.n > 1 else _TOO_SHORT for model in models),
        caveats=("never even",) if never_even else (),
    )


def longest_run(codes: Ints) -> Ints:
    """The places of the longest run of equal outcomes. A missed round does not end a run."""
    places = np.flatnonzero(codes >= 0)
    runs = (list(run) for _, run in groupby(places.tolist(), codes.tolist().__getitem__))
    return np.array(max(runs, key=len, default=[]), dtype=np.int64)


class _ClassPosterior:
    """The posterior of pi and w, as masses on nodes, from log q [group] and log C [group, j]."""

    def __init__(
        self, log_q: Floats, log_c: Floats, w_prior: Sequence[float], checkpoint: Callable[[], None]
    ) -> None:
        self._log_q, self._checkpoint = log_q, checkpoint
        # C can lie far outside the range of a float. Beyond e^100 a group has surely changed, so
        # its row can be scaled down; if all are below e^-100 the odds only add, so all can be
        # scaled up. The Bayes factor is scaled back in logs.
        excess = np.maximum(log_c.max(axis=1, keepdims=True) - 100, 0)
        lift = max(-100 - log_c.max(), 0)
        self._log_c = log_c - excess
        self._c = np.exp(np.maximum(self._log_c + lift, -300))
        self._log_scale = float(excess.sum() - lift)
        self._coefficients = np.column_stack([np.ones(len(log_q)), -np.exp(log_q), self._c])

        nodes = integrate(self._log_likelihood, len(log_q), w_prior)
        self.pi, self.w, self.mass = nodes.pi, nodes.w, normalised(nodes.log_mass)
        self._log_total = log_sum(nodes.log_mass)

    def log_bayes_factor(self) -> float:
        """The log Bayes factor for "at least one group changed" against "none did"."""
        # Without data every likelihood ratio is 1, so C is q.
        prior = _ClassPosterior(self._log_q, self._log_q[:, None], (1.0,), self._checkpoint)
        return self._log_some_changed() - prior._log_some_changed()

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
        quantiles = (np.arange(_TYPICAL_NODES) + 0.5) / _TYPICAL_NODES
        chosen = order[np.searchsorted(np.cumsum(self.mass[order]), quantiles)]
        return chosen, np.full(_TYPICAL_NODES, 1 / _TYPICAL_NODES)

    def _log_some_changed(self) -> float:
        """The log of the integral without its term for "no group changed".

        Subtracting that term would lose every digit where it is nearly the whole.
        """
        p_some = 0.0
        for nodes in self._pieces(len(self.pi)):
            with np.errstate(divide="ignore"):  # A group that surely changed gives log(0).
                log_p_none = np.log1p(-self._p_change(nodes)).sum(axis=0)
            p_some -= self.mass[nodes] @ np.expm1(log_p_none)
        return self._log_total + math.log(p_some) + self._log_scale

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
    """Average a group's answers under each strategy, weighted by the strategy's probability."""
    p_change, strategy = min(math.exp(log_sum(log_changed)), 1.0), normalised(log_changed)
    return PooledGroup(
        p_change=p_change,
        p_a_free_given_change=min(float(strategy @ fit.p_a_free), 1.0),
        strategy=_by_name(strategy),
        k_pmf=np.append(np.minimum(p_change * strategy @ fit.k_pmf, 1), 1 - p_change),
    )


def _never_even(
    models: list[Posterior],
    log_q: Floats,
    log_c: Floats,
    log_factor: float,
    checkpoint: Callable[[], None],
) -> bool:
    """Whether the evidence of a change is explained about as well by many draws from round 1.

    Groups with a long run are set aside: only a change explains one, whatever the others did.
    """
    kept = [g for g, model in enumerate(models) if len(longest_run(model.codes)) < LONG_RUN]
    if not kept:
        return False
    log_ratios = np.array([[log_ratio_uneven(models[g])] for g in kept])
    rival = _ClassPosterior(np.zeros(len(kept)), log_ratios, (1.0,), checkpoint).log_bayes_factor()
    if rival <= 0:  # It cannot be a third of a Bayes factor that is above 3.
        return False
    if len(kept) < len(models):
        rest = _ClassPosterior(log_q[kept], log_c[kept], SHARES_PRIOR, checkpoint)
        log_factor = rest.log_bayes_factor()
    return math.log(3) < log_factor <= rival + math.log(3)


def _prior_only(groups: int) -> Pooled:
    """The answer for a class in which no group has two rounds."""
    shares = np.array(SHARES_PRIOR) / sum(SHARES_PRIOR)
    alpha = np.array([*KNOWN.values(), (1, 1, 1)])
    theta2_mean = shares @ (alpha / alpha.sum(axis=1, keepdims=True))
    return Pooled(np.ones(1), None, 0.5, _by_name(shares), theta2_mean, (_TOO_SHORT,) * groups)


def _by_name(values: Floats) -> dict[str, float]:
    return dict(zip(STRATEGIES, values.tolist(), strict=True))
