"""How many groups change, and to what, if the class's start and timing are known.

A share pi of the groups ever change their play, and those take strategy j with probability w[j].
So there are five kinds of group, with the shares x = (1 - pi, pi w[0], ..., pi w[3]). Compared with
no change, a group's likelihood is

    x[0]  +  sum over j of x[j + 1] * (1 - q + C[j])

Here 1 - q is the prior probability that a change comes too late to be seen, and C[j], which
`strategies` works out, is for a change that is seen. Given x the groups are independent, so the
class's likelihood is their product, which `quadrature` integrates without sampling.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from rps_tui.inference.arrays import Floats, log_sum, normalised
from rps_tui.inference.quadrature import Nodes, integrate, pi_rule
from rps_tui.inference.strategies import SHARES_PRIOR

_EXACT_COUNT_UP_TO = 60  # Groups. Past this, changed_pmf is averaged over _TYPICAL_NODES nodes.
_TYPICAL_NODES = 1_000
_CELLS_AT_ONCE = 60_000  # Groups times nodes: this fits a processor's cache.
# Logs are slow, so this many likelihoods are multiplied before one is taken. None is less than
# the least x on the grid, about 1e-16, so the product cannot underflow.
_FACTORS_A_LOG = 16


@dataclass(frozen=True, eq=False)
class SharesPosterior:
    """What the class's games say under one start and one timing."""

    log_integral: float  # the log of the mean likelihood, compared with no change in any group
    pi_mean: float
    w_mean: Floats  # [strategy]
    changed_pmf: Floats  # [0, 1, ..., all]: how many groups changed within their rounds
    p_some_changed: float
    log_p_changed: Floats  # [group, strategy]: that it changed within its rounds, to that strategy


