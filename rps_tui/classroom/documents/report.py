"""The report on a class: the three answers, then each group, and then the details.

Like the board, it shows a game's guess and truth only once that game is revealed.
"""

from dataclasses import dataclass, replace

from rps_tui import wording
from rps_tui.analysis import evidence, verdict
from rps_tui.analysis.fitting import Checkpoint, never_cancel
from rps_tui.classroom.answers import answer as words
from rps_tui.classroom.answers.claims import class_claims
from rps_tui.classroom.answers.results import ClassResult, GroupResult, analyse_class
from rps_tui.classroom.answers.scores import other_scores
from rps_tui.classroom.answers.story import Story
from rps_tui.classroom.documents.findings import Finding, class_findings, group_finding
from rps_tui.classroom.groups import ClassState, Group
from rps_tui.drawing.pages import render
from rps_tui.drawing.svg import SvgFigure, at_both_widths
from rps_tui.game.session import Session, Truth
from rps_tui.inference import k_prior
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.views.report.findings import Findings, in_brief, in_full, run_chains
from rps_tui.views.report.game import game_report

# Running the sampler for every group takes time, so a class past either size gets no samples.
FULL_GROUPS = 24
FULL_ROUNDS = 50_000


@dataclass(frozen=True)
class Section:
    """One counted group's part of the report."""

    number: int
    result: GroupResult
    story: Story
    picture: SvgFigure | None  # Of the class's answer for this group.
    own: Findings  # What its game says by itself.

    @property
    def name(self) -> str:
        return self.result.group.name or "Unnamed"


def report_on(
    state: ClassState,
    prior: Prior,
    settings: Settings,
    command: str | None,
    checkpoint: Checkpoint = never_cancel,
) -> str:
    """The report on this class or, if it is only one game, on that game."""
    if state.is_one_game:
        (group,) = state.groups
        return game_report(_as_shown(group), prior, settings, command, checkpoint, group.notes)
    return class_report(analyse_class(state, prior, checkpoint), settings, command, checkpoint)


def class_report(
    result: ClassResult,
    settings: Settings,
    command: str | None,
    checkpoint: Checkpoint = never_cancel,
) -> str:
    """Return the report as one HTML page that needs no other file.

    It quotes `command` as the way to make it again. That is None if the class could not be saved.
    """
    checkpoint()
    lengths = sorted(each.group.session.n for each in result.counted)
    middle = lengths[len(lengths) // 2] if lengths else 0
    findings = class_findings(result)
    return render(
        "class.html",
        state=result.state,
        pooled=result.pooled,
        why_not_pooled=result.why_not_pooled,
        findings=findings,
        figures={name: _figure(finding) for name, finding in findings.items()},
        scores=other_scores(class_claims(result, "board")),
        words=words,
        summary=result.summary(),
        rounds=sum(lengths),
        power=verdict.power(middle, result.prior, checkpoint),
        counted=_sections(result, settings, checkpoint),
        not_counted=[group for group in result.state.groups if not group.counted],
        labels=evidence.LABELS,
        hidden=waiting_for_reveal(result.state),
        notes={group.file: group.notes for group in result.state.groups if group.notes},
        full=is_sampled(result),
        full_up_to=f"{wording.count(FULL_GROUPS, 'group')} or {FULL_ROUNDS:,} rounds in all",
        prior=result.prior,
        prior_mode=k_prior.mode(result.prior),
        settings=settings,
        command=command,
    )


def is_sampled(result: ClassResult) -> bool:
    """Whether the class is small enough for the sampler to be run on every game."""
    lengths = [each.own.model.n for each in result.counted]
    return len(lengths) <= FULL_GROUPS and sum(lengths) <= FULL_ROUNDS


def waiting_for_reveal(state: ClassState) -> int:
    """How many counted groups have a guess or a truth that may not be shown yet."""
    return sum(_hides_something(group) for group in state.groups if group.counted)


def _sections(result: ClassResult, settings: Settings, checkpoint: Checkpoint) -> list[Section]:
    sections, sampled = [], is_sampled(result)
    for number, each in enumerate(result.groups, 1):
        checkpoint()
        if not each.group.counted:
            continue
        session, model, story = each.group.session, each.own.model, Story(each.group, each.pooled)
        if sampled:
            chains = run_chains(model, settings, checkpoint)
            own = in_full(session, model, chains, None, checkpoint, tall=False)
        else:
            own = in_brief(session, model, checkpoint)
        sections.append(Section(number, each, story, _figure(group_finding(story)), own))
    return sections


def _figure(finding: Finding | None) -> SvgFigure | None:
    return at_both_widths(finding.draw) if finding else None


def _as_shown(group: Group) -> Session:
    return replace(group.session, truth=group.shown_truth)


def _hides_something(group: Group) -> bool:
    truth, shown = group.session.truth or Truth(), group.shown_truth
    more_truth = (truth.cards, truth.change) != (shown.cards, shown.change)
    return not group.revealed and (group.session.guess is not None or more_truth)
