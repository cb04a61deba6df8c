"""One sweep of chain 1, a step at a time, with the numbers that the sampler really used."""

from functools import partial

import numpy as np
from rich.text import Text

from rps_tui.drawing.layout import Picture, equal_columns, letters
from rps_tui.game.outcomes import MISSED, OUTCOMES
from rps_tui.game.session import Truth
from rps_tui.inference.arrays import Floats, normalised
from rps_tui.inference.exact import Posterior
from rps_tui.inference.gibbs import Sweep
from rps_tui.views.change import Pmf, k_plot


def sweep_steps(
    model: Posterior,
    sweep: Sweep,
    number: int,
    steps: int,
    truth: Truth | None,
    width: int,
    height: int,
) -> Picture:
    """Draw the cut and the first `steps` (0 to 3) of a sweep. Later steps say what they will do."""
    cut, k = int(sweep.cut[0]), int(sweep.k[0])
    origin = "a first guess" if number == 1 else "where the last sweep ended"
    if sweep.collapsed:
        origin = "a fresh k, so that no chain gets stuck"
    start = f"Sweep {number:,} cuts the rounds at "
    picture = [Text.assemble(start, (_k(cut, model.n), "strong"), f", {origin}")]
    picture += _cut_outcomes(model, cut, max(width, 10), 2 if height < 24 else 4)
    sides = [partial(_theta_step, model, sweep, side, steps) for side in (0, 1)]
    picture += equal_columns(sides, min(width, 100), 5)
    if height >= 16:
        picture.append(Text())
    title = "Step 3  k | θ1, θ2"
    if steps < 3:
        waiting = "  will see how well θ1 and θ2 fit each possible cut, and pick a new k"
        return [*picture, Text(title, "faint"), Text(waiting, "faint")]
    conditional = Pmf("this step", normalised(sweep.log_weights[0]))
    picked = k, "picked" if k >= model.n else f"picked: {k:,}"
    title += f" gives {_k(k, model.n)}"
    return picture + k_plot(title, [conditional], width, height - len(picture), truth, mark=picked)


def _k(k: int, n: int) -> str:
    return f"k = {k:,}" if k < n else f"k ≥ {n:,}"


def _cut_outcomes(model: Posterior, cut: int, width: int, rows: int) -> Picture:
    """Write as many rounds around the cut as fit in so many rows."""
    room = width * rows - 5
    first = min(max(cut - room // 2, 0), max(model.n - room, 0))
    last = min(first + room, model.n)
    shown = "".join((OUTCOMES + MISSED)[code] for code in model.codes[first:last])
    text = Text.assemble(
        "…" if first > 0 else "",
        letters(shown[: cut - first]),
        (" | ", "chosen"),
        letters(shown[cut - first :]),
        "…" if last < model.n else "",
    )
    return list(text.divide(range(width, len(text), width)))


def _theta_step(model: Posterior, sweep: Sweep, side: int, steps: int, *_size: int) -> Picture:
    title = f"Step {side + 1}  θ{side + 1} | k".ljust(16)
    if steps <= side:
        waiting = f"  will pick the chances {('before', 'after')[side]} the cut"
        return [Text(row, "faint") for row in (title, waiting, "", "", "")]
    style = "chosen" if steps == side + 1 else "strong"
    return [
        Text.assemble((title, style), *((letter.rjust(7), letter) for letter in OUTCOMES)),
        _row(f"  prior, d{side + 1}/3", model.prior_alpha[side]),
        _row(("+ counts before", "+ counts after")[side], model.counts[sweep.cut[0] - 1, side]),
        _row("= Dirichlet of", sweep.alpha[0, side]),
        Text(f"  θ{side + 1} picked".ljust(16), "strong").append(
            "".join(f"{p:7.3f}" for p in np.exp(sweep.log_theta[0, side]))
        ),
    ]


def _row(label: str, values: Floats) -> Text:
    return Text(label.ljust(16) + "".join(_short(value).rjust(7) for value in values))


def _short(value: float) -> str:
    if not 0.005 <= value < 1e6 and value:
        return f"{value:.0e}"
    return f"{value:.{2 if value < 1_000 else 0}f}".removesuffix(".00")
