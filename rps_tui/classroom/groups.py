"""A class before any inference: its groups, with the instructor's decisions applied.

No NumPy here, so that a class can be opened, and its prior set, before that has loaded.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from rps_tui.game.session import Session
from rps_tui.inference.prior import Prior


@dataclass(frozen=True)
class GroupId:
    """A place in a class's files. A group's id is the place where its game was first met."""

    file: str  # From the class's folder, with forward slashes.
    row: str = ""  # The name that a sheet gives it. Empty for a session, or for a whole file.
    entry: int = 1  # Tells apart the games of one file and name.


@dataclass(frozen=True)
class Group:
    """One game that was handed in. Its session has the class's name and truth, and no prior."""

    id: GroupId
    session: Session
    path: Path | None  # None for standard input.
    source: str  # For people: its file, and its row if the file holds several.
    notes: tuple[str, ...] = ()  # What the reader assumed about the file.
    told_holder: str | None = None  # "A" or "B", if the instructor entered who held the free card.
    left_out: bool = False
    copy_of: "Group | None" = None  # The group that stands for the same game.
    file: str = ""  # Where it is now, from the class's folder.

    @property
    def name(self) -> str:
        return self.session.name

    @property
    def counted(self) -> bool:
        return not self.left_out and self.copy_of is None

    @property
    def why_not_counted(self) -> str | None:
        if self.left_out:
            return "left out"
        if self.copy_of is not None:
            return f"a copy of {self.copy_of.name} in {self.copy_of.source}"
        return None


@dataclass(frozen=True)
class ClassState:
    """Everything that a class's result depends on, apart from the prior."""

    groups: tuple[Group, ...] = ()
    unread: tuple[str, ...] = ()  # A message for each file or row that could not be read.
    title: str = ""
    date: str = ""
    unread_left_out: tuple[str, ...] = ()  # The same, for those that the instructor left out.

    @property
    def is_one_game(self) -> bool:
        """Whether a report on its only game would say all that there is to say."""
        return len(self.groups) == 1 and not self.unread_notes

    @property
    def unread_notes(self) -> list[str]:
        """What a report says about the files and rows that gave no game."""
        notes = [f"Could not be read: {message}" for message in self.unread]
        return notes + [f"Left out, unread: {message}" for message in self.unread_left_out]


def prior_with_room(prior: Prior, n: int) -> Prior:
    """The class's prior, with a larger kmax if a game of n rounds needs one.

    Only a game that is not counted can, because such a game has no say in the class's prior.
    """
    return prior if n <= prior.kmax else replace(prior, kmax=2 * n)
