"""The class's findings for the report and the slides: each a question, a sentence and a picture.

They show only what the board may show, so a guess or a truth waits for the reveal here too.
"""

from dataclasses import dataclass
from functools import partial

from rps_tui import wording
from rps_tui.classroom.answers import three_answers
from rps_tui.classroom.answers.claims import class_claims
from rps_tui.classroom.answers.raw import raw_picture
from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.answers.story import Story
from rps_tui.classroom.pictures.figures import draw_closer, draw_how_many, draw_raw
from rps_tui.classroom.pictures.round_figures import draw_group, draw_when
from rps_tui.drawing.svg import Draw


@dataclass(frozen=True)
class Finding:
    question: str
    sentence: str
    draw: Draw
    missing: str = ""  # Which groups it leaves out, as in "2 groups have not told."


def class_findings(result: ClassResult) -> dict[str, Finding]:
    """The findings in order, by the names of their files. One with nothing to show is left out."""
    findings, pooled, claims = {}, result.pooled, class_claims(result, "board")
    if pooled and pooled.playing:
        count = three_answers.how_many(pooled, claims)
        draw = partial(draw_how_many, count, pooled)
        findings["how-many"] = Finding(count.QUESTION, count.sentence(), draw)
        closer = three_answers.who_was_closer(claims)
        if closer.compared:
            draw = partial(draw_closer, claims)
            findings["reckoning"] = Finding(
                closer.QUESTION, closer.sentence(), draw, closer.missing()
            )
        when = three_answers.when(pooled, claims)
        draw = partial(draw_when, when, pooled)
        findings["when"] = Finding(when.QUESTION, when.sentence(), draw, when.missing())
    if raw := raw_picture((each.own.outcomes, each.group.shown_truth) for each in result.counted):
        question = "Did the player whose card allowed every move win more?"
        findings["raw"] = Finding(
            question, wording.sentence(raw.headline()), partial(draw_raw, raw)
        )
    return findings


def group_finding(story: Story) -> Finding | None:
    """The class's answer for one group. None if the class is not pooled, or the game too short."""
    if not (story.pooled and story.pooled.k_median):
        return None
    question = "Did this group change how it played? The model uses the whole class to answer."
    sentence = f"{story.model_thinks()} {story.what_happened()}".rstrip()
    return Finding(question, sentence, partial(draw_group, story, story.pooled))
