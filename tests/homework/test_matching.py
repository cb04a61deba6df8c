import pytest

from rps_tui.homework.homework_file import SetGame
from rps_tui.homework.matching import Matcher, may_hold_draws
from rps_tui.homework.roster import read_roster
from tests.homework.test_roster import CANVAS, MOODLE

NAMES = "Ann\nAnn Lee\nBo Kim\ns1\ns12\n3\n20417"


@pytest.mark.parametrize(
    ("roster", "path", "ids"),
    [
        (NAMES, "draws-ann.csv", ["Ann"]),
        (NAMES, "LEE_ann/out.csv", ["Ann Lee"]),
        (NAMES, "AnnLee (3).csv", ["Ann Lee"]),
        (NAMES, "joanna.csv", []),
        (NAMES, "s12.csv", ["s12"]),
        (NAMES, "draws-s1-2.csv", ["s1"]),
        (NAMES, "draws20417.csv", ["20417"]),
        (NAMES, "draws-3.csv", ["3"]),
        (NAMES, "Homework 3/mine.csv", []),
        (NAMES, "s1/run_2024_0115_b.csv", ["s1"]),
        (NAMES, "s1/draws-Bo-Kim.csv", ["Bo Kim", "s1"]),
        (NAMES, "Bo Kim_20417_assignsubmission_file/draws.csv", ["Bo Kim"]),
        (NAMES, "Cy Oh_20417_assignsubmission_file_/draws-s1.csv", ["s1"]),
        (NAMES, "kimbo_LATE_7001_20417_draws.csv", ["Bo Kim"]),
        (MOODLE, "Wei Li_4403_assignsubmission_file/draws-4402.csv", ["4403"]),
        (MOODLE, "Participant_4401_assignsubmission_file_draws.csv", ["4401"]),
        (MOODLE, "Zoë Ångström_9999_assignsubmission_file/draws.csv", []),
        (MOODLE, "draws-Zoe\u0308-Angstrom.csv", ["4401"]),
        (MOODLE, "draws-Wei-Li.csv", ["4402", "4403"]),
        (MOODLE, "Wei Li/draws-wl2@uni.example.csv", ["4403"]),
        (CANVAS, "oneilannmarie_5011_88123_draws-1.csv", ["5011"]),
        (CANVAS, "newname_late_5012_5011_draws.csv", ["5012"]),
        (CANVAS, "newnina_105_88021_draws-5011.csv", []),
        (CANVAS, "studenttest_5099_88005_draws-Bo-Kim.csv", []),
        (CANVAS, "5012/newnina_105_88021_draws-5011.csv", ["5012"]),
        (MOODLE, "Nina New_9999_assignsubmission_file/draws-4401.csv", []),
        (NAMES, "Nina New_9999_assignsubmission_file/draws-Bo-Kim.csv", []),
        ("Søren Møller\nŁukasz Weiß", "draws-soren-moller.csv", ["Søren Møller"]),
        ("Søren Møller\nLukasz Weiss", "ŁUKASZ WEIß.csv", ["Lukasz Weiss"]),
        (CANVAS, "draws-u1002.csv", ["5012"]),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_path_fits_its_students(roster, path, ids):
    students = read_roster(roster.encode()).students
    games = [SetGame(each.participant or each.roster_id, each, "", 0, "") for each in students]
    assert sorted(Matcher(games).students(path)) == ids


def test_what_is_passed_over():
    passed = [
        "a/starter.R",
        "a.py",
        "a.PDF",
        "a/game.csv",
        "kimbo_1_234_game-1.csv",
        "a/Practice.csv",
    ]
    kept = ["a/draws.CSV", "draws-game.txt", "a.rds", "practice sheet 2/a.csv", "a/draws"]
    assert [path for path in passed + kept if may_hold_draws(path)] == kept
