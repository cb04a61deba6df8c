import csv
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

from rps_tui.game.session import Truth
from tests.classroom.classes import form, named, opened, rounds, save
from tests.reading import labels

GAMES = {"=Owls": rounds(1, 30), "../Zoë <b>": rounds(2, 29) + "?", "NA": rounds(3, 30)}
QUICK = ("--draws", 20, "--seed", 1)


@pytest.fixture(autouse=True)
def room(folder):
    form(folder / "c" / "form.csv", *GAMES.items(), ("Cats", rounds(4, 30)))
    room = opened(folder / "c")
    room.set_left_out(named(room, "Cats").id, True)
    room.set_truth(named(room, "=Owls").id, Truth("I2,I1", 12))


@pytest.fixture(autouse=True)
def small_images(monkeypatch):
    """Full-sized images would take most of these tests' time."""
    monkeypatch.setattr("rps_tui.drawing.slides.PNG_WIDTH", 64)


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_rounds_read_back_as_the_games_that_count(rps, folder):
    assert rps("export", "c", "--out", "new/out", "--draws", 0).code == 0
    found = rps("analyze", "new/out/rounds.csv", "--json", "--draws", 0).json["groups"]
    assert {game["name"]: game["outcomes"] for game in found} == GAMES
    names = [row["name"] for row in table(folder / "new/out/groups.csv")]
    assert {row["group"] for row in table(folder / "new/out/rounds.csv")} == set(names) - {"Cats"}


def figures(folder):
    return {path.name for path in (folder / "out/figures").glob("[!.]*")}


def test_each_figure_is_a_slide_in_two_formats_with_its_name_and_finding(rps, folder):
    assert "and 15 figures" in rps("export", "c", "--out", "out", *QUICK).out
    stems = {f"class-{name}" for name in ("how-many", "when", "raw")} | {
        f"{name}-{kind}"
        for name in ("1-Owls", "2-Zoë-b", "3-NA")
        for kind in ("answer", "change", "trace", "chances")
    }
    assert figures(folder) == {f"{stem}.{kind}" for stem in stems for kind in ("svg", "png")}
    for path in folder.glob("out/figures/*.svg"):
        svg = ElementTree.parse(path).getroot()
        width, height = map(int, svg.get("viewBox").split()[2:])
        smallest = min(int(part.get("font-size", 999)) for part in svg.iter())
        assert width * 9 == height * 16 and smallest / width * 13.3 * 72 >= 18
        with Image.open(path.with_suffix(".png")) as image:
            assert image.size == (64, 36)
    name, _, *title = labels((folder / "out/figures/1-Owls-answer.svg").read_text("utf-8"))
    assert name == "=Owls" and title[0].startswith("The model ")
    assert "The instructor said that play changed after round 12." in " ".join(title)


def test_force_removes_a_left_out_groups_figures_and_nothing_of_the_users(rps, folder):
    rps("export", "c", "--out", "out", "--draws", 0)
    out = folder / "out/figures"
    (out / "3-NA-mine.png").write_bytes((out / "3-NA-change.png").read_bytes())
    (out / "3-NA-answer.svg").write_text("edited")
    (out / "notes.txt").write_text("mine")
    again = rps("export", "c", "--out", "out", "--draws", 0, "--force", "--leave-out", "NA")
    kept = {name for name in figures(folder) if not name.startswith(("class-", "1-", "2-"))}
    assert kept == {"3-NA-mine.png", "3-NA-answer.svg", "notes.txt"}
    assert "2 pictures that this export did not write" in again.err


def test_a_told_truth_waits_for_the_reveal_or_the_flag(rps, folder):
    save(folder / "c/told.json", "Told", rounds(5, 30), truth=Truth("I1,I2", 17), guess=3)
    for flags in ([], ["--reveal"]):
        rps("export", "c", "--out", "out", "--draws", 0, "--force", "--group", "Told", *flags)
        said = rps("report", "c", "--out", "r.html", "--draws", 0, "--force", *flags).err
        assert ("Not revealed yet: 1 group." in said) != bool(flags)
        for name in ("out/figures/1-Told-answer.svg", "r.html"):
            text = (folder / name).read_text("utf-8")
            assert ("observer guessed round 3" in text) == bool(flags)
            assert ("players said round 17" in text) == bool(flags)
    assert "rps-tui report c --reveal" in text


def test_one_group_keeps_the_classs_answer(rps, folder):
    rps("export", "c", "--out", "all", "--draws", 0)
    rps("export", "c", "--out", "one", "--draws", 0, "--group", "na")
    assert table(folder / "one/groups.csv") == table(folder / "all/groups.csv")[2:3]
    assert len(list(folder.glob("one/figures/*.svg"))) == 3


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
