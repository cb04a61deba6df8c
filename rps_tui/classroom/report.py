"""The report on a class: how many changed and how, the reckoning, and then each group."""

from dataclasses import dataclass

from rps_tui import wording
from rps_tui.analysis import evidence, verdict
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.classroom import answer as words
from rps_tui.classroom.pictures.figures import pooled_figure, raw_figure, reckoning_figure
from rps_tui.classroom.raw import RawPicture, raw_picture
from rps_tui.classroom.reckoning import Claims, claims, reckon
from rps_tui.classroom.results import ClassResult, GroupResult
from rps_tui.drawing.pages import render
from rps_tui.drawing.svg import SvgFigure
from rps_tui.inference import k_prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.findings import Findings, in_brief, in_full, run_chains

# A full section costs a run of the sampler and a printed page. Past either of these sizes, every
# group gets a brief one.
FULL_GROUPS = 24
FULL_ROUNDS = 50_000


@dataclass(frozen=True)
class Section:
    """One group, as the report has it."""

    number: int
    result: GroupResult
    findings: Findings | None  # None if it is not counted.

    @property
    def name(self) -> str:
        return self.result.group.name or "Unnamed"

    @property
    def truth(self) -> str:
        return words.truth_told(self.result.group.session.truth)

    @property
    def claims(self) -> Claims:
        return _claims(self.result)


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
    groups = [each.group for each in result.counted]
    lengths = sorted(group.session.n for group in groups)
    middle = lengths[len(lengths) // 2] if lengths else 0
    return render(
        "class.html",
        state=result.state,
        pooled=result.pooled,
        why_not_pooled=result.why_not_pooled,
        figures=class_figures(result),
        words=words,
        summary=result.summary(),
        rounds=sum(lengths),
        power=verdict.power(middle, result.prior, checkpoint),
        sections=group_sections(result, settings, checkpoint),
        labels=evidence.LABELS,
        reckoning=reckon([_claims(each) for each in result.counted]),
        guesses_held_back=any(group.session.guess and not group.revealed for group in groups),
        raw=_raw_picture(result),
        notes={group.file: group.notes for group in result.state.groups if group.notes},
        full=_is_full(result),
        full_up_to=f"{wording.count(FULL_GROUPS, 'group')} or {FULL_ROUNDS:,} rounds in all",
        prior=result.prior,
        prior_mode=k_prior.mode(result.prior),
        settings=settings,
        command=command,
    )


def class_figures(result: ClassResult) -> dict[str, SvgFigure]:
    """The figures of the class as a whole, by name. One with nothing to show is left out."""
    figures = {}
    if result.pooled and result.pooled.playing:
        figures["how-many"] = pooled_figure(result.pooled)
    rows = [(each.group.name, _claims(each)) for each in result.counted]
    if told := [(name, said) for name, said in rows if said.model and said.truth]:
        longest = max(each.own.model.n for each in result.counted)
        figures["reckoning"] = reckoning_figure(told, longest)
    if raw := _raw_picture(result):
        figures["raw"] = raw_figure(raw)
    return figures


def group_sections(
    result: ClassResult, settings: Settings, checkpoint: Checkpoint = never_cancel
) -> list[Section]:
    """A section for every group, counted or not."""
    full = _is_full(result)

    def findings(group: GroupResult) -> Findings | None:
        checkpoint()
        session, model = group.group.session, group.own.model
        if not group.group.counted:
            return None
        if not full:
            return in_brief(session, model, checkpoint)
        chains = run_chains(model, settings, checkpoint)
        return in_full(session, model, chains, None, checkpoint, tall=False)

    return [Section(i, group, findings(group)) for i, group in enumerate(result.groups, 1)]


def _is_full(result: ClassResult) -> bool:
    lengths = [each.own.model.n for each in result.counted]
    return len(lengths) <= FULL_GROUPS and sum(lengths) <= FULL_ROUNDS


def _claims(result: GroupResult) -> Claims:
    """A report is read after the lesson, so it shows every truth. Only guesses wait for `e`."""
    return claims(result.group, result.pooled, result.group.session.truth)


def _raw_picture(result: ClassResult) -> RawPicture | None:
    return raw_picture((each.own.outcomes, each.group.session.truth) for each in result.counted)
