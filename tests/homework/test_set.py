import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from rps_tui.analysis.fitting import fit
from rps_tui.homework import homework_file
from rps_tui.homework.checking import mistakes
from rps_tui.homework.games import distance
from rps_tui.homework.setting import lookup_key
from tests.homework.test_roster import MIDDLE, MOODLE

FIXTURE = Path(__file__).with_name("homework-v1.json")
LANGUAGES = [
    pytest.param("R", "Rscript", marks=pytest.mark.rscript),
    pytest.param("py", sys.executable, id="py"),
]


@pytest.fixture
def set_for(rps, folder):
    def run(roster, *flags, out="hw"):
        (folder / "roster.csv").write_text(roster, "utf-8")
        return rps("homework", "set", "roster.csv", "--out", out, *flags)

    return run


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def completed(starter, solution):
    """The starter script with the solution's three steps in place of its blanks."""
    steps = re.compile(r"# ---- The three steps.*# ---- The rest", re.DOTALL)
    solved = steps.search(solution.read_text("utf-8"))[0]
    return steps.sub(lambda _: solved, starter.read_text("utf-8"))


def run_script(program, path, text):
    path.write_text(text, "utf-8")
    return subprocess.run([program, path.name], cwd=path.parent, capture_output=True, text=True)


def test_each_game_is_its_own_and_shows_the_mistakes(set_for, folder):
    assert set_for("a\nb\nc\nd", "--seed", 1).code == 0
    homework = homework_file.load(folder / "hw")
    assert len({homework.practice, *(game.outcomes for game in homework.games)}) == 5
    assert len({game.change for game in homework.games}) > 1
    for game in homework.games:
        model = fit(game.outcomes, homework.prior)
        right = mistakes.right_target(model).pmf
        assert min(distance(right, each.pmf) for each in mistakes.exact_targets(model)) >= 0.1


def test_a_late_student_changes_nobody_elses_game(set_for, folder):
    set_for("Bo\nCy")
    (folder / "hw/students/Bo/assignment.html").write_text("edited", "utf-8")
    before = contents(folder / "hw/students")
    assert "1 new game: Al" in set_for("Al\ncy").out
    after = contents(folder / "hw/students")
    assert before.items() < after.items()
    assert [game.id for game in homework_file.load(folder / "hw").games] == ["Bo", "Cy", "Al"]
    for flag in ("--seed", "--d1"):
        refused = set_for("Di", flag, 7)
        assert (refused.code, flag in refused.err) == (2, True)


def test_another_kind_of_roster_keeps_each_students_game(set_for, folder):
    set_for("Ångström, Zoë\nWei Li\nAl Gone")
    before = homework_file.load(folder / "hw").games
    out = set_for(MOODLE.rpartition('"Participant 4403')[0]).out
    assert "0 new games" in out
    assert "no longer on the roster: Al Gone\n" in out
    assert "1 new game: Wei Li (4403)" in set_for(MOODLE).out
    assert "0 new games" in set_for("zoe@uni.example").out
    after = homework_file.load(folder / "hw").games
    assert [(each.id, each.outcomes) for each in after[:3]] == [(g.id, g.outcomes) for g in before]
    assert [each.student.participant for each in after] == ["4401", "4402", "", "4403"]


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("Wei Li", MOODLE, "Wei Li (4402) or Wei Li (4403)"),
        ("s1", MOODLE, "another kind of roster"),
        ("s1", "Bo Kim", "another kind of roster"),
        ("id,name\n1,Bo Kim", "id,name\n2,Bo Kim", "Bo Kim (2) on this roster is Bo Kim (1)"),
    ],
    ids=range(4),
)
def test_a_roster_that_may_repeat_a_student_is_refused(set_for, folder, first, second, cause):
    set_for(first)
    before = contents(folder / "hw")
    refused = set_for(second)
    assert (refused.code, cause in refused.err) == (2, True)
    assert contents(folder / "hw") == before


