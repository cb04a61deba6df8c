"""The observer's page, put together from the files beside this one."""

import html
import json
from functools import cache
from pathlib import Path
from string import Template

from rps_tui.drawing.style import COLOURS
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.game.pasted_lines import V_PER_TURN
from rps_tui.phones import options, protocol

_COLOUR_NAMES = (*OUTCOMES, "bad", "truth", "draws")
_SCRIPTS = ("game", "laptop", "rounds", "screen", "actions", "editing", "questions")


def observer_page(planned: int, class_id: str | None = None) -> str:
    """Return the page as one file. With no `class_id` it looks for no server."""
    settings = {
        "classId": class_id,
        "planned": options.check_planned(planned),
        "mostRounds": options.ROUNDS.most,
        "mostChanges": protocol.CHANGES.most,
        "vPerTurn": V_PER_TURN,
    }
    body = Template(_read("observer.html")).substitute(
        settings=html.escape(json.dumps(settings)),
        longest_name=protocol.NAME.most,
        questions=_read("questions.html"),
        script=script(),
    )
    return _page(body)


def script() -> str:
    """Return the page's JavaScript. Its files share their names, so they are linted as one."""
    return "\n".join(['"use strict";', *(_read(f"{name}.js") for name in _SCRIPTS), "start();"])


def notice_page(sentence: str) -> str:
    """Return a page that says only this, in letters that a phone can show."""
    return _page(f"<section><h1>{html.escape(sentence)}</h1></section>")


def _page(body: str) -> str:
    return Template(_read("page.html")).substitute(
        dark_colours=_colours(light=False),
        light_colours=_colours(light=True),
        style=_read("page.css"),
        body=body,
    )


def _colours(light: bool) -> str:
    return " ".join(f"--{name}: {COLOURS[name][light]};" for name in _COLOUR_NAMES)


@cache
def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
