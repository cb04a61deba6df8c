"""How a Bayes factor is put into words."""

import math
from typing import Literal

from rps_tui import wording
from rps_tui.inference.exact import Posterior

Level = Literal["strong", "moderate", "inconclusive", "no sign"]

# In a sentence, and in a table.
HEADLINES: dict[Level, str] = {
    "strong": "Strong evidence of a change",
    "moderate": "Moderate evidence of a change",
    "inconclusive": "These rounds cannot tell",
    "no sign": "No sign of a change",
}
LABELS: dict[Level, str] = {
    "strong": "strong",
    "moderate": "moderate",
    "inconclusive": "cannot tell",
    "no sign": "no sign",
}
RANGES: dict[Level, str] = {
    "strong": "above 10",
    "moderate": "3 to 10",
    "inconclusive": "1/3 to 3",
    "no sign": "below 1/3",
}
REVEALED: tuple[Level, ...] = ("strong", "moderate")


def level(log10_bayes_factor: float | None) -> Level:
    if log10_bayes_factor is None or abs(log10_bayes_factor) <= math.log10(3):
        return "inconclusive"
    if log10_bayes_factor < 0:
        return "no sign"
    return "strong" if log10_bayes_factor > 1 else "moderate"


def headline(log10_bayes_factor: float | None) -> str:
    factor = wording.bayes_factor(log10_bayes_factor)
    return f"{HEADLINES[level(log10_bayes_factor)]}: Bayes factor {factor}"


def never_even(model: Posterior) -> bool:
    """Tell whether a game seems to change only because the prior expects an even start.

    For example, 60 draws in a row give strong evidence of a change, though play never changed.
    """
    found = level(model.log10_bayes_factor)
    return fits_without_change(
        found, model.log_likelihood_never_even - model.log_likelihood_of_change
    )


def fits_without_change(found: Level, log_ratio: float) -> bool:
    """Tell whether a game with evidence of a change is about as well explained by uneven play.

    `log_ratio` is the log likelihood of uneven play throughout, less that of a change.
    """
    return found in REVEALED and log_ratio >= -math.log(3)