@pytest.mark.parametrize(("suffix", "program"), LANGUAGES)
def test_the_self_test_finds_one_round_miscounted(set_for, rps, folder, suffix, program):
    set_for("Søren Weiß", "--seed", 2)
    assert "saves yours as game.csv" in rps("check", "hw/instructor/games.csv", "d.csv").err
    solution = folder / f"hw/instructor/solution.{suffix}"
    text = solution.read_text("utf-8").replace("20000", "20")
    assert 'student_id = "Soren-Weiss"' in text.replace("<-", "=")
    text = text.replace("y[k:]", "y[k + 1:]").replace("seq_along(y) > k", "(k + 1):length(y)")
    out = run_script(program, solution, text).stdout
    assert f"Step 2 is wrong at k = {100 if suffix == 'R' else 99}:" in out
    assert "Step 1" not in out
    saved, given = folder / "hw/instructor/game.csv", folder / "hw/students/Soren-Weiss/game.csv"
    assert saved.read_text("utf-8") == given.read_text("utf-8")


@pytest.mark.parametrize(("encoding", "shown"), [("utf-8", "李伟"), ("cp1252", "??")])
def test_the_python_script_prints_the_files_name(set_for, folder, monkeypatch, encoding, shown):
    set_for("李伟")
    monkeypatch.setenv("PYTHONIOENCODING", encoding)
    text = (folder / "hw/instructor/solution.py").read_text("utf-8").replace("20000", "20")
    script = folder / "hw/instructor/short.py"
    script.write_text(text.partition("# ---- Self-test")[0], "utf-8")
    out = subprocess.run([sys.executable, script], capture_output=True, encoding=encoding).stdout
    assert f"Saved draws-{shown}.csv:" in out


NUMBERED = "Number,Name\n1,Ann Lee\n2,Cy Oh\n3,Di Wu"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (NUMBERED, "Number,Name\n1,Ann Lee\n2,Bo Kim\n3,Cy Oh\n4,Di Wu"),
        (NUMBERED, "Number,Name\n1,Ann Lee\n2,Cy Oh\n3,Da Vi\n4,Di Wu"),
        (NUMBERED, "Number,Name\n1,Ann Lee\n2,Wu Di"),
        ("Number,Email\n1,a@b.c\n2,d@b.c", "Number,Email\n2,a@b.c\n1,d@b.c"),
    ],
    ids=["sorted in", "last moved", "one removed", "addresses"],
)
def test_a_renumbered_roster_is_refused(set_for, folder, first, second):
    set_for(first)
    before = contents(folder / "hw")
    refused = set_for(second)
    assert (refused.code, "would get one another's" in refused.err) == (2, True)
    assert contents(folder / "hw") == before


def test_a_name_may_be_corrected_and_a_namesake_added(set_for, folder):
    set_for("Number,Name\n1,Wei Li\n2,Wei Li")
    assert "1 new game: Wei Lin (3)" in set_for("Number,Name\n1,Wei Lin\n2,Wei Li\n3,Wei Lin").out
    assert homework_file.load(folder / "hw").games[0].student.name == "Wei Lin"


def games(folder):
    return homework_file.load(folder / "hw").games


def looked_up(folder, typed):
    """What a starter finds in the class's zip."""
    with ZipFile(folder / "hw/for-the-class.zip") as archive:
        rows = dict(line.split(",") for line in archive.read("games.csv").decode().split())
    return rows.get(str(lookup_key(typed)))


@pytest.mark.parametrize(
    ("first", "second", "both", "name"),
    [
        (
            "id,name\n2,Tom B Brown",
            "id,name\n2,Zoe B Young",
            "id,name\n2,Tom B Brown\n3,Zoe B Young",
            "Zoe B Young",
        ),
        ("Jon Smith", "John Smith", "Jon Smith\nJohn Smith", "John Smith"),
        ("Name\nSmith, Katy", "Name\nCathy Smith", "Name\nSmith, Katy\nCathy Smith", "Cathy Smith"),
        ("Ann Marie Lee", "id,name\n5,Ann Lee", "id,name\n4,Ann Marie Lee\n5,Ann Lee", "Ann Lee"),
    ],
    ids=range(4),
)
def test_a_name_in_doubt_is_asked_about_and_both_answers_work(
    set_for, folder, first, second, both, name
):
    set_for(first)
    shutil.copytree(folder / "hw", folder / "two")
    before, (game,) = contents(folder / "hw"), games(folder)
    refused = set_for(second)
    assert (refused.code, f"{game.student} before, and {name}" in refused.err) == (2, True)
    assert contents(folder / "hw") == before
    assert f"1 new game: {name}" in set_for(both, out="two").out
    assert f"Corrected {game.student.name} to {name}" in set_for(second, "--renamed").out
    assert "0 new games" in set_for(second).out
    assert looked_up(folder, name) == looked_up(folder, game.student.name) == game.outcomes


