"""The answer after 10, 20, ... rounds: where the change seemed to be, and how sure."""

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.arrival import Stage, headline, stages
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.analysis.verdict import TOO_SHORT
from rps_tui.drawing.axis import Axis
from rps_tui.drawing.gauges import strip
from rps_tui.drawing.layout import Picture, centred_message, fit_width, legend, side_by_side
from rps_tui.drawing.plot import MARGIN, Plot
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.views.change import rounds_axis, true_round
from rps_tui.views.verdict import level_style

_MOST_STAGES = 20
_AGAINST, _FOR = 5, 10  # Columns of the evidence bar, on each side of a Bayes factor of 1.
_COLUMNS_A_DECADE = 4
_EVIDENCE_WIDTH = _AGAINST + _FOR + 23
_CHANCES_WIDTH = 35
_CHANCES_FROM = 120  # Columns.


def arrival(
    model: Posterior,
    truth: Truth | None,
    width: int,
    height: int,
    checkpoint: Checkpoint = never_cancel,
) -> Picture:
    """Draw a row for each stage of the game: the posterior of k, and the evidence so far."""
    if model.n < 2:
        return centred_message([TOO_SHORT], width, height)
    room = height - 4  # The headline, the headings, the axis and the legend.
    found = stages(model, min(max(room - 1, 1), _MOST_STAGES), checkpoint)
    each = max(room // len(found), 1)
    chances_width = _CHANCES_WIDTH if width >= _CHANCES_FROM else 0
    left = max(width - _EVIDENCE_WIDTH - chances_width - 1, MARGIN + 2)
    ruler = Plot(left, 3, rounds_axis(model.n), Axis(0, 1), max(MARGIN, len(f"{model.n:,}")))

    def row(where: Picture, sure: Text, chances: Text) -> Picture:
        above = [Text()] * (len(where) - 1)
        figures = Text.assemble(fit_width(sure, _EVIDENCE_WIDTH), chances if chances_width else "")
        return side_by_side((where, left), ([*above, figures], width - left - 1), gap=1)

    picture = [Text(headline(found), level_style(found[-1].level))]
    picture += row(
        [Text("Played".rjust(MARGIN) + "   Where is the change?", "strong")],
        Text(f"{'← no':>{_AGAINST}}│{'change →':<{_FOR}} {'Verdict':<9}Bayes factor", "strong"),
        Text(f"{'No change':>11}{'θ1 A  X  B':>12}{'θ2 A  X  B':>12}", "strong"),
    )
    for stage in found:
        picture += row(_where(stage, ruler, each), _evidence(stage), _chances(stage))
    key = legend(("|", "strong", "the last round played"))
    axis, real = ruler.x_axis(), true_round(truth)
    if real is not None and real < model.n:
        marker = " " * (ruler.margin + 1 + int(ruler.column_of(real))) + f"▲ truth: {real:,}  "
        key = Text.assemble((marker, "truth"), key)
    return [*picture, axis, key]


def _where(stage: Stage, ruler: Plot, height: int) -> Picture:
    """Draw a stage's posterior of k. It is faint where the rounds had not been played."""
    played = round(stage.rounds / len(stage.k_pmf) * ruler.columns)
    rows = strip(np.append(stage.k_pmf[:-1], 0), ruler.columns, height)
    labels = [""] * (height - 1) + [f"{stage.rounds:,}" if stage.rounds else "prior"]
    return [
        Text.assemble(
            label.rjust(ruler.margin) + " ",
            (row.plain[:played], "draws"),
            ("|" if 0 < played < ruler.columns else row.plain[played : played + 1], "strong"),
            (row.plain[played + 1 :], "faint"),
        )
        for label, row in zip(labels, rows, strict=True)
    ]


def _evidence(stage: Stage) -> Text:
    """Draw the Bayes factor as a bar on a log scale: right for a change, and left against one."""
    factor = stage.log10_bayes_factor
    if factor is None:
        return Text(" " * _AGAINST + "│", "faint")
    length = round(factor * _COLUMNS_A_DECADE)
    style = "draws" if stage.level in evidence.REVEALED else ""
    return Text.assemble(
        (("■" * min(-length, _AGAINST)).rjust(_AGAINST), style),
        ("│", "faint"),
        (("■" * min(length, _FOR)).ljust(_FOR), style),
        (f" {evidence.LABELS[stage.level]:<11}{wording.bayes_factor(factor):>10}", style),
    )


def _chances(stage: Stage) -> Text:
    none = wording.percent(stage.k_pmf[-1])
    return Text.assemble(f"{none:>11}   ", _percents(stage.theta1), "   ", _percents(stage.theta2))


def _percents(theta: Floats) -> Text:
    return Text.assemble(
        *((f"{min(100 * p, 99):3.0f}", letter) for letter, p in zip(OUTCOMES, theta, strict=True))
    )
