"""One student, with the names and ids that they are known by."""

import re
from dataclasses import dataclass

from rps_tui.homework.roster.spelling import words

PARTICIPANT = re.compile(r"(?:part[ie]c|teilnehm|deelnem|deltag|uczest)\D*(\d+)", re.IGNORECASE)
_SEVERAL_WORDS = re.compile(r"[^\d@]+ [^\d@]+")  # A name, where one word may be a username.


@dataclass(frozen=True)
class Student:
    roster_id: str  # As the roster has it.
    name: str = ""
    aliases: tuple[str, ...] = ()  # Other ids and addresses, and earlier or shorter names.
    participant: str = ""  # The number in Moodle's grading worksheet.

    def __str__(self) -> str:
        """The name and the id, or one of them where the other adds nothing."""
        if self.name in ("", self.roster_id):
            return self.roster_id
        return f"{self.name} ({self.participant or self.roster_id})"

    def names(self) -> list[str]:
        """Each name with its words in each rotation, since either part may be written first."""
        names = (self.name, *filter(_SEVERAL_WORDS.fullmatch, self.aliases))
        split = (name.replace(",", " ").split() for name in names)
        return [" ".join(parts[i:] + parts[:i]) for parts in split for i in range(len(parts))]

    def labels(self) -> set[str]:
        """Every text by which this student may be known."""
        given = {self.roster_id, self.participant, *self.aliases}
        mailboxes = (text.partition("@")[0] for text in given)
        return set(filter(words, (*given, *mailboxes, *self.names())))