def test_a_table_may_follow_a_list_in_which_a_name_was_corrected(set_for):
    set_for("Jon")
    set_for("John", "--renamed")
    assert "0 new games" in set_for("id,name\n1,John").out


def test_another_middle_name_may_be_another_student(set_for):
    set_for("First name,Middle name,Surname\nAnn,Marie,Lee")
    refused = set_for("First name,Middle name,Surname\nAnn,Beth,Lee")
    assert "Ann Marie Lee before, and Ann Beth Lee now" in refused.err


def test_a_corrected_name_is_printed_and_the_old_one_still_counts(set_for, rps, folder):
    set_for("id,name\n501,Jon Smith")
    assert "Corrected Jon Smith to John Smith (501)" in set_for("id,name\n501,John Smith").out
    assert "Corrected" not in set_for("id,name\n501,John Smith").out
    assert looked_up(folder, "Smith, Jon") == games(folder)[0].outcomes
    (folder / "in").mkdir()
    (folder / "in/draws-Jon-Smith.csv").write_text("k\n1\n", "utf-8")
    marks = rps("homework", "mark", "hw", "in", "--out", "marks", "--json").json
    assert marks["students"][0]["file"] == "draws-Jon-Smith.csv"


@pytest.mark.parametrize(
    ("heading", "ids"), [("Surname", "Lee\nKhan"), ("Forename Surname", "Ann Lee\nSara Khan")]
)
def test_ids_stay_in_the_columns_that_release_2_took_them_from(set_for, folder, heading, ids):
    set_for(ids)
    record = folder / "hw" / homework_file.PLACE
    record.write_text(json.dumps(json.loads(record.read_bytes()) | {"id_heading": heading}))
    before = games(folder)
    assert "1 new game: Beth Roe" in set_for(MIDDLE.replace("Lee,Ann,Beth", "Roe,Beth,")).out
    assert [looked_up(folder, name) for name in ("Ann Marie Lee", "Sara Khan")] == [
        game.outcomes for game in before
    ]
    assert f'has the column "{heading}"' in " ".join(set_for("id,name\n1,Al").err.split())


def test_the_columns_are_listed_and_only_those_used_reach_the_zip(set_for, folder):
    roster = "Seat,Who,Email,Phone\n7301,Ann Lee,al@b.c,5550001\nTotal,,,1"
    out = set_for(roster, "--columns", "id=Seat,name=Who").out
    assert 'Columns used: "Seat" for the id; "Who" for the name.' in out
    assert 'Columns not used: "Email", "Phone".' in out
    assert "Skipped line 3" in out
    found = [bool(looked_up(folder, text)) for text in ("7301", "Ann Lee", "al@b.c", "5550001")]
    assert found == [True, True, False, False]
    assert "0 new games" in set_for(roster).out


@pytest.mark.parametrize(("first", "second"), [("0552001", "552001"), ("552001", "00552001")])
def test_leading_zeros_do_not_matter(set_for, rps, folder, first, second):
    set_for(f"id,name\n{first},Ann Lee")
    assert looked_up(folder, second) == games(folder)[0].outcomes
    (folder / "in").mkdir()
    (folder / f"in/draws-{second}.csv").write_text("k\n1\n", "utf-8")
    assert rps("homework", "mark", "hw", "in", "--out", "m", "--json").json["students"][0]["file"]
    assert "0 new games" in set_for(f"id,name\n{second},Ann Lee").out
    assert [(game.id, game.student.roster_id) for game in games(folder)] == [(first, first)]


def test_an_id_that_was_set_without_its_thousands_keeps_its_game(set_for, folder):
    set_for("id;name\n552;Ann Lee")
    assert "0 new games" in set_for("id;name\n552.000;Ann Lee").out
    assert [game.id for game in games(folder)] == ["552"]


