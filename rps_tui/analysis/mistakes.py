"""What the draws would look like after each of the usual mistakes in writing the sampler."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from rps_tui.inference.arrays import Floats, Ints, normalised
from rps_tui.inference.diagnostics import gap
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.gibbs import sweep
from rps_tui.inference.k_prior import log_h

TOO_HIGH = (
    "This fits k off by one, too high: k is the last round of the old strategy, "
    "not the first of the new, so c1 counts rounds 1 to k."
)
TOO_LOW = (
    "This fits k off by one, too low: rounds are numbered from 1 and c1 includes round k, "
    "so add 1 to an index that starts at 0."
)
NO_PRIOR = (
    "This fits the prior of k left out: in step 3, multiply the likelihood of each k by h(k)."
)
STOPS_EARLY = (
    "This fits k drawn only from within the game: k runs on to kmax, "
    "and every k >= n has the likelihood of no change."
)
WHOLE_D = (
    "This fits Dirichlet parameters d instead of d/3: "
    "steps 1 and 2 draw from Dirichlet(d/3 + counts)."
)
AS_PRINTED = (
    "This fits the update as the paper prints it, Dirichlet(d * (1/3 + counts)), a misprint: "
    "use Dirichlet(d/3 + counts)."
)
STUCK = (
    "This fits a right sampler that is stuck in part of the posterior: start chains at "
    "different k, or now and then draw k with the thetas integrated out."
)

_CHAINS, _SWEEPS = 1_000, 60
_MOST_ROUNDS_SIMULATED = 2_000  # A second or two for each sampler that is run.


@dataclass(frozen=True, eq=False)
class Target:
    """The distribution that a sampler settles on."""

    mistake: str | None
    pmf: Floats  # [k = 0, 1, ..., n - 1, and last k >= n]
    weights: Floats  # [part]: the thetas are a mixture of Dirichlets...
    alpha: Floats  # [part, side, category]: ...with these parameters.
    error: float = 0.0  # How far a probability may be out, where it was found by simulation.


def right(model: Posterior) -> Target:
    return _target(None, model, model.k_pmf)


def exact(model: Posterior) -> list[Target]:
    """The mistakes that give the exact posterior of some other model."""
    prior, n = model.prior, len(model.counts)
    tripled = [min(d * model.categories, 1e308) for d in (prior.d1, prior.d2)]
    whole_d = posterior(model.codes, replace(prior, d1=tripled[0], d2=tripled[1]), model.categories)
    targets = [*_off_by_one(model), _target(WHOLE_D, whole_d, whole_d.k_pmf)]
    # Without h the weights may run to kmax, to n or to n - 1.
    for past_the_end in (np.log(prior.kmax - n + 1), 0.0, -np.inf)[: 3 if n > 1 else 1]:
        flat = np.r_[np.zeros(n - 1), past_the_end]
        targets.append(_target(NO_PRIOR, model, normalised(flat + model.log_likelihood)))
    if n > 1:
        for at_the_end in (_h_with_n_apart(model)[-2], -np.inf):  # k stops at n, or at n - 1.
            cut_short = np.r_[model.log_h[:-1], at_the_end]
            targets.append(
                _target(STOPS_EARLY, model, normalised(cut_short + model.log_likelihood))
            )
    return targets


def simulated(model: Posterior, k: Ints) -> list[Target]:
    """The two that have no formula, found by running their sweeps on from the student's own k.

    Draws that came from a sampler keep their distribution under more of its sweeps.
    """
    if model.n > _MOST_ROUNDS_SIMULATED:
        return []
    printed = _AsPrinted(
        model.prior,
        model.codes,
        model.counts,
        model.log_h,
        model.log_likelihood,
        model.log_likelihood_never_even,
    )
    stuck, misprint = _run_on(STUCK, model, k), _run_on(AS_PRINTED, printed, k)
    # Right sweeps that close much of the gap are not stuck, whatever else is wrong.
    left = np.abs(np.cumsum(stuck.weights) - model.k_cdf).max()
    stays = left > max(gap(k.clip(1), model.k_cdf) / 2, 2 * stuck.error)
    return [stuck, misprint] if stays else [misprint]


class _AsPrinted(Posterior):
    """The paper's printed steps 1 and 2. With step 3 they are the conditionals of no model."""

    @cached_property
    def alpha(self) -> Floats:
        d = np.minimum([[self.prior.d1], [self.prior.d2]], 1e290)
        return self.prior_alpha + d * self.counts


def _target(mistake: str | None, model: Posterior, k_pmf: Floats) -> Target:
    return Target(mistake, np.r_[0, k_pmf], k_pmf, model.alpha)


def _h_with_n_apart(model: Posterior) -> Floats:
    """log h for k = 1, ..., n, and last for k > n."""
    n = len(model.counts)
    return log_h(model.prior, n + 1) if model.prior.kmax > n else np.r_[model.log_h, -np.inf]


def _off_by_one(model: Posterior) -> Iterator[Target]:
    pmf, likelihood = model.k_pmf, model.log_likelihood
    log_prior = _h_with_n_apart(model)  # One less than n is a change within the game.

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


def _run_on(mistake: str, model: Posterior, k: Ints) -> Target:
    rng = np.random.default_rng(0)  # The same draws must always get the same answer.
    n = len(model.counts)
    k = np.quantile(k.clip(1, n), (np.arange(_CHAINS) + 0.5) / _CHAINS, method="nearest")
    total = np.zeros(n)
    for i in range(_SWEEPS):
        step = sweep(rng, model, k)
        k = step.k
        if i >= _SWEEPS // 3:
            total += softmax(step.log_weights, axis=1).sum(axis=0)
    return replace(_target(mistake, model, total / total.sum()), error=0.015)
