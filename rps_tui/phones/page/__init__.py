"""The observer's page, put together from the files beside this one."""

import html
import json
from functools import cache
from pathlib import Path
from string import Template

from rps_tui.drawing.style import COLOURS
from rps_tui.game.outcomes import OUTCOMES
from rps_tui.phones import protocol


def observer_page(planned: int, class_id: str | None = None, take_over: str | None = None) -> str:
    """Return the page as one file. With no `class_id` it never looks for a server.

    `take_over` is the name of the group that this phone is being handed.
    """
    settings = {
        "classId": class_id,
        "planned": protocol.check_planned(planned),
        "takeOver": take_over,
        "mostRounds": protocol.ROUNDS.most,
        "mostTaps": protocol.TAPS.most,
    }
    return Template(_read("page.html")).substitute(
        settings=html.escape(json.dumps(settings)),
        longest_name=protocol.NAME.most,
        dark_colours=_colours(light=False),
        light_colours=_colours(light=True),
        style=_read("page.css"),
        script=_read("game.js") + _read("screen.js"),
    )


def _colours(light: bool) -> str:
    return " ".join(f"--{name}: {COLOURS[name][light]};" for name in (*OUTCOMES, "bad"))


@cache
def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
