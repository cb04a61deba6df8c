"""Makes a figure into a 16:9 slide with a title, as SVG and as PNG."""

import re
import textwrap
from dataclasses import dataclass
from functools import cache
from xml.etree import ElementTree

import resvg_py
from ttf_opensans import OPENSANS_BOLD, OPENSANS_REGULAR

from rps_tui.drawing.svg import SLIDE, Draw, Figure, shortened

PNG_WIDTH = 1920

_MARGIN = 12
_SUBJECT_SIZE = 9
_TITLE_SIZE, _TITLE_LETTERS = 11, 70
_NO_BREAK = "\N{NO-BREAK SPACE}"
_IN_NO_FONT = "\U0010fffd"


@dataclass(frozen=True)
class Slide:
    subject: str  # Whose figure it is: a group's name, or the class's title.
    topic: str  # The question that it answers, or the kind of figure.
    finding: str  # The title.
    draw: Draw

    def svg(self) -> str:
        figure = Figure(SLIDE)
        figure.height = 15
        subject = shortened(self.subject, SLIDE - 3 * _MARGIN, _SUBJECT_SIZE)
        figure.text(_MARGIN, figure.height, subject, "start", bold=True, size=_SUBJECT_SIZE)
        figure.height += 11
        figure.text(_MARGIN, figure.height, self.topic, "start")
        for line in _title_lines(self.finding):
            figure.height += 14
            figure.text(_MARGIN, figure.height, line, "start", bold=True, size=_TITLE_SIZE)
        figure.height += 4
        self.draw(figure)
        return figure.svg()


def _title_lines(title: str) -> list[str]:
    """Break a title into lines: between its sentences, unless that takes an extra line."""
    lines: list[str] = []
    for sentence in re.split(r"(?<=\.) ", title):
        if lines and len(lines[-1]) + len(sentence) < _TITLE_LETTERS:
            lines[-1] += f" {sentence}"
        else:
            lines += _wrapped(sentence)
    return min(lines, _wrapped(title), key=len)


def _wrapped(text: str) -> list[str]:
    """Break a text into lines, but not inside brackets such as "(90% interval: 3 to 11)"."""
    joined = re.sub(r"\(.*?\)", lambda found: found[0].replace(" ", _NO_BREAK), text)
    return [line.replace(_NO_BREAK, " ") for line in textwrap.wrap(joined, _TITLE_LETTERS)]


def png(svg: str) -> bytes:
    """Turn a slide into a PNG image.

    resvg leaves out all text when it finds no font, so we bring one. It has the Latin, Greek and
    Cyrillic letters. Others come from the computer's fonts, which are slow to load.
    """
    ours_will_do = all(_has_shape(letter, system_fonts=False) for letter in _letters(svg))
    return _render(svg, PNG_WIDTH, system_fonts=not ours_will_do)


def missing_letters(svg: str) -> set[str]:
    """The letters that no font on this computer has. The PNG shows an empty box for each."""
    return {
        letter
        for letter in _letters(svg)
        if not _has_shape(letter, system_fonts=False) and not _has_shape(letter, system_fonts=True)
    }


def _letters(svg: str) -> set[str]:
    """The letters of the slide's text that are not ASCII."""
    return {letter for letter in "".join(ElementTree.XML(svg).itertext()) if not letter.isascii()}


@cache
def _has_shape(letter: str, system_fonts: bool) -> bool:
    """Whether a font has this letter. resvg does not tell, so we draw it and compare."""
    return _sample(letter, system_fonts) != _sample(_IN_NO_FONT, system_fonts=False)


def _sample(letter: str, system_fonts: bool) -> bytes:
    start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">'
    return _render(f'{start}<text x="8" y="22">{letter}</text></svg>', 32, system_fonts)


def _render(svg: str, width: int, system_fonts: bool) -> bytes:
    return resvg_py.svg_to_bytes(
        svg,
        width=width,
        dpi=96,
        font_files=[str(OPENSANS_REGULAR.path), str(OPENSANS_BOLD.path)],
        skip_system_fonts=not system_fonts,
        style_sheet="text { font-family: 'Open Sans' }",
    )
