"""Decides whether a student's draws agree with the exact posterior, and if they do not, why."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product
from typing import Literal, NamedTuple

import numpy as np

from rps_tui.game.outcomes import OUTCOMES
from rps_tui.homework.checking import advice, mistakes, simulated
from rps_tui.homework.checking.comparison import LEAST_DIFFERENCE, Column, Comparison, Thetas
from rps_tui.homework.checking.mistakes import Mistake, Target
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.diagnostics import Diagnostics, diagnose
from rps_tui.inference.exact import Posterior
from rps_tui.wording import count

CheckResult = Literal["agrees", "disagrees", "too few"]

LEAST_ESS = 100

_SUM_ROUNDING = 0.02
_SHUFFLED_GAP = 0.05
_LARGE_GAP = 0.05
_FROZEN = 0.99  # Draws with this share at one value have an ESS that means nothing.
# A mistake is not named if a target without a name is likelier by this much, in logs.
_LEAD = 2


@dataclass(frozen=True, eq=False)
class Check:
    """The result of checking one file of draws."""

    result: CheckResult
    diagnostics: Diagnostics  # Its `beyond_error` is a rougher test: `result` is the one to show.
    k_pmf: Floats  # Of the draws, laid out like Posterior.k_pmf. A k of 0 is k_from_1 with k = 1.
    finding: str
    mistake: Mistake | None
    advice: str | None  # What to do next. It is None only if the draws agree.


class _Judgement(NamedTuple):
    result: CheckResult
    finding: str
    mistake: Mistake | None = None
    looks_stuck: bool = False

    @property
    def advice(self) -> str | None:
        if self.looks_stuck:
            return advice.LOOKS_STUCK
        if self.mistake:
            return self.mistake.advice
        return {"too few": advice.RUN_LONGER, "disagrees": advice.SELF_TEST}.get(self.result)


def check(model: Posterior, k: Ints, theta: Thetas, numbered: bool = False) -> Check:
    """Compare the draws with the exact posterior, and name the mistake that explains wrong ones.

    `k` is [chain, draw], with one draw or more. `theta` may hold any of its six columns, or none.
    `numbered` says that the headings were like theta1[2] and not theta1_X, so that the outcomes may
    be in any order.

    For example, right draws with 1 added to every k give "disagrees" and `mistakes.TOO_HIGH`.
    """
    n = len(model.counts)
    k_from_1 = k.clip(1, n)
    found = diagnose(k_from_1, model.k_cdf)
    k_pmf = np.bincount(k_from_1.ravel() - 1, minlength=n) / k.size
    judged = _judge(model, k.clip(0, n), theta, numbered, found)
    if k_pmf.max() >= _FROZEN or judged.mistake == mistakes.STUCK:
        found = replace(found, ess=None)  # It would count only how freely k moves where it is.
    return Check(judged.result, found, k_pmf, judged.finding, judged.mistake, judged.advice)


def _judge(
    model: Posterior, k: Ints, theta: Thetas, numbered: bool, found: Diagnostics
) -> _Judgement:
    if sides := _unnormalised(theta):
        finding = f"The draws of {' and '.join(sides)} are not probabilities that sum to 1."
        return _Judgement("disagrees", finding, mistakes.UNNORMALISED)
    if found.ess is None or found.ess < LEAST_ESS:
        return _too_few(found)
    right, suspects = mistakes.right_target(model), mistakes.exact_targets(model)
    draws = Comparison(k, theta, found.ess, right, suspects)
    k_agrees = draws.k_fits(right)
    if k_agrees and (places := _fitting_places(draws, right)) is not None:
        return _judge_fitting(draws, right, places, numbered, found)

    mistake = _likely_mistake(model, draws, suspects)
    wrong_thetas = draws.misfit_thetas(right)
    if k_agrees:
        names = _headings(wrong_thetas)
        finding = f"The draws of k agree with the exact posterior, but those of {names} do not."
        return _Judgement("disagrees", finding, mistake)
    # Shuffling k hides its autocorrelation, so that it may narrowly fail its own tests as well.
    nearly_agree = not wrong_thetas and found.gap <= _SHUFFLED_GAP and mistake is None
    if nearly_agree and (unpaired := draws.unpaired_thetas(right, {at: at for at in theta})):
        return _unpaired(unpaired)
    return _disagreement(draws, right, found, mistake)


def _judge_fitting(
    draws: Comparison,
    right: Target,
    places: dict[Column, Column],
    numbered: bool,
    found: Diagnostics,
) -> _Judgement:
    """Judge draws in which each column, taken alone, has the right distribution.

    `places` says which theta each column holds. The columns may still be swapped, stuck for part of
    the run, or out of step with k.
    """
    if unpaired := draws.unpaired_thetas(right, places):
        return _unpaired(unpaired)
    if _partly_stuck(found):
        finding = "Some of the draws look stuck, so they cannot be judged."
        return _Judgement("too few", finding, looks_stuck=True)
    moved = {column: place for column, place in places.items() if column != place}
    if not moved:
        return _Judgement("agrees", _agreement(draws))
    swap = f"{_headings(list(moved))} hold the draws of {_headings(list(moved.values()))}"
    if numbered and all(column[0] == place[0] for column, place in moved.items()):
        aside = f"The outcomes are swapped: the columns read as {swap}."
        return _Judgement("agrees", f"{_agreement(draws)} {aside}")
    finding = f"The draws are right, but their columns are swapped: {swap}."
    return _Judgement("disagrees", finding, mistakes.SWAPPED_THETAS)


def _unpaired(columns: list[Column]) -> _Judgement:
    finding = (
        f"The draws of {_headings(columns)} do not vary with the k in their row as they should."
    )
    return _Judgement("disagrees", finding, mistakes.UNPAIRED)


def _arrangements(columns: list[Column]) -> Iterator[dict[Column, Column]]:
    """Yield each way to assign the columns to the thetas, starting with what the headings say.

    The second way has X and B swapped, which is what R's alphabetical order gives.
    """
    for sides, order in product(permutations(range(2)), permutations(range(len(OUTCOMES)))):
        yield {(side, outcome): (sides[side], order[outcome]) for side, outcome in columns}


def _fitting_places(draws: Comparison, target: Target) -> dict[Column, Column] | None:
    """Which theta each column holds, or None if no arrangement of the columns fits the target."""
    columns = sorted(draws.theta)
    # Rearrange only complete thetas: a single wrong column too easily fits another place.
    whole = len(columns) == len(OUTCOMES) * len({side for side, _ in columns})
    for places in _arrangements(columns):
        if all(draws.theta_fits(target, *pair) for pair in places.items()):
            return places
        if not whole:
            break
    return None


def _likely_mistake(model: Posterior, draws: Comparison, suspects: list[Target]) -> Mistake | None:
    """The mistake that best explains the draws, or None.

    A mistake is a candidate only if both k and the thetas fit what it would give.
    """

    def fits(target: Target) -> bool:
        return draws.k_fits_closely(target) and _fitting_places(draws, target) is not None

    named = [*suspects, *mistakes.minor_targets(model)]
    stuck = any(map(fits, simulated.stuck_targets(model, draws.pmf)))
    # A simulated target starts from the draws and is allowed some error, so it fits too easily
    # if the sampler is stuck, or if the right target would fit with that error too.
    if not stuck and not fits(replace(mistakes.right_target(model), error=simulated.ERROR)):
        named += simulated.mistake_targets(model, draws.pmf)
    best = next(filter(fits, sorted(named, key=draws.log_likelihood, reverse=True)), None)
    if best is None:
        return mistakes.STUCK if stuck else None
    least = draws.log_likelihood(best) + _LEAD
    rivals = (
        target for target in mistakes.unnamed_targets(model) if draws.log_likelihood(target) > least
    )
    return None if any(map(fits, rivals)) else best.mistake


def _unnormalised(theta: Thetas) -> list[str]:
    """The names of the thetas whose columns do not sum to 1 in most rows, such as ["theta2"].

    If only some of a theta's three columns are given, a sum under 1 is no fault.
    """
    sides = []
    for side in (0, 1):
        if columns := [values for at, values in theta.items() if at[0] == side]:
            excess = np.sum(columns, axis=0) - 1
            error = np.abs(excess) if len(columns) == len(OUTCOMES) else excess
            if np.mean(error > _SUM_ROUNDING) > 0.5:
                sides.append(f"theta{side + 1}")
    return sides


def _headings(columns: list[Column]) -> str:
    return ", ".join(f"theta{side + 1}_{OUTCOMES[outcome]}" for side, outcome in columns)


def _chains_differ(found: Diagnostics) -> bool:
    return found.rhat is not None and found.rhat > 1.1


def _partly_stuck(found: Diagnostics) -> bool:
    """Whether part of the run is stuck.

    Such draws can pass every test, because their effective sample size is too small to fail one.
    """
    if _chains_differ(found):
        return found.gap > LEAST_DIFFERENCE
    return found.beyond_error and found.gap > _LARGE_GAP


def _too_few(found: Diagnostics) -> _Judgement:
    if found.ess is None:
        return _Judgement("too few", "There are too few draws in a chain to judge.")
    ess = min(round(found.ess), LEAST_ESS - 1)
    worth = f"worth {count(ess, 'independent draw')}, and a check needs {LEAST_ESS}"
    if found.draws >= 10 * LEAST_ESS and (_chains_differ(found) or found.draws > 100 * found.ess):
        finding = f"The chains look stuck: {found.draws:,} draws are {worth}."
        return _Judgement("too few", finding, looks_stuck=True)
    return _Judgement("too few", f"These {found.draws:,} draws are {worth}.")


def _agreement(draws: Comparison) -> str:
    what = "k and the thetas" if draws.theta else "k"
    aside = ", though k should never be below 1" if draws.pmf[0] else ""
    return f"The draws of {what} agree with the exact posterior within Monte Carlo error{aside}."


def _disagreement(
    draws: Comparison, right: Target, found: Diagnostics, mistake: Mistake | None
) -> _Judgement:
    n, commonest = len(right.pmf) - 1, int(draws.pmf.argmax())
    if draws.pmf[commonest] >= _FROZEN and mistake in (None, mistakes.STUCK):
        value = f"{commonest} or more" if commonest == n else commonest
        always = "always" if draws.pmf[commonest] == 1 else "nearly always"
        finding = (
            f"The chains look stuck: k is {always} {value}, "
            f"which has a probability of {right.pmf[commonest]:.2f}."
        )
        return _Judgement("disagrees", finding, mistake, looks_stuck=True)
    sampled, exact = np.cumsum(draws.pmf), np.cumsum(right.pmf)
    at = int(np.abs(sampled - exact).argmax())
    stuck = _chains_differ(found) or mistake == mistakes.STUCK
    opening = "The chains look stuck" if stuck else "The draws of k differ by more than chance"
    gap = f"P(k <= {at}) is {sampled[at]:.3f} in them, and should be {exact[at]:.3f}."
    finding = f"{opening}: {gap}"
    return _Judgement("disagrees", finding, mistake, looks_stuck=stuck and not mistake)
