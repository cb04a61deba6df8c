import csv
import html
import io
import os
import re
import shutil
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

from rps_tui import limits
from rps_tui.analysis.fitting import fit
from rps_tui.homework import homework_file
from rps_tui.homework.draws.saving import HEADINGS
from rps_tui.homework.output import zipped
from rps_tui.homework.submissions import listing
from tests.homework.test_set import FIXTURE, LANGUAGES, contents, run_script

ZOE, WEI, OTHER_WEI, ODD = "4401", "4402", "4403", "4404"


@pytest.fixture
def homework(folder):
    """A folder of format version 1, which must open for ever."""
    (folder / "hw/instructor").mkdir(parents=True)
    shutil.copy(FIXTURE, folder / "hw/instructor/homework.json")
    return homework_file.load(folder / "hw")


@pytest.fixture
def draws(homework):
    def make(owner, shift=0, size=5_000):
        games = {game.id: game.outcomes for game in homework.games}
        pmf = fit(games.get(owner, homework.practice), homework.prior).k_pmf
        k = np.random.default_rng(0).choice(len(pmf), size, p=pmf) + 1 + shift
        return "\n".join(["k", *map(str, k)]).encode()

    return make


@pytest.fixture
def mark(rps, folder, homework):
    def run(files, *flags):
        (folder / "in.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
        return rps("homework", "mark", "hw", "in.zip", "--out", "marks", *flags)

    return run


def results(marked):
    assert marked.code == 0
    return [each["result"] for each in marked.json["students"]]


def table(folder):
    return list(csv.DictReader(io.StringIO((folder / "marks/marks.csv").read_text("utf-8-sig"))))


def page(folder, student):
    return (folder / f"marks/feedback/{student}.html").read_text("utf-8")


def test_moodles_zip_is_marked_and_answered(mark, draws, folder):
    out = mark(
        {
            "Zoë Ångström_4401_assignsubmission_file/draws.csv": draws(ZOE),
            "Zoë Ångström_4401_assignsubmission_file/starter.R": b"unlink('hw')",
            "Wei Li_4402_assignsubmission_file/out.txt": draws(WEI, shift=1),
            "Wei Li_4403_assignsubmission_file/draws.csv": draws(OTHER_WEI, size=30),
            "__MACOSX/._draws-4404.csv": b"\0",
            "stray.csv": draws(ODD),
        }
    ).out
    assert "4 students: agrees 1, disagrees 1, too few 1, missing 1" in out
    assert "1  k-too-high" in out
    assert "stray.csv fits nobody" in out
    assert "[red]" in out
    rows = table(folder)
    assert [rows[1][key] for key in ("Identifier", "result", "mistake")] == [
        *("Participant 4402", "disagrees", "k-too-high")
    ]
    assert [bool(row["what to do"]) for row in rows] == [False, True, True, True]
    assert rows[3]["name"].startswith("'=")
    assert "last round of the old strategy" in page(folder, WEI)
    assert "<b>" not in page(folder, ODD)
    with ZipFile(folder / "marks/moodle-feedback.zip") as archive:
        sent = {tuple(name.split("_", 4)[1:]): archive.read(name) for name in archive.namelist()}
    key = WEI, "assignsubmission", "file", "feedback.html"
    assert (len(sent), sent[key].decode()) == (4, page(folder, WEI))


def test_only_the_instructor_hears_whose_game_the_draws_fit(mark, draws, folder):
    name = "Wei Li_4402_assignsubmission_file/draws-zoe-4401.csv"
    student = mark({name: draws(ZOE)}, "--json").json["students"][1]
    assert (student["result"], student["fits"]) == ("disagrees", ZOE)
    assert table(folder)[1]["fits the game of"] == "Participant 4401"
    assert "a different game" in page(folder, WEI)
    assert not any(text in page(folder, WEI).lower() for text in ("zoe", "zoë", ZOE))


@pytest.mark.parametrize("name", ["from-angstrom.csv", "nina_new.csv", "draws.nina", "nina.R"])
def test_a_page_shows_no_file_name_or_cell_that_may_be_anothers(mark, folder, name):
    mark({f"Wei Li_4402_assignsubmission_file/{name}": "k\n1\n2\nZoë Ångström\n".encode()})
    assert not any(text in page(folder, WEI).lower() for text in ("ngstr", "nina"))
    assert name in str(table(folder)[1])


def test_two_uploaders_are_never_taken_for_one_student(mark, draws):
    files = {"angstromzoe_71_8801_a.csv": draws(ZOE), "angstromzoe_72_8802_a.csv": draws(WEI)}
    assert mark(files, "--json").json["unmatched"] == list(files)
    assert "another uploader" in " ".join(mark(files, "--force").out.split())


def test_every_file_is_accounted_for(mark, draws, folder):
    game = b"round,outcome\n1,A\n"
    files = {"4401/starter.R": b"", "draws-4401.csv": game, "x.pdf": b""}
    files |= {"4402/a.csv": draws(WEI), "4402/b.csv": game}
    assert mark(files, "--json").json["passed_over"] == sorted(set(files) - {"4402/a.csv"})
    assert table(folder)[0]["skipped"] == "4401/starter.R; draws-4401.csv"
    assert "skipped: starter.R, draws-4401.csv" in page(folder, ZOE)
    assert "Skipped starter.R, draws-4401.csv" in mark(files, "--force").out


def test_files_with_the_same_time_are_all_checked_and_the_tie_is_told(mark, draws, folder):
    out = mark({"4401/v9.csv": draws(ZOE), "4401/v10.csv": draws(ZOE, shift=1)}).out
    assert "The same time as 4401/v9.csv (agrees)" in out
    assert table(folder)[0]["file"] == "4401/v10.csv"
    assert "v9.csv (agrees)" in table(folder)[0]["tie"]
    assert "same time" in page(folder, ZOE)


def test_check_suggests_the_prior_flags_when_no_mistake_fits(rps, draws, homework, folder):
    (folder / "game.txt").write_text(homework.games[0].outcomes, "utf-8")
    (folder / "draws.csv").write_bytes(draws(ZOE))
    assert "--kmax" not in rps("check", "game.txt", "draws.csv").out
    assert "--kmax" in rps("check", "game.txt", "draws.csv", "--m", 10, "--v", 20).out


def test_the_newest_draws_of_the_students_own_game_are_marked(rps, draws, folder):
    files = {
        "b.csv": draws(ZOE, shift=1),
        "a.csv": draws(ZOE),
        "test.csv": draws("practice"),
        "notes.txt": b"Sorry it is late.",
        "my data.csv": b"round,outcome\n1,A\n",
    }
    (folder / "in/4401").mkdir(parents=True)
    for age, (name, data) in enumerate(files.items()):
        (folder / "in/4401" / name).write_bytes(data)
        os.utime(folder / "in/4401" / name, (1e9 + age, 1e9 + age))
    out = " ".join(rps("homework", "mark", "hw", "in", "--out", "in/marks").out.split())
    assert "agrees 1" in out
    assert "Marked: 4401/a.csv Not marked:" in out
    again = rps("homework", "mark", "hw", "in", "--out", "in/marks")
    assert (again.code, "--force" in again.err) == (2, True)
    again = rps("homework", "mark", "hw", "in", "--out", "in/marks", "--force", "--json")
    assert again.json["unmatched"] == []


@pytest.mark.parametrize("later", ["summary.csv", "practice.csv"])
def test_a_later_summary_or_practice_run_is_not_marked_in_place_of_the_draws(mark, draws, later):
    data = b"k\n12\n40\n51\n60\n99\n" if later == "summary.csv" else draws("practice", shift=1)
    files = {"angstromzoe_71_8801_draws.csv": draws(ZOE), f"angstromzoe_71_8802_{later}": data}
    student = mark(files, "--json").json["students"][0]
    assert (student["result"], student["file"]) == ("agrees", "angstromzoe_71_8801_draws.csv")


@pytest.mark.parametrize("side", ["prior_k.csv", "draws.csv", "draws-4401-sorted.csv"])
@pytest.mark.parametrize("copy", ["draws-4401-1.csv", "draws-Zoë-Ångström (1).csv"])
def test_the_newest_with_the_starters_name_is_marked_if_it_has_draws(mark, draws, side, copy):
    names = [f"angstromzoe_71_880{i}_{n}" for i, n in enumerate(["draws-4401.csv", copy, side])]
    files = dict.fromkeys(names, draws(ZOE))
    assert mark(files, "--json").json["students"][0]["file"] == names[1]
    files |= dict.fromkeys(names[:2], b"k\n")
    assert mark(files, "--json", "--force").json["students"][0]["file"] == names[2]


def test_the_advice_for_columns_out_of_order_names_the_order(mark, rps, homework, folder):
    interleaved = ",".join(HEADINGS) + "\n50,.2,.6,.3,.3,.5,.1" * 200
    k_last = '"","","","","","","k"' + "\n.2,.3,.5,.6,.3,.1,50" * 200
    mark({"4401.csv": interleaved.encode(), "4402.csv": k_last.encode()})
    assert "all three of theta1, and then" in page(folder, ZOE)
    (folder / "game.txt").write_text(homework.games[0].outcomes, "utf-8")
    (folder / "f.csv").write_text(k_last, "utf-8")
    for advice in (page(folder, WEI), rps("check", "game.txt", "f.csv").err):
        assert "in just that order" in advice
        assert "cbind(k, theta1, theta2)" in advice


def test_one_independent_draw_is_singular(mark):
    sorted_k = "\n".join(["k", *map(str, np.repeat(np.arange(1, 101), 50))])
    finding = mark({"4401.csv": sorted_k.encode()}, "--json").json["students"][0]["finding"]
    assert "worth 1 independent draw," in finding


def test_the_feedback_ends_with_three_answers_and_flatters_no_stuck_chain(mark, draws, folder):
    mark({"4401.csv": draws(ZOE), "4402.csv": b"k\n" + b"7\n" * 20_000})
    assert "independent" in page(folder, ZOE)
    assert "independent" not in page(folder, WEI)
    assert table(folder)[1]["ess"] == ""
    assert "A player did change, after round 53." in page(folder, ZOE)
    own, exact, _ = page(folder, WEI).partition("and when?")[2].split("</dd>")[:3]
    assert "after round 7, with a chance of 90% or more" in own
    assert "after round 7 " not in exact
    assert "The truth" in page(folder, WEI)


@pytest.mark.parametrize(("suffix", "program"), LANGUAGES)
@pytest.mark.parametrize(("printed_by", "k_alone"), [("feedback", False), ("check", True)])
def test_the_advice_for_an_unreadable_file_works(
    mark, rps, homework, folder, suffix, program, printed_by, k_alone
):
    model = fit(homework.games[0].outcomes, homework.prior)
    rng = np.random.default_rng(0)
    k = rng.choice(model.n, 2_000, p=model.k_pmf)
    theta = rng.gamma(model.alpha[k])
    theta /= theta.sum(axis=2, keepdims=True)
    np.savetxt("draws-4401.txt", np.c_[k + 1, theta.reshape(-1, 6)])
    unheaded = {"draws-4401.txt": (folder / "draws-4401.txt").read_bytes()}
    assert results(mark(unheaded, "--json"))[0] == "unreadable"
    language = {"R": "R", "py": "Python"}[suffix]
    if printed_by == "feedback":
        advice = html.unescape(
            re.search(f"{language}</dt><dd><pre>(.*)</pre>", page(folder, ZOE))[1]
        )
    else:
        (folder / "game.txt").write_text(homework.games[0].outcomes, "utf-8")
        advice = re.search(f"In {language}: (.*)", rps("check", "game.txt", "draws-4401.txt").err)[
            1
        ]
    start = {
        "R": 'draws <- unname(as.matrix(read.table("draws-4401.txt")))',
        "py": 'import numpy; draws = numpy.loadtxt("draws-4401.txt")',
    }
    first_column = {"R": "[, 1]", "py": "[:, 0]"}[suffix] * k_alone
    run_script(program, folder / f"cure.{suffix}", f"{start[suffix]}{first_column}\n{advice}\n")
    student = mark(
        {"draws-4401.csv": (folder / "draws-4401.csv").read_bytes()}, "--json", "--force"
    )
    agreeing = "of k agree" if k_alone else "k and the thetas agree"
    assert agreeing in student.json["students"][0]["finding"]


def test_a_page_without_judged_draws_gives_no_answer_away(mark, folder):
    assert results(mark({"4401.csv": b"k\nNA\nNA\n"}, "--json"))[:2] == ["unreadable", "missing"]
    for student in (ZOE, WEI):
        assert "What to do" in page(folder, student)
        assert not re.search("after round|chance of a change|The truth", page(folder, student))


@pytest.mark.parametrize(
    ("name", "data", "result"),
    [
        ("timestamp.txt", b"20260302104107123", "missing"),
        ("submitted.txt", b"1772445667\n", "missing"),
        ("comments.txt", b"", "missing"),
        ("receipt", b"Date: 2026-03-02 10:41\nAttempt: 1\n", "missing"),
        ("metadata.json", b'{"late": false}', "missing"),
        ("draws.txt", b"", "unreadable"),
        ("out.csv", b"", "unreadable"),
        ("out.txt", b"12\n40\n" * 20, "too few"),
    ],
)
def test_a_course_systems_own_small_files_are_not_draws(mark, name, data, result):
    assert results(mark({f"Gibbs/4401/{name}": data}, "--json"))[0] == result


def test_a_note_beside_the_draws_is_not_listed_as_more_draws(mark, draws):
    home = "Zoe_4401_assignsubmission_file"
    files = {f"{home}/draws-4401.csv": draws(ZOE), f"{home}/comments.txt": b"Sorry, 2 days late"}
    student = mark(files, "--json").json["students"][0]
    assert (student["not_marked"], student["passed_over"]) == ([], [f"{home}/comments.txt"])


def test_a_bad_file_costs_only_its_own_mark(mark, draws, folder):
    stream = io.BytesIO()
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.writestr("../../4401/all.zip", zipped({"../draws.csv": draws(ZOE)}))
        archive.writestr("4402.csv", b"1" * (limits.FILE_BYTES.most + 1))
        archive.writestr("4403.csv", draws(OTHER_WEI), ZIP_BZIP2)
        archive.writestr("4404.zip", b"PK and no more")
    marked = mark(stream.getvalue(), "--json")
    assert results(marked) == ["agrees", "unreadable", "unreadable", "unreadable"]
    assert "50 MB" in marked.json["students"][1]["finding"]
    assert {name.split("/")[0] for name in contents(folder)} == {"hw", "in.zip", "marks"}
    assert not (folder.parent.parent / "4401").exists()


def test_a_zip_that_is_damaged_or_past_the_limit_is_refused(mark, draws, monkeypatch):
    assert "in.zip: this is not a zip" in mark(b"k\n1\n").err
    monkeypatch.setattr(listing, "UNPACKED_BYTES", limits.Limit(1_000, "bytes"))
    assert "limit is 1,000 bytes" in mark({"4401.csv": draws(ZOE)}).err


def test_check_gives_the_same_result_and_mistake(rps, draws, homework, folder):
    (folder / "game.txt").write_text(homework.games[0].outcomes, "utf-8")
    (folder / "draws.csv").write_bytes(draws(ZOE, shift=-1))
    checked = rps("check", "game.txt", "draws.csv", "--json")
    assert checked.code == 1
    assert (checked.json["result"], checked.json["mistake"]) == ("disagrees", "k-too-low")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("mark hw --out m", "takes FOLDER and SUBMISSIONS"),
        ("mark hw hw --out m --seed 0", "takes no --seed"),
        ("mark . hw --out m", "that `homework set` wrote"),
        ("mark hw nowhere --out m", "nowhere: "),
    ],
)
def test_a_wrong_command_names_its_cause(rps, homework, words, cause):
    result = rps("homework", *words.split())
    assert (result.code, cause in result.err) == (2, True)
