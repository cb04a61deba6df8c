"""The posterior of k under three priors that differ in one number."""

from rich.text import Text

from rps_tui.analysis import evidence
from rps_tui.analysis.sensitivity import PARAMETERS, lower_and_higher
from rps_tui.analysis.verdict import TOO_SHORT
from rps_tui.charts.change import BARS, Pmf, k_plot
from rps_tui.charts.layout import Picture, centred_message, left_and_right
from rps_tui.charts.verdict import level_style
from rps_tui.game.session import Truth
from rps_tui.inference.exact import Posterior, posterior
from rps_tui.inference.prior import Prior

_MEANINGS = {
    "d1": "how firmly play starts out even",
    "d2": "how even play stays after a change",
    "m": "the round expected for the change",
    "v": "how unsure that round is",
}
_MARKS = (("lower", "o", "strong"), ("now", BARS, "draws"), ("higher", "+", "strong"))


def sensitivity(
    before: Posterior, now: Prior, parameter: str, truth: Truth | None, width: int, height: int
) -> Picture:
    """Overlay the posteriors under `now` and under a lower and a higher value of one parameter.

    `before` gives the rounds, and the prior that `now` was nudged from.
    """
    if before.n < 2:
        return centred_message([TOO_SHORT], width, height)
    lower, higher = lower_and_higher(now, parameter)
    models = [prior and posterior(before.codes, prior) for prior in (lower, now, higher)]
    labels = [f"{parameter} = {_value(m.prior, parameter)}" if m else "" for m in models]
    pad = max(map(len, labels))
    key, pmfs, levels = [], [], set()
    for model, label, (name, glyph, style) in zip(models, labels, _MARKS, strict=True):
        if model is None:
            key.append(Text(f"  {name:<7}{parameter} goes no {name} here", "faint"))
            continue
        level = evidence.level(model.log10_bayes_factor)
        words = Text(evidence.headline(model.log10_bayes_factor), level_style(level))
        key.append(Text.assemble((glyph, style), f" {name:<7}{label:<{pad}}  ", words))
        pmfs.append(Pmf(name, model.k_pmf, glyph, style))
        levels.add(level)
    pmfs.sort(key=lambda pmf: pmf.glyph != BARS)
    if len(levels) > 1:
        answer = f"The verdict depends on {parameter}, {_MEANINGS[parameter]}"
    else:
        answer = f"The verdict is the same for these values of {parameter}, {_MEANINGS[parameter]}"
    top = [_values(before.prior, now, parameter, width), Text(answer, "strong"), *key]
    if height >= 17:
        top.append(Text())
    title = "Round of the change, under each prior"
    return top + k_plot(title, pmfs, width, height - len(top), truth, keyed=False)


def _values(before: Prior, now: Prior, picked: str, width: int) -> Text:
    """Write the four values, with the picked one in brackets, and what the nudged ones were."""
    values = Text(" ").join(
        Text(f"[{name} = {_value(now, name)}]", "chosen")
        if name == picked
        else Text(f" {name} = {_value(now, name)} ")
        for name in PARAMETERS
    )
    moved = [name for name in PARAMETERS if getattr(before, name) != getattr(now, name)]
    was = ", ".join(f"{name} was {_value(before, name)}" for name in moved)
    return left_and_right(values, Text(was, "faint"), width)


def _value(prior: Prior, parameter: str) -> str:
    return f"{getattr(prior, parameter):.7g}"
