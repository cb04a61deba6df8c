"""The report on a class: the pooled answer, the table of groups, and each group by itself."""

from collections.abc import Sequence
from dataclasses import dataclass

from rps_tui import wording
from rps_tui.analysis import classroom, evidence, verdict
from rps_tui.analysis import pooled as words
from rps_tui.analysis.classroom import Classroom, Group
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.errors import UserError
from rps_tui.inference import k_prior
from rps_tui.inference.pooled import Pooled
from rps_tui.inference.settings import Settings
from rps_tui.report.figures.drawing import SvgFigure
from rps_tui.report.figures.pooled import pooled_figure
from rps_tui.report.findings import Data, Findings, data, in_brief, in_full, run_chains
from rps_tui.report.pages import render

# A full section costs a run of the sampler and a printed page. Past either of these sizes, every
# group gets a brief one.
FULL_GROUPS = 24
FULL_ROUNDS = 50_000


@dataclass(frozen=True)
class Answer:
    """The pooled answer in words."""

    headline: str
    probability: str
    figure: SvgFigure


@dataclass(frozen=True)
class Together:
    """What the class model says of one group."""

    p_change: float
    change: verdict.ChangeRound | None
    p_a_free: float

    @property
    def guess(self) -> str | None:
        return classroom.guess(self.p_a_free)


@dataclass(frozen=True)
class TableRow:
    number: int
    group: Group
    data: Data
    together: Together | None  # None for a copy, and where the class could not be pooled.

    @property
    def holder(self) -> str | None:
        truth = self.group.session.truth
        return truth.free_player if truth else None


def class_report(
    room: Classroom,
    settings: Settings,
    command: str,
    checkpoint: Checkpoint = never_cancel,
    unread: Sequence[str] = (),
) -> str:
    """One self-contained HTML page, which quotes `command` and the errors of `unread` files."""
    checkpoint()
    pooled, why_not_pooled = None, None
    try:
        pooled = room.pooled(checkpoint=checkpoint)
    except UserError as error:  # Too many rounds, say. Each group's own answer still stands.
        why_not_pooled = str(error)

    rows = _rows(room, pooled)
    counted = [row for row in rows if row.group.copy_of is None]
    guessed = [(row.together.p_a_free, row.holder) for row in rows if row.together]
    lengths = [row.data.n for row in counted]
    full = len(counted) <= FULL_GROUPS and sum(lengths) <= FULL_ROUNDS

    def power(n: int) -> str | None:
        return verdict.power(n, room.prior, checkpoint)

    def findings(group: Group) -> Findings:
        checkpoint()
        if not full:
            return in_brief(group.session, group.model, checkpoint)
        chains = run_chains(group.model, settings, checkpoint)
        sentence = power(group.model.n)
        return in_full(group.session, group.model, chains, sentence, checkpoint, tall=False)

    return render(
        "class.html",
        answer=_answer(room, pooled) if pooled else None,
        why_not_pooled=why_not_pooled,
        unread=unread,
        who_is_free=classroom.WHO_IS_FREE,
        summary=room.summary(),
        rounds=sum(lengths),
        power=power(sorted(lengths)[len(lengths) // 2]) if lengths else None,
        rows=rows,
        labels=evidence.LABELS,
        score=classroom.score([p for p, _ in guessed], [holder for _, holder in guessed]),
        sections={row.number: findings(row.group) for row in counted},
        full=full,
        full_up_to=f"{wording.count(FULL_GROUPS, 'group')} or {FULL_ROUNDS:,} rounds in all",
        prior=room.prior,
        prior_mode=k_prior.mode(room.prior),
        settings=settings,
        command=command,
    )


def _answer(room: Classroom, pooled: Pooled) -> Answer:
    return Answer(words.headline(pooled), words.evidence_line(pooled), pooled_figure(pooled))


def _rows(room: Classroom, pooled: Pooled | None) -> list[TableRow]:
    together = {}
    if pooled:
        for i, group in enumerate(room.counted):
            together[group] = Together(
                float(pooled.group_p_change[i]),
                verdict.summarise_k(pooled.group_k_pmf[i][:-1]),
                float(pooled.group_p_a_free[i]),
            )
    return [
        TableRow(number, group, data(group.session), together.get(group))
        for number, group in enumerate(room.groups, 1)
    ]
