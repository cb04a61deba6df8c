"""Reads a class list: a name or id a line, or a table such as Moodle and Canvas export."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rps_tui import limits
from rps_tui.errors import UserError
from rps_tui.files.cells import read_rows
from rps_tui.game.session import one_line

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
_FIRST_HEADINGS = ["firstname", "first", "givenname", "prenom", "vorname", "nome", "nombre", "name"]
_LAST_HEADINGS = """lastname last surname familyname cognome apellido apellidos sobrenome apelido
    nachname nomdefamille nom name""".split()  # noqa: SIM905
_HEADINGS = {*_ID_HEADINGS, *_EMAIL_HEADINGS, *_NAME_HEADINGS, *_FIRST_HEADINGS, *_LAST_HEADINGS}
_PARTICIPANT = re.compile(r"(?:part[ie]c|teilnehm|deelnem|deltag|uczest)\D*(\d+)", re.IGNORECASE)
_CANVAS_TESTERS = ("Student, Test", "Test Student")
_TOTALS = ("total", "totals", "totale", "summe", "gesamt")
_TITLE_ROWS = 10
# The letters that Unicode does not split into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øØłŁđĐðÐħĦŧŦı", "oOlLdDdDhHtTi", strict=True))
    | {"ß": "ss", "ẞ": "SS", "æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th"}
)


@dataclass(frozen=True)
class Student:
    roster_id: str  # As the roster has it.
    name: str = ""
    aliases: tuple[str, ...] = ()  # The roster's other ids and addresses for this student.
    participant: str = ""  # The number in Moodle's grading worksheet.

    def labels(self) -> set[str]:
        """Every text by which this student may be known, with the name's words in each rotation."""
        parts = self.name.replace(",", " ").split()
        names = (" ".join(parts[i:] + parts[:i]) for i in range(len(parts)))
        given = {self.roster_id, self.participant, *self.aliases}
        mailboxes = (text.partition("@")[0] for text in given)
        return {text for text in (*given, *mailboxes, *names) if words(text)}


@dataclass(frozen=True)
class Roster:
    id_heading: str  # Empty for a list without headings.
    students: tuple[Student, ...]


def without_accents(text: str) -> str:
    """A text with plain letters for those such as é, ø and ß."""
    letters = unicodedata.normalize("NFKD", text).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def words(text: str) -> list[str]:
    """The runs of letters and digits in a text, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", without_accents(text).casefold())
    bare = "".join(char for char in letters if not unicodedata.category(char).startswith("M"))
    runs = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", bare))
    # A long number is a word even where it touches letters, as in draws12345.
    return [word for run in runs for word in re.split(r"(\d{4,})", run) if word]


def match_key(text: str) -> str:
    """A text without its case, accents, spaces and punctuation. Two numbers stay apart."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words(text)))


def read_roster(data: bytes) -> Roster:
    """The students in a roster's bytes, or a UserError."""
    ROSTER_BYTES.check(len(data))
    found = [row for row in read_rows(data) if not row.cells[0].startswith("# ")]
    STUDENTS.check(len(found) - _TITLE_ROWS)
    if found and match_key(found[-1].cells[0]) in _TOTALS:
        found.pop()
    rows = [(row.line, [_clean(cell) for cell in row.cells]) for row in found]
    known = [sum(match_key(cell) in _HEADINGS for cell in row) for _, row in rows[:_TITLE_ROWS]]
    if any(known):
        top = known.index(max(known))
        heading, students = _table(rows[top][1], rows[top + 1 :])
    else:
        heading, students = "", dict(_plain_list(rows))
    if not students:
        raise UserError("it lists no students. Give a name or an id on each line.")
    STUDENTS.check(len(students))
    _check_ids(students)
    return Roster(heading, tuple(students.values()))


def _clean(cell: str) -> str:
    """A cell on one line, without the ".0" that pandas adds to a column of numbers with a gap."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", one_line(cell))


def _plain_list(rows: Sequence[tuple[int, list[str]]]) -> Iterator[tuple[int, Student]]:
    """Yield the line and the student of each row. Two cells of letters are "Surname, Name"."""
    for line, cells in rows:
        cells = [cell for cell in cells if cell]
        if len(cells) > 2 or (len(cells) == 2 and re.search(r"[\d@]", "".join(cells))):
            raise UserError(
                f"line {line} has several columns, and no heading says which is the id. "
                "Add a first line such as id,name."
            )
        text = ", ".join(cells)
        yield line, Student(text, "" if re.search(r"[\d@]", text) else text)


def _table(
    header: list[str], rows: Sequence[tuple[int, list[str]]]
) -> tuple[str, dict[int, Student]]:
    """The heading of a table's id column, and its students by line."""
    keys = [match_key(heading) for heading in header]
    if len(keys) == 1:
        return header[0], dict(_plain_list(rows))
    table = {line: cells + [""] * (len(keys) - len(cells)) for line, cells in rows}
    if {"student", "id", "section"} <= set(keys):
        # Canvas adds rows without an id, such as Points Possible, and a student for trying things.
        table = {
            line: cells
            for line, cells in table.items()
            if cells[keys.index("id")] and cells[keys.index("student")] not in _CANVAS_TESTERS
        }

    def columns(headings: list[str]) -> list[int]:
        return [keys.index(heading) for heading in headings if heading in keys]

    first = columns(_FIRST_HEADINGS)[:1]
    last = [at for at in columns(_LAST_HEADINGS) if at not in first][:1]
    name_at = first + last if first and last else (columns(_NAME_HEADINGS) or first or last)[:1]
    ids = columns(_ID_HEADINGS + _EMAIL_HEADINGS)
    filled = [at for at in ids if all(cells[at] for cells in table.values())]
    id_at = (filled or ids)[:1] or name_at

    students = {}
    for line, cells in table.items():
        if len(cells) > len(keys):
            raise UserError(f"line {line} has more cells than there are headings")
        roster_id, name = (" ".join(cells[i] for i in at).strip() for at in (id_at, name_at))
        participant = _PARTICIPANT.fullmatch(roster_id)
        aliases = tuple(cells[at] for at in ids if cells[at] and at not in id_at)
        students[line] = Student(roster_id, name, aliases, participant[1] if participant else "")
    return " ".join(header[at] for at in id_at), students


def _check_ids(students: dict[int, Student]) -> None:
    """Refuse ids that could not tell one student's file from another's."""
    lines: dict[str, int] = {}
    for line, student in students.items():
        CELL_LENGTH.check(max(map(len, (student.roster_id, student.name, *student.aliases))))
        if not (key := match_key(student.roster_id)):
            raise UserError(f"line {line} has no id or name. Fill it in, or delete the line.")
        if (other := lines.setdefault(key, line)) != line:
            raise UserError(
                f"lines {other} and {line} ({students[other].roster_id} and {student.roster_id}) "
                "cannot be told apart in a file's name. Delete one, or add a number to each."
            )
