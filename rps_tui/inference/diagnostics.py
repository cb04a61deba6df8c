"""How far draws can be trusted. Every function takes [chain, draw] arrays."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rps_tui.inference.arrays import Floats, Ints

Values = NDArray[Any]


@dataclass(frozen=True)
class Diagnostics:
    draws: int
    ess: float | None
    rhat: float | None
    gap: float

    @property
    def tolerance(self) -> float:
        """The gap that chance alone exceeds once in a thousand runs (Kolmogorov's bound).

        ESS counts as at least a fortieth of the draws. Stuck chains have a tiny ESS, which would
        excuse any gap, and a sampler that works does far better than that.
        """
        return 1.95 / math.sqrt(max(self.ess or 1, self.draws / 40))

    @property
    def beyond_error(self) -> bool:
        return self.gap > self.tolerance


def diagnose(k: Ints, k_cdf: Floats) -> Diagnostics:
    return Diagnostics(k.size, ess(k), rhat(k), gap(k, k_cdf))


def gap(k: Ints, k_cdf: Floats) -> float:
    """The largest difference between the sampled and the exact CDF of min(k, n)."""
    counts = np.bincount(np.minimum(k, len(k_cdf)).ravel() - 1, minlength=len(k_cdf))
    return float(np.abs(np.cumsum(counts) / k.size - k_cdf).max())


def ess(values: Values, method: str = "bulk") -> float | None:
    """The effective sample size, or None with too few draws to tell."""
    return _estimate("ess", values, method=method)


def rhat(values: Values) -> float | None:
    """Rank-normalised split R-hat, or None with one chain, few draws or draws that never vary."""
    return _estimate("rhat", values) if len(values) > 1 else None


def autocorrelation(values: Values, lags: int) -> Floats:
    """The autocorrelation at lags 0 to `lags`.

    It is taken about the mean of all chains, so it stays near 1 if they never meet.
    """
    with np.errstate(all="ignore"):
        by_chain = load_estimators().autocorr(np.asarray(values, dtype=float))[:, : lags + 1]
        within = values.var(axis=1) / values.var()
    lost = np.nan_to_num(within[:, None] * (1 - by_chain))  # A chain that never moves loses none.
    return 1 - lost.mean(axis=0)


def _estimate(name: str, values: Values, **options: str) -> float | None:
    if values.shape[1] < 4:
        return None
    with np.errstate(all="ignore"):
        value = float(getattr(load_estimators(), name)(np.asarray(values, dtype=float), **options))
    return None if math.isnan(value) else value


def load_estimators() -> Any:
    """Import and return ArviZ's estimators. That takes a second, so it waits until needed."""
    from arviz_stats.base import array_stats

    return array_stats
