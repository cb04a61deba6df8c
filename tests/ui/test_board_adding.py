"""Typing and pasting groups into the board."""

import errno

from rps_tui.files import disk
from rps_tui.sheets import opening
from tests.classroom.classes import chat, download, form, line, opened, rounds, save
from tests.ui.driver import running

ONE, TWO, THREE = (rounds(seed, 30) for seed in (1, 2, 3))
NOT_ADDED = "Typed, but not added to the board:"


def games_in(folder):
    return {g.name: g.session.outcomes for g in opened(folder).state.groups if g.counted}


async def test_a_typed_group_is_saved_as_a_session(folder):
    async with running(folder) as user:
        await user.sees("No groups yet")
        await user.type("aaxb -a")
        await user.press("escape a end")
        await user.paste("BBXXA")
        await user.sees("10 rounds (A 3, X 3, B 3, 1 missed)")
        await user.type("\t../Tisch 9\n")
        await user.sees("▶../Tisch 9 10", "Saved ../Tisch 9 in group-tisch-9.json")
    assert opening.open_file(folder / "group-tisch-9.json").games[0].outcomes == "AXB?ABBXXA"
    assert user.exit_lines == []


async def test_many_named_lines_are_added_and_undone_in_one_step(folder):
    async with running(folder) as user:
        await user.paste_as_keys(f"Table 1: XXB?XX\nOwls: {TWO}\n")
        await user.paste_as_keys(f"Bats: {THREE}")
        await user.paste(f"Cats: {ONE}")
        await user.sees("4 groups", "Table 1: 6 rounds")
        await user.press("enter")
        await user.sees("Saved 4 groups")
        assert games_in(folder) == {"Table 1": "XXB?XX", "Owls": TWO, "Bats": THREE, "Cats": ONE}
        await user.press("u")
        assert games_in(folder) == {}


async def test_bare_rounds_that_arrive_as_keys_fire_no_command(folder):
    save(folder / "a.json", "Ants", TWO)
    async with running(folder) as user:
        await user.press("3")
        await user.paste_as_keys("XBAAXB-AXBBAXXABABXA\n".lower())
        assert [path.name for path in folder.iterdir()] == ["a.json"]
        await user.press("enter")
    assert games_in(folder) == {"Ants": TWO, "Group 1": "XBAAXB?AXBBAXXABABXA"}


async def test_a_line_completes_a_phones_game_and_a_repeat_adds_nothing(folder):
    save(folder / "phone-01.json", "Owls", ONE[:12], game_id="p", revision=12)
    save(folder / "b.json", "Bats", TWO)
    async with running(folder) as user:
        await user.paste(f"Owls: {ONE}\nBats: {TWO}")
        await user.press("enter")
        await user.sees("Updated Owls. Already there: Bats.", "Owls 30")
    assert games_in(folder) == {"Owls": ONE, "Bats": TWO}
    assert sorted(path.name for path in folder.glob("*.json")) == ["b.json", "phone-01.json"]


async def test_a_name_with_joiners_finds_its_phones_game_which_a_line_can_replace(folder):
    name = "\U0001f469\u200d\U0001f467"
    save(folder / "phone-01.json", name, ONE, game_id="p", revision=30)
    async with running(folder) as user:
        await user.paste(f"{name}: {TWO}")
        await user.press("enter r")
    assert games_in(folder) == {name: TWO}


async def test_one_bad_line_costs_one_group_and_can_be_corrected(folder):
    async with running(folder) as user:
        await user.paste(f"Ants: {ONE}\nBats: {TWO}Q\nCats: {THREE}")
        await user.sees("Not added")
        await user.press("enter")
        await user.sees("correct them")
        assert games_in(folder) == {"Ants": ONE, "Cats": THREE}
        await user.press("backspace enter")
    assert games_in(folder)["Bats"] == TWO


