"""Whether draws from someone's own sampler agree with the exact posterior.

Every comparison is of one event, such as k <= 40: the share of draws in which it happens against
its exact probability, by a binomial test on the effective sample size of that event.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc

from rps_tui.game.outcomes import OUTCOMES
from rps_tui.homework import mistakes
from rps_tui.homework.mistakes import Mistake, Target
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.diagnostics import Diagnostics, diagnose, ess
from rps_tui.inference.exact import Posterior
from rps_tui.inference.marginals import marginal

Result = Literal["agrees", "disagrees", "too few"]
Thetas = Mapping[tuple[int, int], Floats]  # (side, category) -> [chain, draw]

LEAST_ESS = 100

# The chances of rejecting a right sampler, each shared evenly among its events.
_K_RISK, _THETA_RISK, _PAIRING_RISK = 0.004, 0.002, 0.0005
# A smaller difference may be a burn-in that was kept, or a rare mode not yet visited.
_LEAST_DIFFERENCE = 0.01
_SUM_ROUNDING = 0.02
_K_LEVELS = np.array([0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98])
_THETA_LEVELS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
_MOST_K_PAIRED = 500
_SHUFFLED_GAP = 0.05
_LARGE_GAP = 0.05


@dataclass(frozen=True, eq=False)
class Check:
    result: Result
    diagnostics: Diagnostics  # Its `beyond_error` is a rougher test: `result` is the one to show.
    k_pmf: Floats  # Of the draws, laid out like Posterior.k_pmf. A k of 0 is shown with k = 1.
    finding: str
    mistake: Mistake | None = None


def check(model: Posterior, k: Ints, theta: Thetas) -> Check:
    """Judge the draws against the exact posterior, and name the mistake that fits wrong ones.

    `k` is [chain, draw], with one draw or more. `theta` may hold any of its columns, or none.
    """
    n = len(model.counts)
    k = k.clip(0, n)
    shown = k.clip(1, n)
    found = diagnose(shown, model.k_cdf)
    k_pmf = np.bincount(shown.ravel() - 1, minlength=n) / k.size
    if sides := _unnormalised(theta):
        finding = f"The draws of {' and '.join(sides)} are not probabilities that sum to 1."
        return Check("disagrees", found, k_pmf, finding, mistakes.UNNORMALISED)
    if found.ess is None or found.ess < LEAST_ESS:
        return Check("too few", found, k_pmf, _too_few(found))

    right, suspects = mistakes.right(model), mistakes.exact(model)
    evidence = _Evidence(k, theta, found.ess, _k_events(right, suspects))
    k_agrees = evidence.k_fits(right)
    wrong_thetas = evidence.misfit_thetas(right)

    def fits(target: Target) -> bool:
        by_thetas = k_agrees or target.mistake == mistakes.PAST_END  # Which may hardly move k.
        return evidence.k_fits(target) and not (by_thetas and evidence.misfit_thetas(target))

    columns_agree = k_agrees and not wrong_thetas
    fitting = [] if columns_agree else [target for target in suspects if fits(target)]
    # Shuffling k hides its autocorrelation, so that it may narrowly fail its own tests as well.
    nearly_agree = columns_agree or not (fitting or wrong_thetas or found.gap > _SHUFFLED_GAP)
    if nearly_agree and (names := ", ".join(evidence.unpaired_thetas(right))):
        finding = f"The draws of {names} do not vary with the k in their row as they should."
        return Check("disagrees", found, k_pmf, finding, mistakes.UNPAIRED)
    if columns_agree and _partly_stuck(found):
        finding = "Some of the draws look stuck, so they cannot be judged: plot k for each chain."
        return Check("too few", found, k_pmf, finding)
    if columns_agree:
        return Check("agrees", found, k_pmf, _agreement(evidence))

    # A simulated target starts from the draws themselves, so it fits more easily, and comes last.
    fitting = fitting or [target for target in mistakes.simulated(model, k) if fits(target)]
    mistake = max(fitting, key=evidence.log_likelihood).mistake if fitting else None
    if k_agrees:
        names = ", ".join(wrong_thetas)
        finding = f"The draws of k agree with the exact posterior, but those of {names} do not."
    else:
        finding = _disagreement(evidence, right, found, mistake)
    return Check("disagrees", found, k_pmf, finding, mistake)


def _unnormalised(theta: Thetas) -> list[str]:
    """The thetas whose columns mostly sum to over 1, or to under 1 though all three are given."""
    sides = []
    for side in (0, 1):
        if columns := [values for at, values in theta.items() if at[0] == side]:
            excess = np.sum(columns, axis=0) - 1
            error = np.abs(excess) if len(columns) == len(OUTCOMES) else excess
            if np.mean(error > _SUM_ROUNDING) > 0.5:
                sides.append(f"theta{side + 1}")
    return sides


def _k_events(right: Target, suspects: Sequence[Target]) -> NDArray[np.bool_]:
    """The events to test, as [event, k]: k up to some quantiles, and what each mistake favours."""
    values = np.arange(len(right.pmf))
    cuts = np.r_[0, np.searchsorted(np.cumsum(right.pmf), _K_LEVELS), len(values) - 2]
    events = [*(values <= cuts[:, None]), *(suspect.pmf > right.pmf for suspect in suspects)]
    return np.array(list({event.tobytes(): event for event in events}.values()))


@dataclass(frozen=True, eq=False)
class _Evidence:
    """The draws, ready to be held against any target."""

    k: Ints  # [chain, draw], from 0 to n
    theta: Thetas
    k_ess: float
    k_events: NDArray[np.bool_]  # [event, k]

    @cached_property
    def pmf(self) -> Floats:
        return np.bincount(self.k.ravel(), minlength=self.k_events.shape[1]) / self.k.size

    def log_likelihood(self, target: Target) -> float:
        """The mean log probability of a draw, floored so that a stray start cannot decide."""
        return float(self.pmf @ np.log(target.pmf + 1e-6))

    def k_fits(self, target: Target) -> bool:
        risk = _K_RISK / len(self.k_events)
        return not any(
            self._beyond_error(event[self.k], p - target.error, p + target.error, risk)
            for event, p in zip(self.k_events, self.k_events @ target.pmf, strict=True)
        )

    def misfit_thetas(self, target: Target) -> list[str]:
        return [
            _heading(*column)
            for column in sorted(self.theta)
            if any(self._theta_tests(target, *column))
        ]

    def unpaired_thetas(self, target: Target) -> list[str]:
        """The theta columns that do not vary with k as they should."""
        return [
            _heading(*column) for column in sorted(self.theta) if self._unpaired(target, *column)
        ]

    def _unpaired(self, target: Target, side: int, category: int) -> bool:
        """Test the event that theta falls in a range which the k of its row makes likelier."""
        values = self.theta[side, category]
        decimals = _decimals(values)
        # Halfway between rounded values, so that rounding moves no draw across a cut.
        cuts = np.quantile(values, _THETA_LEVELS).round(decimals) + 0.5 / 10**decimals
        ks = np.argsort(-self.pmf[1:])[:_MOST_K_PAIRED] + 1
        given_k = marginal(self.pmf[ks], target.alpha[ks - 1, side], category)
        cdf = betainc(given_k.a[:, None], given_k.b[:, None], cuts.clip(0, 1))
        chances = np.diff(cdf, prepend=0, append=1)  # [k, range]
        event = np.zeros((len(self.pmf), len(cuts) + 1), dtype=bool)
        event[ks] = chances > np.average(chances, axis=0, weights=self.pmf[ks])
        p = float(self.pmf[ks] @ (chances * event[ks]).sum(axis=1))
        happened = event[self.k, cuts.searchsorted(values)]
        return self._beyond_error(happened, p, p, _PAIRING_RISK / len(self.theta))

    def _theta_tests(self, target: Target, side: int, category: int) -> Iterator[bool]:
        """Yield True for each test that one theta column fails."""
        values = self.theta[side, category]
        yield not np.all((values >= 0) & (values <= 1))
        exact = marginal(target.weights, target.alpha[:, side], category)
        cuts = np.quantile(values, _THETA_LEVELS)
        risk = _THETA_RISK / (len(self.theta) * len(cuts))
        rounding = 0.5 / 10 ** _decimals(values)
        lows, highs = exact.cdf(cuts - rounding), exact.cdf(cuts + rounding)
        for cut, low, high in zip(cuts, lows, highs, strict=True):
            yield self._beyond_error(values <= cut, low - target.error, high + target.error, risk)

    def _beyond_error(
        self, happened: NDArray[np.bool_], low: float, high: float, risk: float
    ) -> bool:
        """Whether an event is too common or too rare for a probability from `low` to `high`."""
        share = float(happened.mean())
        p = min(max(share, low), high)
        if abs(share - p) < _LEAST_DIFFERENCE or _p_value(share, p, happened.size) > risk:
            return False
        # An event that never or always happens tells nothing of its own autocorrelation.
        size = ess(happened, "mean") if 0 < share < 1 else self.k_ess
        return _p_value(share, p, size or self.k_ess) <= risk


def _decimals(values: Floats) -> int:
    """How many decimals a column may have been rounded to, from 1 to 3."""
    return next((d for d in (1, 2) if np.allclose(values, values.round(d), 0, 1e-7)), 3)


def _heading(side: int, category: int) -> str:
    return f"theta{side + 1}_{OUTCOMES[category]}"


def _p_value(share: float, p: float, size: float) -> float:
    """The two-sided binomial p-value of this share of `size` trials, which need not be whole."""
    if share < p:
        share, p = 1 - share, 1 - p
    return 2 * float(betainc(share * size, (1 - share) * size + 1, min(max(p, 0), 1)))


def _chains_differ(found: Diagnostics) -> bool:
    return found.rhat is not None and found.rhat > 1.1


def _partly_stuck(found: Diagnostics) -> bool:
    """Whether part of the draws is stuck, which leaves each event too small an ESS to fail."""
    if _chains_differ(found):
        return found.gap > _LEAST_DIFFERENCE
    return found.beyond_error and found.gap > _LARGE_GAP


def _too_few(found: Diagnostics) -> str:
    if found.ess is None:
        return "There are too few draws in a chain to judge: run some thousands."
    ess = min(round(found.ess), LEAST_ESS - 1)
    worth = f"worth {ess} independent ones, and a check needs {LEAST_ESS}"
    if found.draws >= 10 * LEAST_ESS and (_chains_differ(found) or found.draws > 100 * found.ess):
        return f"The chains look stuck: {found.draws:,} draws are {worth}."
    return f"These {found.draws:,} draws are {worth}: run the sampler for longer."


def _agreement(evidence: _Evidence) -> str:
    what = "k and the thetas" if evidence.theta else "k"
    aside = ", though k should never be below 1" if evidence.pmf[0] else ""
    return f"The draws of {what} agree with the exact posterior within Monte Carlo error{aside}."


def _disagreement(
    evidence: _Evidence, right: Target, found: Diagnostics, mistake: Mistake | None
) -> str:
    n, commonest = len(right.pmf) - 1, int(evidence.pmf.argmax())
    if evidence.pmf[commonest] == 1 and mistake in (None, mistakes.STUCK):
        value = f"{commonest} or more" if commonest == n else commonest
        return (
            f"The chains look stuck: k is always {value}, "
            f"which has a probability of {right.pmf[commonest]:.2f}."
        )
    sampled, exact = np.cumsum(evidence.pmf), np.cumsum(right.pmf)
    at = int(np.abs(sampled - exact).argmax())
    stuck = _chains_differ(found) or mistake == mistakes.STUCK
    opening = "The chains look stuck" if stuck else "The draws of k are beyond Monte Carlo error"
    return f"{opening}: P(k <= {at}) is {sampled[at]:.3f} in them, and should be {exact[at]:.3f}."
