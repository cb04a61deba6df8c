"""Hamiltonian Monte Carlo on a posterior that we know exactly: Dirichlet(1 + counts).

The probabilities p must be positive and sum to 1, and a particle would run into those walls. So
it moves in x = log(p / p_last), which has one coordinate fewer and no walls. Every array's first
axis is the chain.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rps_tui.inference.arrays import Floats

# One more chain costs NumPy next to nothing, so run many short ones.
CHAINS = 64
DRAWS = 600
BURN_IN = 50

# The step is in posterior standard deviations. After about two of those, a path's end hardly
# depends on its start.
STEP = 0.4
LEAPS = 5


@dataclass(frozen=True)
class HmcDraws:
    p: Floats  # [chain, draw, category]
    accept_rate: float


def sample(rng: np.random.Generator, counts: Sequence[int]) -> HmcDraws:
    """Draws of p given multinomial counts, under a flat Dirichlet prior."""
    # Put the commonest category last. A rare one's noise would be shared by every coordinate,
    # and make the posterior a thin diagonal ridge.
    order = np.argsort(counts)
    ordered = np.asarray(counts, dtype=float)[order]

    # The posterior narrows as counts grow, so each coordinate gets a step to match its width.
    alpha = ordered + 1
    width = np.sqrt(1 / alpha[:-1] + 1 / alpha[-1])
    x = np.log(alpha[:-1] / alpha[-1]) + width * rng.standard_normal((CHAINS, len(width)))

    path, accepted = [], []
    for _ in range(BURN_IN + DRAWS):
        x, share = transition(rng, x, ordered, STEP * width)
        path.append(x)
        accepted.append(share)

    p = np.exp(log_p(np.stack(path[BURN_IN:], axis=1)))
    return HmcDraws(p[..., np.argsort(order)], float(np.mean(accepted[BURN_IN:])))


def transition(
    rng: np.random.Generator, x: Floats, counts: Floats, step: Floats
) -> tuple[Floats, float]:
    """Each chain's next x, and the share of chains that accepted their proposal."""
    # Step 1: push the particle at random. Vary the step too, or paths could keep going in circles.
    momentum = rng.standard_normal(x.shape)
    step = step * rng.uniform(0.5, 1.5, (len(x), 1))
    before = energy(x, momentum, counts)

    # Step 2: leapfrog. Position and momentum take turns, half a step out of phase.
    proposal = x
    momentum = momentum + step / 2 * gradient(proposal, counts)
    for leap in range(1, LEAPS + 1):
        proposal = proposal + step * momentum
        momentum += (step if leap < LEAPS else step / 2) * gradient(proposal, counts)

    # Step 3: a perfect path would conserve energy. Accept with probability exp(-energy gained).
    accept = energy(proposal, momentum, counts) - before < rng.standard_exponential(len(x))
    return np.where(accept[:, None], proposal, x), float(accept.mean())


def energy(x: Floats, momentum: Floats, counts: Floats) -> Floats:
    """The particle's energy: kinetic, plus a potential that is minus the log density."""
    return (momentum**2).sum(axis=-1) / 2 - log_density(x, counts)


def log_density(x: Floats, counts: Floats) -> Floats:
    """The log posterior of x, up to a constant: likelihood, flat prior and Jacobian."""
    logs = log_p(x)
    return logs @ counts + log_jacobian(logs)


def log_jacobian(logs: Floats) -> Floats:
    """log |dp/dx|, which is log prod(p): a step in x covers less of p near the walls."""
    return logs.sum(axis=-1)


def gradient(x: Floats, counts: Floats) -> Floats:
    """The gradient of the log density: the counts seen, less those that p would predict."""
    alpha = counts + 1  # The Jacobian is one more power of every p.
    return alpha[:-1] - alpha.sum() * np.exp(log_p(x)[..., :-1])


def log_p(x: Floats) -> Floats:
    """Turn x back into probabilities, in logs so that nothing overflows."""
    ratios = np.concatenate([x, np.zeros((*x.shape[:-1], 1))], axis=-1)
    return ratios - np.logaddexp.reduce(ratios, axis=-1, keepdims=True)
