"""The format of instructor/homework.json: all that `set` decided, and all that `mark` needs."""

import codecs
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from rps_tui.errors import UserError
from rps_tui.files import disk
from rps_tui.homework.roster.reader import STUDENTS
from rps_tui.homework.roster.spelling import match_key
from rps_tui.homework.roster.student import Student
from rps_tui.inference.prior import Prior

VERSION = 1
PLACE = Path("instructor", "homework.json")

Outcomes = Annotated[str, msgspec.Meta(pattern=r"\A[AXB]{2,}\Z")]
_Struct = TypeVar("_Struct", bound=msgspec.Struct)
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class SetGame:
    """One student's game, with its truth."""

    id: str  # Names this student's folder and files.
    student: Student
    outcomes: Outcomes
    change: int  # The last round of the old strategy.
    cards: str


@dataclass(frozen=True)
class Homework:
    seed: int
    prior: Prior
    practice: str  # The outcomes of the game that the starter scripts test themselves on.
    id_heading: str
    games: tuple[SetGame, ...]


def is_safe_id(text: str) -> bool:
    """Whether a text can name a file on any system, and stand between quotes in a script."""
    return bool(re.fullmatch(r"[^\W_]([\w.@-]{0,68}[^\W_])?", text)) and not _DEVICE.match(text)


def dumps(homework: Homework) -> bytes:
    record = {"version": VERSION, **asdict(homework), "seed": str(homework.seed)}
    return (json.dumps(record, indent=1, ensure_ascii=False) + "\n").encode()


class _Version(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Record(_Version):
    seed: Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{1,4000}\Z")]  # Too long for a JSON number.
    prior: Prior
    practice: Outcomes
    id_heading: str
    games: Annotated[tuple[SetGame, ...], msgspec.Meta(min_length=1, max_length=STUDENTS.most)]

    def __post_init__(self) -> None:
        if len({match_key(game.id) for game in self.games}) < len(self.games):
            raise ValueError("a student is repeated")
        if len(self.practice) > self.prior.kmax:
            raise ValueError("its games are longer than kmax")
        for game in self.games:
            if len(game.outcomes) != len(self.practice):
                raise ValueError("its games differ in length")
            if not (is_safe_id(game.id) and re.fullmatch(r"\d*", game.student.participant)):
                raise ValueError("an id cannot name a file")


def load(folder: Path) -> Homework:
    """The homework that was set in a folder, or a UserError that names the file."""
    with disk.naming_errors(folder / PLACE):
        if not (folder / PLACE).exists():
            raise UserError("no such file. Give the folder that `homework set` wrote.")
        data = disk.read(folder / PLACE).removeprefix(codecs.BOM_UTF8)
        if (version := _decode(data, _Version).version) > VERSION:
            raise UserError(
                f"this homework has format version {version}, from a newer rps-tui. "
                "Upgrade rps-tui to use it."
            )
        kept = _decode(data, _Record)
        return Homework(int(kept.seed), kept.prior, kept.practice, kept.id_heading, kept.games)


def _decode(data: bytes, kind: type[_Struct]) -> _Struct:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise UserError(f"this homework is damaged ({error}). Restore it from a copy.") from None
