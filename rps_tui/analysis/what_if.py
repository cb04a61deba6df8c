"""How often each verdict comes out, over many simulated games."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from rps_tui.analysis import evidence
from rps_tui.analysis.evidence import Level
from rps_tui.analysis.fitting import Checkpoint, fit, never_cancel
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.prior import Prior

GAMES = 1_000
_SEED = 0  # Fixed, so that the same question always gets the same answer.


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
    rng = np.random.default_rng(_SEED)
    levels: Counter[Level] = Counter()
    flagged = 0
    for _ in range(GAMES):
        checkpoint()
        model = fit(simulate(rng, scenario).outcomes, prior)
        levels[evidence.level(model.log10_bayes_factor)] += 1
        flagged += evidence.never_even(model)
    return Rates(GAMES, {key: levels[key] / GAMES for key in evidence.LABELS}, flagged / GAMES)
