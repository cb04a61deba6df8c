import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_tui.errors import UserError
from rps_tui.homework.roster.columns import parse_chosen
from rps_tui.homework.roster.reader import read_roster

MOODLE = """\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade"
"Participant 4401","Zoë Ångström",zoe@uni.example,"No submission",,100.00
"Participant 4402","Wei Li",wl1@uni.example,"No submission",,100.00
"Participant 4403","Wei Li",wl2@uni.example,"No submission",,100.00
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Sampler (77)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"O'Neil, Ann Marie",5011,U1001,aoneil,Stats 1,
"Kim, Bo",5012,U1002,bkim,Stats 1,
"Student, Test",5099,,9f2c,Stats 1,
"""
SPLIT_CANVAS = """LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Sampler (77)
    Punti possibili,,,,,,10.00
Kim,Bo,5012,U1002,bkim,Stats 1,
Student,Test,5099,,9f2c,Stats 1,
"""
CLASSROOM = """Last Name,First Name,Email Address,Sampler
Date,,,2-Nov-26
,,Points,100
Class average,,,71
Lee,Ann,al@uni.example,
"""
MIDDLE = "No.,Surname,Forename,Middle name\n1,Lee,Ann,Marie\n2,Lee,Ann,Beth\n3,Khan,Sara,B"


def read(text, columns=""):
    roster = read_roster(text.encode(), chosen=parse_chosen(columns))
    return roster.id_heading, [(each.roster_id, each.name) for each in roster.students]


@pytest.mark.parametrize(
    ("text", "heading", "students"),
    [
        ("s1\r\n\r\ns2\r\n", "", [("s1", ""), ("s2", "")]),
        ("Ann Lee\nBo Kim", "", [("Ann Lee", "Ann Lee"), ("Bo Kim", "Bo Kim")]),
        ("Lee, Ann\nKim, Bo", "", [("Lee, Ann", "Lee, Ann"), ("Kim, Bo", "Kim, Bo")]),
        ("Name\nAnn Lee", "Name", [("Ann Lee", "Ann Lee")]),
        ("Stats 1\n\nname;id\nAnn Lee;007\nBo;8", "id", [("007", "Ann Lee"), ("8", "Bo")]),
        ("Cognome,Nome,Matricola\nNeri,Ugo,123", "Matricola", [("123", "Ugo Neri")]),
        ("First name,Surname\nAnn,Lee", "First name Surname", [("Ann Lee", "Ann Lee")]),
        ("ID number,Email\n1,a@b.c\n,d@b.c", "Email", [("a@b.c", ""), ("d@b.c", "")]),
        ("id,name\n12.0,Ann\nTotal,1", "id", [("12", "Ann")]),
        ("id;name\n552.000;Ann\n552001.000;Bo", "id", [("552.000", "Ann"), ("552001", "Bo")]),
        ("Student #,Surname,Forename\n7,Lee,Ann", "Student #", [("7", "Ann Lee")]),
        ("Family Name;Given Names;ID\nLee;Ann Marie;7", "ID", [("7", "Ann Marie Lee")]),
        ("Student Last Name,Student First Name,ID\nLee,Ann,7", "ID", [("7", "Ann Lee")]),
        ("Name,Group\nAnn Lee,Red", "Name", [("Ann Lee", "Ann Lee")]),
        (
            "ID,First,Middle,Last\n7,Ann,M,Lee\n8,Bo,,Kim",
            "ID",
            [("7", "Ann M Lee"), ("8", "Bo Kim")],
        ),
        ("sep=;\nLee;Ann\nKim;Bo", "", [("Lee, Ann", "Lee, Ann"), ("Kim, Bo", "Kim, Bo")]),
        ("sep=,\ns1\ns2", "", [("s1", ""), ("s2", "")]),
        (CLASSROOM, "Email Address", [("al@uni.example", "Ann Lee")]),
        (SPLIT_CANVAS, "ID", [("5012", "Bo Kim")]),
        (CANVAS, "ID", [("5011", "O'Neil, Ann Marie"), ("5012", "Kim, Bo")]),
    ],
)
def test_rosters_as_people_have_them(text, heading, students):
    assert read(text) == (heading, students)


