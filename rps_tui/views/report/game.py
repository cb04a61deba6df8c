"""The report on one game."""

from collections.abc import Sequence

from rps_tui.analysis import mixing, verdict
from rps_tui.analysis.fitting import Checkpoint, fit, never_cancel
from rps_tui.drawing.pages import render
from rps_tui.game.session import Session
from rps_tui.inference import k_prior
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.findings import in_full, run_chains


def game_report(
    session: Session,
    prior: Prior,
    settings: Settings,
    command: str | None,
    checkpoint: Checkpoint = never_cancel,
    notes: Sequence[str] = (),
) -> str:
    """Return the report as one HTML page that needs no other file.

    It quotes `command` as the way to make it again. `notes` say how a score sheet was read.
    """
    checkpoint()
    model = fit(session.outcomes, prior)
    chains = run_chains(model, settings, checkpoint)
    power = verdict.power(model.n, prior, checkpoint)
    study = (
        mixing.mixing_summary(chains.draws, model, checkpoint)
        if chains and settings.draws > 1
        else None
    )
    return render(
        "game.html",
        game=in_full(session, model, chains, power, checkpoint, tall=True),
        parameters=study.parameters if study else (),
        notes=notes,
        truth=session.truth,
        prior=prior,
        prior_mode=k_prior.mode(prior),
        settings=settings,
        command=command,
    )
