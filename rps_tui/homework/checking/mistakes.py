"""The usual mistakes in writing the sampler, and the draws that each would give."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np

from rps_tui.errors import UserError
from rps_tui.homework.checking import advice
from rps_tui.inference.arrays import Floats, normalised
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.k_prior import log_h
from rps_tui.inference.prior import Prior


@dataclass(frozen=True)
class Mistake:
    name: str  # This never changes: users' scripts read it from JSON and from marks.csv.
    what: str  # Completes the sentence "It looks as if ...".
    advice: str  # What to do about it.


TOO_HIGH = Mistake(
    "k-too-high",
    "k is off by one: it is 1 too high",
    "k is the last round of the old strategy, not the first of the new, "
    "so step 1 counts rounds 1 to k.",
)
TOO_LOW = Mistake(
    "k-too-low",
    "k is off by one: it is 1 too low",
    "Rounds are numbered from 1, so add 1 to an index that starts at 0, such as that of "
    "rng.choice(len(ks), p=...). "
    "Step 1 counts rounds 1 to k, and step 2 the rest.",
)
NO_PRIOR = Mistake(
    "no-k-prior",
    "the prior of k is left out",
    "In step 3, multiply the likelihood of each k by h(k).",
)
STOPS_EARLY = Mistake(
    "k-stops-at-n",
    "k is drawn only from within the game",
    "Let k take every value from 1 to kmax. In a game of n rounds, every k >= n has the same "
    "likelihood, in which all the rounds have theta1.",
)
NEGATIVE_BINOMIAL = Mistake(
    "negative-binomial",
    "the negative binomial has wrong parameters",
    "With mean m and variance v, R's size (SciPy's n) is m^2 / (v - m), "
    "and R's prob (SciPy's p) is m / v.",
)
WHOLE_D = Mistake(
    "d-not-divided",
    "the Dirichlet parameters have d instead of d/3",
    "Steps 1 and 2 draw from Dirichlet(d/3 + counts).",
)
SWAPPED_D = Mistake(
    "d-swapped",
    "d1 and d2 are swapped",
    "d1 belongs to theta1, before the change, and d2 to theta2, after it.",
)
AS_PRINTED = Mistake(
    "printed-update",
    "the update is the one that the paper misprints",
    "Dirichlet(d * (1/3 + counts)) is a misprint: use Dirichlet(d/3 + counts).",
)
LIKELIEST_K = Mistake(
    "likeliest-k",
    "the likeliest k is taken in place of a draw",
    "In step 3, draw k at random with probabilities in proportion to the weights.",
)
UNPAIRED = Mistake(
    "thetas-unpaired",
    "the thetas do not belong with their k",
    "Save k and the thetas of one sweep in one row, and never sort or shuffle a column alone. "
    "If you draw k without using the thetas, draw the thetas after it.",
)
UNNORMALISED = Mistake(
    "thetas-unnormalised",
    "the thetas do not sum to 1",
    "A Dirichlet draw is three gamma draws, each divided by the sum of the three. If yours are, "
    "the columns are out of order: save all three of theta1, and then all three of theta2.",
)
SWAPPED_THETAS = Mistake(
    "thetas-swapped",
    "the columns of the thetas are swapped",
    "Save theta1 and then theta2, each in the order A, X, B. R's table() and factor() sort the "
    'letters to A, B, X, unless they are given factor(y, levels = c("A", "X", "B")).',
)
PAST_END = Mistake(
    "counts-past-end",
    "the last round is counted twice when k >= n",
    "No rounds follow such a k, but R's (k + 1):n then counts backwards. Use y[seq_along(y) > k].",
)
ALL_PAST_END = Mistake(
    "all-counts-past-end",
    "step 2 counts the whole game when k >= n",
    "No rounds follow such a k, so the counts of step 2 are all 0, and theta2 is drawn from its "
    "prior.",
)
STUCK = Mistake(
    "stuck",
    "the sampler is right, but stays stuck among some values of k",
    advice.JUMP,
)


@dataclass(frozen=True, eq=False)
class Target:
    """The distribution of the draws that a sampler gives in the long run."""

    mistake: Mistake | None
    pmf: Floats  # [k = 0, 1, ..., n - 1, and last k >= n]
    weights: Floats  # [part]: the thetas are a mixture of Dirichlets...
    alpha: Floats  # [part, side, category]: ...with these parameters.
    error: float = 0.0  # How far a probability may be out, where it was found by simulation.


def right_target(model: Posterior) -> Target:
    """The target of a sampler with no mistake."""
    return _target(None, model, model.k_pmf)


def exact_targets(model: Posterior) -> list[Target]:
    """The targets of the mistakes whose draws follow the exact posterior of some other model.

    For example, a sampler with d1 and d2 swapped is a right sampler for the swapped prior.

    Games are chosen to show each of these, so a change to the list changes the games of a seed.
    """
    prior, n = model.prior, len(model.counts)

    def with_h(mistake: Mistake, log_prior: Floats) -> Target:
        return _target(mistake, model, normalised(log_prior + model.log_likelihood))

    targets = [
        *_off_by_one(model),
        _with_d_times(WHOLE_D, model, 3, 3),
        _with_d(SWAPPED_D, model, prior.d2, prior.d1),
        *(with_h(NEGATIVE_BINOMIAL, log_h(other, n)) for other in _misread_priors(prior)),
        with_h(NO_PRIOR, np.r_[np.zeros(n - 1), np.log(prior.kmax - n + 1)]),
        with_h(NO_PRIOR, np.zeros(n)),  # Without h, k may also stop at n...
    ]
    if n > 1:
        targets += [
            with_h(NO_PRIOR, np.r_[np.zeros(n - 1), -np.inf]),  # ...or at n - 1.
            with_h(STOPS_EARLY, np.r_[model.log_h[:-1], _log_h_at(prior, n)]),
            with_h(STOPS_EARLY, np.r_[model.log_h[:-1], -np.inf]),
        ]
    return targets


def minor_targets(model: Posterior) -> list[Target]:
    """The targets of mistakes that may hardly change k, such as an undivided d in step 1 only.

    They can be named once the draws have failed, but they add no event to the tests of k.
    """
    targets = [_with_d_times(WHOLE_D, model, 3, 1), _with_d_times(WHOLE_D, model, 1, 3)]
    if len(model.counts) > 1:
        # If step 3 counts the last round twice as well, the odds of k >= n are divided by 3.
        alpha = model.alpha.copy()
        alpha[-1, 1] = alpha[-2, 1]
        targets.append(replace(_with_odds_times(PAST_END, model, 1 / 3), alpha=alpha))
    return targets


@lru_cache(maxsize=1)
def unnamed_targets(model: Posterior) -> tuple[Target, ...]:
    """Targets for mistakes that we have no name for: other values of d, other odds of no change.

    If one of these explains the draws clearly better than a named mistake, no mistake is named.
    """
    factors = product((1 / 30, 1 / 3, 1), (1 / 3, 1, 1.5, 2, 6, 30))
    return (
        *(_with_d_times(None, model, *pair) for pair in factors),
        *(_with_odds_times(None, model, factor) for factor in (0.2, 0.4, 0.5, 0.6, 0.8, 1.5, 3)),
    )


def alpha_from_0(model: Posterior) -> Floats:
    """[k, side, category]: the Dirichlet parameters of steps 1 and 2, with a row for k = 0."""
    every_round = model.counts[-1, 0]
    return np.r_[[model.prior_alpha + np.outer([0, 1], every_round)], model.alpha]


def one_higher(pmf: Floats) -> Floats:
    """The distribution of k + 1, laid out like a target's."""
    return np.r_[0, pmf[:-2], pmf[-2:].sum()]


