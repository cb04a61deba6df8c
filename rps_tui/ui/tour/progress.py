"""How far a student has come in the tour, kept between runs as JSON."""

from pathlib import Path
from typing import Annotated

import msgspec

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.game.moves import MOVES
from rps_tui.ui.tour.steps import STEP_NAMES

_Moves = Annotated[str, msgspec.Meta(pattern=f"^[{MOVES}]*$")]

# Version 1 numbered twelve steps in another order. For each, the step that takes its place.
_STEPS_OF_VERSION_1 = (
    *("play", "guess", "guess", "prior", "dirichlet", "sweep"),
    *("samples", "verdict", "secret", "count", "pool", "end"),
)
# Version 2 had one step for the class's reveal, where there are now three.
_RENAMED_SINCE_VERSION_2 = {"reckoning": "how many"}


class _Work(msgspec.Struct, tag_field="version", kw_only=True):
    yours: _Moves = ""  # The student's moves, and the computer's.
    its: _Moves = ""
    answers: dict[str, str] = {}  # By the name of the step that asked.
    prior: dict[str, float] = {}


class Progress(_Work, tag=3):
    step: str = STEP_NAMES[0]


class _Version2(_Work, tag=2):
    step: str = STEP_NAMES[0]

    def migrated(self) -> Progress:
        renamed = _RENAMED_SINCE_VERSION_2.get(self.step, self.step)
        work = msgspec.structs.asdict(self)
        work["step"] = renamed
        return Progress(**work)


class _Version1(_Work, tag=1):
    step: Annotated[int, msgspec.Meta(ge=0, lt=len(_STEPS_OF_VERSION_1))] = 0

    def migrated(self) -> Progress:
        # Its "guess" was at the strength of the evidence, not at the round.
        answers = {"evidence" if k == "guess" else k: text for k, text in self.answers.items()}
        step = _STEPS_OF_VERSION_1[self.step] if self.yours else STEP_NAMES[0]
        return Progress(step, yours=self.yours, its=self.its, answers=answers, prior=self.prior)


def save(path: Path, progress: Progress) -> None:
    with disk.naming_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        disk.write_whole(path, [msgspec.json.encode(progress)])


def load(path: Path) -> Progress:
    """Read the saved progress. Without a file that can be used, the tour begins again."""
    try:
        saved = msgspec.json.decode(disk.read(path), type=Progress | _Version2 | _Version1)
    except (OSError, UserError, msgspec.DecodeError, UnicodeDecodeError):
        return Progress()
    found = saved if isinstance(saved, Progress) else saved.migrated()
    return found if found.step in STEP_NAMES and len(found.yours) == len(found.its) else Progress()
