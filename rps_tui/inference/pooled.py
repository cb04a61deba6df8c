"""The class model: many games that share theta2 and pi, the share of groups that ever change.

Each group has its own theta1 and k, and either of its end categories may be the one that gains.
Given theta2 and pi the groups are independent, so the posterior is an integral in three
dimensions, and needs no sampling.

It has two parts. If no group changed within its rounds, the data say nothing of theta2, and every
likelihood here is measured against that case. The rest, "some group changed", is integrated
by itself, so that the Bayes factor keeps its digits however small either part is.

The model is in `_Groups` here and in `change_ratio`. The other two files, `simplex` and `panels`,
only choose the points of theta2 at which to work it out, and can be skipped.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.polynomial import legendre
from scipy.special import expit, roots_legendre

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.inference.arrays import Floats, log_sum, normalised
from rps_tui.inference.change_ratio import ChangeRatio
from rps_tui.inference.exact import Posterior
from rps_tui.inference.simplex import Grid, fit_grid

CDF_GRID = np.linspace(0, 1, 201)

_RATIOS_AT_ONCE = 8_000_000  # Groups times nodes: this bounds the memory.
_ODDS_AT_ONCE = 50_000  # Groups times nodes times values of pi: this fits a processor's cache.


@dataclass(frozen=True, eq=False)
class Pooled:
    """theta2 is (free wins, draw, restricted wins), the free player being whoever gains."""

    log10_bayes_factor: float | None  # None when no group has two rounds
    prior_p_change: float
    p_change: float  # that at least one group changed within its rounds
    pi_mean: float
    theta2_mean: Floats  # [category]
    group_p_change: Floats  # [group]
    group_p_a_free: Floats  # [group]: that category 0 is the free player's wins
    group_k_pmf: tuple[Floats, ...]  # each laid out like Posterior.k_pmf
    pi_cdf: Floats  # [point of CDF_GRID]
    theta2_cdf: Floats  # [category, point of CDF_GRID]


def pool(
    models: Sequence[Posterior],
    fineness: float = 1.0,
    *,
    checkpoint: Callable[[], None] = lambda: None,
) -> Pooled:
    """The class's posterior, from each group's own. They must share one prior.

    `fineness` multiplies the number of nodes in each dimension. `checkpoint` is called between
    pieces of work, and may raise to cancel the rest.
    """
    _check(models)
    playing = [model for model in models if model.n > 1]
    a, trials = float(models[0].prior_alpha[1, 0]), sum(model.n for model in playing)
    # Twice the nodes that its integral needs, so that the density of pi can be drawn through them.
    pi_nodes = min(len(playing), 4 * math.sqrt(len(playing)) + 4) + 2
    ratios = [ChangeRatio(model, checkpoint) for model in playing]
    groups = _Groups(ratios, max(round(pi_nodes * fineness), 2), checkpoint)

    log_prior_total, theta2_mean, theta2_cdf = _theta2_prior(a, fineness)
    pi_mass = normalised(groups.log_none)
    log10_bayes_factor, prior_p_change, p_change = None, 0.0, 0.0
    changes: list[Floats] = []

    if playing:
        # Finding where theta2 lies takes only a rough sum over pi.
        scouts = _Groups(ratios, math.ceil(pi_nodes / 4), checkpoint)
        grid, log_scale = fit_grid(a, trials, scouts.log_likelihood)
        grid = grid.finer(fineness)
        mass, pi_mass_if_some, changes = groups.posterior(grid, log_scale)
        total = float(mass.sum())
        log_some = log_scale + math.log(total) - log_prior_total

        log_prior_some = groups.log_prior_some()
        log10_bayes_factor = (log_some - log_prior_some) / math.log(10)
        prior_p_change = min(math.exp(log_prior_some), 1.0)
        p_change = float(expit(log_some - log_sum(groups.log_none)))

        mass /= total
        theta2_mean = theta2_mean + p_change * (grid.mean(mass) - theta2_mean)
        theta2_cdf = theta2_cdf + p_change * (grid.cdf(mass, CDF_GRID) - theta2_cdf)
        pi_mass += p_change * (pi_mass_if_some / total - pi_mass)
        changes = [change * (p_change / total) for change in changes]

    found = iter(changes)
    by_group = [next(found) if model.n > 1 else np.zeros((2, 0)) for model in models]
    by_way = np.array([change.sum(axis=1) for change in by_group])
    group_p_change = np.minimum(by_way.sum(axis=1), 1)
    return Pooled(
        log10_bayes_factor=log10_bayes_factor,
        prior_p_change=prior_p_change,
        p_change=p_change,
        pi_mean=float(groups.pi @ pi_mass),
        theta2_mean=theta2_mean.copy(),
        group_p_change=group_p_change,
        # A group that did not change says nothing of who held which card.
        group_p_a_free=np.clip((1 + by_way[:, 0] - by_way[:, 1]) / 2, 0, 1),
        group_k_pmf=tuple(
            np.r_[np.minimum(change.sum(axis=0), 1), 1 - p]
            for change, p in zip(by_group, group_p_change, strict=True)
        ),
        pi_cdf=_tidy(_cdf_through(groups.pi, pi_mass)),
        theta2_cdf=_tidy(theta2_cdf),
    )


def _check(models: Sequence[Posterior]) -> None:
    if not models:
        raise UserError("a class needs 1 group or more")
    limits.GROUPS.check(len(models))
    limits.POOLED_ROUNDS.check(sum(model.n for model in models))
    if any(model.prior != models[0].prior or model.categories != 3 for model in models):
        raise UserError("pooled games must share one prior, and have three categories")


@lru_cache(maxsize=8)
def _theta2_prior(a: float, fineness: float) -> tuple[float, Floats, Floats]:
    """The log of the prior's total weight on any grid, its mean and its CDFs."""
    # It is cheap, so it can have nodes to spare.
    grid = fit_grid(a, 0, lambda grid: np.zeros_like(grid.log_weights))[0].finer(2 * fineness)
    mass = normalised(grid.log_weights)
    return log_sum(grid.log_weights), grid.mean(mass), grid.cdf(mass, CDF_GRID)


