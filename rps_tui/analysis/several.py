"""If play changed, was it once or more often?

Whether it changed at all is the verdict's question. This model has a different prior, and
could contradict the verdict. So nothing here states its chance of no change.
"""

import math
from weakref import WeakKeyDictionary

from rps_tui import wording
from rps_tui.analysis import evidence
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.inference.arrays import Floats
from rps_tui.inference.exact import Posterior
from rps_tui.inference.several import SeveralChanges, several_changes

_HEADLINES: dict[evidence.Level, str] = {
    "strong": "If play changed: strong evidence of more than one change",
    "moderate": "If play changed: moderate evidence of more than one change",
    "inconclusive": "If play changed: one change is enough to explain these rounds",
    "no sign": "If play changed: no sign of more than one change",
}
_TINY = 1e-300  # In place of a probability that has underflowed to zero.
_computed: WeakKeyDictionary[Posterior, SeveralChanges] = WeakKeyDictionary()


def several_for(model: Posterior, checkpoint: Checkpoint = never_cancel) -> SeveralChanges:
    """Return the posterior of up to three changes. It is computed once for each model."""
    if model not in _computed:
        _computed[model] = several_changes(model, checkpoint=checkpoint)
    return _computed[model]


def needs_caveat(found: SeveralChanges) -> bool:
    """Tell whether two or more changes have odds above 10 to 1, against one or none."""
    return bool(found.count_pmf[2:].sum() > 10 * found.count_pmf[:2].sum())


def given_change(probabilities: Floats, count_pmf: Floats) -> Floats:
    """Turn chances such as P(two changes) into the same chances given that play changed.

    For example, 25% becomes 50% if `count_pmf` gives no change a chance of one half.
    """
    return probabilities / max(float(count_pmf[1:].sum()), _TINY)


def level(found: SeveralChanges) -> evidence.Level:
    """Grade how far the rounds moved the odds on several changes against one."""
    return evidence.level(_log10_odds(found.count_pmf) - _log10_odds(found.prior_count_pmf))


def headline(found: SeveralChanges) -> str:
    if not found.prior_count_pmf[2:].any():
        return "The game is too short for a second change"
    return _HEADLINES[level(found)]


def prior_to_posterior(found: SeveralChanges) -> str:
    before, after = (
        wording.percent(given_change(pmf[2:], pmf).sum())
        for pmf in (found.prior_count_pmf, found.count_pmf)
    )
    return f"These rounds take the chance of more than one from {before} to {after}."


def _log10_odds(count_pmf: Floats) -> float:
    return math.log10(max(count_pmf[2:].sum(), _TINY)) - math.log10(max(count_pmf[1], _TINY))
