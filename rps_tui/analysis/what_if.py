"""How often each verdict comes out, over many simulated games."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rps_tui.analysis import evidence
from rps_tui.analysis.evidence import Level
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.arrays import Floats, Ints, log_sum
from rps_tui.inference.exact import posterior
from rps_tui.inference.prior import Prior

GAMES = 1_000
_SEED = 0  # Fixed, so that the same question always gets the same answer.
_ROUNDS_AT_ONCE = 25_000  # Over all the games of a batch.


@dataclass(frozen=True)
class Rates:
    games: int
    share: dict[Level, float]
    never_even: float  # The share of all games that carry this caveat.

    @property
    def revealed(self) -> float:
        return sum(self.share[level] for level in evidence.REVEALED)


@lru_cache(maxsize=64)
def rates(scenario: Scenario, prior: Prior, checkpoint: Checkpoint = never_cancel) -> Rates:
    """Simulate GAMES games of a scenario, and count the verdicts that this prior gives them."""
    rng = np.random.default_rng(_SEED)
    # With random cards one deal serves for all, since the prior treats A and B alike.
    truth = simulate(rng, scenario).truth
    assert truth and truth.theta1
    chances = np.tile(truth.theta1, (scenario.rounds, 1))
    if truth.theta2:
        chances[scenario.change :] = truth.theta2
    thresholds = np.cumsum(chances, axis=1).T[:-1, None]

    levels: Counter[Level] = Counter()
    flagged, batch = 0, max(_ROUNDS_AT_ONCE // scenario.rounds, 1)
    for done in range(0, GAMES, batch):
        checkpoint()
        uniform = rng.random((min(batch, GAMES - done), scenario.rounds))
        for level, never_even in judge_games((uniform >= thresholds).sum(axis=0), prior):
            levels[level] += 1
            flagged += never_even
    return Rates(GAMES, {key: levels[key] / GAMES for key in evidence.LABELS}, flagged / GAMES)


def judge_games(codes: Ints, prior: Prior) -> list[tuple[Level, bool]]:
    """Give each game of [game, round] its verdict, and whether it has the caveat "never even".

    This is `exact.posterior` for many games at once, none of which has a missed round.
    """
    games, n = codes.shape
    if n < 2:
        return [(evidence.level(None), False)] * games
    log_h = posterior(codes[0], prior).log_h[:-1]
    before = _log_marginals(codes, prior.d1)
    after = _log_marginals(codes[:, ::-1], prior.d2)[:, ::-1]
    by_k = log_h + before[:, :-1] + after[:, 1:]
    top = by_k.max(axis=1)
    change = top + np.log(np.exp(by_k - top[:, None]).sum(axis=1)) - log_sum(log_h)
    levels = map(evidence.level, ((change - before[:, -1]) / math.log(10)).tolist())
    return [
        (level, evidence.fits_without_change(level, log_ratio))
        for level, log_ratio in zip(levels, (after[:, 0] - change).tolist(), strict=True)
    ]


def _log_marginals(codes: Ints, d: float) -> Floats:
    """[game, j]: log P(rounds 1 to j + 1) under Dirichlet(d/3, d/3, d/3), over even chances."""
    earlier = np.arange(codes.shape[1])
    alike = np.zeros_like(codes)  # How many earlier rounds had this round's outcome.
    for category in range(len(OUTCOMES)):
        seen = codes == category
        alike += seen * (np.cumsum(seen, axis=1) - 1)
    return np.cumsum(np.log(d + len(OUTCOMES) * earlier)[alike] - np.log(d + earlier), axis=1)
