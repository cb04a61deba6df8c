"""Everything that a report says about one game, ready for a template."""

from dataclasses import dataclass

import numpy as np

from rps_tui.analysis import mixing, thetas, verdict
from rps_tui.analysis.fitting import Checkpoint, start_chains
from rps_tui.drawing.svg import SvgFigure
from rps_tui.game.outcomes import MISSED, OUTCOMES, tallies
from rps_tui.game.session import Session
from rps_tui.inference.chains import Chains
from rps_tui.inference.diagnostics import Diagnostics, diagnose
from rps_tui.inference.exact import Posterior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.by_round import by_round_figure
from rps_tui.views.report.change_point import change_point_figure

PRINTED_ROUNDS = 2_000  # Longer games are in the file, but folded away so as not to fill pages.
_ROUNDS_ON_LINE = 100
_WORK_BETWEEN_CHECKPOINTS = 200_000  # Sweeps times chains times rounds: some milliseconds.


@dataclass(frozen=True)
class GameData:
    """A game's outcomes, counted and laid out in lines."""

    n: int
    counts: tuple[int, ...]  # Of A, X and B.
    missed: int
    lines: tuple[tuple[int, str], ...]  # The first round of each line, and its letters in tens.

    @property
    def printed(self) -> bool:
        return self.n <= PRINTED_ROUNDS


@dataclass(frozen=True)
class Findings:
    """One game's section of a report. `in_brief` leaves the fields that have defaults empty."""

    name: str
    tally: GameData
    verdict: verdict.Verdict
    caveats: tuple[str, ...]
    figure1: SvgFigure | None
    power: str | None = None
    chances: tuple[tuple[str, tuple[str, ...]], ...] = ()  # Before, and after: A, X and B.
    figure2: SvgFigure | None = None
    diagnostics: Diagnostics | None = None

    @property
    def warning(self) -> str | None:
        return mixing.warning(self.diagnostics) if self.diagnostics else None


def run_chains(model: Posterior, settings: Settings, checkpoint: Checkpoint) -> Chains | None:
    """Run the sampler to its end. None if no samples are asked for, or there are no rounds."""
    if not settings.draws or not model.n:
        return None
    chains = start_chains(model, settings)
    batch = int(np.clip(_WORK_BETWEEN_CHECKPOINTS // (settings.chains * model.n), 1, 500))
    while not chains.finished:
        checkpoint()
        chains.advance(batch)
    return chains


def in_full(
    session: Session,
    model: Posterior,
    chains: Chains | None,
    power: str | None,
    checkpoint: Checkpoint,
    *,
    tall: bool,
) -> Findings:
    """Gather a game's whole section. `tall` makes Figure 2 larger, for a page of its own."""
    sides = thetas.SIDES if model.n > 1 else thetas.SIDES[:1]
    return Findings(
        name=session.name,
        tally=_tally(session),
        verdict=verdict.verdict_for(model),
        caveats=_caveats(model, checkpoint),
        figure1=change_point_figure(model, chains),
        power=power,
        chances=tuple(
            (label, tuple(thetas.summary(model, side, i) for i in range(len(OUTCOMES))))
            for side, label in enumerate(sides)
        ),
        figure2=by_round_figure(model, chains.draws if chains else None, checkpoint, tall),
        diagnostics=diagnose(chains.draws.k, model.k_cdf) if chains else None,
    )


def in_brief(session: Session, model: Posterior, checkpoint: Checkpoint) -> Findings:
    """Gather only the data, the verdict and the exact plot of k. A large class gets these."""
    return Findings(
        name=session.name,
        tally=_tally(session),
        verdict=verdict.verdict_for(model),
        caveats=_caveats(model, checkpoint),
        figure1=change_point_figure(model, None),
    )


def _tally(session: Session) -> GameData:
    letters, lines = session.outcomes, []
    for start in range(0, session.n, _ROUNDS_ON_LINE):
        line = letters[start : start + _ROUNDS_ON_LINE]
        lines.append((start + 1, " ".join(line[i : i + 10] for i in range(0, len(line), 10))))
    return GameData(session.n, tallies(letters), letters.count(MISSED), tuple(lines))


def _caveats(model: Posterior, checkpoint: Checkpoint) -> tuple[str, ...]:
    return tuple(verdict.CAVEATS[key] for key in verdict.caveats(model, checkpoint))
