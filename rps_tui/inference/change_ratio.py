"""One group's likelihood with a change, over its likelihood without, for a whole grid of theta2.

The ratio is a sum of terms, one for each k < n and each way round that the group's ends may lie.
Every term is a function of x times a function of v (see `simplex`), so the sum is a matrix product.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from rps_tui.inference.arrays import Floats, log_sum
from rps_tui.inference.exact import Posterior, indicators, log_marginals
from rps_tui.inference.panels import safe_log

_TERMS_AT_ONCE = 1024
_LOWEST = -300.0  # A log. Two such factors multiply without underflow, which is also slow.
_TRUSTED = math.exp(_LOWEST + 30)


class _Block(NamedTuple):
    """Some terms on some columns of the grid: each is exp(log_scale) * by_x * by_v."""

    terms: slice
    columns: slice
    by_x: Floats  # [x, term]
    by_v: Floats  # [term, v]
    log_scale: Floats  # [x, v]
    total: Floats  # [x, v]: by_x @ by_v


class ChangeRatio:
    """The sum over k < n of h(k) M(k) / M(n) * prod(theta2^c2(k)), averaged both ways round."""

    def __init__(self, model: Posterior, checkpoint: Callable[[], None]) -> None:
        log_m = log_marginals(indicators(model.codes, 3), model.prior.d1)
        c2 = model.counts[:-1, 1]
        self._log_factor = np.tile(model.log_h[:-1] + log_m[1:-1] - log_m[-1] - math.log(2), 2)
        gains, draws, losses = np.concatenate([c2, c2[:, ::-1]]).T
        self._x_powers = np.array([draws, gains + losses])
        self._v_powers = np.array([losses, gains])
        self._checkpoint = checkpoint
        self.log_prior = log_sum(model.log_h[:-1])  # log P(k < n): the ratio when there are no data
        # Anything far below both 1 and the ratio's own prior mean can alter no result.
        log_mean = log_sum((model.log_h + model.log_likelihood)[:-1]) - model.log_likelihood[-1]
        self._log_floor = min(float(log_mean), 0.0) - 50

    def log_ratio(self, x: Floats, v: Floats) -> Floats:
        """[x, v]"""
        logs = np.full((len(x), len(v)), self._log_floor)
        for block in self._blocks(x, v):
            so_far = logs[:, block.columns]
            add = np.logaddexp if block.terms.start else np.maximum  # The floor needs no adding.
            add(so_far, block.log_scale + np.log(block.total), out=so_far)
        return logs

    def share_out(self, x: Floats, v: Floats, log_ratio: Floats, mass: Floats) -> Floats:
        """[way round, k]: the mass at each node, shared among the terms in proportion to them."""
        shares = np.zeros(len(self._log_factor))
        for block in self._blocks(x, v):
            weight = mass[:, block.columns] * np.exp(block.log_scale - log_ratio[:, block.columns])
            shares[block.terms] += ((weight @ block.by_v.T) * block.by_x).sum(axis=0)
        return shares.reshape(2, -1)

    def _blocks(self, x: Floats, v: Floats) -> Iterator[_Block]:
        # Over even chances, as M is: x = 1/3 and v = 1/2.
        log_x = np.array([safe_log(3 * x), safe_log(1.5 * (1 - x))])
        log_v = np.array([safe_log(2 * v), safe_log(2 * (1 - v))])
        for start in range(0, len(self._log_factor), _TERMS_AT_ONCE):
            self._checkpoint()
            terms = slice(start, start + _TERMS_AT_ONCE)
            by_x = log_x.T @ self._x_powers[:, terms] + self._log_factor[terms]
            by_v = self._v_powers[:, terms].T @ log_v
            yield from self._scaled(terms, slice(0, len(v)), by_x, by_v)

    def _scaled(
        self, terms: slice, columns: slice, log_x: Floats, log_v: Floats
    ) -> Iterator[_Block]:
        """Leave logs, scaling rows and columns. Where that is not enough, take fewer columns."""
        peak = log_v[:, columns].max(axis=1)
        by_x, by_v = log_x + peak, log_v[:, columns] - peak[:, None]
        row, column = by_x.max(axis=1, keepdims=True), by_v.max(axis=0)
        if row.max() < self._log_floor:
            return
        by_x, by_v = _exp(by_x - row), _exp(by_v - column)
        total, log_scale = by_x @ by_v, row + column
        lost = (total < _TRUSTED) & (log_scale + math.log(_TRUSTED) > self._log_floor)
        if lost.any():
            # This ends: in a single column every row's largest term is exactly 1.
            middle = (columns.start + columns.stop) // 2
            yield from self._scaled(terms, slice(columns.start, middle), log_x, log_v)
            yield from self._scaled(terms, slice(middle, columns.stop), log_x, log_v)
        else:
            yield _Block(terms, columns, by_x, by_v, log_scale, total)


def _exp(logs: Floats) -> Floats:
    return np.exp(np.maximum(logs, _LOWEST, out=logs), out=logs)
