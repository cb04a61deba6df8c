"""The homework's pages and scripts: the assignment, starters, solutions and feedback."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from rps_tui.analysis.verdict import summarise_k
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.pages import render
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.homework.checking.check import Check
from rps_tui.homework.draws.saving import HEADINGS, saving_code
from rps_tui.homework.marking import Mark
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import format_number

DRAWS, BURN_IN = 20_000, 500
# The self-test's allowances: for k in total variation, and for the mean of each theta.
K_ALLOWANCE, THETA_ALLOWANCE = 0.065, 0.02
STEP_DRAWS = 5_000  # For the test of steps 1 and 2 alone.
_LANGUAGES = ("R", "py")


def handouts(practice: Posterior, student_id: str | None) -> dict[str, bytes]:
    """The assignment and both starter scripts, by file name, for one student or (None) for all."""
    values = _values(practice, student_id or "", own_folder=student_id is not None, solved=False)
    return {"assignment.html": _render("assignment.html", values), **_scripts("starter", values)}


def solutions(practice: Posterior, student_id: str) -> dict[str, bytes]:
    """The whole class's starter scripts with the three steps filled in, by file name."""
    values = _values(practice, student_id, own_folder=False, solved=True)
    return _scripts("solution", values)


def _scripts(stem: str, values: dict[str, object]) -> dict[str, bytes]:
    return {f"{stem}.{end}": _render(f"sampler.{end}.jinja", values) for end in _LANGUAGES}


def feedback_page(mark: Mark, model: Posterior, file_names: Mapping[str, str]) -> bytes:
    """One student's page: the result, what to do, and the answer if their draws were judged.

    `file_names` has the name to show for each of the student's paths.
    """
    values = {
        "mark": mark,
        "model": model,
        "file_names": file_names,
        "file_name": f"draws-{mark.game.id}.csv",
        "columns": HEADINGS,
        "saving_code": saving_code,
        "plot": _plot(model, mark.check) if mark.check else None,
        "summarise_k": summarise_k,
    }
    return _render("feedback.html", values)


class _Plot(NamedTuple):
    """Percentages for each k < n, and the axis that holds them."""

    drawn: list[float]
    exact: list[float]
    top: float
    ticks: list[float]


def _plot(model: Posterior, check: Check) -> _Plot:
    drawn, exact = 100 * check.k_pmf[:-1], 100 * model.k_pmf[:-1]
    top = max(drawn.max(), exact.max(), 1)
    return _Plot(drawn.tolist(), exact.tolist(), top, list(Axis(0, top).ticks(5)))


def _render(template: str, values: dict[str, object]) -> bytes:
    return render(template, **values).encode()


def _step_tests(practice: Posterior) -> Iterator[str]:
    """Yield the starter's tests of steps 1 and 2, as "step, k, allowance, three exact means".

    The values of k are at the ends of the game, where one miscounted round matters most.
    """
    n = practice.n
    for step, k in ((1, 1), (1, n), (2, n - 1), (2, n)):
        alpha = practice.alpha[k - 1, step - 1]
        means = alpha / alpha.sum()
        error = np.sqrt((means * (1 - means)).max() / (alpha.sum() + 1) / STEP_DRAWS)
        yield f"{step}, {k}, " + ", ".join(f"{x:.4f}" for x in (5 * error + 0.001, *means))


def _values(
    practice: Posterior, student_id: str, own_folder: bool, solved: bool
) -> dict[str, object]:
    """The values that fill in the assignment and the scripts. They include no student's game."""
    prior = practice.prior
    means = practice.alpha / practice.alpha.sum(axis=2, keepdims=True)
    theta_means = np.tensordot(practice.k_pmf, means, axes=1).ravel()
    exact_k = [f"{p:.5f}" for p in practice.k_pmf]
    poisson = prior.v == prior.m
    return {
        "student_id": student_id,
        "own_folder": own_folder,
        "solved": solved,
        "n": practice.n,
        "prior": {name: format_number(value) for name, value in vars(prior).items()},
        "poisson": poisson,
        "size": None if poisson else f"{prior.m**2 / (prior.v - prior.m):.6g}",
        "prob": f"{prior.m / prior.v:.6g}",
        "draws": DRAWS,
        "burn_in": BURN_IN,
        "columns": HEADINGS,
        "practice": "".join(OUTCOMES[code] for code in practice.codes),
        "exact_k": [", ".join(exact_k[i : i + 10]) for i in range(0, len(exact_k), 10)],
        "exact_theta": ", ".join(f"{mean:.4f}" for mean in theta_means),
        "step_draws": STEP_DRAWS,
        "step_tests": list(_step_tests(practice)),
        "k_allowance": K_ALLOWANCE,
        "theta_allowance": THETA_ALLOWANCE,
    }
