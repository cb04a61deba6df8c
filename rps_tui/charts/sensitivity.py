"""How the answer moves with one number of the prior."""

import math
from dataclasses import astuple
from functools import partial

import numpy as np
from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.sensitivity import PARAMETERS, Curve
from rps_tui.charts.axis import Axis, logarithmic
from rps_tui.charts.change import Pmf, k_plot
from rps_tui.charts.layout import Picture, equal_columns, left_and_right
from rps_tui.charts.plot import Plot
from rps_tui.game.session import Truth
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import format_number


def sensitivity(
    before: Posterior, now: Posterior, curve: Curve, truth: Truth | None, width: int, height: int
) -> Picture:
    values = Text(" ").join(
        Text(
            f" {name} {format_number(getattr(now.prior, name))} ",
            "chosen" * (name == curve.parameter),
        )
        for name in PARAMETERS
    )
    factor = wording.bayes_factor(now.log10_bayes_factor)
    pmfs = [Pmf("now", now.k_pmf)]
    if now.prior != before.prior:
        factor = f"{wording.bayes_factor(before.log10_bayes_factor)} → {factor}"
        pmfs.append(Pmf("before", before.k_pmf))
    result = f"Bayes factor {factor}, {evidence.LABELS[evidence.level(now.log10_bayes_factor)]}"
    at = math.log10(getattr(now.prior, curve.parameter))
    top = height // 2
    return [
        left_and_right(values, Text(result, "strong"), width),
        *equal_columns(
            [partial(_factors, curve, at), partial(_rounds, curve, at, now.n)], width, top
        ),
        *k_plot("Round of the change", pmfs, width, height - top - 1, truth),
    ]


def _factors(curve: Curve, at: float, width: int, height: int) -> Picture:
    x = np.log10(np.array(curve.values, dtype=float))
    y = logarithmic([0, 1, *curve.log10_bayes_factors])
    plot = Plot(width, height, logarithmic(x, curve.parameter), y)
    plot.line(x, curve.log10_bayes_factors, "draws")
    plot.vertical_line(at, "strong")
    plot.horizontal_line(0, "faint")
    return plot.picture(Text(f"Bayes factor as {curve.parameter} varies", "strong"))


def _rounds(curve: Curve, at: float, n: int, width: int, height: int) -> Picture:
    x = np.log10(np.array(curve.values, dtype=float))
    y = Axis(0, n, whole=True).zoomed_to([astuple(change) for change in curve.changes])
    plot = Plot(width, height, logarithmic(x, curve.parameter), y)
    plot.line(x, [change.low for change in curve.changes], "faint")
    plot.line(x, [change.high for change in curve.changes], "faint")
    plot.line(x, [change.mode for change in curve.changes], "draws")
    plot.vertical_line(at, "strong")
    return plot.picture(Text("k: its mode, between 90% limits", "strong"))
