"""Whether one change is enough for a game, worded from the odds on two or more."""

import math
from weakref import WeakKeyDictionary

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.inference.several import SeveralChanges, several_changes

_HEADLINES: dict[evidence.Level, str] = {
    "strong": "Strong evidence of more than one change",
    "moderate": "Moderate evidence of more than one change",
    "inconclusive": "These rounds do not call for a second change",
    "no sign": "No sign of more than one change",
}
_SURE = 1e6  # Odds past this are not spelled out.
_computed: WeakKeyDictionary[Posterior, SeveralChanges] = WeakKeyDictionary()


def several_for(model: Posterior, checkpoint: Checkpoint = never_cancel) -> SeveralChanges:
    """Return the posterior of up to three changes. It is computed once for each model."""
    if model not in _computed:
        _computed[model] = several_changes(model, checkpoint=checkpoint)
    return _computed[model]


def odds(count_pmf: Floats) -> float:
    """Return the odds on two or more changes, against one or none."""
    return float(count_pmf[2:].sum()) / max(float(count_pmf[:2].sum()), 1e-300)


def level(found: SeveralChanges) -> evidence.Level:
    """Grade how far the rounds moved the odds, on the scale of the verdict's Bayes factor."""
    before, after = odds(found.prior_count_pmf), odds(found.count_pmf)
    if not before:
        return "inconclusive"
    return evidence.level(math.log10(max(after / before, 1e-300)))


def headline(found: SeveralChanges) -> str:
    if not odds(found.prior_count_pmf):
        return "The game is too short for a second change"
    return _HEADLINES[level(found)]


def odds_sentence(found: SeveralChanges) -> str:
    before, after = (_in_words(odds(pmf)) for pmf in (found.prior_count_pmf, found.count_pmf))
    return f"Odds on two or three changes: {before} at first, and now {after}."


def _in_words(ratio: float) -> str:
    if ratio == 1:
        return "even"
    if not 1 / _SURE < ratio < _SURE:
        return "overwhelming" if ratio > 1 else "next to nil"
    larger = wording.bayes_factor(abs(math.log10(ratio)))
    return f"{larger} to 1 {'for' if ratio > 1 else 'against'}"
