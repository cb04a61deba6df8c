"""Games simulated from a prior, to show what it believes before any round is played."""

from dataclasses import dataclass

import numpy as np

from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import draw_log_sparse_dirichlet

_SEED = 7  # Fixed, so that the games change only when the prior does.


@dataclass(frozen=True, eq=False)
class PriorGame:
    k: int  # n means that no change is seen.
    theta: Floats  # [side, category]
    codes: Ints  # [round]


def prior_games(model: Posterior, games: int) -> list[PriorGame]:
    """Simulate games of the model's length from its prior, in order of k.

    Of four games, the first takes its k from the prior's lowest quarter, the second from the next,
    and so on. That way even a few games show how wide the prior is.
    """
    cdf = np.cumsum(np.exp(model.log_h))[:-1]
    found = []
    for game in range(games):
        rng = np.random.default_rng([_SEED, game])
        k = int(cdf.searchsorted((game + rng.random()) / games)) + 1
        uniform = rng.random(model.n)
        theta = np.exp(draw_log_sparse_dirichlet(rng, model.prior_alpha))
        thresholds = np.cumsum(theta, axis=1)[(np.arange(model.n) >= k).astype(int), :-1]
        found.append(PriorGame(k, theta, (uniform[:, None] >= thresholds).sum(axis=1)))
    return found
