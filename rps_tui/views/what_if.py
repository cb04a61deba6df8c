"""How often each verdict comes out."""

from rich.text import Text

from rps_tui.analysis import evidence
from rps_tui.analysis.what_if import Rates
from rps_tui.drawing.gauges import gauges
from rps_tui.drawing.layout import Picture
from rps_tui.game.simulator import Scenario


def verdict_rates(scenario: Scenario, rates: Rates, width: int, height: int) -> Picture:
    """Draw a bar for each verdict, as long as its share of the simulated games."""
    share = _exactly(rates.revealed)
    if scenario.changes:
        finding = f"The change is revealed in {share} of {rates.games:,} simulated games."
    else:
        finding = f"Nothing changes, and {share} of {rates.games:,} games raise a false alarm."
    entries = [
        (
            f"{label:<13}{evidence.RANGES[level]:<10}",
            rates.share[level],
            "draws" if level in evidence.REVEALED else "faint",
        )
        for level, label in evidence.LABELS.items()
    ]
    each = min(max((height - 4) // len(entries), 1), 6)
    picture = [Text(finding, "strong"), Text(f"{'Verdict':<13}Bayes factor", "faint")]
    if height >= 12:
        picture.insert(1, Text())
    start = len(entries[0][0]) + len(_exactly(1)) + 2  # Where a bar begins.
    for row in gauges(entries, width, _exactly):
        picture.append(row)
        if each > 1:
            thicker = Text.assemble(" " * start, row[start:])
            picture += [*[thicker] * (each - 2), Text()]
    flagged = _exactly(rates.never_even)
    return [
        *picture,
        Text(f"In {flagged} of games, a warning says that play may be uneven from round 1."),
    ]


def _exactly(share: float) -> str:
    """Write a share to a tenth of a percent: exact for 1,000 games, so the rows add up."""
    return f"{share:.1%}"
