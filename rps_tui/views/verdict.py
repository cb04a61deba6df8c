"""The verdict as rows of text."""

from collections.abc import Sequence

from rich.text import Text

from rps_tui.analysis import evidence
from rps_tui.analysis.verdict import CAVEATS, prior_to_posterior
from rps_tui.drawing.layout import Picture, wrapped
from rps_tui.game.session import Truth
from rps_tui.inference.exact import Posterior


def verdict_rows(model: Posterior, caveats: Sequence[str], width: int, label: str = "") -> Picture:
    """Write the verdict, how the chance of a change moved, and each caveat: a row for each.

    A `label` means that the class's answer stands above. That answer gives the chance of a change,
    so the game's own chance is left out.
    """
    factor = model.log10_bayes_factor
    lines = [Text(evidence.headline(factor), level_style(evidence.level(factor)))]
    rows = labelled(label, lines if label else [*lines, Text(prior_to_posterior(model))], width)
    return rows + labelled("", [Text(CAVEATS[caveat], "bad") for caveat in caveats], width)


def labelled(label: str, lines: Sequence[Text], width: int) -> Picture:
    """Wrap lines to the right of a label."""
    rows = [row for line in lines for row in wrapped(line, width - len(label))]
    margins = [Text(label, "strong"), *[Text(" " * len(label))] * len(rows)]
    return [Text.assemble(margin, row) for margin, row in zip(margins, rows, strict=False)]


def level_style(level: evidence.Level) -> str:
    """Name the style of a verdict's words: coloured where there is evidence, else bold."""
    return "draws" if level in evidence.REVEALED else "strong"


def truth_line(truth: Truth) -> Text:
    parts = []
    if truth.change is not None:
        parts.append("no change" if truth.change == "none" else f"after round {truth.change:,}")
    if truth.free_player:
        parts.append(f"{truth.free_player} held the free card")
    elif truth.cards:
        parts.append("both held the same card")
    return Text(f"Truth: {'; '.join(parts) or 'marked on the plots'}", "truth")
