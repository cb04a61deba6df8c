"""Our samplers beside base R and JAGS, on the same games and with one ESS estimator."""

import resource
import shutil
import subprocess
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from rps_tui.analysis.fitting import fit
from rps_tui.game.simulator import Scenario, simulate
from rps_tui.inference.arrays import Ints
from rps_tui.inference.chains import sample
from rps_tui.inference.diagnostics import ess, gap
from rps_tui.inference.exact import Posterior
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings

PEERS = Path(__file__).parent / "peers"
GAMES = 7
USUAL = Settings()
Timed = tuple[Ints, float]  # Draws of k after burn-in, and CPU seconds.


def ours(settings: Settings, model: Posterior) -> Timed:
    started = time.process_time()
    draws = sample(np.random.default_rng(1), model, settings)
    return draws.k, time.process_time() - started


def r_command(folder: Path, settings: Settings, model: Posterior) -> list[str]:
    """Write the R script's input into a folder, and return the command to run there."""
    np.savetxt(folder / "y.txt", model.codes + 1, "%d")
    np.savetxt(folder / "h.txt", np.exp(model.log_h))
    numbers = model.prior.d1, model.prior.d2, settings.chains, settings.sweeps
    return ["Rscript", str(PEERS / "gibbs.R"), *map(str, numbers)]


def base_r(settings: Settings, model: Posterior) -> Timed:
    with TemporaryDirectory() as name:
        folder = Path(name)
        seconds = float(subprocess.check_output(r_command(folder, settings, model), cwd=folder))
        return np.loadtxt(folder / "k.txt", np.int64)[:, settings.burn_in :], seconds


def jags(settings: Settings, model: Posterior) -> Timed:
    """Run JAGS. The time of a run with no sweeps is taken off, so compiling is not counted."""
    data = {
        "n": [model.n],
        "y": (model.codes + 1).tolist(),
        "h": np.exp(model.log_h).tolist(),
        "a1": model.prior_alpha[0].tolist(),
        "a2": model.prior_alpha[1].tolist(),
    }
    chains = range(1, settings.chains + 1)
    setup = ['model in "model.bug"', 'data in "data.R"', f"compile, nchains({settings.chains})"]
    setup += [f'parameters in "start{c}.R", chain({c})' for c in chains] + ["initialize"]
    run = [f"update {settings.burn_in}", "monitor k", f"update {settings.draws}", "coda *"]
    with TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(PEERS / "model.bug", folder)
        lines = (f'"{key}" <- c({", ".join(map(str, values))})\n' for key, values in data.items())
        (folder / "data.R").write_text("".join(lines))
        for c in chains:
            k = int(np.ceil((c - 0.5) / settings.chains * model.n))
            seed = f'".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- {c}\n'
            (folder / f"start{c}.R").write_text(f'"k" <- {k}\n{seed}')
        seconds = _jags_seconds(folder, setup + run) - _jags_seconds(folder, setup)
        draws = [np.loadtxt(folder / f"CODAchain{c}.txt")[:, 1] for c in chains]
        return np.array(draws, dtype=np.int64), seconds


def _jags_seconds(folder: Path, script: list[str]) -> float:
    (folder / "script").write_text("\n".join([*script, "exit", ""]))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(["jags", "script"], cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    print(
        "| rounds | sampler | chains x draws | effective draws a CPU second | gap | vs best peer |"
    )
    print("|--:|---|--:|--:|--:|--:|")
    for n in (100, 1_000):
        rng, prior = np.random.default_rng(n), Prior.for_game(n)
        models = [fit(simulate(rng, Scenario(n, n // 2)).outcomes, prior) for _ in range(GAMES)]
        peers = [
            ("base R", "Rscript", base_r, USUAL),
            ("JAGS", "jags", jags, replace(USUAL, draws=1_000 if n == 100 else 50)),
        ]
        rows = [(name, run, settings) for name, tool, run, settings in peers if shutil.which(tool)]
        found = len(rows)
        rows += [
            (f"`{s}`", ours, replace(USUAL, sampler=s)) for s in ("gibbs", "paper", "collapsed")
        ]
        if n == 100:
            rows.append(("`gibbs`", ours, replace(USUAL, chains=64)))
        # Game by game, so that a busy moment slows every sampler alike.
        results = np.array(
            [[_measure(partial(r, s), model) for _, r, s in rows] for model in models]
        )
        for i, (name, _, settings) in enumerate(rows):
            rates, gaps = results[:, i].T
            ratio = f"{median(rates / results[:, :found, 0].max(axis=1)):.2g}x" if found else "n/a"
            size = f"{settings.chains} x {settings.draws:,}"
            print(
                f"| {n:,} | {name} | {size} | {median(rates):,.0f} | {gaps.max():.3f} | {ratio} |"
            )
        for name, tool, _, _ in peers:
            if not shutil.which(tool):
                print(f"| {n:,} | {name} | not measured: `{tool}` is not installed | | | |")


def _measure(run: partial[Timed], model: Posterior) -> tuple[float, float]:
    k, seconds = run(model)
    return (ess(k) or 0) / seconds, gap(k, model.k_cdf)
