"""Plots of a player's chances of Rock, Paper and Scissors."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.analysis.hmc_check import HmcCheck
from rps_tui.drawing.axis import CHANCE
from rps_tui.drawing.layout import Picture, centred, equal_columns, legend, wrapped
from rps_tui.game.moves import MOVE_NAMES
from rps_tui.inference.arrays import Floats
from rps_tui.inference.marginals import marginal
from rps_tui.views.chances import SAMPLES_AND_EXACT, distribution

_NAMES = tuple(MOVE_NAMES.values())


def belief(weights: Floats, alpha: Floats, width: int, height: int) -> Picture:
    """Draw the opponent's posterior of each of your moves, from its mixture of Dirichlets."""

    def panel(move: int, width: int, height: int) -> Picture:
        chance = marginal(weights, alpha, move)
        title = Text(f"{_NAMES[move]} {wording.percent(chance.mean)}", "strong")
        picture = distribution(centred(title, width), chance, "draws", width, height - 1)
        return [*picture, centred(Text(f"90% sure: {thetas.interval(chance)}", "faint"), width)]

    return equal_columns([partial(panel, move) for move in range(3)], width, height)


def hmc(found: HmcCheck, width: int, height: int) -> Picture:
    """Draw each move's HMC samples against its exact posterior, with their means and medians."""
    key = legend(*SAMPLES_AND_EXACT)
    figures = f"  {found.draws.shape[0]:,} samples · accepted {wording.percent(found.accept_rate)}"
    figures += f" · ESS {wording.estimate(found.ess, ',.0f')}"
    top = wrapped(Text.assemble(key, figures), width)

    def panel(move: int, width: int, height: int) -> Picture:
        exact, title = found.exact[move], centred(Text(_NAMES[move], "strong"), width)
        values = found.draws[:, move]
        # Many counts make a spike, whose shape only shows close up.
        likely = exact.quantiles(0.0005, 0.9995)
        x = CHANCE if np.ptp(likely) > 0.4 else CHANCE.zoomed_to(likely)
        return [
            *distribution(title, exact, "draws", width, height - 3, values, x=x),
            Text(f"{'':7}{'mean':>8}{'median':>8}", "faint"),
            _row("exact", (found.exact_mean[move], found.exact_median[move])),
            _row("samples", (found.mean[move], found.median[move])),
        ]

    return top + equal_columns(
        [partial(panel, move) for move in range(3)], width, height - len(top)
    )


def _row(label: str, values: Sequence[float]) -> Text:
    return Text(f"{label:>7}" + "".join(f"{value:8.4f}" for value in values))
