"""Finds whose a submitted file is, and whether it could hold draws, from its path alone."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from rps_tui.storage.homework_file import SetGame
from rps_tui.storage.roster import match_key, words

# What each system puts before a student's own file name.
_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?/?")
_CANVAS = re.compile(r"(?:^|/)(?P<name>[^/_]*)_(?i:late_)?(?P<number>\d+)_(?P<upload>\d{3,})_")

# The second line holds kinds that we cannot read, but that a student may have meant as draws.
_DATA_SUFFIXES = {
    *("", ".csv", ".tsv", ".txt", ".dat", ".out", ".xlsx", ".xls", ".ods"),
    *(".rds", ".rda", ".rdata", ".npy", ".npz", ".json", ".pkl", ".nc", ".numbers", ".rtf"),
    *(".zip", ".gz", ".7z", ".rar"),
}
_COPY_MARK = re.compile(r" ?\(\d+\)$")
_LONGEST_LABEL = 12  # In words.
_SHORT_NUMBER = 3  # In digits: one as short as that may as well number the homework.


def owners_by_label(games: Sequence[SetGame]) -> dict[str, set[str]]:
    """The ids of the students who answer to each label, by its `match_key`."""
    owners: dict[str, set[str]] = {}
    for game in games:
        for label in game.student.labels():
            owners.setdefault(match_key(label), set()).add(game.id)
    # An id is its student's alone, even if it is also somebody's mailbox or name.
    owners |= {match_key(game.student.roster_id): {game.id} for game in games}
    return owners | {match_key(game.id): {game.id} for game in games}


def may_hold_draws(path: str) -> bool:
    """False for scripts, documents, the returned game and practice draws."""
    uploaded = _MOODLE.search(path) or _CANVAS.search(path)
    own = PurePosixPath(path[uploaded.end() :] if uploaded else path)
    is_game = re.fullmatch(r"games?(-\d+)?", _COPY_MARK.sub("", own.stem.lower()))
    is_practice = "practice" in own.stem.lower()
    return own.suffix.lower() in _DATA_SUFFIXES and not is_game and not is_practice


def upload_number(path: str) -> int:
    """Canvas's count of uploads, which tells the later of two files, or 0."""
    canvas = _CANVAS.search(path)
    return int(canvas["upload"][:20]) if canvas else 0


class Matcher:
    """Matches paths with the students of one homework."""

    def __init__(self, games: Sequence[SetGame]) -> None:
        self._owners = owners_by_label(games)
        self._participants = {
            game.student.participant: game.id for game in games if game.student.participant
        }

    def students(self, path: str) -> set[str]:
        """The ids that a path fits. Only a path that fits exactly one may be marked.

        Moodle and Canvas know who uploaded a file, so their word comes before the file's own name.
        """
        if moodle := _MOODLE.search(path):
            if moodle["number"] in self._participants:
                return {self._participants[moodle["number"]]}
            named = self._owners.get(match_key(moodle["name"]), set())
            # A namesake of one of the worksheet's participants is somebody else.
            if named & set(self._participants.values()):
                return set()
            return self._narrowed(named, path[moodle.end() :])
        if canvas := _CANVAS.search(path):
            named = self._owners.get(match_key(canvas["name"]), set())
            numbered = self._owners.get(canvas["number"], set())
            rest = f"{path[: canvas.start()]}/{path[canvas.end() :]}"
            return self._narrowed(named & numbered or named | numbered, rest)
        return self.mentioned(path)

    def mentioned(self, path: str) -> set[str]:
        """The students whom all the labels in a path fit, or else those whom any fits."""
        found = [owners for part in path.split("/") for owners in self._labels_in(part)]
        return (set.intersection(*found) or set.union(*found)) if found else set()

    def _narrowed(self, uploaders: set[str], own_path: str) -> set[str]:
        """Let the student's own file name decide where the uploader's name does not."""
        mentioned = self.mentioned(own_path)
        return uploaders & mentioned or uploaders or mentioned

    def _labels_in(self, part: str) -> list[set[str]]:
        """The owners of each label in one name of a path, unless it lies within a longer one."""
        stem, dot, suffix = part.rpartition(".")
        has_suffix = dot and f".{suffix.lower()}" in _DATA_SUFFIXES
        tokens = words(_COPY_MARK.sub("", stem if has_suffix else part))[:100]
        alone = len([token for token in tokens if token != "draws"]) == 1
        found, reached = [], 0
        for start in range(len(tokens)):
            for end in range(min(start + _LONGEST_LABEL, len(tokens)), max(start, reached), -1):
                key = match_key(" ".join(tokens[start:end]))
                is_short_number = key.isdecimal() and len(key) <= _SHORT_NUMBER
                if key in self._owners and (alone or not is_short_number):
                    found.append(self._owners[key])
                    reached = end
                    break
        return found
