"""Compares a student's draws with a target: the exact posterior, or what a mistake would give.

Each comparison is about one event, such as k <= 40. A binomial test compares the share of draws in
which the event happens with its probability. Draws depend on one another, so the test counts the
event's effective sample size (ESS) as its number of trials.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from rps_tui.homework.checking.mistakes import Target
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.diagnostics import ess
from rps_tui.inference.marginals import marginal

Column = tuple[int, int]  # A theta's side and outcome, both from 0.
Thetas = Mapping[Column, Floats]  # Each is [chain, draw].

# A smaller difference may be a burn-in that was kept, or a rare mode not yet visited.
LEAST_DIFFERENCE = 0.01
# The chances of rejecting a right sampler, each shared evenly among its events.
_K_RISK, _THETA_RISK, _PAIRING_RISK = 0.004, 0.002, 0.0005
_NAMING_RISK = 0.005  # Of withholding the right name, in the one test that only names must pass.
_K_LEVELS = np.array([0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98])
_THETA_LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
_MOST_K_PAIRED = 500


class _Event:
    """An event such as k <= 40, with the draws in which it happened.

    Its ESS is slow to work out, so that is done only when needed, and kept for the next target.
    """

    def __init__(self, happened: NDArray[np.bool_], k_ess: float) -> None:
        self._happened, self._k_ess = happened, k_ess
        self._share = float(happened.mean())

    @cached_property
    def _size(self) -> float:
        # An event that never or always happens tells nothing of its own autocorrelation.
        return (0 < self._share < 1 and ess(self._happened, "mean")) or self._k_ess

    def fits(self, low: float, high: float, risk: float) -> bool:
        """Whether the event's share of the draws could come from a probability in this range.

        `risk` is the chance of answering False by mistake. A share of 0.52 fits 0.5 in 1,000
        independent draws, but not in 100,000.
        """
        p = min(max(self._share, low), high)
        return (
            abs(self._share - p) < LEAST_DIFFERENCE
            or _p_value(self._share, p, self._happened.size) > risk
            or _p_value(self._share, p, self._size) > risk
        )


class _ThetaColumn:
    """The draws of one theta, and the events that it lies at or below some of its quantiles."""

    def __init__(self, values: Floats, k_ess: float) -> None:
        self.are_chances = bool(np.all((values >= 0) & (values <= 1)))
        self.cuts = np.quantile(values, _THETA_LEVELS)
        self.events = [_Event(values <= cut, k_ess) for cut in self.cuts]
        rounded = (d for d in (1, 2) if np.allclose(values, values.round(d), 0, 1e-7))
        self.decimals = next(rounded, 3)  # That it may have been rounded to.
        self.rounding = 0.5 / 10**self.decimals


class Comparison:
    """The draws, prepared for comparison with any target. `k` is [chain, draw], from 0 to n."""

    def __init__(
        self, k: Ints, theta: Thetas, k_ess: float, right: Target, suspects: Sequence[Target]
    ) -> None:
        self.theta, self._k, self._k_ess = theta, k, k_ess
        self.pmf = np.bincount(k.ravel(), minlength=len(right.pmf)) / k.size
        self._k_sets = _k_sets(right, suspects)
        self._k_events = [_Event(values[k], k_ess) for values in self._k_sets]
        self._columns = {at: _ThetaColumn(values, k_ess) for at, values in theta.items()}

    def log_likelihood(self, target: Target) -> float:
        """The log likelihood of the draws of k under a target, scaled to their ESS.

        A small amount is added to each probability, so that one stray draw cannot rule a target
        out.
        """
        return self._k_ess * float(self.pmf @ np.log(target.pmf + 1e-6))

    def k_fits(self, target: Target) -> bool:
        """Whether the draws of k pass the test of every event."""
        return all(
            event.fits(p - target.error, p + target.error, _K_RISK / len(self._k_events))
            for event, p in zip(self._k_events, self._k_sets @ target.pmf, strict=True)
        )

    def k_fits_closely(self, target: Target) -> bool:
        """Whether k fits, and also passes a test of the values that look too common in the draws.

        That test finds a difference of any shape. To keep it fair, the first half of each chain
        chooses the values, and the second half tests them.
        """
        if not self.k_fits(target):
            return False
        first, second = np.array_split(self._k, 2, axis=1)
        common = np.bincount(first.ravel(), minlength=len(self.pmf)) / first.size > target.pmf
        p = float(target.pmf[common].sum())
        event = _Event(common[second], self._k_ess / 2)
        return event.fits(p - target.error, p + target.error, _NAMING_RISK)

    def theta_fits(self, target: Target, column: Column, place: Column) -> bool:
        """Whether a column of draws has the distribution of the target's theta at `place`."""
        drawn = self._columns[column]
        exact = marginal(target.weights, target.alpha[:, place[0]], place[1])
        lows = exact.cdf(drawn.cuts - drawn.rounding) - target.error
        highs = exact.cdf(drawn.cuts + drawn.rounding) + target.error
        risk = _THETA_RISK / (len(self.theta) * len(drawn.cuts))
        return drawn.are_chances and all(
            event.fits(low, high, risk)
            for event, low, high in zip(drawn.events, lows, highs, strict=True)
        )

    def misfit_thetas(self, target: Target) -> list[Column]:
        return [at for at in sorted(self.theta) if not self.theta_fits(target, at, at)]

    def unpaired_thetas(self, right: Target, places: Mapping[Column, Column]) -> list[Column]:
        """The columns that do not vary with k as the thetas at their places should."""
        return [at for at in sorted(places) if not self._is_paired(right, at, places[at])]

    def _is_paired(self, right: Target, column: Column, place: Column) -> bool:
        """Whether a theta depends on the k in its row as it should.

        For example, a late k may make a high theta2_A likelier. The event tested is that theta
        falls in a range which its row's k makes likelier. Shuffling either column makes that event
        too rare.
        """
        drawn = self._columns[column]
        # Halfway between rounded values, so that rounding moves no draw across a cut.
        cuts = drawn.cuts.round(drawn.decimals) + drawn.rounding
        ks = np.argsort(-self.pmf[1:])[:_MOST_K_PAIRED] + 1
        given_k = marginal(self.pmf[ks], right.alpha[ks - 1, place[0]], place[1])
        cdf = betainc(given_k.a[:, None], given_k.b[:, None], cuts.clip(0, 1))
        chances = np.diff(cdf, prepend=0, append=1)  # [k, range]
        likelier = np.zeros((len(self.pmf), len(cuts) + 1), dtype=bool)
        likelier[ks] = chances > np.average(chances, axis=0, weights=self.pmf[ks])
        p = float(self.pmf[ks] @ (chances * likelier[ks]).sum(axis=1))
        event = _Event(likelier[self._k, cuts.searchsorted(self.theta[column])], self._k_ess)
        return event.fits(p, p, _PAIRING_RISK / len(self.theta))


def _k_sets(right: Target, suspects: Sequence[Target]) -> NDArray[np.bool_]:
    """The events to test, as a mask of [event, k].

    They are "k is at most c" for several cuts c, and for each mistake "k is one of the values that
    this mistake makes likelier".
    """
    values = np.arange(len(right.pmf))
    cuts = np.r_[0, np.searchsorted(np.cumsum(right.pmf), _K_LEVELS), len(values) - 2]
    events = [*(values <= cuts[:, None]), *(suspect.pmf > right.pmf for suspect in suspects)]
    return np.array(list({event.tobytes(): event for event in events}.values()))


def _p_value(share: float, p: float, size: float) -> float:
    """The two-sided binomial p-value of a share of successes in `size` trials of probability p.

    `size` need not be a whole number. A share of 0.6 in 100 trials with p = 0.5 gives 0.057.
    """
    if share < p:
        share, p = 1 - share, 1 - p
    return 2 * float(betainc(share * size, (1 - share) * size + 1, min(max(p, 0), 1)))
