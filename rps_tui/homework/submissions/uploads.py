"""What a submitted file's path says by itself: who uploaded it, and whether it may hold draws."""

import re
from collections.abc import Container
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal

from rps_tui.homework.roster.spelling import match_key

System = Literal["Moodle", "Canvas", "Blackboard"]

# The second line holds kinds that we cannot read, but that a student may have meant as draws.
DATA_SUFFIXES = {
    *("", ".csv", ".tsv", ".txt", ".dat", ".out", ".xlsx", ".xls", ".ods"),
    *(".rds", ".rda", ".rdata", ".npy", ".npz", ".json", ".pkl", ".nc", ".numbers", ".rtf"),
    *(".zip", ".gz", ".7z", ".rar"),
}
_NOTE_BYTES = 10_000  # The 20,000 draws of k alone take over 50,000.
COPY_MARK = re.compile(r" ?\(\d+\)$")

# What each system puts before a student's own file name. Blackboard's receipt has none after it.
_MOODLE = re.compile(r"(?<![^/])(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?/?")
_CANVAS = re.compile(r"(?<![^/])(?P<name>[^/_]*)_(?i:late_)?(?P<number>\d+)_(?P<order>\d{3,20})_")
_BLACKBOARD = re.compile(
    r"(?<![^/])[^/_]*_(?P<name>[^/]+)_(?:attempt|tentativo|intento|tentative|tentativa|versuch)_"
    r"(?P<order>\d{4}(?:-\d\d){5})(?:_|\.txt$)",
    re.IGNORECASE,
)
# A student's own hw_2_2026_draws.csv has Canvas's shape, but with a count or a year in it.
_COUNT_OR_YEAR = re.compile(r"\d\d?|0\d+|20[2-4]\d")


@dataclass(frozen=True)
class Uploader:
    system: System
    name: str  # In Blackboard, the username, after any part of the title that follows a _.
    number: str = ""


@dataclass(frozen=True)
class Upload:
    """A submitted file's path, split into the course system's part and the student's part."""

    folders: str  # The folders that come before the system's part.
    own_path: PurePosixPath  # What the student called the file, with their own zip and folders.
    uploader: Uploader | None = None
    order: int = 0  # The system's count or time of uploads, which tells the later of two.

    @property
    def may_hold_draws(self) -> bool:
        """False for scripts, documents, receipts and the returned game."""
        is_game = re.fullmatch(r"(games?(-\d+)?)?", COPY_MARK.sub("", self.own_path.stem.lower()))
        return self.own_path.suffix.lower() in DATA_SUFFIXES and not is_game

    def may_be_note(self, size: int) -> bool:
        """Whether this is a small text that does not claim to be draws, such as timestamp.txt.

        Course systems put such files among the student's own.
        """
        is_text = self.own_path.suffix.lower() in ("", ".txt", ".json")
        return is_text and size <= _NOTE_BYTES and "draw" not in self.own_path.stem.lower()


def split_path(path: str, names: Container[str]) -> Upload:
    """Split a path into its parts. `names` holds the `match_key` of each student's name.

    "Ann Lee_71_assignsubmission_file/a.csv" was uploaded to Moodle by Ann Lee, number 71, who
    called it "a.csv".
    """
    if found := _MOODLE.search(path):
        uploader = Uploader("Moodle", found["name"], found["number"])
    elif found := _BLACKBOARD.search(path):
        uploader = Uploader("Blackboard", found["name"])
    elif (found := _CANVAS.search(path)) and (
        match_key(found["name"]) in names
        or not any(map(_COUNT_OR_YEAR.fullmatch, found.group("number", "order")))
    ):
        uploader = Uploader("Canvas", found["name"], found["number"])
    else:
        return Upload("", PurePosixPath(path))
    order = int(found.groupdict().get("order", "0").replace("-", ""))
    return Upload(path[: found.start()], PurePosixPath(path[found.end() :]), uploader, order)
