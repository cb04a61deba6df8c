"""The rosters, downloads and draws in ../shared give what their lists say."""

import json


def cases(folder, field):
    expected = json.loads((folder / "expected.json").read_bytes())
    found = {folder / name: case for name, case in expected.items() if field in case}
    assert found
    return found.items()


def test_draws_of_wrong_samplers(shared, rps):
    for path, case in cases(shared / "homework", "check"):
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


def test_downloads(shared, rps):
    for path, case in cases(shared / "homework", "missing"):
        rps("homework", "set", path.with_name(case["roster"]), "--out", path.stem, "--seed", 1)
        marks = rps("homework", "mark", path.stem, path, "--out", f"{path.stem}-marks", "--json")
        results = [student["result"] for student in marks.json["students"]]
        assert results.count("missing") == case["missing"], path.name
        assert "unreadable" not in results
