"""Everything that a view may draw. It is immutable, so painters can take it to another thread."""

from dataclasses import dataclass

from rps_tui.game.session import Truth
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import Sweep
from rps_tui.inference.settings import Settings


@dataclass(frozen=True, eq=False)
class SamplerSnapshot:
    model: Posterior
    settings: Settings  # With this run's seed.
    sweeps: Draws  # The burn-in included.
    last: Sweep | None = None
    truth: Truth | None = None  # Only once it is revealed.

    @property
    def draws(self) -> Draws:
        return self.sweeps[self.settings.burn_in :]

    @property
    def finished(self) -> bool:
        return len(self.sweeps) == self.settings.sweeps
