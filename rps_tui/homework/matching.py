"""Finds whose a submitted file is, and whether it could hold draws, from its path alone."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from rps_tui.homework.homework_file import SetGame
from rps_tui.homework.roster import match_key, words

# What each system puts before a student's own file name.
_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?/?")
_CANVAS = re.compile(r"(?:^|/)(?P<name>[^/_]*)_(?i:late_)?(?P<number>\d+)_(?P<upload>\d{3,})_")

# The second line holds kinds that we cannot read, but that a student may have meant as draws.
_DATA_SUFFIXES = {
    *("", ".csv", ".tsv", ".txt", ".dat", ".out", ".xlsx", ".xls", ".ods"),
    *(".rds", ".rda", ".rdata", ".npy", ".npz", ".json", ".pkl", ".nc", ".numbers", ".rtf"),
    *(".zip", ".gz", ".7z", ".rar"),
}
# Words in a file's name that cannot tell of a person.
_PLAIN_WORDS = {
    *("draws", "game", "games", "practice", "starter", "assignment"),
    *("r", "rmd", "py", "ipynb", "html", "pdf", "docx"),
    *(suffix[1:] for suffix in _DATA_SUFFIXES),
}
_COPY_MARK = re.compile(r" ?\(\d+\)$")
_LONGEST_LABEL = 12  # In words.
_SHORT_NUMBER = 3  # In digits: one as short as that may as well number the homework.


def _owners_by_label(games: Sequence[SetGame]) -> dict[str, set[str]]:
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
    own = _own_path(path)
    is_game = re.fullmatch(r"games?(-\d+)?", _COPY_MARK.sub("", own.stem.lower()))
    is_practice = "practice" in own.stem.lower()
    return own.suffix.lower() in _DATA_SUFFIXES and not is_game and not is_practice


def _own_path(path: str) -> PurePosixPath:
    """A path without what Moodle or Canvas put before it."""
    uploaded = _MOODLE.search(path) or _CANVAS.search(path)
    return PurePosixPath(path[uploaded.end() :] if uploaded else path)


def uploader(path: str) -> str | None:
    """Moodle's or Canvas's number for whoever uploaded a file."""
    uploaded = _MOODLE.search(path) or _CANVAS.match(path)
    return uploaded["number"] if uploaded else None


def upload_number(path: str) -> int:
    """Canvas's count of uploads, which tells the later of two files, or 0."""
    canvas = _CANVAS.search(path)
    return int(canvas["upload"][:20]) if canvas else 0


class Matcher:
    """Matches paths with the students of one homework."""

    def __init__(self, games: Sequence[SetGame]) -> None:
        self._owners = _owners_by_label(games)
        self._unnamed = {game.id for game in games if not game.student.name}
        self._participants = {
            game.student.participant: game.id for game in games if game.student.participant
        }
        self._unnamed -= set(self._participants.values())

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
            return self._narrowed(named, moodle)
        if canvas := _CANVAS.search(path):
            named = self._owners.get(match_key(canvas["name"]), set())
            numbered = self._owners.get(canvas["number"], set())
            return self._narrowed(named & numbered or named | numbered, canvas)
        return self.mentioned(path)

    def name_to_show(self, path: str, game: SetGame) -> str:
        """A file's name for its student's page, or only its kind if it might name somebody else."""
        own = _own_path(path)
        allowed = _PLAIN_WORDS.union(*map(words, (game.id, *game.student.labels())))
        used = words(_COPY_MARK.sub("", own.stem) + own.suffix)
        if used and allowed.issuperset(used) and self.mentioned(own.name) <= {game.id}:
            return own.name
        known_kind = own.suffix and own.suffix[1:].lower() in _PLAIN_WORDS
        return f"a {own.suffix} file" if known_kind else "a file"

    def without_others(self, text: str, game: SetGame) -> str:
        """A message about a file, without those quotations from it that name another student."""
        return re.sub(
            r"(?<!\w)'.*?'(?!\w)",
            lambda quoted: quoted[0] if self.mentioned(quoted[0]) <= {game.id} else "'...'",
            text,
        )

    def mentioned(self, path: str) -> set[str]:
        """The students whom all the labels in a path fit, or else those whom any fits."""
        found = [owners for part in path.split("/") for owners in self._labels_in(part)]
        return (set.intersection(*found) or set.union(*found)) if found else set()

    def _narrowed(self, uploaders: set[str], upload: re.Match[str]) -> set[str]:
        """The owners of an upload, given the students whom its uploader fits.

        The file's own name only decides between namesakes, or finds a student whom the roster
        gives no name to hold against the uploader's. A folder around it is the instructor's word.
        """
        folders, own = upload.string[: upload.start()], upload.string[upload.end() :]
        mentioned = self.mentioned(f"{folders}/{own}")
        if uploaders:
            return uploaders & mentioned or uploaders
        return mentioned if mentioned <= self._unnamed else self.mentioned(folders)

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