class _Groups:
    """The groups' likelihoods multiplied together, at Gauss-Legendre nodes for pi.

    With q a group's P(k < n) and C its ChangeRatio, its likelihood is 1 - pi q + pi C. That is
    (1 - pi q)(1 + odds), where odds = pi C / (1 - pi q) are its posterior odds of a change.
    """

    def __init__(
        self, ratios: list[ChangeRatio], nodes: int, checkpoint: Callable[[], None]
    ) -> None:
        z, weights = roots_legendre(nodes)
        self.pi: Floats = (z + 1) / 2
        self._checkpoint = checkpoint
        self._ratios = ratios
        self._log_q = np.array([ratio.log_prior for ratio in ratios])
        unchanged = 1 - np.outer(np.exp(self._log_q), self.pi)
        self._odds_factor = self.pi / unchanged  # [group, pi]
        self.log_none: Floats = np.log(weights / 2) + np.log(unchanged).sum(axis=0)  # [pi]

    def log_prior_some(self) -> float:
        """log P(some group changes within its rounds). Without data, C is q."""
        return log_sum(self._log_some(self._log_q[:, None])[0])

    def log_likelihood(self, grid: Grid) -> Floats:
        """[x, v]: the log probability that some group changed, times the likelihood."""
        logs = [
            np.logaddexp.reduce(self._log_some(log_ratios[:, nodes])[0])
            for _, log_ratios in self._bands(grid)
            for nodes in self._chunks(log_ratios.shape[1])
        ]
        return np.concatenate(logs).reshape(grid.log_weights.shape)

    def posterior(self, grid: Grid, log_scale: float) -> tuple[Floats, Floats, list[Floats]]:
        """Where some group changed, the mass by [x, v], by [pi] and by each group's [way round, k].

        All are divided by exp(log_scale), which should be near their total.
        """
        by_node, by_pi = [], np.zeros(len(self.pi))
        by_term = [np.zeros(1)] * len(self._ratios)
        for rows, log_ratios in self._bands(grid):
            log_weights = grid.log_weights[rows].ravel() - log_scale
            changed = np.empty_like(log_ratios)
            for nodes in self._chunks(log_ratios.shape[1]):
                log_some, odds, p_some = self._log_some(log_ratios[:, nodes])
                mass = np.exp(np.maximum(log_some + log_weights[nodes], -200))
                by_node.append(mass.sum(axis=0))
                by_pi += mass.sum(axis=1)
                odds /= 1 + odds
                changed[:, nodes] = np.einsum("gpn,pn->gn", odds, mass / p_some)
            x, shape = grid.x[rows], (-1, len(grid.v))
            for g, ratio in enumerate(self._ratios):
                log_ratio, mass = log_ratios[g].reshape(shape), changed[g].reshape(shape)
                by_term[g] = by_term[g] + ratio.share_out(x, grid.v, log_ratio, mass)
        return np.concatenate(by_node).reshape(grid.log_weights.shape), by_pi, by_term

    def _log_some(self, log_ratios: Floats) -> tuple[Floats, Floats, Floats]:
        """log(prod(1 + odds) - 1) + log_none by [pi, node], then the odds and P(some changed)."""
        # Odds that are all tiny only add up, and huge odds only multiply. So either kind can be
        # moved into the range of a float, and the move undone in logs.
        lift = np.maximum(-40 - log_ratios.max(axis=0), 0)
        excess = np.maximum(log_ratios - 100, 0).sum(axis=0)
        odds = np.exp(np.clip(log_ratios + lift, -200, 100))[:, None] * self._odds_factor[..., None]
        log_product = np.log1p(odds).sum(axis=0)
        p_some = -np.expm1(-log_product)
        log_some = self.log_none[:, None] + log_product + np.log(p_some) + excess - lift
        return log_some, odds, p_some

    def _bands(self, grid: Grid) -> Iterator[tuple[slice, Floats]]:
        """Some rows of the grid at a time, with every log C on them by [group, node]."""
        step = max(_RATIOS_AT_ONCE // (len(self._ratios) * len(grid.v)), 1)
        for start in range(0, len(grid.x), step):
            rows = slice(start, start + step)
            logs = [ratio.log_ratio(grid.x[rows], grid.v).ravel() for ratio in self._ratios]
            yield rows, np.array(logs)

    def _chunks(self, nodes: int) -> Iterator[slice]:
        step = max(_ODDS_AT_ONCE // self._odds_factor.size, 16)
        for start in range(0, nodes, step):
            self._checkpoint()
            yield slice(start, start + step)


def _cdf_through(nodes: Floats, mass: Floats) -> Floats:
    """The CDF of the polynomial density that has these masses at Gauss-Legendre nodes."""
    degrees = np.arange(len(nodes))
    density = mass @ legendre.legvander(2 * nodes - 1, len(nodes) - 1) * (degrees + 0.5)
    cdf = legendre.legval(2 * CDF_GRID - 1, legendre.legint(density, lbnd=-1))
    return np.asarray(cdf, dtype=float)


def _tidy(cdf: Floats) -> Floats:
    """Without the ripples of interpolation: from exactly 0 to exactly 1, and never falling."""
    cdf = np.maximum.accumulate(np.clip(cdf / cdf[..., -1:], 0, 1), axis=-1)
    cdf[..., 0] = 0
    return cdf
