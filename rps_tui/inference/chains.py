"""The loop around the Gibbs sweep, and the draws that it records."""

from dataclasses import dataclass

import numpy as np

from rps_tui import limits
from rps_tui.inference.arrays import Floats, Ints
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import Sweep, sweep
from rps_tui.inference.settings import COLLAPSE_EVERY, Settings


@dataclass(frozen=True, eq=False)
class Draws:
    """The recorded values of k and the thetas. Indexing selects draws from every chain."""

    k: Ints  # [chain, draw]: min(k, n)
    theta: Floats  # [chain, draw, side, category]

    @property
    def size(self) -> int:
        return self.k.size

    def __len__(self) -> int:
        return self.k.shape[1]

    def __getitem__(self, draws: slice) -> "Draws":
        return Draws(self.k[:, draws], self.theta[:, draws])

    def thinned(self, most: int) -> "Draws":
        """Keep evenly spaced draws, about `most` over all chains."""
        some = self[:: max(-(-self.size // most), 1)]
        return Draws(some.k.copy(), some.theta.copy())

    def k_pmf(self, n: int) -> Floats:
        return np.bincount(self.k.ravel("K"), minlength=max(n, 1) + 1)[1:] / max(self.size, 1)

    def theta_in_round(self, i: int) -> Floats:
        """[draw, category]: each draw's theta1 if round i is at or before its k, else theta2."""
        theta = np.where((i <= self.k)[..., None], self.theta[:, :, 0], self.theta[:, :, 1])
        return theta.reshape(self.size, -1)


class Chains:
    """Runs the chains a few sweeps at a time. The batch sizes do not affect the draws."""

    def __init__(self, rng: np.random.Generator, model: Posterior, settings: Settings) -> None:
        n, chains = len(model.counts), settings.chains
        limits.CHAIN_ROUNDS.check(chains * n, "chains")
        self.settings = settings
        self.done = 0
        self.last: Sweep | None = None
        self._rng, self._model = rng, model
        self._start = np.ceil((np.arange(chains) + 0.5) / chains * n).astype(np.int64)
        self._k = np.empty((settings.sweeps, chains), dtype=np.int64)
        self._theta = np.empty((settings.sweeps, chains, 2, model.categories))

    @property
    def finished(self) -> bool:
        return self.done == self.settings.sweeps

    def advance(self, sweeps: int) -> None:
        """Run so many more sweeps, or as many as are left."""
        every = COLLAPSE_EVERY[self.settings.sampler]
        k = self._start if self.last is None else self.last.k
        first, self.done = self.done, min(self.done + sweeps, self.settings.sweeps)
        for i in range(first, self.done):
            self.last = sweep(self._rng, self._model, k, every > 0 and (i + 1) % every == 0)
            self._k[i] = k = self.last.k
            self._theta[i] = self.last.log_theta
        fresh = self._theta[first : self.done]
        np.exp(fresh, out=fresh)

    @property
    def trace(self) -> Draws:
        """Every sweep so far, burn-in included: a read-only view that never changes."""
        k, theta = self._k[: self.done].T, self._theta[: self.done].swapaxes(0, 1)
        k.flags.writeable = theta.flags.writeable = False
        return Draws(k, theta)

    @property
    def draws(self) -> Draws:
        return self.trace[self.settings.burn_in :]


def sample(rng: np.random.Generator, model: Posterior, settings: Settings | None = None) -> Draws:
    """Run the chains to their end, and return the draws after burn-in."""
    chains = Chains(rng, model, settings or Settings())
    chains.advance(chains.settings.sweeps)
    return chains.draws
