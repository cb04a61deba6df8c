"""Puts numbers and users' values into words, the same on every screen and page."""

import math
import re


def count(amount: int, noun: str) -> str:
    """An amount with its noun: "1 round", "1,000 rounds"."""
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def percent(probability: float) -> str:
    """A probability as a whole percentage, with "<1%" and ">99%" in place of 0% and 100%."""
    if probability <= 0.005:
        return "<1%"
    return ">99%" if probability >= 0.995 else f"{probability:.0%}"


def bayes_factor(log10: float | None) -> str:
    """A Bayes factor, given its log10, to about two digits or as a power of ten."""
    if log10 is None:
        return "undefined"
    if not -4 < log10 < 6:
        return f"10^{round(log10)}"
    value = 10**log10
    if value >= 99.5:
        return f"{float(f'{value:.2g}'):,.0f}"
    decimals = max(0, 1 - math.floor(log10))
    # 2.96 must not read "3.0" beside the words for less than 3.
    while decimals < 6 and any(
        (round(value, decimals) - edge) * (value - edge) <= 0 for edge in (1 / 3, 3, 10)
    ):
        decimals += 1
    return f"{value:.{decimals}f}"


def estimate(value: float | None, form: str) -> str:
    """Format a diagnostic: "n/a" if it is unknown, and "huge" from a billion up."""
    if value is None:
        return "n/a"
    return format(value, form) if value < 1e9 else "huge"


def sentence(text: str) -> str:
    """The text with a capital first and a full stop last."""
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def natural_order(name: str) -> list[str]:
    """A sorting key that puts "Table 2" before "Table 10"."""
    parts = re.split(r"(\d+)", name.casefold())
    return [part.zfill(20) if part.isdigit() else part for part in parts]


def shown(value: str) -> str:
    """A user's value, short and printable enough to stand in a message."""
    text = "".join(char if char.isprintable() else "\ufffd" for char in value[:30])
    return f"'{text}...'" if len(value) > 30 else f"'{text}'"
