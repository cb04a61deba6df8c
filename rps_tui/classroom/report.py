"""The report on a class: how many changed, the evidence, the strategies, and then each group."""

from dataclasses import dataclass

from rps_tui import wording
from rps_tui.analysis import evidence, verdict
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.classroom import answer as words
from rps_tui.classroom.pictures.figures import pooled_figure
from rps_tui.classroom.results import ClassResult, GroupResult
from rps_tui.drawing.pages import render
from rps_tui.inference import k_prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.findings import Data, Findings, data, in_brief, in_full, run_chains

# A full section costs a run of the sampler and a printed page. Past either of these sizes, every
# group gets a brief one.
FULL_GROUPS = 24
FULL_ROUNDS = 50_000


@dataclass(frozen=True)
class Entry:
    """One group, as the report lists it."""

    number: int
    result: GroupResult
    data: Data
    findings: Findings | None  # Its own section; None if it is not counted.

    @property
    def name(self) -> str:
        return self.result.group.name or "Unnamed"

    @property
    def holder(self) -> str | None:
        """Who really held the free card, where that is known."""
        truth = self.result.group.session.truth
        return truth.free_player if truth else None


def class_report(
    result: ClassResult,
    settings: Settings,
    command: str | None,
    checkpoint: Checkpoint = never_cancel,
) -> str:
    """One self-contained HTML page. It quotes `command`, the way to make it again.

    There is no such command while the class's decisions are not saved.
    """
    checkpoint()
    lengths = sorted(group.own.model.n for group in result.counted)
    full = len(lengths) <= FULL_GROUPS and sum(lengths) <= FULL_ROUNDS

    def findings(group: GroupResult) -> Findings | None:
        checkpoint()
        session, model = group.group.session, group.own.model
        if not group.group.counted:
            return None
        if not full:
            return in_brief(session, model, checkpoint)
        chains = run_chains(model, settings, checkpoint)
        return in_full(session, model, chains, None, checkpoint, tall=False)

    entries = [
        Entry(number, group, data(group.group.session), findings(group))
        for number, group in enumerate(result.groups, 1)
    ]
    pooled, middle = result.pooled, lengths[len(lengths) // 2] if lengths else 0
    return render(
        "class.html",
        state=result.state,
        pooled=pooled,
        why_not_pooled=result.why_not_pooled,
        figure=pooled_figure(pooled) if pooled and pooled.playing else None,
        words=words,
        summary=result.summary(),
        rounds=sum(lengths),
        power=verdict.power(middle, result.prior, checkpoint),
        entries=entries,
        labels=evidence.LABELS,
        score=words.score((e.result.pooled.p_a_free, e.holder) for e in entries if e.result.pooled),
        notes={group.file: group.notes for group in result.state.groups if group.notes},
        full=full,
        full_up_to=f"{wording.count(FULL_GROUPS, 'group')} or {FULL_ROUNDS:,} rounds in all",
        prior=result.prior,
        prior_mode=k_prior.mode(result.prior),
        settings=settings,
        command=command,
    )
