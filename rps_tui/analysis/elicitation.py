"""Turn what a class says about the change into the prior's m and v."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from rps_tui import limits, wording
from rps_tui.errors import UserError
from rps_tui.game.session import Change
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.k_prior import log_h
from rps_tui.inference.prior import Prior, broken_rules

# v / m^2, from the default prior's shape down to the narrowest that is valid (v = m).
_SHAPES = (0.4, 0.1, 0.025, 0)
_SMALLEST_M, _LARGEST_M = 1e-9, 1e15
_TRIED_VARIANCES = 49

# The default prior counts as this many predictions, so that a class that all says one number
# does not rule out every other.
_DEFAULT_WEIGHT = 4
_LATEST_MEAN = 1.5  # Times the game's length. If all say "never", m would grow without end.


def count_predictions(predictions: Sequence[Change], n: int) -> Ints:
    """Count the predictions of k = 1, ..., n - 1, and last those of no change in n rounds."""
    rounds = [n if prediction == "none" else min(prediction, n) for prediction in predictions]
    return np.bincount(rounds, minlength=n + 1)[1:]


def from_predictions(predictions: Sequence[Change], n: int, kmax: int) -> dict[str, float]:
    """Return the m and v, as whole numbers, under which these predictions are likeliest."""
    from scipy.optimize import minimize  # Slow to import.

    default = Prior.for_game(n, {"kmax": kmax})
    weights = count_predictions(predictions, n) + _DEFAULT_WEIGHT * np.exp(log_h(default, n))

    def misfit(point: Floats) -> float:
        # With v = m + shape * m^2, the valid priors are those with a shape from 0 to 1.
        m, shape = math.exp(point[0]), point[1]
        return -np.average(log_h(Prior(1, 1, m, m + shape * m * m, kmax), n), weights=weights)

    latest = math.floor(_LATEST_MEAN * n)
    start, bounds = (math.log(max(n / 2, 1)), 0.4), [(0, math.log(latest)), (0, 1)]
    log_m, shape = minimize(misfit, start, bounds=bounds, tol=1e-12).x
    m = round(math.exp(log_m))
    return {"m": m, "v": m + round(shape * m * m)}


def from_spread(about: float, plus_or_minus: float) -> dict[str, float]:
    """Return m and v for "about round 30, plus or minus 15" (one standard deviation).

    A UserError names the argument at fault in its `field`.
    """
    _check_round(about)
    # Twelve digits, so that 1.1 squared is 1.21.
    values = {"m": about, "v": float(f"{plus_or_minus * plus_or_minus:.12g}")}
    if plus_or_minus > 0 and not any(broken_rules(values)):
        return values
    least, most = _rounded_inwards(math.sqrt(about), math.sqrt(about * about + about))
    fault = "too vague" if plus_or_minus > most else "too sure"
    raise UserError(
        f"plus or minus {plus_or_minus:g} is {fault} for this kind of prior. "
        f"Around round {about:g}, it can be from {least:g} to {most:g}.",
        "plus_or_minus",
    )


def from_no_change(
    chance: float, n: int, kmax: int, about: float | None = None
) -> dict[str, float]:
    """Return m and v that give P(k >= n) this chance: that n rounds end before any change.

    With `about`, m is that round and v is the smallest that fits. Without it, the prior keeps the
    default's shape where that can reach the chance. The values are rounded for typing, which moves
    the chance by under a thousandth of itself. A UserError names its argument in `field`.
    """
    if not 0 < chance < 1:
        raise UserError(
            "the chance must be above 0% and below 100%: no game can change a certain prior",
            "chance",
        )
    if n < 2:
        raise UserError("a game needs 2 rounds or more to have a change in it", "chance")
    for fault in broken_rules({"kmax": kmax}, n):
        raise fault

    def no_change(m: float, v: float) -> float:
        return math.exp(log_h(Prior(1, 1, m, v, kmax), n)[-1])

    if about is None:
        m, v = _solve_for_m(no_change, chance, kmax)
    else:
        _check_round(about)
        m, v = about, _solve_for_v(no_change, chance, about, n)
    tolerance = min(chance, 1 - chance) / 1_000
    for digits in range(2, 15):
        short_m = float(f"{m:.{digits}g}") if about is None else about
        short = {"m": short_m, "v": float(f"{v:.{digits}g}")}
        if not any(broken_rules(short)) and abs(no_change(**short) - chance) < tolerance:
            return short
    return {"m": m, "v": v}


def _check_round(about: float) -> None:
    if not 1 <= about <= limits.KMAX.most:
        raise UserError(f"the round must be from 1 to {limits.KMAX.most:,}", "about")


def _solve_for_m(
    no_change: Callable[[float, float], float], chance: float, kmax: int
) -> tuple[float, float]:
    """Find the m and v that give this chance of no change, trying the widest of _SHAPES first.

    For a fixed v / m^2 the chance rises with m, so there is at most one answer.
    """
    for shape in _SHAPES:

        def excess(m: float, shape: float = shape) -> float:
            return no_change(m, max(m, shape * m * m)) - chance

        largest = kmax if shape else _LARGEST_M
        if excess(_SMALLEST_M) <= 0 <= excess(largest):
            m = _root(excess, _SMALLEST_M, largest)
            return m, max(m, shape * m * m)
    raise UserError("that chance is too near 0% or 100%. Try one from 1% to 99%.", "chance")


def _solve_for_v(
    no_change: Callable[[float, float], float], chance: float, m: float, n: int
) -> float:
    """Find the smallest v that fits. The chance can rise and then fall with v, so scan first."""
    variances = np.geomspace(m, m * m + m, _TRIED_VARIANCES).tolist()
    chances = np.array([no_change(m, v) for v in variances])
    for at in np.flatnonzero(np.diff(np.sign(chances - chance))):
        return _root(lambda v: no_change(m, v) - chance, variances[at], variances[at + 1])
    least, most = _rounded_inwards(100 * chances.min(), 100 * chances.max())
    if chance > chances.max():
        bound = f"at most {most:g}%" if most >= 0.01 else "almost zero"
        advice = "a smaller chance or a later round"
    else:
        bound = f"at least {least:g}%" if least < 100 else "almost 100%"
        advice = "a larger chance or an earlier round"
    raise UserError(
        f"with the change around round {m:g}, the chance of none in "
        f"{wording.count(n, 'round')} is {bound}. Give {advice}.",
        "chance",
    )


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    """Find where a function is 0, between positive ends that may be many powers of ten apart."""
    from scipy.optimize import brentq  # Slow to import.

    def at_log(log_x: float) -> float:
        return min(max(math.exp(log_x), low), high)

    return at_log(
        brentq(lambda x: function(at_log(x)), math.log(low) - 1e-9, math.log(high) + 1e-9)
    )


def _rounded_inwards(low: float, high: float) -> tuple[float, float]:
    """Round a range's ends inwards to three digits: 5.477 to 30.496 gives 5.48 to 30.4."""

    def rounded(value: float, towards: Callable[[float], int]) -> float:
        unit = 10.0 ** (math.floor(math.log10(max(value, 1e-9))) - 2)
        return towards(value / unit) * unit

    return rounded(low, math.ceil), rounded(high, math.floor)
