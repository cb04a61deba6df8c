"""Reads a class list: a student on each line, or a table such as Moodle and Canvas export."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import Row, read_rows, read_sheets
from rps_tui.game.session import one_line
from rps_tui.homework.roster import columns as choosing
from rps_tui.homework.roster.columns import Chosen, Columns, joined
from rps_tui.homework.roster.headings import heading_key
from rps_tui.homework.roster.lines import may_be_name, read_lines, recipients, whole_line
from rps_tui.homework.roster.spelling import match_key, words
from rps_tui.homework.roster.student import PARTICIPANT, Student

STUDENTS = limits.Limit(1_000, "students")
ROSTER_BYTES = limits.Limit(2_000_000, "bytes (2 MB) for a roster")
CELL_LENGTH = limits.Limit(200, "characters for a student's name or id")

# What gradebooks put in place of a student, in rows about the assignments or the whole class.
_NOT_STUDENTS = """date duedate points pointspossible maxpoints classaverage average data punti
    fecha puntos pontos datum punkte total totals totale summe gesamt""".split()  # noqa: SIM905
# A word for a total, with nothing after it but counts: "Total, 36" or "Total: 36 students".
_TOTALS = re.compile(
    r"(?:total[se]?|summe|gesamt|(?:class )?average)(?: students)?"
    r"(?:\W+(?:\d{1,3}|1000)(?:[.,]\d+)?(?: [^\W\d]+)?){0,5}\W*",
    re.IGNORECASE,
)
_EXPONENT = re.compile(r"\d[.,]\d+e\+?\d+", re.IGNORECASE)
_COMMENT = re.compile(r"# |sep=.?$", re.IGNORECASE)  # Excel is told the delimiter by "sep=;".
_CANVAS_TESTER = ["student", "test"]


@dataclass(frozen=True)
class Roster:
    """The students of a class list, and how it was read."""

    students: tuple[Student, ...]
    lines: tuple[str, ...]  # Each student's whole line.
    skipped: tuple[Row, ...] = ()  # Titles, and rows such as "Total" that are not students.
    header: tuple[str, ...] = ()
    id_heading: str = ""  # Empty for a list without headings.
    used: dict[str, list[str]] = field(default_factory=dict)  # Headings, by role.
    unused: tuple[str, ...] = ()


def read_roster(data: bytes, id_heading: str = "", chosen: Chosen = ()) -> Roster:
    """The students in a roster's bytes, or a UserError.

    `id_heading` is the heading that gave the ids when the homework was first set, and it gives
    them again if it is still there. `chosen` has the columns that the instructor named.
    """
    above, header, body = _split_at_header(_rows(data), id_heading, chosen)
    if len(header) > 1 or (header and chosen):
        columns, students = _read_table(header, body, id_heading, chosen)
    else:
        columns, students = Columns([0] if header else [], [], [], []), _read_list(body)
    _check_students(students)
    lines = tuple(whole_line(row.cells) for row in body if row.line in students)
    skipped = tuple(row for row in above + body if row.line not in students)
    return _with_headings(Roster(tuple(students.values()), lines, skipped), header, columns)


def _rows(data: bytes) -> list[Row]:
    """A roster's rows, without its comments."""
    ROSTER_BYTES.check(len(data))
    pasted = [row for sheet in read_sheets(data)[:1] for row in recipients(sheet.text)]
    found = pasted or read_rows(data)
    STUDENTS.check(len(found) // 2)  # This leaves room for titles and comments.
    return [Row(line, list(map(_clean, row))) for line, row in found if not _COMMENT.match(row[0])]


def _split_at_header(
    rows: list[Row], id_heading: str, chosen: Chosen
) -> tuple[list[Row], list[str], list[Row]]:
    """The rows above the headings, the headings (none in a plain list), and the rows below."""
    named = [heading for _, heading in chosen if not heading.isdecimal()]
    top = choosing.header_row(rows, [id_heading, *named])
    if top is not None:
        return rows[:top], rows[top].cells, rows[top + 1 :]
    if not (chosen and rows):
        return [], [], rows
    # The instructor chose columns, so this is a table. Its first row is headings that we do not
    # know if it has only words, above a row with a number or an address.
    only_words = [may_be_name("".join(row.cells)) for row in rows[:2]]
    if named or only_words == [True, False]:
        return [], rows[0].cells, rows[1:]
    return [], [""] * max(len(row.cells) for row in rows), rows


def _read_list(rows: Sequence[Row]) -> dict[int, Student]:
    """The student on each line of a plain list, by the line's number."""
    for row in rows:
        CELL_LENGTH.check(len(whole_line(row.cells)))
    return read_lines([row for row in rows if not _is_totals(row.cells)])


def _with_headings(roster: Roster, header: list[str], columns: Columns) -> Roster:
    """Add to a roster which of its columns were used, and for what."""
    titles = [heading or f"column {at}" for at, heading in enumerate(header, 1)]
    roles = {role: places for role, places in columns.by_role().items() if places}
    read = {at for places in roles.values() for at in places}
    return replace(
        roster,
        header=tuple(header),
        id_heading=joined(titles, columns.id),
        used={role: [titles[at] for at in places] for role, places in roles.items()},
        unused=tuple(title for at, title in enumerate(titles) if at not in read),
    )


def _clean(cell: str) -> str:
    """A cell on one line, without the ".0" that pandas adds to a column of numbers with a gap.

    "552,000" keeps its zeros, which are thousands.
    """
    return re.sub(r"^(?!\d{1,3}[.,]000$)(\d+)[.,]0+$", r"\1", one_line(cell))


def _read_table(
    header: list[str], rows: Sequence[Row], id_heading: str, chosen: Chosen
) -> tuple[Columns, dict[int, Student]]:
    """The columns that are read, and the student of each row by its line's number."""
    table = {}
    for row in rows:
        if len(row.cells) > len(header):
            raise UserError(
                f"line {row.line} has more cells than there are headings. Give each column a "
                "heading, and put quotes around a name that has a comma in it."
            )
        table[row.line] = row.cells + [""] * (len(header) - len(row.cells))

    def choose() -> Columns:
        if chosen:
            return choosing.chosen_columns(header, chosen)
        columns = choosing.headed_columns(header, list(table.values()))
        return choosing.with_id_heading(columns, header, id_heading)

    # Rows that are not students may leave gaps in the best column, so choose again without them.
    columns = choose()
    if table and not columns.id:
        raise UserError(
            "no column has the students' ids, names or email addresses, as far as the headings "
            "tell. Choose the columns by heading or number, as in --columns id=1,name=2."
        )
    keys = list(map(heading_key, header))
    table = {line: cells for line, cells in table.items() if _is_student(keys, columns, cells)}
    columns = choose()
    return columns, {line: _student(columns, cells) for line, cells in table.items()}


def _is_totals(cells: Sequence[str]) -> bool:
    """True for a row such as "Total,36", and false for a student such as "Summe, Anna"."""
    return bool(_TOTALS.fullmatch(whole_line(cells)))


def _is_student(keys: list[str], columns: Columns, cells: list[str]) -> bool:
    """False for a gradebook's rows of dates, points and totals, and for Canvas's test student."""
    ids = sorted({*columns.id, *columns.other_ids, *columns.emails} - {*columns.name})
    if match_key(joined(cells, columns.name + ids)) in ("", *_NOT_STUDENTS):
        return False
    if _is_totals([cells[at] for at in sorted({0, *columns.name, *ids})]):
        return False
    if {"id", "section"} <= set(keys) and keys[0] in ("student", "lastname"):
        # Canvas labels its row of points in the course's language, but gives it no id.
        has_id = bool(joined(cells, [keys.index("id"), *ids]))
        name = cells[0] if keys[0] == "student" else joined(cells, [0, 1])
        return has_id and sorted(words(name)) != _CANVAS_TESTER
    return True


def _student(columns: Columns, cells: list[str]) -> Student:
    roster_id, name = joined(cells, columns.id), joined(cells, columns.name)
    aliases = [cells[at] for at in columns.other_ids + columns.emails if at not in columns.id]
    if len(columns.name) == 3 and cells[columns.name[1]]:
        aliases.append(joined(cells, columns.name[::2]))  # The name without the middle name.
    participant = PARTICIPANT.fullmatch(roster_id)
    number = participant[1] if participant else ""
    return Student(roster_id, name, tuple(filter(None, aliases)), number)


def _check_students(students: dict[int, Student]) -> None:
    """Refuse a roster on which a student could not find their game, or be told from another."""
    if not students:
        raise UserError("it lists no students. Give a name or an id on each line.")
    STUDENTS.check(len(students))
    lines: dict[str, int] = {}
    for line, student in students.items():
        _check_id(line, student)
        if (other := lines.setdefault(match_key(student.roster_id), line)) != line:
            raise UserError(
                f"lines {other} and {line} ({students[other].roster_id} and {student.roster_id}) "
                "cannot be told apart in a file's name. If they are one student, delete a line. "
                "If they are two, add a number to the one who joined later."
            )
    if all(map(_is_anonymous, students.values())):
        raise UserError(
            "this worksheet is anonymous, and students do not know their participant numbers, so "
            "none could find their game. Set from a roster with names, such as the course's list "
            "of participants. The anonymous download is then marked by the ids in its file names."
        )


def _check_id(line: int, student: Student) -> None:
    CELL_LENGTH.check(max(map(len, (student.roster_id, student.name, *student.aliases))))
    if not match_key(student.roster_id):
        raise UserError(f"line {line} has no id or name. Fill it in, or delete the line.")
    if _EXPONENT.fullmatch(student.roster_id):
        raise UserError(
            f"line {line} has the id {student.roster_id}, which a spreadsheet has shortened. "
            "Format that column as text, and save the roster again."
        )


def _is_anonymous(student: Student) -> bool:
    """Whether all we know of a student is Moodle's participant number, which they never see."""
    return bool(student.participant) and not student.aliases and not may_be_name(student.name)
