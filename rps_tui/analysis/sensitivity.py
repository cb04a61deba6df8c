"""How the answer moves when one number of the prior does."""

import math
import sys
from dataclasses import dataclass, replace

import numpy as np

from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.analysis.verdict import ChangeRound, change_round
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.prior import Prior, broken_rules

PARAMETERS = ("d1", "d2", "m", "v")
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_MOST_RUNGS = 40


@dataclass(frozen=True)
class Curve:
    parameter: str
    values: tuple[float, ...]
    log10_bayes_factors: tuple[float, ...]
    changes: tuple[ChangeRound, ...]


def trial_values(prior: Prior, parameter: str) -> tuple[float, ...]:
    """Round values across the parameter's valid range, with the others held where they are.

    d1 and d2 have no ends; below 0.01 and above 10,000 they say nothing new about 100 rounds.
    """
    m, v, now = prior.m, prior.v, getattr(prior, parameter)
    mantissas: tuple[float, ...] = _ROUND
    if parameter == "m":
        low, high = v / (0.5 + math.sqrt(0.25 + v)), v  # The first solves m^2 + m = v.
    elif parameter == "v":
        low, high = m, min(float(m) * m + m, sys.float_info.max)
    else:
        low, high, mantissas = min(now, 0.01), max(now, 10_000), (1, 2, 3, 5)
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    rungs = [x for e in powers for a in mantissas if low < (x := float(f"{a}e{e}")) < high]
    rungs = rungs[:: len(rungs) // _MOST_RUNGS + 1]
    start = float(f"{low * 1.005:.3g}") if parameter == "m" else low
    others = {"m": m, "v": v}
    tried = {start, *rungs, high, now}
    return tuple(sorted(x for x in tried if not any(broken_rules(others | {parameter: x}))))


def nudged(prior: Prior, parameter: str, step: int) -> Prior:
    rungs = trial_values(prior, parameter)
    at = np.clip(rungs.index(getattr(prior, parameter)) + step, 0, len(rungs) - 1)
    return replace(prior, **{parameter: rungs[at]})


def curve(
    model: Posterior, prior: Prior, parameter: str, checkpoint: Checkpoint = never_cancel
) -> Curve:
    """For the rounds of `model`, of which there must be two or more."""
    values, factors, changes = trial_values(prior, parameter), [], []
    for value in values:
        checkpoint()
        moved = posterior(model.codes, replace(prior, **{parameter: value}))  # type: ignore[arg-type]
        factor, change = moved.log10_bayes_factor, change_round(moved)
        assert factor is not None and change is not None
        factors.append(factor)
        changes.append(change)
    return Curve(parameter, values, tuple(factors), tuple(changes))
