"""Reads a class list: a name or id a line, or a table such as Moodle and Canvas export."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, permutations

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import Row, read_rows
from rps_tui.game.session import one_line
from rps_tui.homework.roster.spelling import match_key, words
from rps_tui.homework.roster.student import PARTICIPANT, Student

STUDENTS = limits.Limit(1_000, "students")
ROSTER_BYTES = limits.Limit(2_000_000, "bytes (2 MB) for a roster")
CELL_LENGTH = limits.Limit(200, "characters for a student's name or id")

# Headings in English, Italian, Spanish, French, Portuguese and German, as `match_key` spells them.
# Of several id columns, the earliest here that is filled in for everybody is used.
_ID_HEADINGS = """identifier identificativo identificador identifiant id studentid idnumber
    studentnumber studentno number matricola matricula matrikelnummer idnummer numerodeid
    codiceidentificativo numerodidentification numerodeidentificacao userid sisuserid sisloginid
    username login loginid""".split()  # noqa: SIM905
_EMAIL_HEADINGS = """email emailaddress mail indirizzoemail direcciondecorreo correo courriel
    adressedecourriel enderecodeemail emailadresse""".split()  # noqa: SIM905
_NAME_HEADINGS = """fullname studentname student students nomecompleto nombrecompleto nomcomplet
    vollstandigername studente estudiante etudiant aluno name names nome nombre nom
    """.split()  # noqa: SIM905
# "Nome" is the whole name alone and the first name beside "Cognome"; "Nom" goes with "Prénom".
_FIRST_HEADINGS = """firstname firstnames first givenname givennames forename forenames
    christianname prenom prenoms vorname vornamen nome nombre nombres name""".split()  # noqa: SIM905
_LAST_HEADINGS = """lastname lastnames last surname surnames familyname familynames cognome apellido
    apellidos sobrenome apelido nachname familienname nomdefamille nom name""".split()  # noqa: SIM905
_MIDDLE_HEADINGS = """middlename middlenames middle middleinitial secondname secondonome
    segundonombre deuxiemeprenom nomedomeio zweitervorname""".split()  # noqa: SIM905
_HEADINGS = {*_ID_HEADINGS, *_EMAIL_HEADINGS, *_NAME_HEADINGS, *_FIRST_HEADINGS, *_LAST_HEADINGS}
# "Student Last Name" is "Last Name".
_HEADING_PREFIX = re.compile(
    r"^(?:students?|legal)(?=first|mid|last|given|fam|sur|fore|full|email)"
)
# What gradebooks put in place of a student, in rows about the assignments or the whole class.
_NOT_STUDENTS = """date duedate points pointspossible maxpoints classaverage average data punti
    fecha puntos pontos datum punkte total totals totale summe gesamt""".split()  # noqa: SIM905
_EXPONENT = re.compile(r"\d[.,]\d+e\+?\d+", re.IGNORECASE)
_COMMENT = re.compile(r"# |sep=.?$", re.IGNORECASE)  # Excel is told the delimiter by "sep=;".
_CANVAS_TESTER = ["student", "test"]
_TITLE_ROWS = 10


@dataclass(frozen=True)
class Roster:
    id_heading: str  # Empty for a list without headings.
    students: tuple[Student, ...]


def read_roster(data: bytes, id_heading: str = "") -> Roster:
    """The students in a roster's bytes, or a UserError.

    The ids are those under `id_heading`, where an earlier roster had them, if it is still there.
    """
    ROSTER_BYTES.check(len(data))
    found = read_rows(data)
    STUDENTS.check(len(found) // 2)  # Leaving room for titles and comments.
    rows = [Row(line, list(map(_clean, row))) for line, row in found if not _COMMENT.match(row[0])]
    if rows and _is_totals(rows[-1].cells):
        rows.pop()
    top = _header_row(rows)
    if top is None:
        heading, students = "", dict(_plain_list(rows))
    else:
        heading, students = _table(rows[top].cells, rows[top + 1 :], id_heading)
    if not students:
        raise UserError("it lists no students. Give a name or an id on each line.")
    STUDENTS.check(len(students))
    _check_ids(students)
    _refuse_anonymous(list(students.values()))
    return Roster(heading, tuple(students.values()))


def _is_totals(cells: list[str]) -> bool:
    """Whether a row is such as "Total,36", and not a student such as "Summe, Anna"."""
    return match_key(cells[0]) in _NOT_STUDENTS and not match_key("".join(cells[1:])).isalpha()


def _heading_key(cell: str) -> str:
    return _HEADING_PREFIX.sub("", match_key(cell.replace(" #", " number")))


def _header_row(rows: Sequence[Row]) -> int | None:
    """The index of the row of headings, which may follow titles, or None in a plain list."""
    best, most = None, 0
    name_above = 0  # How many cells the row above has, if it may be a name.
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        known = list(filter(_HEADINGS.__contains__, map(_heading_key, row.cells)))
        # One known word may be a student's name, as in "Last, James" or "Nome, Anna".
        if known in (["first"], ["last"]) or len(known) == 1 < len(row.cells) == name_above:
            known = []
        if len(known) > most:
            best, most = at, len(known)
        name_above = len(row.cells) if _is_name("".join(row.cells)) else 0
    return best


def _clean(cell: str) -> str:
    """A cell on one line, without the ".0" that pandas adds to a column of numbers with a gap."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", one_line(cell))


