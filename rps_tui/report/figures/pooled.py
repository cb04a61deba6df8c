"""The class's figure: theta2, and the share of groups that catch on, before and after the data."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rps_tui.analysis.classroom import ROLES
from rps_tui.analysis.fitting import fit
from rps_tui.inference.arrays import Floats
from rps_tui.inference.pooled import CDF_GRID, Pooled, pool
from rps_tui.inference.prior import Prior
from rps_tui.report.figures.drawing import (
    EXACT,
    FAINT,
    PRIOR,
    SvgFigure,
    drawing,
    panel,
    percent_ticks,
    picture,
)

_CAPTION = (
    "What the class shares: the three chances after the change, and the share of groups that ever "
    "catch on. Dashed: the prior. Solid: the exact posterior, with its central 90% shaded. The "
    "dotted line is 1/3, the chance in an even game."
)


def pooled_figure(pooled: Pooled, prior: Prior) -> SvgFigure:
    # Calling whoever gains "free" makes the prior lopsided. A class with no rounds shows how.
    before = pool([fit("", prior)])
    with drawing(3.3) as figure:
        for i, role in enumerate(ROLES):
            axes = panel(figure, 2.05, 1.0, left=0.55 + 2.3 * i, right=2.35 + 2.3 * i)
            _densities(axes, before.theta2_cdf[i], pooled.theta2_cdf[i], 2)
            axes.axvline(1 / 3, color=PRIOR, linewidth=0.5, linestyle=":")
            axes.set(title=role, xlabel="θ2, chance after the change")
        axes = panel(figure, 0.4, 0.95, left=0.55, right=4.65)
        _densities(axes, before.pi_cdf, pooled.pi_cdf, 5)
        axes.set(title="Groups that catch on", xlabel="π, share of groups")
        axes.legend(loc="center left", bbox_to_anchor=(1.1, 0.5))
        return picture(figure, _CAPTION)


def _densities(axes: Axes, prior_cdf: Floats, cdf: Floats, ticks: int) -> None:
    x = (CDF_GRID[:-1] + CDF_GRID[1:]) / 2
    prior, density = (np.diff(values) / np.diff(CDF_GRID) for values in (prior_cdf, cdf))
    central = (cdf[1:] > 0.05) & (cdf[:-1] < 0.95)
    axes.plot(x, prior, "--", color=PRIOR, linewidth=1.1, label="Prior")
    axes.plot(x, density, color=EXACT, linewidth=1.1, label="Exact posterior")
    axes.stairs(density * central, CDF_GRID, fill=True, color=FAINT, label="Its central 90%")
    percent_ticks(axes.xaxis, 1, ticks)
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    # A vague prior has spikes at its ends, which must not flatten the posterior.
    axes.set(xlim=(0, 1), ylim=(0, 1.1 * max(density.max(), 1.5)), ylabel="Density")
