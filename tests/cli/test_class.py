import csv
import html
import io
import re
import shlex

import pytest

from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.documents.table import board_csv
from rps_tui.game.session import Truth
from tests.classroom.classes import form, named, opened, rounds, save, slip


@pytest.fixture
def room(folder):
    """A class with a correction, a renamed group and one that is left out."""
    save(folder / "c" / "a.json", "Ants", rounds(1, 30))
    rows = {"Bats": rounds(2, 30), "Cats": rounds(3, 30), "Dogs": rounds(4, 30)}
    form(folder / "c" / "form.csv", *rows.items(), ("Bats", slip(rows["Bats"], 3)))
    room = opened(folder / "c")
    room.set_heading("Stats <1>", "3 March")
    room.set_prior({"d1": 30})
    room.rename(named(room, "Ants").id, "=Table 1")
    room.set_truth(named(room, "Dogs").id, Truth("I2,I1", 12))
    room.set_left_out(named(room, "Cats").id, True)
    return room


def test_json_honours_the_class_file(rps, room):
    result = rps("class", "c", "--json")
    groups, pooled = result.json["groups"], result.json["pooled"]
    assert [(g["name"], g["copy_of"], g["left_out"]) for g in groups] == [
        ("=Table 1", None, False),
        ("Bats", "Bats", False),
        ("Cats", None, True),
        ("Dogs", None, False),
        ("Bats", None, False),
    ]
    assert groups[1]["file"].endswith("form.csv")
    assert (result.code, groups[0]["prior"]["d1"], len(pooled["changed_pmf"])) == (0, 30, 4)
    assert [g["name"] for g in pooled["groups"]] == ["=Table 1", "Dogs", "Bats"]
    assert pooled["groups"][0]["strategy"].keys() == pooled["strategy_shares"].keys()
    assert "d1 = 30 from the class file" in result.err
    assert rps("analyze", "c", "--json", "--draws", 0).json["groups"][0]["prior"]["d1"] == 100


def test_leave_out_is_for_one_run(rps, room):
    before = (room.folder / "rps-class.json").read_bytes()
    found = rps("class", "c", "--json", "--leave-out", "bats", "--leave-out", "=Table 1").json
    assert [g["name"] for g in found["pooled"]["groups"]] == ["Dogs"]
    assert (room.folder / "rps-class.json").read_bytes() == before
    assert rps("class", "c", "--json", "--leave-out", "Rats").code == 2


def test_the_csv_agrees_with_the_json(rps, room):
    text = b"".join(board_csv(analyse_class(*room.snapshot()))).decode("utf-8-sig")
    listed = list(csv.DictReader(io.StringIO(text)))
    rows = {row["name"]: row for row in listed}
    dogs = rps("class", "c", "--json").json["pooled"]["groups"][1]
    assert float(rows["Dogs"]["pooled_p_change"]) == dogs["p_change"]
    assert (rows["Dogs"]["true_free_player"], rows["Dogs"]["true_change"]) == ("B", "12")
    assert (rows["Cats"]["left_out"], rows["Cats"]["p_a_free"]) == ("True", "")
    assert rows["'=Table 1"]["n"] == "30"
    assert [row["copy_of"] for row in listed if row["name"] == "Bats"] == ["Bats", ""]


def test_the_reports_own_command_reproduces_it(rps, room, folder):
    flags = "--draws", 20, "--leave-out", "Dogs", "--d2", 4
    assert rps("report", "c", "--out", "first.html", *flags).code == 0
    page = (folder / "first.html").read_text("utf-8")
    assert "Stats &lt;1&gt;" in page
    words = shlex.split(html.unescape(re.search(r"rps-tui (report [^<]*)", page)[1]))
    assert rps(*words).code == 0
    assert (folder / "report.html").read_text("utf-8") == page


@pytest.mark.parametrize("command", [("class", "--json"), ("report", "--out", "r.html")])
def test_a_damaged_class_file_stops_the_command(rps, room, command):
    (room.folder / "rps-class.json").write_text("{")
    result = rps(*command, "c")
    assert (result.code, result.out) == (2, "")
    assert "rps-class.json: this class file is damaged" in result.err


def test_a_bad_file_is_named_and_the_rest_are_pooled(rps, room):
    (room.folder / "bad.json").write_text("{")
    result = rps("class", "c", "--json")
    assert (result.code, len(result.json["groups"])) == (2, 5)
    assert "bad.json" in result.err


def test_a_report_never_replaces_a_game_or_the_class_file(rps, room):
    for name in ("a.json", "rps-class.json"):
        before = (room.folder / name).read_bytes()
        assert rps("report", "c", "--out", room.folder / name, "--force").code == 2
        assert (room.folder / name).read_bytes() == before


def test_a_bad_file_that_was_left_out_is_still_named(rps, room, folder):
    (folder / "c" / "bad.json").write_text("{")
    room.scan()
    room.dismiss(room.unread[0], "left out")
    result = rps("report", "c", "--out", "r.html", "--draws", 0)
    assert result.code == 0
    for text in (result.err, (folder / "r.html").read_text("utf-8")):
        assert re.search(r"Left out, unread: c.bad\.json", text)
        assert "kept as" not in text


def test_the_report_on_a_class_of_one_game_names_what_could_not_be_read(rps, folder):
    save(folder / "d" / "e.json", "Eels", rounds(5, 30))
    (folder / "d" / "bad.json").write_text("{")
    assert rps("report", "d", "--out", "r.html", "--draws", 0).code == 2
    assert re.search(r"Could not be read: d.bad", (folder / "r.html").read_text("utf-8"))


def test_a_report_on_two_folders_honours_the_decisions_of_both(rps, room, folder):
    save(folder / "d" / "e.json", "Eels", rounds(5, 30))
    for order in ("cd", "dc"):
        names = {g["name"] for g in rps("class", *order, "--json").json["pooled"]["groups"]}
        assert names == {"=Table 1", "Bats", "Dogs", "Eels"}
        assert rps("report", *order, "--out", f"{order}.html", "--draws", 0).code == 0
        assert "Ants" not in (folder / f"{order}.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["figure.png", "report.PDF"])
def test_a_report_is_not_written_under_another_kinds_name(rps, room, folder, name):
    result = rps("report", "c", "--out", name)
    assert (result.code, ".html" in result.err, (folder / name).exists()) == (2, True, False)


def test_json_has_each_groups_prediction_and_guess(rps, folder):
    save(folder / "d" / "a.json", "Ants", rounds(1), prediction="none", guess=40)
    save(folder / "d" / "b.json", "Bats", rounds(2))
    found = rps("class", "d", "--json").json
    assert [(g["prediction"], g["guess"]) for g in found["groups"]] == [("none", 40), (None, None)]
    assert 0 < found["pooled"]["p_no_rock"] < 0.05
