"""The whole class's answer."""

from collections.abc import Mapping
from functools import partial

from rich.text import Text

from rps_tui import wording
from rps_tui.analysis import classroom, evidence
from rps_tui.analysis.verdict import prior_to_posterior
from rps_tui.charts.axis import Axis, logarithmic, share
from rps_tui.charts.chances import distribution
from rps_tui.charts.layout import Picture, centred_message, equal_columns
from rps_tui.charts.plot import Plot
from rps_tui.charts.verdict import headline
from rps_tui.inference.pooled import Pooled


def pooled_headline(found: Pooled, width: int) -> Picture:
    factor = found.log10_bayes_factor
    probability = prior_to_posterior(found.prior_p_change, found.p_change)
    return headline(evidence.headline(factor), evidence.level(factor), probability, width)


def pooled(
    found: Pooled, climb: Mapping[int, float], groups: int, width: int, height: int
) -> Picture:
    """`climb` holds the log10 Bayes factor of the first so many groups, during a replay."""

    def role(category: int, width: int, height: int) -> Picture:
        cdf, mean = found.theta2_cdf[category], wording.percent(found.theta2_mean[category])
        title = Text(f"{classroom.ROLES[category]} {mean}", "strong")
        picture = distribution(title, cdf, "X" if category == 1 else "draws", width, height - 1)
        return [*picture, Text(f"{'':7}90%: {classroom.interval(cdf)}", "faint")]

    def caught_on(width: int, height: int) -> Picture:
        title = f"Caught on: {wording.percent(found.pi_mean)} of groups"
        heading = Text.assemble((title, "strong"), f" ({classroom.interval(found.pi_cdf)})")
        x = Axis(0, 1, "share", share)
        return distribution(heading, found.pi_cdf, "draws", width, height, x=x)

    top = (height + 1) // 2
    return [
        Text.assemble(("θ2, after a change. ", "strong"), classroom.WHO_IS_FREE),
        *equal_columns([partial(role, category) for category in range(3)], width, top),
        *equal_columns([caught_on, partial(_climb, climb, groups)], width, height - top - 1),
    ]


def _climb(climb: Mapping[int, float], groups: int, width: int, height: int) -> Picture:
    if not climb:
        return centred_message(
            ["Press r to watch the evidence", "grow a group at a time."], width, height
        )
    x, y = [0, *climb], [0.0, *climb.values()]
    plot = Plot(width, height, Axis(0, groups, "groups", whole=True), logarithmic([1, *y]))
    plot.line(x, y, "draws")
    plot.write(int(plot.row_of(y[-1])), int(plot.column_of(x[-1])), "█", "draws")
    plot.horizontal_line(0, "faint")
    return plot.picture(Text("Bayes factor as groups are added", "strong"))
