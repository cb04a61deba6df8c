"""How far a student has come in the tour, kept between runs as JSON."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.moves import MOVES

VERSION = 1


@dataclass
class Progress:
    step: int = 0
    yours: str = ""  # The student's moves, and the computer's.
    its: str = ""
    answers: dict[str, str] = field(default_factory=dict)  # By the name of the step that asked.
    prior: dict[str, float] = field(default_factory=dict)


def save(path: Path, progress: Progress) -> None:
    with disk.naming_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.write_whole(path, [json.dumps({"version": VERSION, **asdict(progress)}).encode()])


def load(path: Path) -> Progress:
    """The saved progress. Without a file that can be used, the tour begins again."""
    with suppress(OSError, UserError, ValueError, TypeError, KeyError, AttributeError):
        record = json.loads(disk.read(path))
        if record.pop("version") == VERSION:
            found = Progress(**record)
            if len(found.yours) == len(found.its) and not (found.yours + found.its).strip(MOVES):
                return found
    return Progress()
