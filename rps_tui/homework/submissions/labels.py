"""Finds students' names, ids and addresses in paths and in text."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import chain, filterfalse
from pathlib import PurePosixPath
from typing import NamedTuple

from rps_tui.homework.homework_file import SetGame
from rps_tui.homework.roster.spelling import match_key, words
from rps_tui.homework.submissions.uploads import COPY_MARK, DATA_SUFFIXES

# Words in a file's name that cannot be the name of a person.
_PLAIN_WORDS = {
    *("draws", "game", "games", "practice", "starter", "assignment", "homework", "hw", "gibbs"),
    *("sampler", "final", "new", "fixed", "corrected", "copy", "late"),
    *("r", "rmd", "py", "ipynb", "html", "pdf", "docx"),
    *(suffix[1:] for suffix in DATA_SUFFIXES),
}
_SUFFIX = re.compile(f"({'|'.join(map(re.escape, DATA_SUFFIXES))})$", re.IGNORECASE)
_SERIAL = re.compile(r"(?:v|hw|homework)?\d+")
_TWO_WORDS = re.compile(r"(?<![^ _])[^\W\d_]+-[^\W\d_]+(?![^ _])")  # With a hyphen between.
_LONGEST_LABEL = 12  # In words.
_SHORT_NUMBER = re.compile(r"\d{1,3}")  # It could be the number of the homework, not an id.


class Rule(IntEnum):
    """The ways to tell whose a file is, surest first."""

    UPLOADERS_NUMBER = 0
    UPLOADERS_NAME = 1
    DRAWS_ID = 2  # The name that the starters give it.
    NAMED_AFTER = 3  # The file or a folder is called by a name or an id, and nothing else.
    NAME_WITHIN = 4  # A name, or draws-ID, among other words.
    ID_WITHIN = 5


class Claim(NamedTuple):
    """The ids of the students whom a file fits, and by which rule."""

    rule: Rule
    students: frozenset[str]


class Labels:
    """Finds the students of one homework by their labels: names, ids and email addresses."""

    def __init__(self, games: Sequence[SetGame]) -> None:
        self.names: set[str] = set()
        self._owners: dict[str, frozenset[str]] = {}
        self._words: dict[str, set[str]] = {}  # Those of all a student's labels, by id.
        for game in games:
            self._words[game.id] = set(words(" ".join([game.id, *game.student.labels()])))
            self.names.update(map(match_key, game.student.names()))
            for key in map(match_key, game.student.labels()):
                # The starters take the id 12-345-678 typed as 12345678, and name the file so.
                for spelling in (key, key.replace(" ", "")):
                    self._owners[spelling] = self.owners(spelling) | {game.id}
        # An id is its student's alone, even if it is also somebody's mailbox or name.
        for game in games:
            ids = map(match_key, (game.student.roster_id, game.id))
            self._owners |= dict.fromkeys(ids, frozenset([game.id]))

    def owners(self, label: str) -> frozenset[str]:
        """The ids of the students who have this label. Two students may have the same name."""
        return self._owners.get(match_key(label), frozenset())

    def claim(self, path: str) -> Claim:
        """The students whom a path names, and by which rule.

        "Ann Lee/draws-7301.csv" gives one student if 7301 is Ann Lee's id. If it is somebody
        else's, the claim has both students.
        """
        found = sorted(chain.from_iterable(map(self._claims_in, path.split("/"))))
        rule, students = min(found, default=Claim(Rule.ID_WITHIN, frozenset()))
        named = students
        for other in found:
            # An id among other words may be anything, so it contradicts no surer label.
            if other.rule < Rule.ID_WITHIN or rule == Rule.ID_WITHIN or students & other.students:
                students, named = students & other.students, named | other.students
        return Claim(rule, students or named)

    def is_starters_name(self, own_path: PurePosixPath, game: SetGame) -> bool:
        """Whether a file has the name that this student's starter script gives it.

        A copy's name counts too, such as "draws-7301 (1).csv".
        """
        claims = self._claims_in(own_path.name)
        return any(rule == Rule.DRAWS_ID and game.id in students for rule, students in claims)

    def name_to_show(self, own_path: PurePosixPath, game: SetGame) -> str:
        """A file's name for the student's page, or "a .csv file" if it might name a classmate."""
        allowed = _PLAIN_WORDS | self._words[game.id]
        used = words(COPY_MARK.sub("", own_path.stem) + own_path.suffix)
        if used and allowed.issuperset(used) and self._is_only_about(own_path.name, game):
            return own_path.name
        return (
            f"a {own_path.suffix} file"
            if own_path.suffix[1:].lower() in _PLAIN_WORDS - {""}
            else "a file"
        )

    def without_others(self, text: str, game: SetGame) -> str:
        """A message about a file, with '...' in place of any quotation that names a classmate."""
        return re.sub(
            r"(?<!\w)'.*?'(?!\w)",
            lambda quoted: quoted[0] if self._is_only_about(quoted[0], game) else "'...'",
            text,
        )

    def _is_only_about(self, text: str, game: SetGame) -> bool:
        return all(game.id in claim.students for claim in self._claims_in(text))

    def _claims_in(self, part: str) -> Iterator[Claim]:
        """Yield a claim for each label in the name of one file or folder.

        A label inside a longer one is left out: "Ann Lee.csv" does not also claim a student "Ann".
        """
        stem = _stem(part)
        tokens = words(stem)[:100]
        # Canvas adds -1 to the name of a file that is uploaded again.
        besides = _PLAIN_WORDS if tokens[:1] == ["draws"] else {"draws"}
        alone = len(set(tokens) - besides) == 1 or re.fullmatch(r"draws-\d+-\d", stem)
        reached = 0
        for start in range(len(tokens)):
            for end in range(min(start + _LONGEST_LABEL, len(tokens)), max(start, reached), -1):
                key = match_key(" ".join(tokens[start:end]))
                is_count = _SHORT_NUMBER.fullmatch(key) and not (alone and start < 2)
                if key in self._owners and not is_count:
                    yield Claim(self._rule(tokens[:start], key, tokens[end:]), self._owners[key])
                    reached = end
                    break

    def _rule(self, before: list[str], key: str, after: list[str]) -> Rule:
        """The rule by which a label claims a file, given the words before and after it."""
        after_draws = before[-1:] == ["draws"]
        others = set(before + after) - _PLAIN_WORDS.union(
            *map(self._words.__getitem__, self._owners[key])
        )
        if after_draws or not key.isdecimal():  # A number beside other numbers may be the year.
            others = set(filterfalse(_SERIAL.fullmatch, others))
        if not others:
            return Rule.DRAWS_ID if after_draws else Rule.NAMED_AFTER
        return Rule.NAME_WITHIN if after_draws or key in self.names else Rule.ID_WITHIN


def _stem(part: str) -> str:
    """A file's name without its suffix and its " (1)", and with each double name as one word.

    So "Mary-Ann Adams" does not hold the name "Ann Adams", though "Gibbs-Ann Adams" does.
    """

    def joined(pair: re.Match[str]) -> str:
        is_name = pair[0].istitle() and _PLAIN_WORDS.isdisjoint(words(pair[0]))
        return pair[0].replace("-", "") if is_name else pair[0]

    return _TWO_WORDS.sub(joined, COPY_MARK.sub("", _SUFFIX.sub("", part)))
