"""The usual mistakes in writing the sampler, and the draws that each would give."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from rps_tui.errors import UserError
from rps_tui.inference.arrays import Floats, Ints, normalised
from rps_tui.inference.diagnostics import gap
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.gibbs import sweep
from rps_tui.inference.k_prior import log_h, mode
from rps_tui.inference.prior import Prior


@dataclass(frozen=True)
class Mistake:
    name: str  # Fixed: users' scripts read it from JSON and from marks.csv.
    what: str
    cure: str

    def __str__(self) -> str:
        return f"The likely mistake ({self.name}): {self.what}. {self.cure}"


TOO_HIGH = Mistake(
    "k-too-high",
    "k is off by one: it is 1 too high",
    "k is the last round of the old strategy, not the first of the new, "
    "so step 1 counts rounds 1 to k.",
)
TOO_LOW = Mistake(
    "k-too-low",
    "k is off by one: it is 1 too low",
    "Rounds are numbered from 1, so add 1 to an index that starts at 0. "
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
    "Let k run on to kmax: every k >= n has the likelihood of no change.",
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
    "If you draw k with the thetas integrated out, draw the thetas after it.",
)
UNNORMALISED = Mistake(
    "thetas-unnormalised",
    "the thetas do not sum to 1",
    "A Dirichlet draw is three gamma draws, each divided by the sum of the three.",
)
PAST_END = Mistake(
    "counts-past-end",
    "the last round is counted twice when k >= n",
    "No rounds follow such a k, but R's (k + 1):n then counts backwards. Use y[seq_along(y) > k].",
)
STUCK = Mistake(
    "stuck",
    "the sampler is right, but stuck in one region",
    "Start chains at different k, or now and then draw k with the thetas integrated out.",
)

_CHAINS, _SWEEPS = 1_000, 45
_MOST_ROUNDS_SIMULATED = 2_000  # A second or two for each sampler that is run.


@dataclass(frozen=True, eq=False)
class Target:
    """The distribution that a sampler settles on."""

    mistake: Mistake | None
    pmf: Floats  # [k = 0, 1, ..., n - 1, and last k >= n]
    weights: Floats  # [part]: the thetas are a mixture of Dirichlets...
    alpha: Floats  # [part, side, category]: ...with these parameters.
    error: float = 0.0  # How far a probability may be out, where it was found by simulation.


def right(model: Posterior) -> Target:
    """The target of a sampler with no mistake."""
    return _target(None, model, model.k_pmf)


def exact(model: Posterior) -> list[Target]:
    """The targets of the mistakes that give the exact posterior of some other model."""
    prior, n = model.prior, len(model.counts)

    def with_d(mistake: Mistake, d1: float, d2: float) -> Target:
        other = posterior(model.codes, replace(prior, d1=d1, d2=d2), model.categories)
        return _target(mistake, other, other.k_pmf)

    def with_h(mistake: Mistake, log_prior: Floats) -> Target:
        return _target(mistake, model, normalised(log_prior + model.log_likelihood))

    tripled = [min(d * model.categories, 1e308) for d in (prior.d1, prior.d2)]
    targets = [
        *_off_by_one(model),
        with_d(WHOLE_D, *tripled),
        with_d(SWAPPED_D, prior.d2, prior.d1),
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


def simulated(model: Posterior, k: Ints) -> list[Target]:
    """The targets that have no formula, found by running their sweeps on from the student's k.

    Draws that came from a sampler keep their distribution under more of its sweeps.
    """
    if model.n > _MOST_ROUNDS_SIMULATED:
        return []
    levels = (np.arange(_CHAINS) + 0.5) / _CHAINS
    starts = np.quantile(k.clip(1, len(model.counts)), levels, method="nearest")
    stuck = run_sweeps(STUCK, model, starts)
    others = [run_sweeps(mistake, model, starts) for mistake in (AS_PRINTED, LIKELIEST_K)]
    if len(model.counts) > 1:
        others += [run_sweeps(PAST_END, model, starts), _past_end_in_step_3_too(model)]
    # Right sweeps that close much of the gap are not stuck, whatever else is wrong.
    left = np.abs(np.cumsum(stuck.weights) - model.k_cdf).max()
    stays = left > max(gap(k.clip(1), model.k_cdf) / 2, 2 * stuck.error)
    return [stuck, *others] if stays else others


def run_sweeps(mistake: Mistake | None, model: Posterior, k: Ints) -> Target:
    """Run a short chain of plain sweeps from each k, and return where the chains settle.

    The sweeps make the mistake if it is AS_PRINTED, PAST_END or LIKELIEST_K, and are else right.
    """
    if mistake in (AS_PRINTED, PAST_END):
        kind = _AsPrinted if mistake == AS_PRINTED else _PastEnd
        model = kind(**{field.name: getattr(model, field.name) for field in fields(model)})
    rng = np.random.default_rng(0)  # The same draws must always get the same answer.
    n = len(model.counts)
    # The last weight is that of all k >= n together, but only the likeliest of them can win.
    to_likeliest = np.zeros(n)
    to_likeliest[-1] = _log_h_at(model.prior, max(n, mode(model.prior))) - model.log_h[-1]
    total = np.zeros(n)
    for i in range(_SWEEPS):
        step = sweep(rng, model, k)
        if mistake == LIKELIEST_K:
            k = (step.log_weights + to_likeliest).argmax(axis=1) + 1
            visits = np.bincount(k - 1, minlength=n).astype(float)
        else:
            k, visits = step.k, softmax(step.log_weights, axis=1).sum(axis=0)
        if i >= _SWEEPS // 3:
            total += visits
    return replace(_target(mistake, model, total / total.sum()), error=0.015)


class _AsPrinted(Posterior):
    """The paper's printed steps 1 and 2. With step 3 they are the conditionals of no model."""

    @cached_property
    def alpha(self) -> Floats:
        d = np.minimum([[self.prior.d1], [self.prior.d2]], 1e290)
        return self.prior_alpha + d * self.counts


