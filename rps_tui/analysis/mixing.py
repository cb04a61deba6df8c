"""Whether the chains agree with each other and with the exact answer."""

from dataclasses import dataclass

import numpy as np

from rps_tui import wording
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.inference import diagnostics
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.chains import Draws
from rps_tui.inference.diagnostics import Diagnostics
from rps_tui.inference.exact import Posterior

LAGS = 30
RHAT_LIMIT = 1.1  # Above it, the chains disagree.


@dataclass(frozen=True)
class Parameter:
    name: str
    ess: float | None
    rhat: float | None
    lag_one: float


@dataclass(frozen=True, eq=False)
class Mixing:
    parameters: tuple[Parameter, ...]
    k_autocorrelation: Floats
    sizes: Ints  # Growing numbers of samples, over all chains.
    gaps: Floats  # The gap to the exact answer at each of those sizes.
    k: Diagnostics
    exact_k_pmf: Floats


def mixing_summary(draws: Draws, model: Posterior, checkpoint: Checkpoint = never_cancel) -> Mixing:
    """Work out every diagnostic of a run, which must have two samples a chain or more."""
    series: dict[str, diagnostics.Values] = {"k": draws.k}
    for side in (0, 1):
        for category, letter in enumerate(OUTCOMES):
            series[f"θ{side + 1} {letter}"] = draws.theta[:, :, side, category]
    parameters = []
    for name, values in series.items():
        checkpoint()
        lag_one = diagnostics.autocorrelation(values, 1)[1]
        parameters.append(
            Parameter(name, diagnostics.ess(values), diagnostics.rhat(values), lag_one)
        )
    lengths = np.unique(np.geomspace(1, len(draws), 40).round().astype(np.int64))
    gaps = np.array([diagnostics.gap(draws.k[:, :length], model.k_cdf) for length in lengths])
    autocorrelation = diagnostics.autocorrelation(draws.k, LAGS)
    k = Diagnostics(draws.size, parameters[0].ess, parameters[0].rhat, float(gaps[-1]))
    sizes = lengths * len(draws.k)
    return Mixing(tuple(parameters), autocorrelation, sizes, gaps, k, model.k_pmf)


def disagree(rhat: float | None) -> bool:
    return rhat is not None and rhat > RHAT_LIMIT


def agreement(found: Diagnostics, chains: int) -> str:
    """Say whether the chains agree, with each other and with the exact answer."""
    if found.ess is None:
        return "There are too few samples to judge"
    if disagree(found.rhat):
        return "The chains disagree: do not trust these samples"
    if chains == 1:
        result = "misses" if found.beyond_error else "matches"
        return f"One chain has no other to agree with. It {result} the exact answer"
    if found.beyond_error:
        return "The chains miss the exact answer by more than luck explains"
    return "The chains agree, with each other and with the exact answer"


def figures(found: Diagnostics) -> str:
    ess, rhat = wording.estimate(found.ess, ",.0f"), wording.estimate(found.rhat, ".2f")
    return f"ESS {ess} · R-hat {rhat} · gap {found.gap:.3f}"


def warning(found: Diagnostics) -> str | None:
    """Return a row of warning if a finished run's samples should not be believed."""
    if found.beyond_error:
        return "The samples miss the exact answer by more than luck explains. Trust the verdict."
    if disagree(found.rhat):
        return (
            f"The chains disagree (R-hat above {RHAT_LIMIT}): trust the verdict, not the samples."
        )
    return None
