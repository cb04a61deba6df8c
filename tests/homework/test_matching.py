import pytest

from rps_tui.homework.homework_file import SetGame
from rps_tui.homework.roster.reader import read_roster
from rps_tui.homework.submissions.listing import Submitted
from rps_tui.homework.submissions.matching import sort_files
from rps_tui.homework.submissions.uploads import split_path
from tests.homework.test_roster import CANVAS, MIDDLE, MOODLE

NAMES = "Ann\nAnn Lee\nBo Kim\ns1\ns12\n3\n20417"
NUMBERED = "Number,Name\n1,Ann Adams\n2,Bo Kim\n2026,Cy Young"
LONG_NAMES = "id,name\n7301,Nina Maria Reed\n7302,Sam Okafor\n7303,Robert Smith\n7304,Jo Smith"
USERNAMES = "Last Name,First Name,Username\nReed,Nina,nreed\nOkafor,Sam,s_okafor"
ATTEMPT = "attempt_2026-10-01-12-00-00"


def sort(roster, paths):
    students = read_roster(roster.encode()).students
    games = [SetGame(each.participant or each.roster_id, each, "", 0, "") for each in students]
    return sort_files(games, [Submitted(path, (), bytes) for path in paths])


def owners(roster, paths):
    """Each path's student, or the cause for which it is listed."""
    found = sort(roster, paths)
    given = {file.path: id_ for id_, files in found.by_student.items() for file, _ in files}
    return [(given | found.unmatched)[path] for path in paths]


def moodle(name, number, file):
    return f"{name}_{number}_assignsubmission_file/{file}"


