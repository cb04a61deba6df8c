"""When a class's changes may come: as its prior says, or in one of four other parts of the game.

A class's prior is often fitted to the students' predictions, which may be far out. If every k were
drawn from that prior, no number of games could correct it. So the games choose among five timings.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

from rps_tui.inference.prior import Prior

# The mean of k as a share of a game's length, and the spread of k as a share of that mean.
_OTHER_TIMINGS = {
    "very early": (0.10, 0.5),
    "early": (0.25, 0.3),
    "middle": (0.45, 0.3),
    "late": (0.80, 0.3),
}
TIMINGS_PRIOR = (1 / 2, 1 / 8, 1 / 8, 1 / 8, 1 / 8)  # The class's own prior comes first.


def timing_priors(prior: Prior, lengths: Sequence[int]) -> list[Prior]:
    """The class's prior under each timing, for games of these lengths. Only m and v differ."""
    length = max(100, median_low(lengths))
    priors = [prior]
    for share, spread in _OTHER_TIMINGS.values():
        m = share * length
        priors.append(replace(prior, m=m, v=m + (spread * m) ** 2))
    return priors
