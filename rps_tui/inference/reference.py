"""The Gibbs sampler written to be read: one chain, and the three steps just as they are stated.

`gibbs.py` takes the same steps for many chains at once, and also copes with a d near 0.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rps_tui.inference.arrays import Floats


def gibbs(
    rng: np.random.Generator, y: Sequence[int], d1: float, d2: float, h: Floats
) -> Iterator[tuple[int, Floats, Floats]]:
    """Yield samples of (k, theta1, theta2) without end.

    y holds each round's outcome as 0, 1 or 2, or -1 if it was missed. h[k - 1] is the prior
    probability of k, for k = 1, ..., kmax. Any k >= len(y) means that no change was seen.
    """
    ks = range(1, len(h) + 1)
    # For every k, the count of each outcome up to round k, and after it.
    c1 = np.array([[y[:k].count(outcome) for outcome in (0, 1, 2)] for k in ks])
    c2 = np.array([[y[k:].count(outcome) for outcome in (0, 1, 2)] for k in ks])

    k = rng.choice(ks, p=h)  # Start anywhere.
    while True:
        # Step 1: theta1, given k.
        theta1 = rng.dirichlet(d1 / 3 + c1[k - 1])

        # Step 2: theta2, given k.
        theta2 = rng.dirichlet(d2 / 3 + c2[k - 1])

        # Step 3: k, given both. Its weight is h(k) * prod(theta1^c1) * prod(theta2^c2). The
        # products are tiny, so take logs and divide by the largest.
        log_likelihood = c1 @ np.log(theta1) + c2 @ np.log(theta2)
        weights = h * np.exp(log_likelihood - log_likelihood.max())
        k = rng.choice(ks, p=weights / weights.sum())

        yield int(k), theta1, theta2
