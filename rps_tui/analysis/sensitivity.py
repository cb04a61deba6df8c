"""How the answer moves when one number of the prior does."""

import math
import sys
from dataclasses import replace

import numpy as np

from rps_tui.inference.prior import Prior, broken_rules

PARAMETERS = ("d1", "d2", "m", "v")
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
_MOST_VALUES = 40
_CONTRAST = {"d1": 10, "d2": 10, "m": 2, "v": 10}  # The factor between priors that are compared.


def trial_values(prior: Prior, parameter: str) -> tuple[float, ...]:
    """List round values across the parameter's valid range, with the others held where they are.

    d1 and d2 have no limits, so they are tried from 0.01 to 10,000. Going further hardly changes
    the answer for 100 rounds.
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
    values = [x for e in powers for a in mantissas if low < (x := float(f"{a}e{e}")) < high]
    values = values[:: len(values) // _MOST_VALUES + 1]
    start = float(f"{low * 1.005:.3g}") if parameter == "m" else low
    others = {"m": m, "v": v}
    tried = {start, *values, high, now}
    return tuple(sorted(x for x in tried if not any(broken_rules(others | {parameter: x}))))


def nudged(prior: Prior, parameter: str, step: int) -> Prior:
    """Move one parameter by so many trial values, stopping at the ends of its range."""
    values = trial_values(prior, parameter)
    at = np.clip(values.index(getattr(prior, parameter)) + step, 0, len(values) - 1)
    return replace(prior, **{parameter: values[at]})


def lower_and_higher(prior: Prior, parameter: str) -> tuple[Prior | None, Prior | None]:
    """Return two priors to compare with this one, with one parameter much lower and much higher.

    For d1 = 100 they have d1 = 10 and d1 = 1,000. One is None if the parameter cannot go that way.
    """
    now, values = getattr(prior, parameter), trial_values(prior, parameter)

    def nearest(side: list[float]) -> Prior | None:
        if not side:
            return None
        wanted = math.log(_CONTRAST[parameter])
        value = min(side, key=lambda x: abs(abs(math.log(x) - math.log(now)) - wanted))
        return replace(prior, **{parameter: value})  # type: ignore[arg-type]

    return nearest([x for x in values if x < now]), nearest([x for x in values if x > now])
