"""How often `rps-tui check` fails a right sampler, and catches and names a wrong one.

    python -m benchmarks.check_rates [--games 20] [--seed 0]

The games are those that `homework set` gives out, under the default prior. The samplers are
written here, and share no code with what they are checked against.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import stats

from rps_tui.analysis.fitting import fit
from rps_tui.homework.checking.check import check
from rps_tui.homework.games import ROUNDS, choose_game, distance
from rps_tui.homework.pages import BURN_IN, DRAWS, K_ALLOWANCE, THETA_ALLOWANCE
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import Prior

PRIOR = Prior.for_game(ROUNDS)
SIZE, PROB = PRIOR.m**2 / (PRIOR.v - PRIOR.m), PRIOR.m / PRIOR.v
GAMES_AT_ONCE = 10


@dataclass(frozen=True)
class Sampler:
    """The three plain steps. The defaults are right."""

    mistake: str | None = None  # The name that the check should give.
    alpha: tuple[float, float] = (PRIOR.d1 / 3, PRIOR.d2 / 3)
    count_weights: tuple[float, float] = (1, 1)
    size_and_prob: tuple[float, float] | None = (SIZE, PROB)
    kmax: int = PRIOR.kmax
    cut: int = 0
    likeliest: bool = False
    step_2_skips: bool = False  # Python's y[k + 1 :]
    # For any k >= n, step 2 counts the rounds after this one. R's y[(k + 1):n] has n - 1.
    past_end_after: int = ROUNDS
    returned: int = 0  # Step 3 adds this to its k, and steps 1 and 2 go on from that.
    step_3_cut: int = 0
    power: float = 1  # Of the likelihood in step 3.

    def log_h(self) -> np.ndarray:
        """For k = 1, ..., n + 1, and last for all larger k, which have one likelihood."""
        ks = np.arange(1, PRIOR.kmax + 1)
        logs = stats.nbinom.logpmf(ks, *self.size_and_prob) if self.size_and_prob else 0.0 * ks
        logs[self.kmax :] = -np.inf
        join = np.maximum if self.likeliest else np.logaddexp
        return np.r_[logs[: ROUNDS + 1], join.reduce(logs[ROUNDS + 1 :])] - logs.max()

    def tables(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The parameters of steps 1 and 2 from k = 0, and the counts of step 3 from k = 1."""
        running = np.vstack([np.zeros(3), np.eye(3)[y].cumsum(0)])

        def counts(before: np.ndarray, after: np.ndarray) -> np.ndarray:
            c1, upto = running[before.clip(0, ROUNDS)], running[after.clip(0, ROUNDS)]
            return np.stack([c1, running[-1] - upto], axis=1)

        cuts = np.arange(ROUNDS + 4) + self.cut
        after = np.where(cuts < ROUNDS, cuts + self.step_2_skips, self.past_end_after)
        prior, weights = np.array([self.alpha, self.count_weights])[:, :, None]
        in_step_3 = cuts[1:-1] + self.step_3_cut
        powers = self.power * counts(in_step_3, in_step_3).reshape(-1, 6)
        return prior + weights * counts(cuts, after), powers.T.astype(np.float32, order="C")


RIGHT_CHAINS = 4
WRONG = {
    "c1 stops at round k - 1": Sampler("k-too-high", cut=-1),
    "c1 takes in round k + 1": Sampler("k-too-low", cut=1),
    "step 3 returns an index from 0": Sampler("k-too-low", returned=-1),
    "step 3 returns k + 1": Sampler("k-too-high", returned=1),
    "step 3 alone takes in round k + 1": Sampler("k-too-low", step_3_cut=1),
    "h(k) left out": Sampler("no-k-prior", size_and_prob=None),
    "k from 1 to n": Sampler("k-stops-at-n", kmax=ROUNDS),
    "size = v, mu = m": Sampler(
        "negative-binomial", size_and_prob=(PRIOR.v, PRIOR.v / (PRIOR.v + PRIOR.m))
    ),
    "size = v, prob = m / v": Sampler("negative-binomial", size_and_prob=(PRIOR.v, PROB)),
    "prob = 1 - m / v": Sampler("negative-binomial", size_and_prob=(SIZE, 1 - PROB)),
    "d for d/3": Sampler("d-not-divided", alpha=(PRIOR.d1, PRIOR.d2)),
    "d1 and d2 swapped": Sampler("d-swapped", alpha=(PRIOR.d2 / 3, PRIOR.d1 / 3)),
    "the printed update": Sampler("printed-update", count_weights=(PRIOR.d1, PRIOR.d2)),
    "the likeliest k": Sampler("likeliest-k", likeliest=True),
    "step 2 counts past the end": Sampler("counts-past-end", past_end_after=ROUNDS - 1),
    "step 2 counts all past the end": Sampler("all-counts-past-end", past_end_after=0),
}
UNLISTED = {
    "step 2 leaves out round k + 1": Sampler(step_2_skips=True),
    "d/2 for d/3": Sampler(alpha=(PRIOR.d1 / 2, PRIOR.d2 / 2)),
    "1 added to each parameter": Sampler(alpha=(PRIOR.d1 / 3 + 1, PRIOR.d2 / 3 + 1)),
    "d1 in both steps": Sampler(alpha=(PRIOR.d1 / 3, PRIOR.d1 / 3)),
    "log10 of the likelihood": Sampler(power=1 / np.log(10)),
    "k from 1 to 120": Sampler(kmax=120),
}
SAMPLERS = WRONG | UNLISTED


