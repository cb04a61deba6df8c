"""Writes tables, rounds and samples as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator

import numpy as np

from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.session import Session
from rps_tui.inference.chains import Draws
from rps_tui.inference.exact import Posterior
from rps_tui.inference.k_prior import draw_past_the_end

_ROWS_AT_ONCE = 10_000


def table_csv(heading: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """Write a table for a spreadsheet. A name such as "=Owls" is not run as a formula."""
    yield "\N{ZERO WIDTH NO-BREAK SPACE}".encode()  # Without it Excel garbles accents.
    yield _lines([heading, *(map(_as_text, row) for row in rows)])


def rounds_csv(games: Iterable[Session]) -> Iterator[bytes]:
    """Write games as a score sheet, with a row for each round."""
    yield _lines([("group", "round", "outcome")])
    for game in games:
        yield _lines((_as_text(game.name), i, letter) for i, letter in enumerate(game.outcomes, 1))


def draws_csv(rng: np.random.Generator, draws: Draws, model: Posterior) -> Iterator[bytes]:
    """Write a row for each draw.

    The sampler stores every k >= n as k = n. For the file, each of those is drawn from the prior.
    """
    k = draws.k.copy()
    late = k >= model.n
    k[late] = draw_past_the_end(rng, model.prior, max(model.n, 1), int(late.sum()))
    yield _lines([("chain", "draw", "k", *(f"theta{s}_{o}" for s in (1, 2) for o in OUTCOMES))])
    for chain in range(len(k)):
        for start in range(0, len(draws), _ROWS_AT_ONCE):
            part = chain, slice(start, start + _ROWS_AT_ONCE)
            rows = zip(k[part].tolist(), draws.theta[part].reshape(-1, 6).tolist(), strict=True)
            yield _lines(
                (chain + 1, i, at, *theta) for i, (at, theta) in enumerate(rows, start + 1)
            )


def _as_text(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(value, str) and value.lstrip("'").startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value


def _lines(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
