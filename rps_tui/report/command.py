"""The command line that makes a report again."""

import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior
from rps_tui.inference.settings import Settings
from rps_tui.storage import files


def command(
    source: Sequence[Path] | Session, group: str | None, prior: Prior, settings: Settings
) -> str:
    """A game that is in no file comes in through stdin."""
    if isinstance(source, Session):
        start = f"echo {shlex.quote(source.outcomes)} | rps-tui report -"
    else:
        start = shlex.join(["rps-tui", "report", *map(files.display_path, source)])
    flags = [] if group is None else [f"--group={group}"]
    for name, value in (asdict(prior) | asdict(settings)).items():
        flags += [f"--{name.replace('_', '-')}", str(value).removesuffix(".0")]
    return f"{start} {shlex.join(flags)} --out report.html"