def _plain_list(rows: Sequence[Row]) -> Iterator[tuple[int, Student]]:
    """Yield the line and the student of each row. Two cells of letters are "Surname, Name"."""
    for row in rows:
        cells = list(filter(None, row.cells))
        text = ", ".join(cells)
        name = text if _is_name(text) else ""
        if len(cells) > (2 if name else 1):
            raise UserError(
                f"line {row.line} has several columns, and no heading says which is the id. "
                "Add a first line such as id,name."
            )
        yield row.line, Student(text, name)


def _table(
    header: list[str], rows: Sequence[Row], id_heading: str
) -> tuple[str, dict[int, Student]]:
    """The heading of a table's id column, and its students by line."""
    keys = list(map(_heading_key, header))
    if len(keys) == 1:
        return header[0], dict(_plain_list(rows))
    ids, name_at = _columns(keys, _ID_HEADINGS + _EMAIL_HEADINGS), _name_columns(keys)
    table = dict(_students_rows(rows, keys, ids, name_at))
    filled = [at for at in ids if all(cells[at] for cells in table.values())]
    names = _columns(keys, _NAME_HEADINGS) + name_at
    full_name_at = name_at[:1] + _columns(keys, _MIDDLE_HEADINGS)[: len(name_at) // 2] + name_at[1:]
    id_at = _columns_headed(header, id_heading, ids + names) or (filled or ids)[:1] or full_name_at
    others = [at for at in ids if at not in id_at]
    students = {}
    for line, cells in table.items():
        roster_id = _joined(cells, id_at)
        participant = PARTICIPANT.fullmatch(roster_id)
        name = _joined(cells, full_name_at)
        without_middle = {_joined(cells, name_at)} - {name}
        aliases = (*filter(None, (cells[at] for at in others)), *without_middle)
        number = participant[1] if participant else ""
        students[line] = Student(roster_id, name, aliases, number)
    return _joined(header, id_at), students


def _columns(keys: list[str], headings: list[str]) -> list[int]:
    return [keys.index(heading) for heading in headings if heading in keys]


def _columns_headed(header: list[str], heading: str, among: list[int]) -> list[int]:
    """The one or two columns that together have this heading, if any do."""
    choices = map(list, chain(permutations(among, 1), permutations(among, 2)))
    return {match_key(_joined(header, at)): at for at in choices}.get(match_key(heading), [])


def _joined(cells: list[str], columns: list[int]) -> str:
    return " ".join(filter(None, (cells[at] for at in columns)))


def _name_columns(keys: list[str]) -> list[int]:
    """The columns of the first and the last name, or else one that has the name."""
    first = _columns(keys, _FIRST_HEADINGS)[:1]
    parts = list(dict.fromkeys(first + _columns(keys, _LAST_HEADINGS)))[:2]
    return parts if first and len(parts) == 2 else (_columns(keys, _NAME_HEADINGS) + parts)[:1]


def _students_rows(
    rows: Sequence[Row], keys: list[str], ids: list[int], name_at: list[int]
) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and a cell for each heading, of the rows that are about a student."""
    is_canvas = {"id", "section"} <= set(keys) and keys[0] in ("student", "lastname")
    for row in rows:
        if len(row.cells) > len(keys):
            raise UserError(f"line {row.line} has more cells than there are headings")
        cells = row.cells + [""] * (len(keys) - len(row.cells))
        is_tester = is_canvas and sorted(words(_joined(cells, name_at))) == _CANVAS_TESTER
        is_points = is_canvas and not _joined(cells, ids)  # Labelled in the course's language.
        label = match_key(_joined(cells, name_at + ids))
        if not (is_tester or is_points or label in ("", *_NOT_STUDENTS)):
            yield row.line, cells


def _refuse_anonymous(students: Sequence[Student]) -> None:
    """Refuse a list of Moodle's participant numbers alone, which the students never see."""
    if all(each.participant and not each.aliases and not _is_name(each.name) for each in students):
        raise UserError(
            "this worksheet is anonymous, and students do not know their participant numbers, so "
            "none could find their game. Set from a roster with names, such as the course's list "
            "of participants. The anonymous download is then marked by the ids in its file names."
        )


def _is_name(text: str) -> bool:
    """Whether a text may be a name, having no digit or @ as ids and addresses do."""
    return bool(re.fullmatch(r"[^\d@]+", text))


def _check_ids(students: dict[int, Student]) -> None:
    """Refuse ids that could not tell one student's file from another's."""
    lines: dict[str, int] = {}
    for line, student in students.items():
        CELL_LENGTH.check(max(map(len, (student.roster_id, student.name, *student.aliases))))
        if not (key := match_key(student.roster_id)):
            raise UserError(f"line {line} has no id or name. Fill it in, or delete the line.")
        if _EXPONENT.fullmatch(student.roster_id):
            raise UserError(
                f"line {line} has the id {student.roster_id}, which a spreadsheet has shortened. "
                "Format that column as text, and save the roster again."
            )
        if (other := lines.setdefault(key, line)) != line:
            raise UserError(
                f"lines {other} and {line} ({students[other].roster_id} and {student.roster_id}) "
                "cannot be told apart in a file's name. Delete one, or add a number to the newer."
            )