@pytest.mark.parametrize("word", ["Participant ", "Partecipante ", "Teilnehmer/in"])
def test_moodles_participants_in_any_language(word):
    students = read_roster(MOODLE.replace("Participant ", word).encode()).students
    assert [each.participant for each in students] == ["4401", "4402", "4403"]
    assert students[0].aliases == ("zoe@uni.example",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no students"),
        ("id,name\n", "no students"),
        ("Ann\nBo\nANN", "lines 1 and 3"),
        ("a/b\na_b", "lines 1 and 2"),
        ("Ann\n..", "line 2 has no id"),
        ("id,name\n1,Ann\n,Bo", "line 3 has no id"),
        ("Kennziffer,Person\n7301,Ann Lee", "no heading says.*--columns"),
        ("Ann Lee,71\nBo Kim,85", "no heading says"),
        ("Ann Lee a@b.c; Bo Kim d@b.c", "a line of their own"),
        ("Identifier,Status\nParticipant 71,None", "anonymous.*roster with names"),
        ("Identifier,Full name\nParticipant 71,Participant 71", "anonymous"),
        ("Last Name,First Name,Email\nCher,,\nLee,Ann,al@uni.example", "line 2 has no id"),
        ("id,name\n7.3011E+11,Ann", "spreadsheet has shortened"),
        ("Lee,Ann,paid\nNome,Ida,paid\nKim,Bo,paid", "no heading says"),
        ("x" * 201, "limit is 200"),
        ("x " * 400_000 + "1", "limit is 200"),
        ("\n".join(f"s{i}" for i in range(1_001)), "limit is 1,000"),
    ],
    ids=lambda value: value[:16],
)
def test_a_doubtful_roster_is_refused_with_its_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("name", "at"), [("Last, James", 0), ("Last, James", 1), ("Nome, Ida", 1), ("Summe, Eva", 2)]
)
def test_a_name_is_not_taken_for_a_heading_or_a_total(name, at):
    names = ["Lee, Ann", "Kim, Bo"]
    names.insert(at, name)
    assert read("\n".join(names)) == ("", [(each, each) for each in names])


@pytest.mark.parametrize(
    "heading",
    [
        *("Student ID Number", "NetID", "NETID", "Roll No", "Roll#", "Matr.-Nr.", "OrgDefinedId"),
        *("Banner ID", "Reg. No.", "N° étudiant", "What is your student ID?", "SID", "User name"),
    ],
)
def test_a_heading_of_ids_is_known_by_a_word_in_it(heading):
    assert read(f"Name,{heading}\nAnn Lee,7301") == (heading, [("7301", "Ann Lee")])
    assert read(f"{heading}\n7301") == (heading, [("7301", "")])


@pytest.mark.parametrize(
    ("headings", "cells", "name"),
    [
        ("lname;fname", "Lee;Ann", "Ann Lee"),
        ("Name;fname", "Lee;Ann", "Ann Lee"),
        ("Name;lname", "Ann;Lee", "Ann Lee"),
        ("Your family name;Your first name(s)", "Lee;Ann", "Ann Lee"),
        ("Cognome e nome", "Lee Ann", "Lee Ann"),
        ("Name (Last, First)", "Lee, Ann", "Lee, Ann"),
        ("Father's name;Name of the student", "Al Lee;Ann Lee", "Ann Lee"),
        ("Preferred first name;First name;Surname", "Annie;Ann;Lee", "Ann Lee"),
    ],
)
def test_a_heading_of_names_is_known_by_a_word_in_it(headings, cells, name):
    assert read(f"id;{headings}\n7;{cells}") == ("id", [("7", name)])


def test_columns_about_something_else_are_not_used():
    others = "Course ID,Parent email,Phone number,Room No,Group name,Email sent,Site ID,Last access"
    rows = [f"Ann Lee{n},a{n}@uni.example,C{n},p{n}@b.c,555{n},{n},G{n},y{n},9,x" for n in "ab"]
    roster = read_roster("\n".join([f"Name,University e-mail,{others}", *rows]).encode())
    assert roster.used == {
        "id": ["University e-mail"],
        "name": ["Name"],
        "email": ["University e-mail"],
    }
    assert roster.unused == tuple(others.split(","))
    assert [each.aliases for each in roster.students] == [(), ()]


@pytest.mark.parametrize(
    "line",
    [
        *("7301 Ann Lee", "7301 - Ann Lee", "7301: Ann Lee", "7301\tAnn Lee", "7301,Ann Lee"),
        *("Ann Lee 7301", "Ann Lee (7301)", "Ann Lee;7301", "1. 7301 Ann Lee"),
        *("7301 Ann Lee <al@b.c>", "Ann Lee, al@b.c, 7301"),
    ],
)
def test_a_line_with_an_id_and_a_name(line):
    assert read(line) == ("", [("7301", "Ann Lee")])


