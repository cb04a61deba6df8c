import pytest

from rps_tui.errors import UserError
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


def read(text):
    roster = read_roster(text.encode())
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
        ("s1,Ann\ns2,Bo", "no heading says"),
        ("Identifier,Status\nParticipant 71,None", "anonymous.*roster with names"),
        ("Identifier,Full name\nParticipant 71,Participant 71", "anonymous"),
        ("Last Name,First Name,Email\nCher,,\nLee,Ann,al@uni.example", "line 2 has no id"),
        ("id,name\n7.3011E+11,Ann", "spreadsheet has shortened"),
        ("Lee,Ann,paid\nNome,Ida,paid\nKim,Bo,paid", "no heading says"),
        ("x" * 201, "limit is 200"),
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
