"""What a prior believes, in pictures and in words."""

import math

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.charts.chances import distribution
from rps_tui.charts.change import Pmf, k_plot
from rps_tui.charts.layout import Picture, wrapped
from rps_tui.inference import k_prior
from rps_tui.inference.marginals import dirichlet_marginal
from rps_tui.inference.prior import Prior


def priors(prior: Prior, n: int, width: int, height: int) -> Picture:
    """For a game of n rounds, which must be at most kmax."""
    log_h = k_prior.log_h(prior, n)
    belief = wrapped(
        f"A change is likeliest after round {k_prior.mode(prior):,}.\n"
        f"P(no change in {wording.count(n, 'round')}) = {wording.percent(math.exp(log_h[-1]))}.",
        width,
    )
    each = (height - len(belief)) * 3 // 10
    pmf = Pmf("prior", np.exp(log_h))
    picture = k_plot("Prior of k", [pmf], width, height - len(belief) - 2 * each) + belief
    for side, (d, when) in enumerate(((prior.d1, "Before"), (prior.d2, "After"))):
        theta = dirichlet_marginal(np.full(3, d / 3), 0)
        title = Text.assemble(
            (f"θ{side + 1} ", "strong"),
            f"{when} the change, ",
            ("A", "A"),
            f" wins {thetas.interval(theta)}" + " of rounds" * (width >= 52),
        )
        picture += distribution(title, theta, "A", width, each)
    return picture
