"""How to run the sampler."""

from dataclasses import dataclass

from rps_tui import limits
from rps_tui.errors import UserError

# The samplers differ only in how often a sweep begins with a collapsed draw of k.
COLLAPSE_EVERY = {"gibbs": 10, "paper": 0, "collapsed": 1}
SAMPLERS = tuple(COLLAPSE_EVERY)


@dataclass(frozen=True)
class Settings:
    sampler: str = "gibbs"
    chains: int = 4
    draws: int = 5_000  # For each chain, after burn-in.
    burn_in: int = 20
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.sampler not in SAMPLERS:
            raise UserError(f"the sampler must be one of {', '.join(SAMPLERS)}", "sampler")
        for name, least in (("chains", 1), ("draws", 0), ("burn_in", 0), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and value < least:
                raise UserError(f"{name.replace('_', '-')} must be {least} or more", name)
        limits.CHAINS.check(self.chains, "chains")
        limits.DRAWS.check(self.chains * self.draws, "draws")
        limits.DRAWS.check(self.chains * self.burn_in, "burn_in")

    @property
    def sweeps(self) -> int:
        return self.burn_in + self.draws
