"""What would have been said after 10, 20, ... rounds, all under the whole game's prior."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rps_tui.analysis import evidence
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

    @property
    def level(self) -> evidence.Level:
        return evidence.level(self.log10_bayes_factor)


def stages(model: Posterior, most: int, checkpoint: Checkpoint = never_cancel) -> tuple[Stage, ...]:
    """Return the prior, and then the answer after every 10 rounds.

    A long game takes steps of 20, 30, ... rounds, so that there are no more than `most` answers.
    """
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


def headline(found: Sequence[Stage]) -> str:
    """Say since which round the verdict has been what it is at the end."""
    last = found[-1]
    since = len(found) - 1
    while since > 1 and found[since - 1].level == last.level:
        since -= 1
    label = f'"{evidence.LABELS[last.level]}"'
    if since == 1:
        return f"The verdict was {label} at every stage"
    if found[since] is last:
        return f"The verdict became {label} only at the end"
    return f"The verdict has been {label} since round {found[since].rounds:,}"
