"""How often `rps-tui check` rejects a right sampler, and catches and names a wrong one.

    python -m benchmarks.check_rates [--games 60] [--seed 0]

The samplers are written here as a student might write them, with k running to kmax, and share no
code with the ones that they are checked against.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import stats

from rps_tui.analysis import mistakes
from rps_tui.analysis.check import check
from rps_tui.analysis.fitting import fit
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import Prior

DRAWS, BURN_IN, RUNS = 20_000, 100, 2
SCENARIOS = [
    Scenario(cards="random"),
    Scenario(change=None),
    Scenario(cards="random", strategy="best"),
    Scenario(cards="random", strategy="equilibrium"),
    Scenario(rounds=40, change=20, strategy="best"),
]
PRIORS = [{}, {"d1": 10, "d2": 10}, {}, {"m": 30, "v": 100}]

# Each mistake, with the sentence that should name it.
MISTAKES = {
    "k written 1 too high": mistakes.TOO_HIGH,
    "k written 1 too low": mistakes.TOO_LOW,
    "c1 stops at round k - 1": mistakes.TOO_HIGH,
    "c1 takes in round k + 1": mistakes.TOO_LOW,
    "prior of k left out": mistakes.NO_PRIOR,
    "d instead of d/3": mistakes.WHOLE_D,
    "the printed update": mistakes.AS_PRINTED,
}
SAMPLERS = ["right", "prior of k left out", "d instead of d/3", "the printed update"]
CUTS = {"c1 stops at round k - 1": -1, "c1 takes in round k + 1": 1}


def run(rng: np.random.Generator, model: Posterior, names: list[str]) -> tuple[np.ndarray, ...]:
    """A chain of the three plain steps for each name: k and theta, by [chain, draw]."""
    prior, ks = model.prior, np.arange(1, model.prior.kmax + 1)
    running = np.vstack([np.zeros(3), np.eye(3)[model.codes].cumsum(axis=0)])
    h = stats.nbinom.pmf(ks, prior.m**2 / (prior.v - prior.m), prior.m / prior.v)
    d, chains = np.array([[prior.d1], [prior.d2]]), np.arange(len(names))

    def having(name: str, value: object, otherwise: object, axes: int) -> np.ndarray:
        return np.where((np.array(names) == name).reshape(-1, *[1] * axes), value, otherwise)

    c1 = np.array([running[np.minimum(ks + CUTS.get(name, 0), model.n)] for name in names])
    counts = np.stack([c1, running[-1] - c1], axis=2)  # [chain, k, side, category]
    alpha = having("d instead of d/3", d, d / 3, 3) + having("the printed update", d, 1, 3) * counts
    log_h = having("prior of k left out", 0, np.log(h), 1)
    counts = counts.reshape(len(names), len(ks), 6)

    k, all_k, all_theta = rng.integers(1, model.n, len(names)), [], []
    for _ in range(BURN_IN + DRAWS):
        theta = rng.standard_gamma(alpha[chains, k - 1])
        theta /= theta.sum(axis=2, keepdims=True)
        logs = log_h + (counts @ np.log(theta).reshape(-1, 6, 1))[..., 0]
        total = np.exp(logs - logs.max(axis=1, keepdims=True)).cumsum(axis=1)
        k = (total > rng.random((len(names), 1)) * total[:, -1:]).argmax(axis=1) + 1
        all_k.append(k)
        all_theta.append(theta)
    return np.array(all_k[BURN_IN:]).T, np.array(all_theta[BURN_IN:]).swapaxes(0, 1)


def layouts(k: np.ndarray, theta: np.ndarray) -> Iterator[tuple[str, np.ndarray, dict]]:
    """Ways to hand in four right chains."""

    def columns(chains: slice, draws: slice) -> dict:
        return {(side, c): theta[chains, draws, side, c] for side in (0, 1) for c in range(3)}

    for i in range(4):
        one, part = slice(i, i + 1), slice(i * DRAWS // 4, (i + 1) * DRAWS // 4)
        yield "1 x 20,000, k alone", k[one], {}
        yield "1 x 20,000, with thetas", k[one], columns(one, slice(None))
        yield "4 x 5,000, with thetas", k[:, part], columns(slice(None), part)
        for start in range(0, DRAWS, 5_000):
            yield (
                "1 x 1,000, with thetas",
                k[one, start : start + 1_000],
                columns(one, slice(start, start + 1_000)),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)

    right, wrong = defaultdict(list), defaultdict(list)
    names = ["right"] * 4 + [*SAMPLERS[1:], *CUTS] * RUNS
    for i in range(args.games):
        game = simulate(rng, SCENARIOS[i % len(SCENARIOS)])
        model = fit(game.outcomes, Prior.for_game(game.n, PRIORS[i % len(PRIORS)]))
        k, theta = run(rng, model, names)
        for layout, draws, columns in layouts(k[:4], theta[:4]):
            right[layout].append(check(model, draws, columns).result)
        chains = [*zip(names[4:], k[4:], strict=True)]
        chains += [("k written 1 too high", chain + 1) for chain in k[:RUNS]]
        chains += [("k written 1 too low", chain - 1) for chain in k[RUNS : 2 * RUNS]]
        for name, chain in chains:
            found = check(model, chain[None], {})
            if found.diagnostics.gap >= 0.05:
                wrong[name].append(found)

    print("| right draws (chains x length) | runs | agrees | disagrees | too few |")
    print("|---|---|---|---|---|")
    for layout, results in right.items():
        shares = (results.count(r) / len(results) for r in ("agrees", "disagrees", "too few"))
        print(f"| {layout} | {len(results)} | {' | '.join(f'{s:.1%}' for s in shares)} |")

    print("\n| mistake (gap of 0.05 or more) | runs | agrees | too few | disagrees | named |")
    print("|---|---|---|---|---|---|")
    for name, sentence in MISTAKES.items():
        results = [found.result for found in wrong[name]]
        counts = [results.count(result) for result in ("agrees", "too few", "disagrees")]
        counts.append(sum(found.mistake == sentence for found in wrong[name]))
        print(f"| {name} | {len(results)} | {' | '.join(map(str, counts))} |")


if __name__ == "__main__":
    main()
