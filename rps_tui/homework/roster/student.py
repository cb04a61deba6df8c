"""One student, with the names and ids that they are known by."""

import re
from dataclasses import dataclass

from rps_tui.homework.roster.spelling import with_any_zeros, words

# Moodle's "Participant 4401", in several languages.
PARTICIPANT = re.compile(r"(?:part[ie]c|teilnehm|deelnem|deltag|uczest)\D*(\d+)", re.IGNORECASE)
_SEVERAL_WORDS = re.compile(r"[^\d@]+ [^\d@]+")  # A name. One word alone may be a username.


@dataclass(frozen=True)
class Student:
    roster_id: str  # The id as the roster spells it.
    name: str = ""
    aliases: tuple[str, ...] = ()  # Other ids and addresses, and earlier or shorter names.
    participant: str = ""  # The number in Moodle's grading worksheet.

    def __str__(self) -> str:
        """The student as messages show them: "Ann Lee (7301)", or only the name or the id."""
        if self.name in ("", self.roster_id):
            return self.roster_id
        return f"{self.name} ({self.participant or self.roster_id})"

    def names(self) -> list[str]:
        """The names in each order that people write them: "Ann Lee" and "Lee Ann"."""
        names = (self.name, *filter(_SEVERAL_WORDS.fullmatch, self.aliases))
        split = (name.replace(",", " ").split() for name in names)
        return [" ".join(parts[i:] + parts[:i]) for parts in split for i in range(len(parts))]

    def labels(self) -> set[str]:
        """Every text that may stand for this student: ids, addresses, mailboxes and names.

        The mailbox of alee@example.edu is "alee".
        """
        given = {self.roster_id, self.participant, *self.aliases}
        mailboxes = (text.partition("@")[0] for text in given)
        numbers = (number for text in given for number in with_any_zeros(text))
        return set(filter(words, (*given, *mailboxes, *numbers, *self.names())))
