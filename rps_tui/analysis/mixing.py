"""Whether the chains have explored the posterior."""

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
    sizes: Ints  # Draws in all...
    gaps: Floats  # ...and the gap after so many.


def mixing_summary(draws: Draws, model: Posterior, checkpoint: Checkpoint = never_cancel) -> Mixing:
    """There must be two draws a chain or more."""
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
    return Mixing(tuple(parameters), autocorrelation, lengths * len(draws.k), gaps)


def figures(found: Diagnostics) -> str:
    ess, rhat = wording.estimate(found.ess, ",.0f"), wording.estimate(found.rhat, ".2f")
    return f"ESS {ess} · R-hat {rhat} · gap {found.gap:.3f}"


def warning(found: Diagnostics) -> str | None:
    """For a finished run whose draws should not be believed."""
    if found.beyond_error:
        return f"Gap {found.gap:.2f} is beyond Monte Carlo error: trust the verdict, not the draws."
    if found.rhat is not None and found.rhat > 1.1:
        return "The chains disagree (R-hat above 1.1): trust the verdict, not the draws."
    return None
