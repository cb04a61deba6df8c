"""What views 2 to 5 show: each has one question, one sentence that answers it, and one picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median_high

from rich.text import Text

from rps_tui import wording
from rps_tui.classroom.answers import answer
from rps_tui.classroom.answers.claims import Claims
from rps_tui.classroom.answers.raw import RawPicture
from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.answers.scores import other_scores
from rps_tui.classroom.answers.three_answers import how_many, when, who_was_closer
from rps_tui.classroom.groups import Group
from rps_tui.classroom.pictures.closer import other_scores_picture, scoreboard
from rps_tui.classroom.pictures.how_many import how_many_picture
from rps_tui.classroom.pictures.raw import raw
from rps_tui.classroom.pictures.when import three_timings
from rps_tui.drawing.layout import Picture, fit_width
from rps_tui.ui.board.replay import Replay


@dataclass(frozen=True)
class Page:
    question: str
    sentence: str
    picture: "partial[Picture]"  # It still needs a width and a height.
    aside: str = ""  # A few words that follow the question.

    def headline(self) -> list[Text]:
        question = Text.assemble(self.question, (f" {self.aside}".rstrip(), "faint"))
        return [question, Text(self.sentence, "strong")]

    def has_same_picture(self, other: "Page | None") -> bool:
        if other is None:
            return False
        ours, theirs = ((p.func, p.args, p.keywords) for p in (self.picture, other.picture))
        return ours == theirs


def how_many_page(
    result: ClassResult, claims: Sequence[Claims], replay: Replay, details: bool, named: bool
) -> Page:
    """View 2. Part of the way through a replay, it leaves out what the players say."""
    pooled, aside = replay.pooled or result.pooled, _left_out(result)
    assert pooled
    if replay.pooled and replay.under_way:
        last = fit_width(replay.groups[replay.shown - 1].group.name, 12).plain.rstrip()
        aside = f"{replay.shown} of {len(replay.groups)}, up to {last}{' (paused)' * replay.paused}"
        claims = []
    found = how_many(pooled, claims)
    picture = partial(
        how_many_picture,
        pooled,
        told=found,
        details=details,
        named=named,
        # Once the players have told, their count needs the whole width.
        climb=replay.climb if details or found.players is None else None,
        groups=len(replay.groups),
    )
    return Page(found.QUESTION, f"{found.games_say()}\n{found.players_say()}", picture, aside)


def _left_out(result: ClassResult) -> str:
    groups = sum(group.left_out and not group.copy_of for group in result.state.groups)
    return f"({wording.count(groups, 'group')} left out)" if groups else ""


def closer_page(groups: Sequence[Group], claims: Sequence[Claims], details: bool) -> Page:
    """View 3. Its details take the place of the scoreboard."""
    found, hidden = who_was_closer(claims), sum(not group.revealed for group in groups)
    sentence = f"{found.sentence()}\n{found.missing()}".strip()
    if hidden == len(groups):
        guesses = sum(group.session.guess is not None for group in groups)
        sentence = f"Guesses so far: {guesses:,} of {hidden:,}. Press e to begin the reveal."
    elif found.not_revealed:
        sentence += " Press e."
    elif not found.compared:
        sentence += " To type answers from paper, press Tab."
    picture = partial(scoreboard, claims)
    if details:
        picture = partial(other_scores_picture, other_scores(claims))
    # Only a simulated game knows its own chances.
    simulated = any(g.session.guess and g.session.truth and g.session.truth.theta1 for g in groups)
    return Page(found.QUESTION, sentence, picture, "(simulated)" if simulated else "")


def raw_page(picture: RawPicture) -> Page:
    """View 4."""
    question = "Did the free card help? This view only counts wins, with no model."
    return Page(question, wording.sentence(picture.headline()), partial(raw, picture))


def when_page(result: ClassResult, claims: Sequence[Claims]) -> Page:
    """View 5."""
    assert result.pooled
    found, length = when(result.pooled, claims), median_high(each.n for each in claims)
    sentence = found.sentence() or answer.TOO_FEW_ROUNDS
    picture = partial(three_timings, found, result.pooled, length)
    return Page(found.QUESTION, sentence, picture, found.missing())
