"""What would have been said after 10, 20, ... rounds, all under the whole game's prior."""

import math
from dataclasses import dataclass

import numpy as np

from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior, posterior


@dataclass(frozen=True, eq=False)
class Stage:
    rounds: int  # 0 is the prior.
    k_pmf: Floats  # Over the whole game: a change may be still to come.
    theta1: Floats
    theta2: Floats  # If there was a change within these rounds.
    log10_bayes_factor: float | None


def stages(model: Posterior, most: int, checkpoint: Checkpoint = never_cancel) -> tuple[Stage, ...]:
    """The prior and then at most `most` stages, in the smallest step of tens that fits."""
    step = 10 * max(1, math.ceil(model.n / most / 10))
    found = []
    for rounds in [*range(0, model.n, step), model.n]:
        checkpoint()
        early = posterior(model.codes[:rounds], model.prior)
        unplayed = np.where(np.arange(model.n) < rounds, model.codes, -1)
        theta2 = early.theta2_mean_given_change
        found.append(
            Stage(
                rounds,
                posterior(unplayed, model.prior).k_pmf,
                early.theta1_mean,
                np.full(model.categories, 1 / model.categories) if theta2 is None else theta2,
                early.log10_bayes_factor,
            )
        )
    return tuple(found)