@pytest.mark.parametrize(
    "line", ["Ann Lee <al@b.c>", '"Ann Lee" <al@b.c>', "Ann Lee (al@b.c)", "al@b.c Ann Lee"]
)
def test_a_line_with_an_address_and_a_name(line):
    assert read(line) == ("", [("al@b.c", "Ann Lee")])


@pytest.mark.parametrize("line", ["Wei Li 2", "Student 1001", "AB 12345", "12345 AB", "Sid"])
def test_a_line_that_is_one_id_stays_whole(line):
    assert [roster_id for roster_id, _ in read(f"Bo\n{line}\nCy")[1]] == ["Bo", line, "Cy"]


@pytest.mark.parametrize(
    ("last", "is_student"),
    [
        *(("Data,Tom,7302,2026-01-05", True), ("Total,Tom,8,", True), ("Data,,7302,", True)),
        *(("Total,,2,", False), ("Total: 2 students", False), ("Average,,,71.5", False)),
    ],
)
def test_a_row_of_totals_is_told_from_a_surname(last, is_student):
    roster = read_roster(f"Surname,Forename,ID,Enrolled\nLee,Ann,7301,\n{last}".encode())
    assert len(roster.students) == 1 + is_student
    assert [row.line for row in roster.skipped] == ([] if is_student else [3])


@pytest.mark.parametrize(
    ("text", "columns", "heading"),
    [
        ("Stats 1\nKennziffer,Person\n7,Ann Lee", "id=kennziffer, name=Person", "Kennziffer"),
        ("Kennziffer,Person\n7,Ann Lee", "id=1,name=2", "Kennziffer"),
        ("Ann,Lee,7,paid", "id=3,name=1,name=2", "column 3"),
        ('ID,Seat,"Who, exactly"\n99,7,Ann Lee', "name=Who, exactly,id=Seat", "Seat"),
    ],
)
def test_columns_may_be_chosen(text, columns, heading):
    assert read(text, columns) == (heading, [("7", "Ann Lee")])


@pytest.mark.parametrize(
    ("columns", "cause"),
    [("id=Seat", "The columns are 'ID', 'Name'"), ("id=3", "1 to 2"), ("seat=1", "takes id=H")],
)
def test_a_column_that_is_not_there_is_refused(columns, cause):
    with pytest.raises(UserError, match=cause):
        read("ID,Name\n7,Ann Lee", columns)


PIECES = ["id", "name", "Section", "Student", "NetID", "fname", "Total", "Ann", "7301", "<a@b.c>"]
PIECES += ',,;\n\n\n" '


@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(["", "", "id=1", "id=2,name=1", "name=name", "email=Ann"]),
)
def test_any_text_gives_students_or_our_own_error(text, columns):
    try:
        _, students = read(text, columns)
    except UserError:
        return
    assert students
    assert all(roster_id for roster_id, _ in students)


@pytest.mark.parametrize(
    "text",
    [
        "Lee, Ann <al@uni.example>; Bo Kim (Maths) <bk@uni.example>; "
        "cd@uni.example <cd@uni.example>",
        'To: "Lee, Ann" <al@uni.example>, Bo Kim <bk@uni.example>,\nCc: cd@uni.example\n',
    ],
)
def test_recipients_copied_from_a_mail_program(text):
    people = [("al@uni.example", "Lee, Ann"), ("bk@uni.example", "Bo Kim"), ("cd@uni.example", "")]
    assert read(text) == ("", people)


def test_addresses_on_one_line():
    assert read("al@uni.example; bk@uni.example")[1] == [
        ("al@uni.example", ""),
        ("bk@uni.example", ""),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "7301,Lee,Ann,al@uni.example,3.2\n7302,Kim,Bo,bk@uni.example,2.1",
        "al@uni.example,ann@home.example\nbk@uni.example,bo@home.example",
    ],
)
def test_no_cell_of_a_table_without_headings_is_dropped_or_guessed(text):
    with pytest.raises(UserError, match="no heading says which is the id"):
        read(text)


def test_a_private_address_is_not_used():
    text = "Name,Personal Email,Uni Email,Personal ID\nAnn Lee,ann@home.example,al@uni.example,99"
    assert read_roster(text.encode()).unused == ("Personal Email", "Personal ID")
