"""A class before any inference: its groups, with the instructor's decisions applied.

No NumPy here, so that a class can be opened, and its prior set, before that has loaded.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from rps_tui.classroom.reading.likeness import Identity
from rps_tui.classroom.reading.records import Place
from rps_tui.game.session import Session, Truth
from rps_tui.inference.prior import Prior


@dataclass(frozen=True)
class GroupId:
    """Refers to one row of the board. It stays equal while that game gains rounds."""

    place: Place
    identity: Identity = field(compare=False)  # To notice when another game takes that place.


@dataclass(frozen=True)
class Group:
    """One record as the class shows it. A game that was handed in twice has two groups.

    Its session has the name and answers that hold after the instructor's decisions, and no prior.
    """

    id: GroupId
    session: Session
    path: Path | None  # None for standard input.
    source: str  # For people: its file, and its row if the file holds several.
    notes: tuple[str, ...] = ()  # What the reader assumed about the file.
    entered: Truth = field(default_factory=Truth)  # The part of its truth that the instructor gave.
    left_out: bool = False  # This record is. Its game may still count, through `copy_of`.
    renamed: bool = False
    revealed: bool = False  # Whether its guess, and a truth that is not `entered`, may be shown.
    copy_of: "Group | None" = None  # The group through which the same game counts, or would.
    file: str = ""  # Where it is now, from the class's folder.

    @property
    def name(self) -> str:
        return self.session.name

    @property
    def counted(self) -> bool:
        return not self.left_out and self.copy_of is None

    @property
    def shown_truth(self) -> Truth:
        """Its truth, as far as the projector may show it."""
        return (self.revealed and self.session.truth) or self.entered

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
        """Whether a report on its only game would say all that there is to say.

        It would not for a group with a prediction or a guess to show. Those need the three answers.
        """
        if len(self.groups) != 1 or self.unread_notes:
            return False
        (group,) = self.groups
        return not (group.session.prediction or (group.revealed and group.session.guess))

    @property
    def unread_notes(self) -> list[str]:
        """What a report says about the files and rows that gave no game."""
        notes = [f"Could not be read: {message}" for message in self.unread]
        return notes + [f"Left out, unread: {message}" for message in self.unread_left_out]


def prior_with_room(prior: Prior, n: int) -> Prior:
    """The class's prior, with a larger kmax if a game of n rounds needs one.

    That happens only for a game that is not counted, since kmax already fits all those that are.
    """
    return prior if n <= prior.kmax else replace(prior, kmax=2 * n)
