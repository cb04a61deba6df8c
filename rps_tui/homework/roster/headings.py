"""Tells from a column's heading whether it holds students' ids, email addresses or names."""

import re
from itertools import pairwise
from typing import Literal

from rps_tui.homework.roster.spelling import match_key, words

Role = Literal["id", "email", "name", "first", "middle", "last"]

# The usual headings in English, Italian, Spanish, French, Portuguese and German, as `match_key`
# spells them. Where a table has several for one role, the earliest here is preferred.
_USUAL: dict[Role, str] = {
    "id": """identifier identificativo identificador identifiant id studentid idnumber
        studentnumber studentno number matricola matricula matrikelnummer idnummer numerodeid
        codiceidentificativo numerodidentification numerodeidentificacao userid sisuserid
        sisloginid username login loginid""",
    "email": """email emailaddress mail indirizzoemail direcciondecorreo correo courriel
        adressedecourriel enderecodeemail emailadresse""",
    "name": """fullname studentname student students nomecompleto nombrecompleto nomcomplet
        vollstandigername studente estudiante etudiant aluno name names nome nombre nom""",
    # "Nome" is the whole name if it stands alone, and the first name beside "Cognome".
    "first": """firstname firstnames first givenname givennames forename forenames christianname
        prenom prenoms vorname vornamen nome nombre nombres name""",
    "middle": """middlename middlenames middle middleinitial secondname secondonome segundonombre
        deuxiemeprenom nomedomeio zweitervorname""",
    "last": """lastname lastnames last surname surnames familyname familynames cognome apellido
        apellidos sobrenome apelido nachname familienname nomdefamille nom name""",
}
USUAL_HEADINGS = {role: headings.split() for role, headings in _USUAL.items()}


def _set_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Any other heading is known by one of these words, or by two neighbours that spell one.
_EMAIL = _set_of("email emails mail correo courriel")
_ID = _set_of("""id ids identifier identificativo identificador identifiant kennung username user
    utente usuario utilisateur benutzername login netid uid sid pid uin cwid emplid uniqname
    orgdefinedid studentid userid matricola matricula matricule matrikel matrikelnr matrikelnummer
    matr matric matriculation rollno regno studentnummer studentnr studnr""")
_NAME = _set_of("name names fullname nome nombre nombres nom naam nominativo")
_FIRST = _set_of("""firstname firstnames fname given givenname forename forenames prenom prenoms
    vorname vornamen voornaam""")
_MIDDLE = _set_of("middle middlename mname")
_LAST = _set_of("""lastname lastnames lname surname surnames family familyname cognome apellido
    apellidos sobrenome apelido nachname familienname famille achternaam""")
# "Roll No" is an id, and "Room No" is not: a word for a number needs to say whose it is.
_NUMBER = _set_of("number no nr num numero nummer n code codice codigo")
_STUDENTS = _set_of("""student students stud roll registration reg enrolment enrollment candidate
    admission index exam university uni college campus studente estudiante alumno etudiant
    aluno""")
# A heading with one of these is about somebody or something else, or is private.
_OTHERS = _set_of("""course class section group team module program programme school department
    term assignment submission response quiz test grade score file parent guardian father mother
    emergency advisor adviser tutor teacher instructor lecturer supervisor partner marker grader
    phone mobile national passport tax social security password personal private home corso gruppo
    docente personale curso grupo cours groupe personnel kurs gruppe privat""")
_FILLERS = _set_of("s your full legal preferred official address first last and e et y und de of")
_KNOWN_WORDS = _EMAIL | _ID | _NAME | _FIRST | _MIDDLE | _LAST | _NUMBER | _STUDENTS | _FILLERS
_PEOPLE = _set_of("sid given")  # These are names of people too.
_PREFIX = re.compile(r"^(?:students?|legal)(?=first|mid|last|given|fam|sur|fore|full|email)")


def heading_key(heading: str) -> str:
    """A heading as `USUAL_HEADINGS` spells it: "Student Last Name" gives "lastname"."""
    return _PREFIX.sub("", match_key(heading.replace(" #", " number")))


def is_usual(heading: str) -> bool:
    """Whether a heading is one of `USUAL_HEADINGS`, for any role."""
    key = heading_key(heading)
    return any(key in headings for headings in USUAL_HEADINGS.values())


def role_by_word(heading: str) -> Role | None:
    """What a word in a heading says of its column: "Student ID Number" gives "id".

    "Course ID" gives None, since that id is not the student's.
    """
    parts = _heading_words(heading)
    terms = {*parts, *map("".join, pairwise(parts)), "".join(parts)}
    if terms & _OTHERS or "@" in heading:
        return None
    if terms & _EMAIL:
        return "email"
    if terms & _ID or (terms & _NUMBER and terms & _STUDENTS):
        return "id"
    return _name_role(parts, terms)


def has_only_heading_words(heading: str) -> bool:
    """Whether a text cannot be a student's name or a title. True for "Roll No"."""
    parts = _heading_words(heading)
    whole = "".join(parts)
    return whole not in _PEOPLE and (whole in _KNOWN_WORDS or _KNOWN_WORDS.issuperset(parts))


def _heading_words(heading: str) -> list[str]:
    """The words of a heading: "OrgDefinedId" has three, and "Roll#" is "roll number"."""
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])|[°º]", " ", heading.replace("#", " number ")))


def _name_role(parts: list[str], terms: set[str]) -> Role | None:
    """Which part of the name a heading asks for. One that asks for both is the whole name."""
    named = bool(terms & (_NAME | _FIRST | _LAST))
    first = bool(terms & _FIRST) or (named and "first" in terms)
    last = bool(terms & _LAST) or (named and "last" in terms)
    # A bare "name" is the other half in "Cognome e nome", but not in "Family name".
    qualifiers = {"first", "given", "last", "family", "famille"}
    other_half = bool(terms & _NAME) and qualifiers.isdisjoint(parts)
    if first != last and not other_half:
        return "first" if first else "last"
    if terms & _MIDDLE and not first:
        return "middle"
    return "name" if named else None
