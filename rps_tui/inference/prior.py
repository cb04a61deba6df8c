"""The five numbers of a prior, their defaults and their rules.

No NumPy here: opening a session checks its prior, and must be quick.
"""

import math
import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass

from rps_tui import limits
from rps_tui.errors import UserError

MEANINGS = {
    "d1": "how sure we are that A, X and B start out equally likely, in imagined rounds",
    "d2": "how sure we are that they are equally likely after a change, in imagined rounds",
    "m": "the mean of k, the last round before the change",
    "v": "the variance of k, from m to m^2 + m",
    "kmax": "the largest k; any k at or past the last round means that no change is seen",
}
FIELDS = tuple(MEANINGS)


@dataclass(frozen=True)
class Prior:
    """theta1 ~ Dirichlet(d1/3, ...), theta2 ~ Dirichlet(d2/3, ...), k ~ NegBin(m, v), cut."""

    d1: float
    d2: float
    m: float
    v: float
    kmax: int

    def __post_init__(self) -> None:
        for fault in broken_rules(asdict(self)):
            raise fault
        object.__setattr__(self, "kmax", int(self.kmax))

    @classmethod
    def for_game(cls, n: int, chosen: Mapping[str, float] | None = None) -> "Prior":
        """The chosen values, with the defaults for n rounds in place of the others."""
        values = with_defaults(n, chosen or {})
        for fault in broken_rules(values, n):
            raise fault
        return cls(values["d1"], values["d2"], values["m"], values["v"], int(values["kmax"]))

    def __str__(self) -> str:
        return ", ".join(f"{name} = {format_number(value)}" for name, value in asdict(self).items())


def with_defaults(n: int, chosen: Mapping[str, float]) -> dict[str, float]:
    """Fill in the values that were not chosen with the defaults for a game of n rounds.

    The defaults grow with n, or a long game would have no prior probability of "no change".
    """
    length = max(100, n)
    m = chosen.get("m", length / 2)
    v = min(max(m, 2.0 * m * m / 5), sys.float_info.max)
    return {"d1": 100, "d2": 3, "m": m, "v": v, "kmax": 2 * length, **chosen}


def broken_rules(values: Mapping[str, float], n: int = 0) -> Iterator[UserError]:
    """An error for each rule that these values break in a game of n rounds. Any may be missing."""
    for name in ("d1", "d2", "m"):
        if name in values and not 0 < values[name] < math.inf:
            yield UserError(f"{name} must be a finite number above 0", name)

    m, v = values.get("m", math.nan), values.get("v")
    if v is not None and 0 < m < math.inf:
        most = float(m) * m + m
        # Two units in the last place, because m * m + m may round below its true value.
        if not (math.isfinite(v) and m <= v <= most + 2 * math.ulp(most)):
            span = f"from {format_number(m)} to {format_number(most)}"
            yield UserError(f"with m = {format_number(m)}, v must be {span}", "v")
    elif v is not None and not 0 < v < math.inf:
        yield UserError("v must be a finite number above 0", "v")

    kmax, least = values.get("kmax"), max(n, 1)
    if kmax is not None and not (least <= kmax <= limits.KMAX.most and kmax == int(kmax)):
        span = f"from {least} to the limit of {limits.KMAX.most:,}"
        yield UserError(f"kmax must be a whole number {span}", "kmax")


def format_number(value: float) -> str:
    """Write a number as one would type it: 100, not 100.0."""
    return f"{value:.15g}"