def test_ids_that_differ_only_in_zeros_keep_their_own_games(set_for, folder):
    set_for("07")
    assert "1 new game: 007" in set_for("07\n007").out
    assert [looked_up(folder, typed) for typed in ("07", "007", "7")] == [
        *(game.outcomes for game in games(folder)),
        "shared",
    ]


@pytest.mark.parametrize("listed", ["'", "\u2019"])
def test_either_apostrophe_finds_the_game(set_for, folder, listed):
    set_for(f"Zoë O{listed}Neil")
    for typed in ("Zoë O'Neil", "zoe o\u2019neil", "ZOË O\u2019NEIL"):
        assert looked_up(folder, typed) == games(folder)[0].outcomes


def test_every_new_student_is_listed_so_that_a_title_is_seen(set_for):
    lines = ["Stats 101 class list", *"abcdef"]
    assert f"Set 7 new games: {'; '.join(lines)}" in set_for("\n".join(lines)).out


@pytest.mark.rscript
def test_a_wrong_id_saves_and_passes_nothing_in_a_console_that_runs_on(set_for, folder):
    set_for("Bo")
    text = (folder / "hw/instructor/solution.R").read_text("utf-8").replace('"Bo"', '"Al"')
    runs_on = 'options(error = expression(NULL)); game <- rep("A", 100)\n'
    ran = run_script("Rscript", folder / "hw/instructor/solution.R", runs_on + text)
    assert "No game was found for 'Al'" in ran.stderr
    assert ran.stdout == ""
    assert not list(folder.rglob("draws-*"))


@pytest.mark.parametrize(("suffix", "program"), LANGUAGES)
def test_a_folder_and_starters_of_release_2_are_still_marked(set_for, rps, folder, suffix, program):
    shutil.unpack_archive(FIXTURE.with_name("set-by-2.0.zip"), folder / "hw")
    shutil.unpack_archive(folder / "hw/for-the-class.zip", folder / "in/home")
    shutil.copytree(folder / "hw/students/730111", folder / "in/own")
    for starter in folder.glob(f"in/*/starter.{suffix}"):
        text = completed(starter, folder / f"hw/instructor/solution.{suffix}")
        text = text.replace("default_rng()", "default_rng(0)").replace(
            "d1 <- ", "set.seed(0); d1 <- "
        )
        text = text.replace('""  # Your', '"sokafor@uni.example"  # Your').replace("20000", "5000")
        assert "Saved" in run_script(program, starter, text.partition("# ---- Self-test")[0]).stdout
    marks = rps("homework", "mark", "hw", "in", "--out", "marks", "--json").json["students"]
    assert [each["result"] for each in marks] == ["agrees", "agrees"]

    roster = "Student Number,Surname,Forename\n730111,Reed,Nina\n730112,Okafor,Sam"
    assert "0 new games" in set_for(roster).out
    set_for(roster, "--seed", 1, out="again")
    kept, again = (homework_file.load(folder / name).games for name in ("hw", "again"))
    assert [game.outcomes for game in kept] == [game.outcomes for game in again]


def test_a_seed_repeats_the_folder_and_no_seed_does_not(set_for, folder):
    for out, flags in (("a", ["--seed", 0]), ("b", ["--seed", 0]), ("c", []), ("d", [])):
        set_for("Bo", *flags, out=out)
    assert contents(folder / "a") == contents(folder / "b")
    assert contents(folder / "c/students") != contents(folder / "d/students")


def test_nothing_handed_out_holds_a_secret_or_a_classmate(set_for, folder):
    set_for(MOODLE)
    seed = str(homework_file.load(folder / "hw").seed)
    with ZipFile(folder / "hw/for-the-class.zip") as archive:
        for_all = {name: archive.read(name) for name in archive.namelist()}
    own = contents(folder / "hw/students/4402")
    assert set(own) ^ set(for_all) == {"game.csv", "games.csv"}
    assert re.fullmatch(rb"round,outcome\n(\d+,[AXB]\n){100}", own["game.csv"])
    assert re.fullmatch(rb"key,outcomes\n(\d+,([AXB]{100}|shared)\n)+", for_all["games.csv"])
    for data in [*own.values(), *for_all.values()]:
        for secret in (seed, "I1,", "I2,", "zoe", "Wei", "rgamma", "rng.dirichlet", "log_weights"):
            assert secret.encode() not in data


