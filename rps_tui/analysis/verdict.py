"""The answer to "was there a change, and where?", in words. No number in it is sampled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rps_tui import wording
from rps_tui.analysis import evidence, several
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.analysis.what_if import rates
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.simulator import Scenario
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import Prior

CHECKED_UP_TO = 1_000  # Rounds; the two checks that cost more than O(n) stop here.
_SURE = 0.975  # From here a chance is shown as 98% or more.
_HIGH = 0.75  # A chance of a change above this sounds like evidence of one.
TOO_SHORT = "A change needs a round before it and a round after it."
# Each fits a row of 80 columns. The keys are the names in JSON.
CAVEATS = {
    "never even": "Warning: play may have been uneven from round 1, with no change at all.",
    "several changes": "Warning: two or more changes fit these rounds far better than one.",
}
_CAVEATS_EXPLAINED = {
    "never even": (
        "The prior expects A, X and B to be about equally likely at the start (that is d1), so it "
        "takes any uneven game for a change. Here, the same uneven chances from the first round to "
        "the last fit about as well as a change, or better. Try a smaller d1."
    ),
    "several changes": (
        "The model allows one change at most, but the odds on two or more are above 10 to 1. The "
        "round and the chances given here may mix up different parts of the game."
    ),
}


@dataclass(frozen=True)
class ChangeRound:
    """The last round of the old strategy, if there was a change: the mode and a 90% interval."""

    mode: int
    low: int
    high: int

    def __str__(self) -> str:
        """The end of a sentence that begins "It most likely came"."""
        if self.low == self.high:
            return f"after round {self.mode:,}, with a chance of 90% or more"
        return f"after round {self.mode:,}, and with a 90% chance {between(self.low, self.high)}"


def between(low: int, high: int) -> str:
    """Put an interval of rounds into words, as "between rounds 9 and 85"."""
    return f"after round {low:,}" if low == high else f"between rounds {low:,} and {high:,}"


@dataclass(frozen=True)
class Verdict:
    level: evidence.Level
    headline: str
    probability: str
    where: str


def verdict_for(model: Posterior) -> Verdict:
    factor, change = model.log10_bayes_factor, change_round(model)
    theta2 = model.theta2_mean_given_change
    where = ""
    if change is not None and theta2 is not None:
        then = ", ".join(f"{o} {wording.percent(p)}" for o, p in zip(OUTCOMES, theta2, strict=True))
        where = f"If there was a change, it most likely came {change}. The new chances are {then}."
    headline = evidence.headline(factor)
    return Verdict(evidence.level(factor), headline, prior_to_posterior(model), where)


def prior_to_posterior(model: Posterior) -> str:
    """Say which way the rounds moved the chance of a change, which is what a verdict grades.

    A prior that is nearly certain leaves them little room to move it, so then that is said instead.
    """
    if model.n < 2:
        return TOO_SHORT
    before, after = wording.percent(model.prior_p_change), wording.percent(model.p_change)
    if model.prior_p_change >= _SURE and model.p_change > _HIGH:
        return f"The prior was already sure of a change: {before} before, {after} now."
    if model.prior_p_change <= 1 - _SURE and model.p_change < 1 - _HIGH:
        return (
            f"The prior expected no change in these rounds. The chance was {before}, now {after}."
        )
    if before == after:
        return f"These rounds leave the chance of a change at {after}."
    verb = "raise" if model.p_change > model.prior_p_change else "lower"
    return f"These rounds {verb} the chance of a change, from {before} to {after}."


def change_round(model: Posterior) -> ChangeRound | None:
    return summarise_k(model.k_pmf_given_change)


def summarise_k(weights: Floats) -> ChangeRound | None:
    """Find the mode and a 90% interval from the weights of k = 1, ..., n - 1.

    The interval is the central one, shifted if that would leave out the mode.
    """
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
    """Return the keys of the CAVEATS that apply to this game."""
    found = ["never even"] if evidence.never_even(model) else []
    checked = model.n <= CHECKED_UP_TO
    if checked and several.needs_caveat(several.several_for(model, checkpoint)):
        found.append("several changes")
    return tuple(found)


def power(n: int, prior: Prior, checkpoint: Checkpoint = never_cancel) -> str | None:
    """Say how often a game of n rounds would reveal a real change, if n is 2 to CHECKED_UP_TO."""
    if not 2 <= n <= CHECKED_UP_TO:
        return None
    share = wording.percent(rates(Scenario(n, n // 2), prior, checkpoint).revealed)
    return (
        "Suppose that a player's chance of winning rises from 33% to 50% in the middle of the "
        f"game. Then {share} of simulated games of {n:,} rounds show that change."
    )


def _what_the_prior_adds(model: Posterior) -> str:
    """Give the prior and posterior chance of a change, and explain any clash with the verdict."""
    before, after = wording.percent(model.prior_p_change), wording.percent(model.p_change)
    said = f"The chance of a change was {before} before them (the prior), and is {after} after them"
    revealed = evidence.level(model.log10_bayes_factor) in evidence.REVEALED
    seems_to_disagree = model.p_change < 0.5 if revealed else model.p_change > _HIGH
    if not seems_to_disagree:
        return f"{said} (the posterior)."
    size = "low" if revealed else "high"
    return (
        f"{said} (the posterior). It is that {size} because of the prior, so the verdict "
        "looks only at what the rounds add."
    )


def explanation(model: Posterior, caveats: Sequence[str], power: str | None) -> list[str]:
    """Explain the verdict in a few short paragraphs, for the `i` key and the reports."""
    factor, change = model.log10_bayes_factor, change_round(model)
    theta2 = model.theta2_mean_given_change
    if factor is None or change is None or theta2 is None:
        return [TOO_SHORT]
    better, worse = ("a change", "no change") if factor >= 0 else ("no change", "a change")
    a, x, b = map(wording.percent, theta2)
    paragraphs = [
        f"These rounds are {wording.bayes_factor(abs(factor))} times as likely with {better} as "
        f"with {worse}. {_what_the_prior_adds(model)}",
        f"If there was a change, it most likely came {change}. "
        f"From then on, the chances are A wins {a}, a draw {x}, B wins {b}.",
    ]
    if power and evidence.level(factor) not in evidence.REVEALED:
        paragraphs.append(f"A real change can go unseen. {power}")
    elif power:
        paragraphs.append(power)
    return paragraphs + [_CAVEATS_EXPLAINED[caveat] for caveat in caveats]
