"""The figures that `export` writes: the class's findings, and then each group's."""

import re

from rps_tui.analysis.fitting import never_cancel
from rps_tui.classroom.answers.results import ClassResult
from rps_tui.classroom.answers.story import Story
from rps_tui.classroom.documents.findings import Finding, class_findings, group_finding
from rps_tui.classroom.documents.report import is_sampled
from rps_tui.drawing.slides import Slide
from rps_tui.inference.settings import Settings
from rps_tui.views.report.findings import run_chains
from rps_tui.views.report.slides import game_slides

_LONGEST_NAME = 40  # Characters of a group's name in a file's name.


def class_slides(result: ClassResult) -> dict[str, str]:
    """The whole class's slides as SVG, by the names of their files."""
    subject = result.state.title or "The whole class"
    return {
        f"class-{name}": _slide(subject, finding).svg()
        for name, finding in class_findings(result).items()
    }


def group_slides(result: ClassResult, settings: Settings) -> dict[str, str]:
    """Each counted group's slides as SVG, by names such as "03-Night-owls-answer".

    The number is the group's in the report. It keeps groups with similar names apart.
    """
    svgs: dict[str, str] = {}
    digits, sampled = len(str(len(result.groups))), is_sampled(result)
    for number, each in enumerate(result.groups, 1):
        if not each.group.counted:
            continue
        name, model, slides = each.group.name or "Unnamed", each.own.model, {}
        finding = group_finding(Story(each.group, each.pooled))
        if finding and not result.state.is_one_game:
            slides["answer"] = _slide(name, finding)
        chains = run_chains(model, settings, never_cancel) if sampled else None
        slides |= game_slides(name, model, chains, with_chances=sampled)
        stem = re.sub(r"\W+", "-", name[:_LONGEST_NAME]).strip("-")
        svgs |= {f"{number:0{digits}}-{stem}-{kind}": one.svg() for kind, one in slides.items()}
    return svgs


def _slide(subject: str, finding: Finding) -> Slide:
    title = f"{finding.sentence} {finding.missing}".rstrip()
    return Slide(subject, finding.question, title, finding.draw)