class _PastEnd(Posterior):
    """Step 2 with the last round in its counts when k >= n."""

    @cached_property
    def alpha(self) -> Floats:
        return _past_end_alpha(self)


def _past_end_alpha(model: Posterior) -> Floats:
    alpha = model.prior_alpha + model.counts
    alpha[-1, 1] = alpha[-2, 1]
    return alpha


def _past_end_in_step_3_too(model: Posterior) -> Target:
    """The target if step 3 counts that round twice too, which divides the odds of k >= n by 3."""
    log_weights = model.log_h + model.log_likelihood
    log_weights[-1] -= np.log(model.categories)
    pmf = normalised(log_weights)
    return Target(PAST_END, np.r_[0, pmf], pmf, _past_end_alpha(model))


def _target(mistake: Mistake | None, model: Posterior, k_pmf: Floats) -> Target:
    return Target(mistake, np.r_[0, k_pmf], k_pmf, model.alpha)


def _log_h_at(prior: Prior, k: int) -> float:
    """log h of this one k."""
    return float(log_h(prior, min(k + 1, prior.kmax))[k - 1])


def _misread_priors(prior: Prior) -> Iterator[Prior]:
    """The priors that come of handing m and v wrongly to R's dnbinom or SciPy's nbinom."""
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
    pmf, likelihood, n = model.k_pmf, model.log_likelihood, len(model.counts)
    # k = n is kept apart from k > n, because one less than n is a change within the game.
    log_prior = log_h(model.prior, n + 1) if model.prior.kmax > n else np.r_[model.log_h, -np.inf]

    # The right k, written down wrongly. Those past the end may have been cut to n first.
    high = np.r_[0, 0, pmf]
    low = normalised(log_prior + np.r_[likelihood, likelihood[-1]])
    yield Target(TOO_HIGH, np.r_[high[:-2], high[-2:].sum()], pmf, model.alpha)
    yield Target(TOO_LOW, low, pmf, model.alpha)
    yield Target(TOO_LOW, np.r_[pmf, 0], pmf, model.alpha)

    # The right prior, with the rounds cut in the wrong place.
    high = normalised(log_prior + np.r_[model.log_likelihood_never_even, likelihood])
    low = normalised(model.log_h + np.r_[likelihood[1:], likelihood[-1]])
    yield Target(TOO_HIGH, np.r_[0, high[:-2], high[-2:].sum()], pmf, model.alpha)
    yield Target(TOO_LOW, np.r_[0, low], pmf, model.alpha)
