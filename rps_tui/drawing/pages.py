"""Fills in the templates. Everything is escaped, so a group's name can only ever be text."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rps_tui import __version__, wording
from rps_tui.game.outcomes import OUTCOMES

_PACKAGE = Path(__file__).parent.parent  # Each feature keeps its templates in its own folder.
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNSAFE_IN_URI = re.compile(r"[^a-zA-Z0-9 =/:,.()-]")


def render(template: str, **values: object) -> str:
    page = _environment().get_template(template).render(values)
    # A file name that was not valid text reaches us with surrogates, which UTF-8 cannot hold.
    return page.encode("utf-8", "replace").decode("utf-8")


def _raise_powers(text: str) -> str:
    """Turn "10^7" into "10⁷"."""
    return re.sub(r"(?<=10)\^(-?\d+)", lambda found: found[1].translate(_RAISED), text)


def _data_uri(svg: str) -> str:
    """Turn an SVG document into the `src` of an image, which the page's styles cannot affect."""
    return "data:image/svg+xml," + _UNSAFE_IN_URI.sub(lambda found: quote(found[0]), svg)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(sorted(_PACKAGE.glob("*/templates"))),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(version=__version__, OUTCOMES=OUTCOMES)
    environment.filters.update(
        amount=wording.count,
        bayes_factor=wording.bayes_factor,
        data_uri=_data_uri,
        estimate=wording.estimate,
        percent=wording.percent,
        powers=_raise_powers,
        sentence=wording.sentence,
        thousands="{:,}".format,
    )
    return environment