def test_a_roster_never_chooses_a_path(set_for, folder):
    ids = [
        "../../up",
        "con",
        "NUL.txt",
        "C:\\x",
        'q"; quit()',
        "id-con",
        "李伟",
        "x" * 99,
        "x" * 98,
    ]
    assert set_for("\n".join(["id", *ids])).code == 0
    assert {path.name for path in folder.iterdir()} == {"hw", "roster.csv"}
    assert {path.name for path in (folder / "hw/students").iterdir()} == {
        *("up", "id-con", "id-NUL.txt", "C-x", "q-quit", "id-con-2", "李伟"),
        *("x" * 50, "x" * 50 + "-2"),
    }


@pytest.mark.parametrize(("suffix", "program"), LANGUAGES)
def test_a_completed_starter_passes_its_self_test_and_is_marked_right(
    set_for, rps, folder, suffix, program
):
    set_for("Ann Lee", "--seed", 2)
    starter = folder / f"hw/students/Ann-Lee/starter.{suffix}"
    blank = run_script(program, starter, starter.read_text("utf-8"))
    assert "Step 1 is still to be written" in blank.stderr
    text = completed(starter, folder / f"hw/instructor/solution.{suffix}")
    text = text.replace("default_rng()", "default_rng(0)").replace("d1 <- ", "set.seed(0); d1 <- ")
    assert "Self-test passed" in run_script(program, starter, text).stdout
    marks = rps("homework", "mark", "hw", "hw/students", "--out", "marks", "--json").json
    assert [(each["file"], each["result"]) for each in marks["students"]] == [
        ("Ann-Lee/draws-Ann-Lee.csv", "agrees")
    ]
    assert marks["unmatched"] == []


@pytest.mark.parametrize(("suffix", "program"), LANGUAGES)
def test_the_class_zip_picks_the_game_by_id_and_the_self_test_can_fail(
    set_for, rps, folder, suffix, program
):
    set_for(MOODLE, "--seed", 3)
    shutil.unpack_archive(folder / "hw/for-the-class.zip", folder / "home")
    starter = folder / f"home/starter.{suffix}"
    text = completed(starter, folder / f"hw/instructor/solution.{suffix}")
    text = text.replace("20000", "4000").replace("d2 / 3 + c2", "d1 / 3 + c2")
    text += '\ncat(game, sep = "")' if suffix == "R" else "\nprint(game)"

    def as_student(typed):
        return run_script(program, starter, text.replace('""  # Your', f'"{typed}"  # Your'))

    assert "No game was found for" in as_student("Nobody").stderr
    assert "More than one student" in as_student("Wei Li").stderr
    out = as_student("WL2@uni.example").stdout
    assert homework_file.load(folder / "hw").games[2].outcomes in out
    assert "Self-test FAILED" in out
    marks = rps("homework", "mark", "hw", "home", "--out", "marks", "--json").json["students"]
    assert [each["result"] for each in marks] == ["missing", "missing", "disagrees"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record.update(version=2), "from a newer rps-tui"),
        (lambda record: record.pop("prior"), "missing required field `prior`"),
        (lambda record: record["prior"].update(v="x"), "damaged"),
        (lambda record: record["games"][0].update(id="../x"), "damaged"),
        (lambda record: record["games"][0].update(outcomes="AXQ"), "damaged"),
        (lambda record: record["games"][0]["student"].update(participant="/"), "damaged"),
        (lambda record: record["games"].append(None), "damaged"),
    ],
)
def test_a_newer_or_damaged_folder_is_refused_by_name(set_for, rps, folder, change, cause):
    record = json.loads(FIXTURE.read_bytes())
    change(record)
    (folder / "hw/instructor").mkdir(parents=True)
    (folder / "hw/instructor/homework.json").write_text(json.dumps(record), "utf-8")
    before = contents(folder / "hw")
    for result in (set_for("Al"), rps("homework", "mark", "hw", "hw", "--out", "marks")):
        assert result.code == 2
        assert "homework.json" in result.err
        assert cause in result.err
    assert contents(folder / "hw") == before


def test_games_without_their_record_are_not_replaced(set_for, folder):
    (folder / "hw/students").mkdir(parents=True)
    assert "homework.json is missing" in set_for("Al").err
