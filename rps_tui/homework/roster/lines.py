"""Reads a roster that has no headings, where each line is one student."""

import re
from collections.abc import Sequence

from rps_tui.errors import UserError
from rps_tui.files.cells import Row
from rps_tui.homework.roster.student import Student

_BULLET = re.compile(r"(?:\d{1,3}[.)]|[-*•]) +(?=\S)")
_ADDRESS = re.compile(r"(?:mailto:)?([^\s<>()\[\],;:\"]+@[^\s<>()\[\],;:\"]+)")
# One of a mail program's recipients: `Hale, Iris <iris@example.edu>;` or a bare address.
_RECIPIENT = re.compile(
    r'\s*+(?:(?P<name>"[^"]{0,200}"|[^\s<>,;]{0,200}|[^<>@;\n]{0,200}?)'
    r" ?<(?P<address>[^\s<>@]+@[^\s<>@]+)>"
    r'|(?P<bare>[^\s<>@,;"]{1,200}@[^\s<>@,;"]+)) *(?:[,;]|$)',
    re.MULTILINE,
)
_FIELD = re.compile(r"^(?:to|b?cc): *", re.IGNORECASE | re.MULTILINE)
_ASIDE = re.compile(r" \([^\d()]+\)")  # As in "Iris Hale (Student) <iris@example.edu>".
_PUNCTUATION = ' ,;:|<>()[]"-\u2013\u2014'
# An id before or after a name. A short number after a name tells namesakes apart: "Wei Li 2".
_ID_FIRST = re.compile(r"(?P<id>[^\s,]*\d[^\s,:]*)[ ,:]+(?P<name>\D+)")
_ID_LAST = re.compile(r"(?P<name>\D+)[ ,(\[]+(?P<id>[^\s,(\[]*(?:\d{3}|[^\W\d]\d)[^\s,]*)")


def may_be_name(text: str) -> bool:
    """Whether a text has no digit and no @, unlike most ids and every address."""
    return bool(re.fullmatch(r"[^\d@]+", text))


def whole_line(cells: Sequence[str]) -> str:
    """A row as one text: the cells "Lee" and "Ann" give "Lee, Ann"."""
    return ", ".join(filter(None, cells))


def recipients(text: str) -> list[Row]:
    """A row for each person in a list copied from a mail program, or none for any other text.

    Such a list has several people on a line. Lines of bare addresses are not taken for one, since
    each could hold two addresses of one student.
    """
    text, people, at = _FIELD.sub("", text).strip(), [], 0
    while found := _RECIPIENT.match(text, at):
        name = _ADDRESS.sub("", found["name"] or "").strip("\"' ")
        people.append(found["bare"] or f"{name} <{found['address']}>")
        at = found.end()
    lines = text.count("\n") + 1
    if at < len(text) or len(people) <= lines or (lines > 1 and "<" not in text):
        return []
    return [Row(number, [person]) for number, person in enumerate(people, 1)]


def read_lines(rows: Sequence[Row]) -> dict[int, Student]:
    """The student on each line, by the line's number.

    A line of several cells is read only if that is certain: it is "Surname, Name", or all the
    lines have the same parts. Otherwise one of them may be a row of headings that we do not know.
    """
    students = {row.line: read_line(whole_line(row.cells)) for row in rows}
    alike = len(set(map(_parts, students.values()))) == 1
    for row in rows:
        student, cells = students[row.line], list(filter(None, row.cells))
        several_people = "".join(cells).count("@") > 1
        only_name = student.name == student.roster_id
        id_has_cells = not only_name and ", " in student.roster_id
        name_has_cells = student.name.count(", ") > 1
        unread = not student.name and len(cells) > 1 + len(student.aliases)
        uncertain = id_has_cells or name_has_cells or unread or not (only_name or alike)
        if several_people or (len(cells) > 1 and uncertain):
            raise UserError(
                f"line {row.line} has several columns, and no heading says which is the id. "
                "Put each student on a line of their own, under a first line such as id,name. "
                "Or choose the columns by heading or number, as in --columns id=1,name=2."
            )
    return students


def read_line(text: str) -> Student:
    """The id, name and address in a line: "552001 Iris Hale" gives an id and a name.

    Without an id the address serves as one, and without an address the name does.
    """
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    addresses = _ADDRESS.findall(text)[:1]
    rest = _ASIDE.sub("", _ADDRESS.sub("", text, count=1)).strip(_PUNCTUATION)
    ids, name = _id_and_name(rest)
    if known_by := ids + addresses:
        return Student(known_by[0], name, tuple(known_by[1:]))
    return Student(text, text if name else "")


def _id_and_name(text: str) -> tuple[list[str], str]:
    """A text's id, if it can be told from the rest, and its name."""
    if may_be_name(text):
        return [], text
    if found := _ID_FIRST.fullmatch(text) or _ID_LAST.fullmatch(text):
        name = found["name"].strip(_PUNCTUATION)
        # "Participant 4401" and "12345 AB" are ids with a space in them.
        is_name = " " in name or "," in text or (found.re is _ID_FIRST and name.istitle())
        if is_name:
            return [found["id"].strip(_PUNCTUATION)], name
    return [text] if re.fullmatch(r"[^\s,]+", text) else [], ""


def _parts(student: Student) -> tuple[bool, bool, int]:
    """Which parts a line has: a name, an id besides the name, and how many further ids."""
    return bool(student.name), student.name != student.roster_id, len(student.aliases)
