import csv
import subprocess

import pytest

from rps_tui.game.session import Truth
from tests.classroom.classes import form, named, opened, rounds
from tests.reading import Page, labels

GAMES = {"=Owls": rounds(1, 30), "../Zoë <b>": rounds(2, 29) + "?", "NA": rounds(3, 30)}
QUICK = ("--draws", 20, "--seed", 1)


@pytest.fixture(autouse=True)
def room(folder):
    form(folder / "c" / "form.csv", *GAMES.items(), ("Cats", rounds(4, 30)))
    room = opened(folder / "c")
    room.set_left_out(named(room, "Cats").id, True)
    room.set_truth(named(room, "=Owls").id, Truth("I2,I1", 12))


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_rounds_read_back_as_the_games_that_count(rps, folder):
    assert rps("export", "c", "--out", "new/out", "--draws", 0).code == 0
    found = rps("analyze", "new/out/rounds.csv", "--json", "--draws", 0).json["groups"]
    assert {game["name"]: game["outcomes"] for game in found} == GAMES
    names = [row["name"] for row in table(folder / "new/out/groups.csv")]
    assert {row["group"] for row in table(folder / "new/out/rounds.csv")} == set(names) - {"Cats"}


def test_the_figures_are_the_reports(rps, folder):
    rps("export", "c", "--out", "out", *QUICK)
    rps("report", "c", "--out", "r.html", *QUICK)
    files = {path.name: path.read_text("utf-8") for path in (folder / "out/figures").iterdir()}
    assert sorted(files.values()) == sorted(Page((folder / "r.html").read_text("utf-8")).svgs)
    assert {"class-raw.svg", "1-Owls-change.svg", "2-Zoë-b-chances.svg"} <= files.keys()
    assert "=Owls" in labels(files["class-reckoning.svg"])


def test_one_group_keeps_the_classs_answer(rps, folder):
    rps("export", "c", "--out", "all", "--draws", 0)
    rps("export", "c", "--out", "one", "--draws", 0, "--group", "na")
    assert table(folder / "one/groups.csv") == table(folder / "all/groups.csv")[2:3]
    assert len(list((folder / "one/figures").iterdir())) == 2


def test_nothing_is_replaced_without_force(rps, folder):
    (folder / "out").mkdir()
    (folder / "out/groups.csv").write_text("mine")
    refused = rps("export", "c", "--out", "out", "--draws", 0)
    assert refused.code == 2 and "--force" in refused.err
    assert [path.name for path in folder.glob("out/**/*.*")] == ["groups.csv"]
    assert rps("export", "c", "--out", "out", "--draws", 0, "--force").code == 0
    assert len(table(folder / "out/groups.csv")) == 4


@pytest.mark.parametrize(
    ("paths", "out", "said"),
    [
        ("c", "c", "the games are in"),
        ("c", "c/form.csv", "is a file"),
        ("out/rounds.csv", "out", "the games are in"),
    ],
)
def test_games_are_never_written_over_or_added_to(rps, paths, out, said):
    rps("export", "c", "--out", "out", "--draws", 0)
    refused = rps("export", paths, "--out", out, "--force")
    assert refused.code == 2 and said in refused.err


@pytest.mark.rscript
def test_base_r_reads_and_joins_the_tables(rps):
    rps("export", "c", "--out", "out", "--draws", 0, "--leave-out", "../Zoë <b>")
    script = """
    rounds <- read.csv("out/rounds.csv")
    groups <- read.csv("out/groups.csv", fileEncoding = "UTF-8-BOM")
    both <- merge(rounds, groups, by.x = "group", by.y = "name")
    cat(nrow(both), sum(both$outcome == "A"))
    """
    shown = subprocess.check_output(["Rscript", "-e", script], text=True)
    assert shown == f"60 {(GAMES['=Owls'] + GAMES['NA']).count('A')}"