def one_lower(pmf: Floats, share_at_n: float) -> Floats:
    """The distribution of k - 1. Of all k >= n, the share at n becomes a change within the game."""
    return np.r_[pmf[1:-1], pmf[-1] * share_at_n, pmf[-1] * (1 - share_at_n)]


def share_past_end(model: Posterior, k: int) -> float:
    """The probability of this k among all k >= n, which the posterior keeps as one entry."""
    return min(float(np.exp(_log_h_at(model.prior, k) - model.log_h[-1])), 1)


def _with_d(mistake: Mistake | None, model: Posterior, d1: float, d2: float) -> Target:
    other = posterior(model.codes, replace(model.prior, d1=d1, d2=d2), model.categories)
    return _target(mistake, other, other.k_pmf)


def _with_d_times(mistake: Mistake | None, model: Posterior, *factors: float) -> Target:
    d1, d2 = model.prior.d1 * factors[0], model.prior.d2 * factors[1]
    return _with_d(mistake, model, *np.clip([d1, d2], 5e-324, 1e308).tolist())


def _with_odds_times(mistake: Mistake | None, model: Posterior, factor: float) -> Target:
    """The target with the odds of k >= n multiplied by a factor."""
    log_weights = model.log_h + model.log_likelihood
    log_weights[-1] += np.log(factor)
    return _target(mistake, model, normalised(log_weights))


def _target(mistake: Mistake | None, model: Posterior, k_pmf: Floats) -> Target:
    return Target(mistake, np.r_[0, k_pmf], k_pmf, model.alpha)


def _log_h_at(prior: Prior, k: int) -> float:
    """log h(k) for one k, even if it lies past the end of the game."""
    return float(log_h(prior, min(k + 1, prior.kmax))[k - 1])


def _misread_priors(prior: Prior) -> Iterator[Prior]:
    """The priors that result from giving m and v wrongly to R's dnbinom or SciPy's nbinom.

    One of them is dnbinom(k, size = v, mu = m).
    """
    m, v = float(prior.m), float(prior.v)
    sizes_and_probs = [(v, v / (v + m)), (v, m / v), (m, m / v)]  # The first has mu = m.
    if v > m:
        sizes_and_probs.append((m * m / (v - m), 1 - m / v))
    for size, prob in sizes_and_probs:
        with suppress(UserError, ZeroDivisionError):  # Some m and v give no distribution.
            mean = size * (1 - prob) / prob
            yield replace(prior, m=mean, v=mean / prob)


def _off_by_one(model: Posterior) -> Iterator[Target]:
    """The targets of the five ways in which k comes out one too high or too low."""
    pmf, likelihood, n = np.r_[0, model.k_pmf], model.log_likelihood, len(model.counts)
    alpha = alpha_from_0(model)

    # The right k, written down wrongly. Those past the end may have been cut to n first.
    yield Target(TOO_HIGH, one_higher(pmf), pmf, alpha)
    yield Target(TOO_LOW, one_lower(pmf, share_past_end(model, n)), pmf, alpha)
    yield Target(TOO_LOW, one_lower(pmf, 1), pmf, alpha)

    # The right prior, with the rounds cut in the wrong place. Here k = n differs from k > n.
    log_prior = log_h(model.prior, n + 1) if model.prior.kmax > n else np.r_[model.log_h, -np.inf]
    cuts = normalised(log_prior + np.r_[model.log_likelihood_never_even, likelihood])
    yield Target(TOO_HIGH, one_higher(cuts), cuts, alpha)
    low = normalised(model.log_h + np.r_[likelihood[1:], likelihood[-1]])
    yield Target(TOO_LOW, np.r_[0, low], one_higher(np.r_[0, low]), alpha)
