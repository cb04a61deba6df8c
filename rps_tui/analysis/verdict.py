"""The honest answer to "was there a change, and where?". Every number in it is exact."""

from dataclasses import dataclass

import numpy as np

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.analysis.what_if import rates
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.simulator import Scenario
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import Prior
from rps_tui.inference.several import several_changes

CHECKED_UP_TO = 1_000  # Rounds; the two checks that cost more than O(n) stop here.
CAVEATS = {
    "never even": "Caveat, never even: play may have been uneven from the start, with no change.",
    "several changes": "Caveat, several changes: two or more changes fit far better than one.",
}


@dataclass(frozen=True)
class ChangeRound:
    """The last round of the old strategy, if there was a change: the mode and a 90% interval."""

    mode: int
    low: int
    high: int

    def __str__(self) -> str:
        return f"after round {self.mode:,} (90%: {self.low:,} to {self.high:,})"


@dataclass(frozen=True)
class Verdict:
    level: evidence.Level
    headline: str
    probability: str
    where: str


def verdict_for(model: Posterior) -> Verdict:
    factor, change = model.log10_bayes_factor, change_round(model)
    theta2 = model.theta2_mean_given_change
    if change is None or theta2 is None:
        probability = "P(change) 0% → 0%"
        where = "A change needs a round before it and a round after it."
    else:
        probability = prior_to_posterior(model.prior_p_change, model.p_change)
        then = " ".join(f"{o} {wording.percent(p)}" for o, p in zip(OUTCOMES, theta2, strict=True))
        where = f"If there was a change: {change}, then {then}"
    return Verdict(evidence.level(factor), evidence.headline(factor), probability, where)


def prior_to_posterior(prior: float, posterior: float) -> str:
    return f"P(change) {wording.percent(prior)} → {wording.percent(posterior)}"


def change_round(model: Posterior) -> ChangeRound | None:
    return summarise_k(model.k_pmf_given_change)


def summarise_k(weights: Floats) -> ChangeRound | None:
    """From the weights of k = 1, ..., n - 1. The interval is as central as holds the mode."""
    if not weights.sum() > 0:
        return None
    cdf, mode = np.cumsum(weights) / weights.sum(), int(weights.argmax())
    low, high = np.searchsorted(cdf, np.array([0.05, 0.95]) - 1e-12)
    if mode > high:
        low, high = np.searchsorted(cdf, cdf[mode] - 0.9), mode
    elif mode < low:
        low, high = mode, np.searchsorted(cdf, 0.9 + (cdf[mode - 1] if mode else 0))
    return ChangeRound(mode + 1, int(low) + 1, int(high) + 1)


def caveats(model: Posterior, checkpoint: Checkpoint = never_cancel) -> tuple[str, ...]:
    found = ["never even"] if evidence.never_even(model) else []
    if model.n <= CHECKED_UP_TO:
        count_pmf = several_changes(model, checkpoint=checkpoint).count_pmf
        if count_pmf[2:].sum() > 10 * count_pmf[:2].sum():
            found.append("several changes")
    return tuple(found)


def power(n: int, prior: Prior, checkpoint: Checkpoint = never_cancel) -> str | None:
    """How much "no sign" is worth: how often so many rounds would reveal a real change."""
    if not 2 <= n <= CHECKED_UP_TO:
        return None
    share = wording.percent(rates(Scenario(n, n // 2), prior, checkpoint).revealed)
    return f"{n:,} rounds reveal the textbook change in {share} of simulated games."