@pytest.mark.parametrize(
    ("roster", "path", "owner"),
    [
        (NAMES, "draws-ann.csv", "Ann"),
        (NAMES, "LEE_ann/out.csv", "Ann Lee"),
        (NAMES, "AnnLee (3).csv", "Ann Lee"),
        (NAMES, "joanna.csv", "fits nobody on the roster"),
        (NAMES, "s12.csv", "s12"),
        (NAMES, "draws-s1-2.csv", "s1"),
        (NAMES, "draws20417.csv", "20417"),
        (NAMES, "draws-3.csv", "3"),
        (NAMES, "draws-3-1.csv", "3"),
        (NAMES, "Homework 3/mine.csv", "fits nobody on the roster"),
        (NAMES, "s1/run_2024_0115_b.csv", "s1"),
        (NAMES, "s1/draws-Bo-Kim.csv", "fits Bo Kim and s1"),
        (NAMES, "draws-s1 - Bo Kim.csv", "fits Bo Kim and s1"),
        (NAMES, moodle("Bo Kim", 20417, "draws.csv"), "Bo Kim"),
        (NAMES, moodle("Cy Oh", 20417, "draws-s1.csv"), "s1"),
        (NAMES, "kimbo_LATE_7001_20417_draws.csv", "Bo Kim"),
        (NUMBERED, "hw_2_2026_Ann_Adams.csv", "1"),
        (NUMBERED, "draws_2_20000_Ann_Adams.csv", "1"),
        ("12-345-678\n12-345-679", "draws-12345678.csv", "12-345-678"),
        (NUMBERED, "Gibbs-Ann Adams.csv", "1"),
        (NUMBERED, "Stats-Ann-Adams_1.csv", "1"),
        (NUMBERED, "Mary-Ann Adams.csv", "fits nobody on the roster"),
        (NUMBERED, "Ann Adams-Smith.csv", "fits nobody on the roster"),
        (MOODLE, moodle("Wei Li", 4403, "draws-4402.csv"), "4403"),
        (MOODLE, "Participant_4401_assignsubmission_file_draws.csv", "4401"),
        (MOODLE, "draws-Zoe\u0308-Angstrom.csv", "4401"),
        (MOODLE, "draws-Wei-Li.csv", "fits Wei Li (4402) and Wei Li (4403)"),
        (MOODLE, "Wei Li/draws-wl2@uni.example.csv", "4403"),
        (CANVAS, "oneilannmarie_5011_88123_draws-1.csv", "5011"),
        (CANVAS, "newname_late_5012_5011_draws.csv", "5012"),
        (MIDDLE, "draws-Ann-Marie-Lee.csv", "Ann Marie Lee"),
        (MIDDLE, "draws-Ann-Lee.csv", "fits Ann Beth Lee and Ann Marie Lee"),
        (MIDDLE, moodle("Sara B Khan", 33, "draws.csv"), "Sara B Khan"),
        (MIDDLE, "khansara_4033_8801_draws.csv", "Sara B Khan"),
        (CANVAS, "draws-u1002.csv", "5012"),
        (LONG_NAMES, moodle("Nina Reed", 9100, "draws-7301.csv"), "7301"),
        (LONG_NAMES, "reednina_40111_880011_draws-7301-1.csv", "7301"),
        (LONG_NAMES, moodle("Participant", 501, "draws-7302.csv"), "7302"),
        (
            LONG_NAMES,
            moodle("Al New", 9, "a.csv"),
            "was uploaded by Al New (9), who is not on the roster",
        ),
        (USERNAMES, f"Practice 3_nreed_{ATTEMPT}_draws-s_okafor.csv", "nreed"),
        (USERNAMES, f"hw_3_s_okafor_{ATTEMPT}_out.csv", "s_okafor"),
        ("Søren Møller\nŁukasz Weiß", "draws-soren-moller.csv", "Søren Møller"),
        ("Søren Møller\nLukasz Weiss", "ŁUKASZ WEIß.csv", "Lukasz Weiss"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_path_finds_its_student_or_its_cause(roster, path, owner):
    assert owners(roster, [path]) == [owner]


@pytest.mark.parametrize(
    ("roster", "path"),
    [
        (LONG_NAMES, moodle("Nina Reed", 9100, "draws-7302.csv")),
        (LONG_NAMES, moodle("Bob Smith", 9100, "draws-7304.csv")),
        (LONG_NAMES, "reednina_40111_880011_draws-7302.csv"),
        (LONG_NAMES, f"Gibbs_nreed_{ATTEMPT}_draws-7302.csv"),
        (f"{LONG_NAMES}\n7305,Nina Reed", moodle("Nina Reed", 9100, "draws-7301.csv")),
    ],
)
def test_an_upload_under_another_form_of_a_name_never_goes_to_a_classmate(roster, path):
    assert list(sort(roster, [path]).unmatched) == [path]


def test_a_nickname_is_told_from_a_classmate_who_uploaded_too():
    paths = [moodle("Bob Smith", 1, "draws-7303.csv"), moodle("Jo Smith", 2, "a.csv")]
    assert owners(LONG_NAMES, paths) == ["7303", "7304"]
    assert "Bob Smith is not on the roster under that name" in sort(LONG_NAMES, paths).notes[0]


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("Ann Adams.csv", "Mary Ann Adams.csv"),
        ("hw2 Ann Adams final.csv", "Mary-Ann-Adams.csv"),
        ("draws-1.csv", "Ann Adams.csv"),
        (moodle("Ann Adams", 71, "a.csv"), "draws-1.csv"),
        (moodle("Ann Adams", 71, "a.csv"), moodle("Mary-Ann Adams", 72, "draws-1.csv")),
    ],
)
def test_a_later_rule_never_displaces_an_earlier_ones_file(own, other):
    cause = "fits Ann Adams (1), who has a file that is more surely theirs. Remove the wrong one"
    assert owners(NUMBERED, [own, other]) == ["1", cause]


def test_draws_sent_later_count_if_only_a_script_was_uploaded():
    assert owners(NUMBERED, [moodle("Ann Adams", 71, "a.R"), "draws-1.csv"]) == ["1", "1"]


def test_an_anonymous_download_goes_by_ids_unless_two_claim_one():
    files = [(1, "draws-7301.csv"), (1, "again.csv"), (2, "draws-7302.csv"), (3, "draws-7302.csv")]
    paths = [moodle("Participant", number, file) for number, file in files]
    contested = "fits Sam Okafor (7302), but so does another uploader's file. Remove the wrong one"
    assert owners(LONG_NAMES, paths) == ["7301", "7301", contested, contested]
    assert sort(LONG_NAMES, paths).moodle_numbers["7301"] == "1"
    assert sort(LONG_NAMES, paths).notes == []


@pytest.mark.parametrize(
    ("roster", "known", "stranger"),
    [
        (MOODLE, moodle("Wei Li", 4402, "a.csv"), moodle("Zoë Ångström", 9999, "a.csv")),
        (MOODLE, moodle("Wei Li", 4402, "a.csv"), moodle("Nina New", 9999, "draws-4401.csv")),
        (USERNAMES, f"HW_s_okafor_{ATTEMPT}_a.csv", f"HW_nreed5_{ATTEMPT}_Nina Reed.csv"),
        (CANVAS, "kimbo_5012_88001_a.csv", "newnina_105_88021_draws-5011.csv"),
    ],
)
def test_where_the_roster_has_the_uploaders_numbers_a_stranger_is_nobody(roster, known, stranger):
    assert owners(roster, [known, stranger])[1].endswith("who is not on the roster")


def test_one_number_that_fits_by_chance_makes_no_strangers_of_the_others():
    paths = [moodle("Sam Okafor", 1, "a.csv"), moodle("Jo Smith", 2, "a.csv"), "k_7301_5000_b.csv"]
    assert owners(LONG_NAMES, paths) == ["7302", "7304", "7301"]


def test_a_worksheet_of_another_assignment_is_named_and_names_decide():
    paths = [moodle("Zoë Ångström", 9001, "a.csv"), moodle("Wei Li", 9002, "draws-wl2.csv")]
    assert owners(MOODLE, paths) == ["4401", "4403"]
    found = sort(MOODLE, paths)
    assert "worksheet of another assignment" in found.notes[0]
    assert found.moodle_numbers == {"4401": "9001", "4403": "9002"}


def test_one_participant_number_that_fits_by_chance_is_not_believed():
    files = {9101: "draws-4401.csv", 4403: "draws-4402.csv", 9104: "a.csv"}
    paths = [moodle("Participant", number, file) for number, file in files.items()]
    assert owners(MOODLE, paths)[:2] == ["4401", "4402"]
    assert "worksheet of another assignment" in sort(MOODLE, paths).notes[0]
    assert "is named after another student" in sort(MOODLE, paths[1:2]).notes[0]


@pytest.mark.parametrize(
    ("path", "noted"),
    [
        ("Jo Smith Jones.csv", True),
        ("Jo Smith Chen draws.csv", True),
        ("draws-Jo-Smith-Jones.csv", True),
        ("seed 7304 run.csv", True),
        (moodle("Participant", 5, "Jo Smith Jones.csv"), True),
        (moodle("Jo Smith", 5, "Jo Smith Jones.csv"), False),
        ("draws-7304 - Jo Smith.csv", False),
        ("Jo Smith/my run.csv", False),
        ("hw2 smith_jo final.csv", False),
    ],
)
def test_a_match_among_other_words_is_noted(path, noted):
    note = f"{path} was matched to Jo Smith (7304) by a name or id among other words."
    assert owners(LONG_NAMES, [path]) == ["7304"]
    assert sort(LONG_NAMES, [path]).notes == [note] * noted


def test_what_is_skipped():
    passed = ["a/starter.R", "a.py", "a.PDF", "a/game.csv", "kimbo_100_234_game-1.csv"]
    passed += [f"Gibbs_nreed_{ATTEMPT}.txt"]
    kept = ["a/draws.CSV", "draws-game.txt", "a.rds", "Practice 2 - Bo.csv", "a/draws"]
    assert [path for path in passed + kept if split_path(path, ()).may_hold_draws] == kept


def test_a_short_id_is_known_after_draws_with_plain_words_beside_it():
    found = owners(NUMBERED, ["draws-2-fixed.csv", "hw-1.csv"])
    assert found == ["2", "fits nobody on the roster"]