def run(
    rng: np.random.Generator, models: list[Posterior], samplers: list[Sampler], draws: int = DRAWS
) -> tuple[np.ndarray, np.ndarray]:
    """Run every sampler on every game. Return k and theta, by [game, sampler, draw]."""
    tables = [each.tables(model.codes) for model in models for each in samplers]
    alpha, counts = map(np.array, zip(*tables, strict=True))
    log_h = np.tile([each.log_h() for each in samplers], (len(models), 1)).astype(np.float32)
    likeliest = np.tile([each.likeliest for each in samplers], len(models))
    returned = np.tile([each.returned for each in samplers], len(models))

    chains = np.arange(len(alpha))
    k = rng.integers(1, ROUNDS, len(chains))
    all_k = np.empty((draws, len(chains)), np.int16)
    all_theta = np.empty((draws, len(chains), 2, 3), np.float32)
    for i in range(-BURN_IN, draws):
        theta = rng.standard_gamma(alpha[chains, k])
        theta /= theta.sum(axis=2, keepdims=True)
        logs = log_h + (np.log(theta).astype(np.float32).reshape(-1, 1, 6) @ counts)[:, 0]
        logs -= logs.max(axis=1, keepdims=True)
        total = np.exp(logs.clip(-60)).cumsum(axis=1)
        drawn = (total >= rng.random((len(chains), 1), np.float32) * total[:, -1:]).argmax(axis=1)
        k = np.where(likeliest, logs.argmax(axis=1), drawn) + 1 + returned
        all_k[max(i, 0)], all_theta[max(i, 0)] = k, theta
    shape = len(models), len(samplers), draws
    return all_k.T.reshape(shape).astype(int), all_theta.swapaxes(0, 1).reshape(*shape, 2, 3)


def submissions(
    rng: np.random.Generator, k: np.ndarray, theta: np.ndarray
) -> Iterator[tuple[str, str | None, np.ndarray, np.ndarray | None]]:
    """Yield a label, the mistake, k and any thetas for each file made of one game's chains."""
    for i in range(RIGHT_CHAINS):
        part = slice(i * DRAWS // 4, (i + 1) * DRAWS // 4)
        yield "1 x 20,000", None, k[[i]], theta[[i]]
        yield "1 x 20,000, k alone", None, k[[i]], None
        yield "4 x 5,000", None, k[:RIGHT_CHAINS, part], theta[:RIGHT_CHAINS, part]
        yield "1 x 1,000", None, k[[i], :1_000], theta[[i], :1_000]
    yield "1 x 20,000, k saved before the thetas", None, k[[0], :-1], theta[[0], 1:]
    for label, mistake, shift in (("high", "k-too-high", 1), ("low", "k-too-low", -1)):
        yield f"k written 1 too {label}", mistake, k[[1]] + shift, theta[[1]]
        yield f"k written 1 too {label}, k alone", mistake, k[[1]] + shift, None
    for i, (label, sampler) in enumerate(SAMPLERS.items(), RIGHT_CHAINS):
        yield label, sampler.mistake, k[[i]], theta[[i]]
        yield f"{label}, k alone", sampler.mistake, k[[i]], None
    yield "thetas in the order A, B, X", "thetas-swapped", k[[0]], theta[[0]][..., [0, 2, 1]]
    yield "k shuffled", "thetas-unpaired", rng.permuted(k[[2]], axis=1), theta[[2]]
    yield "thetas of the sweep before", "thetas-unpaired", k[[3], 1:], theta[[3], :-1]


def passes_self_test(model: Posterior, k: np.ndarray, theta: np.ndarray | None) -> bool:
    """Whether the starters' test of the whole sampler would pass on this game."""
    drawn = np.bincount(k.clip(0, ROUNDS).ravel(), minlength=ROUNDS + 1)[1:] / k.size
    means = np.tensordot(model.k_pmf, model.alpha / model.alpha.sum(2, keepdims=True), 1)
    near = theta is None or np.abs(theta.mean(axis=(0, 1)) - means).max() < THETA_ALLOWANCE
    return near and distance(drawn, model.k_pmf) < K_ALLOWANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    games = [choose_game(args.seed, f"s{i}", PRIOR) for i in range(args.games)]

    rows = defaultdict(list)
    for start in range(0, len(games), GAMES_AT_ONCE):
        models = [fit(game.outcomes, PRIOR) for game in games[start : start + GAMES_AT_ONCE]]
        chains = run(rng, models, [Sampler()] * RIGHT_CHAINS + list(SAMPLERS.values()))
        for model, *of_game in zip(models, *chains, strict=True):
            for label, mistake, k, theta in submissions(rng, *of_game):
                columns = [] if theta is None else np.ndindex(2, 3)
                found = check(model, k, {at: theta[..., *at].astype(float) for at in columns})
                named = found.mistake.name if found.mistake else ""
                results = [found.result == each for each in ("agrees", "too few", "disagrees")]
                rows[label].append(
                    [
                        *results,
                        named == mistake,
                        named not in ("", mistake),
                        passes_self_test(model, k, theta),
                    ]
                )

    print("| draws | runs | agrees | too few | disagrees | named | misnamed | self-test passed |")
    print("|---|---|---|---|---|---|---|---|")
    for label, runs in rows.items():
        shares = " | ".join(f"{share:.1%}" for share in np.mean(runs, axis=0))
        print(f"| {label} | {len(runs)} | {shares} |")


if __name__ == "__main__":
    main()
