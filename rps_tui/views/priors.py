"""What a prior believes: when the change comes, the chances on each side, and games from it."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import thetas
from rps_tui.analysis.elicitation import count_predictions
from rps_tui.analysis.predictive import PriorGame, prior_games
from rps_tui.analysis.verdict import TOO_SHORT
from rps_tui.drawing.axis import up_to
from rps_tui.drawing.gauges import bar
from rps_tui.drawing.layout import (
    Picture,
    centred_message,
    equal_columns,
    fit_width,
    left_and_right,
    letters,
    side_by_side,
    wrapped,
)
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.drawing.resampling import averaged
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.session import Change
from rps_tui.inference import k_prior
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.marginals import BetaMixture, dirichlet_marginal
from rps_tui.inference.prior import Prior
from rps_tui.views.chances import distribution, shares
from rps_tui.views.change import k_plot_width, rounds_axis

_SIDES = ("Before the change", "After the change")
_LEAST_PLOT_ROWS = 5
_CHANCE_PLOTS_FROM = 22  # Rows.
DOT = "●"  # A prediction.


def priors(
    prior: Prior, n: int, width: int, height: int, predictions: Sequence[Change] = ()
) -> Picture:
    """Draw what a prior expects of a game of n rounds, which must be at most kmax."""
    model = posterior(np.full(n, -1), prior)
    chances = [dirichlet_marginal(alpha, 0) for alpha in model.prior_alpha]
    beliefs = [row for side in (0, 1) for row in wrapped(_belief(side, chances[side]), width)]
    if height >= _CHANCE_PLOTS_FROM:
        plots = [partial(_chance_plot, side, chances[side]) for side in (0, 1)]
        beliefs = [Text(), *beliefs, *equal_columns(plots, width, height // 4 + 1)]
    room = height - len(beliefs)
    narrower = width - 4  # The games' chances need more room on the right than the gauge does.
    plot_rows = _LEAST_PLOT_ROWS + (2 if predictions else 0)  # Dots need room to pile up.
    count = min(room - plot_rows - 1, max(room // 3, 3), 8)
    games = _games(model, count, narrower) if count > 0 and n > 1 else []
    title = f"When? On average round {prior.m:,.6g}; most likely round {k_prior.mode(prior):,}"
    predicted = count_predictions(predictions, n)
    return _when(title, model.k_pmf, predicted, narrower, room - len(games)) + games + beliefs


def _when(title: str, pmf: Floats, predicted: Ints, width: int, height: int) -> Picture:
    """Draw the prior of k as bars, with any predictions as dots, and "no change" beside them."""
    n = len(pmf)
    if n < 2:
        return centred_message([TOO_SHORT], width, height)
    plot_width = k_plot_width(n, width)
    side_width = width - plot_width - 2
    heights = averaged(np.append(pmf[:-1], 0), plot_width - MARGIN - 1)
    plot = Plot(plot_width, height, rounds_axis(n), up_to(heights.max()))
    plot.smooth_bars(heights, "draws")
    side = [
        Text("No change seen", "strong"),
        left_and_right("prior", wording.percent(pmf[-1]), side_width),
        bar(pmf[-1], side_width, "draws"),
    ]
    if predicted.any():
        each = _stack_dots(plot, predicted[:-1])
        key = "1 prediction" if each == 1 else f"1-{each} groups"
        never = predicted[-1] / predicted.sum()
        side += [
            left_and_right("predicted", f"{never:.0%}", side_width),
            bar(never, side_width, "strong"),
            Text.assemble((DOT, "strong"), f" {key}"),
        ]
    picture = plot.picture(Text(title, "strong"))
    return side_by_side((picture, plot_width), (side[:height], side_width))


def _stack_dots(plot: Plot, counts: Ints) -> int:
    """Pile up dots for the counts of rounds 1, 2, ..., and return how many a dot stands for."""
    by_column = np.bincount(plot.column_of(np.arange(1, len(counts) + 1)), counts)
    each = max(math.ceil(by_column.max() / plot.rows), 1)
    for column, count in enumerate(by_column):
        for row in range(math.ceil(count / each)):
            on_bar = plot.glyphs[row, column] in "▅▆▇█"
            plot.write(row, column, DOT, "ink_on_draws" if on_bar else "strong")
    return each


def _belief(side: int, chance: BetaMixture) -> Text:
    """Put the prior of one side's chances into words, from the width of their 90% interval."""
    spread = float(np.ptp(chance.quantiles(0.05, 0.95)))
    if spread < 0.2:
        words = "A, X and B are about equal"
    elif spread < 0.5:
        words = "play may lean one way"
    elif spread < 0.95:
        words = "play could be almost anything"
    else:
        words = "one outcome takes over"
    return Text.assemble(
        (f"{_SIDES[side]}, {words}", "strong"), f": A's chance is {thetas.interval(chance)}."
    )


def _chance_plot(side: int, chance: BetaMixture, width: int, height: int) -> Picture:
    title = f"θ{side + 1}: A's chance {_SIDES[side].lower()}"
    return distribution(title, chance, "A", width, height)


def _games(model: Posterior, count: int, width: int) -> Picture:
    """Draw simulated games a row each, on the axis of the plot above them."""
    columns = k_plot_width(model.n, width) - MARGIN - 1
    note = "" if model.n <= columns else ", shortened to fit"
    title = Text.assemble(
        ("Simulated games", "strong"), f"{note} (", ("|", "chosen"), " is the change)"
    )
    heading = Text.assemble(fit_width(title, MARGIN + columns + 3), ("After the change", "strong"))
    games = prior_games(model, count)
    return [heading, *(_game(number, game, columns) for number, game in enumerate(games, 1))]


def _game(number: int, game: PriorGame, columns: int) -> Text:
    n = len(game.codes)
    rounds = ((np.arange(columns) + 0.5) / columns * n).astype(int)
    first = np.diff(rounds, prepend=-1) > 0  # A round that spans columns is written once.
    shown = "".join(np.where(first, np.array(list(OUTCOMES))[game.codes[rounds]], " "))
    label = f"game {number}".rjust(MARGIN) + " "
    if game.k == n:
        return Text.assemble(label, letters(shown), "  no change seen")
    cut = min(int(rounds.searchsorted(game.k)), columns - 1)
    return Text.assemble(
        label,
        letters(shown[:cut]),
        ("|", "chosen"),
        letters(shown[cut:]),
        " ",
        shares(game.theta[1]),
    )
