"""The rosters, downloads and draws in ../shared give what their lists say."""

import json

from tests.homework.test_set import games, looked_up


def cases(folder, field):
    expected = json.loads((folder / "expected.json").read_bytes())
    found = {folder / name: case for name, case in expected.items() if field in case}
    assert found
    return found.items()


def test_draws_of_wrong_samplers(shared, rps):
    for path, case in [*cases(shared / "homework", "check"), *cases(shared / "ordinary", "check")]:
        checked = rps("check", path.with_name("game.txt"), path)
        assert checked.code in case["check"], path.name
        assert case.get("says", "") in checked.out + checked.err
        assert case.get("never_says", "\0") not in checked.out + checked.err


def test_draws_in_many_layouts(shared, rps):
    for path, case in cases(shared / "files", "check"):
        checked = rps("check", path.with_name("game-of-the-draws.txt"), path)
        refused = checked.code == 2 and case.get("refusal_names", "\0") in checked.err
        assert refused or checked.code == case["check"], path.name


def test_rosters(shared, rps):
    for path, case in cases(shared / "homework", "students"):
        result = rps("homework", "set", path, "--out", path.stem)
        if case["students"] is None:
            assert (result.code, "roster with names" in result.err) == (2, True)
        else:
            assert f"Set {case['students']} new games" in result.out, path.name


def test_each_student_of_an_ordinary_roster_is_found(shared, rps, folder):
    for path, case in cases(shared / "ordinary", "known_as"):
        home = folder / path.stem
        assert rps("homework", "set", path, "--out", home / "hw").code == 0
        (home / "in").mkdir()
        for game, texts in zip(games(home), case["known_as"], strict=True):
            for text in texts:
                assert looked_up(home, text) == game.outcomes, text
                (file := home / f"in/draws-{text}.csv").write_text("k\n1\n", "utf-8")
                marks = rps(
                    "homework", "mark", home / "hw", home / "in", "--out", "m", "--force", "--json"
                )
                assert [each["id"] for each in marks.json["students"] if each["file"]] == [game.id]
                file.unlink()


def test_downloads(shared, rps):
    for path, case in [
        *cases(shared / "homework", "missing"),
        *cases(shared / "ordinary", "missing"),
    ]:
        rps("homework", "set", path.with_name(case["roster"]), "--out", path.stem, "--seed", 1)
        marks = rps("homework", "mark", path.stem, path, "--out", f"{path.stem}-marks", "--json")
        results = [student["result"] for student in marks.json["students"]]
        assert results.count("missing") == case["missing"], path.name
        assert "unreadable" not in results