async def test_a_forms_bad_row_is_corrected_on_the_board(folder):
    form(folder / "form.csv", ("Ants", ONE), ("Bats", f"{TWO[:9]}Q{TWO[9:]}"), ("Cats", THREE))
    before = (folder / "form.csv").read_bytes()
    async with running(folder) as user:
        await user.sees("! Bats", "Enter corrects it")
        await user.press("enter escape enter backspace enter")
        await user.sees("▶Bats 30")
        assert "! Bats" not in user.text
    assert games_in(folder) == {"Ants": ONE, "Bats": TWO, "Cats": THREE}
    assert ((folder / "form.csv").read_bytes(), user.exit_lines) == (before, [])


async def test_a_bad_letter_is_shown_among_its_neighbours_and_its_error_once(folder):
    long = rounds(4, 200)
    form(folder / "form.csv", ("Ants", ONE), ("Bats", f"{long[:120]}Q{long[120:]}"))
    async with running(folder) as user:
        await user.sees("! Bats")
        await user.press("enter")
        await user.sees(f"{long[105:120]}Q{long[120:135]}")
        await user.press("home enter")
        await user.sees("▲", f"{long[105:120]}Q{long[120:135]}")
        assert not user.app.screen._preview.strips()
        await user.press("escape")
        await user.paste(f"Cats: {TWO}\nDogs: {long[:90]}Z{long[90:]}")
        await user.press("enter")
        await user.sees("correct them", f"{long[75:90]}Z{long[90:105]}")


async def test_the_dialog_shows_what_was_assumed_and_asks_what_is_in_doubt(folder):
    async with running(folder) as user:
        await user.paste("A,B\nrock,paper\nrock,rock\n")
        (note, *_) = opening.open_text("A,B\nrock,paper\nrock,rock\n", "x").notes
        await user.sees(note[1:15])
        await user.press("escape")
        await user.paste("\n".join(rounds(i, 35 + i) for i in range(4)))
        await user.sees("groups or one game", "Enter shows")
        await user.press("enter enter enter")
    assert "".join(games_in(folder).values()) == "".join(rounds(i, 35 + i) for i in range(4))


async def test_typed_rounds_are_never_dropped_silently(folder, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(disk, "write_whole", refuse)
    async with running(folder) as user:
        await user.type("abb\n")
        await user.sees("no space left on device")
        await user.paste("Owls: AXB")
        await user.press("x f2")
    assert user.exit_lines == [NOT_ADDED, "bb", NOT_ADDED, "Owls: AXBx"]


async def test_another_game_under_a_name_that_is_there_is_kept_too_unless_you_replace(folder):
    save(folder / "z.json", "Owls", ONE)
    async with running(folder) as user:
        await user.paste(f"Owls: {TWO}")
        await user.press("enter")
        await user.sees("Keep both?", "Owls: 30 rounds")
        await user.press("escape")
        assert games_in(folder) == {"Owls": ONE}
        await user.press("a enter enter")
        assert games_in(folder) == {"Owls": ONE, "Owls (2)": TWO}
        await user.press("u")
        await user.paste(f"Owls: {THREE}")
        await user.press("enter r")
    assert games_in(folder) == {"Owls": THREE}


async def test_a_chat_needs_only_enter_and_the_dialog_shows_no_answer(folder):
    lines = [line("Owls", ONE, 1, 31, "guess=soon"), line("Owls", TWO, 2, 31, "guess=17 free=B")]
    async with running(folder) as user:
        await user.paste(chat(lines[:1]))
        await user.paste(lines[1])
        await user.sees("2 groups", "skipped 1 other line", "soon", "••• id=000000000002")
        assert "free=B" not in user.text
        await user.press("enter")
        await user.sees("Saved 2 groups in pasted-01.txt")
    assert games_in(folder) == {"Owls": ONE, "Owls (2)": TWO}


async def test_a_phones_bad_line_is_corrected_and_keeps_its_id_and_answers(folder):
    download(
        folder / "form.csv", [line("Ants", ONE, 1, 31), line("Bats", f"{TWO}Q", 2, 31, "guess=7")]
    )
    async with running(folder) as user:
        await user.sees("! Bats")
        await user.press("enter backspace enter")
        await user.sees("▶Bats 30")
    room = opened(folder)
    bats = room.state.groups[1].session
    assert (bats.outcomes, bats.guess, bats.game_id, room.unread) == (TWO, 7, "000000000002", ())
