"""A game's outcomes as rows that line up with a plot's axis of rounds."""

import numpy as np
from rich.text import Text

from rps_tui.drawing.gauges import sparkline
from rps_tui.drawing.layout import Picture
from rps_tui.drawing.plot import Plot
from rps_tui.drawing.resampling import stretched
from rps_tui.game.outcomes import MEANINGS, OUTCOMES
from rps_tui.inference.arrays import Ints


def outcome_rows(codes: Ints, plot: Plot) -> Picture:
    """Draw a labelled row for each of A, X and B, for the rounds on the plot's x axis."""
    shown = codes[int(plot.x.low) : int(plot.x.high)]
    return [
        Text.assemble(
            (MEANINGS[letter].rjust(plot.margin) + " ", letter),
            outcome_row(shown, category, plot.columns),
        )
        for category, letter in enumerate(OUTCOMES)
    ]


def outcome_row(codes: Ints, category: int, columns: int) -> Text:
    """Mark each round that had this outcome; past two rounds a column, draw its share of them."""
    happened, letter = (codes == category).astype(float), OUTCOMES[category]
    if len(codes) > 2 * columns:
        return sparkline(happened, columns, 1, letter)[0]
    halves = stretched(happened, 2 * columns).reshape(-1, 2) @ np.array([1, 2])
    return Text("".join(" ▌▐█"[int(both)] for both in halves), letter)
