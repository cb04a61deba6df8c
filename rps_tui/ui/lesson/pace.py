"""How many sweeps a second the app shows. Left alone, the sampler would finish in a blink."""

import math

SPEEDS = ("1 a second", "4 a second", "20 a second", "normal", "fast", "full speed")
NORMAL = SPEEDS.index("normal")
_STEADY = {"1 a second": 1.0, "4 a second": 4.0, "20 a second": 20.0, "full speed": 1e12}
_SECONDS = {"normal": 10.0, "fast": 3.0}
_FIRST_RATE = 4.0


def sweeps_a_second(speed: int, done: int, total: int) -> float:
    """The rate after `done` sweeps. Normal and fast start slowly, and speed up to end on time."""
    name = SPEEDS[speed]
    if name in _STEADY:
        return _STEADY[name]
    # At a rate of r + done / t, the run takes t * log(1 + total / (r * t)). Solve that for t.
    t = 1.0
    for _ in range(8):
        t = _SECONDS[name] / math.log1p(max(total, 1) / (_FIRST_RATE * t))
    return _FIRST_RATE + done / t