class ClassLikelihood:
    """The likelihood of x, made from log(1 - q) for each group and log C [group, strategy]."""

    def __init__(self, log_late: Floats, log_c: Floats, checkpoint: Callable[[], None]) -> None:
        self._checkpoint = checkpoint
        self._groups = len(log_late)
        self._log_late = log_late
        log_rows = np.column_stack([np.zeros(self._groups), np.logaddexp(log_late[:, None], log_c)])
        # C can lie far outside the range of a float, so each row is divided by its largest entry.
        log_scale = log_rows.max(axis=1, keepdims=True)
        self._rows = np.exp(log_rows - log_scale)  # [group, kind]
        self._log_c = log_c - log_scale
        self._c = np.exp(self._log_c)
        self._log_scale = float(log_scale.sum())
        # [group]: its probability of a change is highest if all groups take its best strategy.
        self.log_most_p_change: Floats = (log_c - log_rows[:, 1:]).max(axis=1)

    def log_upper_bound(self) -> float:
        """A number that the log likelihood never exceeds, and so nor does `log_integral`.

        The EM algorithm climbs towards the one peak. By Jensen's inequality, the peak is at most
        `gap` above any point on the way.
        """
        x = np.full(self._rows.shape[1], 1 / self._rows.shape[1])
        for _ in range(500):
            likelihood = self._rows @ x
            slope = (1 / likelihood) @ self._rows / self._groups
            gap = self._groups * math.log(slope.max())
            if gap < 1:
                break
            x *= slope
        return float(np.log(likelihood).sum()) + gap + self._log_scale

    def posterior(self) -> SharesPosterior:
        """Integrate over pi and w."""
        nodes = integrate(self._log_likelihood, self._groups, SHARES_PRIOR)
        x, mass = nodes.x, normalised(nodes.log_mass)
        # Given x, a group changed to strategy j with probability C[j] x[j + 1] / its likelihood.
        mean_over_c = np.zeros_like(self._c)
        expected_changes = np.empty_like(mass)
        for piece in self._pieces(len(mass)):
            inverse = 1 / (self._rows @ x[:, piece])
            mean_over_c += inverse @ (mass[piece] * x[1:, piece]).T
            expected_changes[piece] = (self._c.T @ inverse * x[1:, piece]).sum(axis=0)
        if self._groups <= _EXACT_COUNT_UP_TO:
            changed_pmf = self._changed_pmf(x, mass)
        else:
            changed_pmf = self._changed_pmf(*_typical_nodes(x, mass, expected_changes))
        pi = 1 - x[0]
        return SharesPosterior(
            log_integral=log_sum(nodes.log_mass) + self._log_scale,
            pi_mean=float(pi @ mass),
            w_mean=x[1:] @ (mass / pi),
            changed_pmf=changed_pmf,
            p_some_changed=float(mass @ self._p_some_changed(nodes)),
            log_p_changed=self._log_c + np.log(mean_over_c),
        )

    def prior_p_some_changed(self) -> float:
        """The probability, before any game is seen, that some group changes within its rounds."""
        pi, log_weights = pi_rule(self._groups)
        return float(np.exp(log_weights) @ -np.expm1(self._log_prior_none(1 - pi)))

    def _p_some_changed(self, nodes: Nodes) -> Floats:
        """[node]: the probability that some group changed, if x is known."""
        never, places = np.unique(nodes.x[0], return_inverse=True)
        log_none = self._log_prior_none(never)[places] - nodes.log_likelihood - self._log_scale
        return -np.expm1(log_none.clip(max=0))

    def _log_prior_none(self, never: Floats) -> Floats:
        """The log prior probability that no group changes within its rounds, for each x[0]."""
        return np.log(never + np.outer(np.exp(self._log_late), 1 - never)).sum(axis=0)

    def _changed_pmf(self, x: Floats, mass: Floats) -> Floats:
        """[0, 1, ..., all]: the posterior of the number of groups that changed.

        At each node the groups are independent coins, so add them one by one and count the heads.
        """
        total = np.zeros(self._groups + 1)
        for piece in self._pieces(len(mass)):
            coins = np.minimum(self._c @ x[1:, piece] / (self._rows @ x[:, piece]), 1)
            pmf = np.zeros((self._groups + 1, coins.shape[1]))
            pmf[0] = mass[piece]
            for g, coin in enumerate(coins):
                heads = pmf[: g + 1] * coin
                pmf[: g + 1] -= heads
                pmf[1 : g + 2] += heads
            total += pmf.sum(axis=1)
        return total / total.sum()

    def _log_likelihood(self, x: Floats) -> Floats:
        """[node]: the log likelihood of the whole class, without the rows' scale."""
        # x adds up to 1, so a row of ones is a factor of 1.
        padding = np.ones((-self._groups % _FACTORS_A_LOG, len(x)))
        rows = np.vstack([self._rows, padding])
        result = np.empty(x.shape[1])
        for piece in self._pieces(len(result)):
            factors = (rows @ x[:, piece]).reshape(_FACTORS_A_LOG, len(rows) // _FACTORS_A_LOG, -1)
            result[piece] = np.log(factors.prod(axis=0)).sum(axis=0)
        return result

    def _pieces(self, nodes: int) -> Iterator[slice]:
        """Slices that cover the nodes, with a chance to cancel before each."""
        step = _CELLS_AT_ONCE // self._groups
        for start in range(0, nodes, step):
            self._checkpoint()
            yield slice(start, start + step)


def _typical_nodes(x: Floats, mass: Floats, expected_changes: Floats) -> tuple[Floats, Floats]:
    """Nodes of equal mass, at evenly spaced quantiles of the expected number of changes."""
    order = np.argsort(expected_changes)
    marks = (np.arange(_TYPICAL_NODES) + 0.5) / _TYPICAL_NODES
    chosen = order[np.searchsorted(np.cumsum(mass[order]), marks)]
    return x[:, chosen], np.full(_TYPICAL_NODES, 1 / _TYPICAL_NODES)
