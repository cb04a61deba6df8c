"""Random games in every layout, with spare columns: the same games or a question, never others."""

import random
from datetime import datetime, timedelta

import pytest

from rps_tui.sheets.lines import reads_as_groups
from rps_tui.sheets.opening import AmbiguousSheet, open_text
from tests.sheets.helpers import cut, table

HEADINGS = [
    ("group", "round", "outcome"),
    ("Gruppo", "Turno", "Esito"),
    ("Équipe", "Manche", "Résultat"),
    ("Nombre del grupo", "Ronda", "Ganador"),
    ("ploeg", "beurt", "uitslag"),  # Dutch, which is not among the words.
]
SPELLINGS = [
    ("A", "X", "B"),
    ("a", "x", "b"),
    ("A wins", "Draw", "B wins"),
    ("Vince A", "Pareggio", "Vince B"),
    ("A gewinnt", "Unentschieden", "B gewinnt"),
]
MOVES = [("R", "P", "S"), ("Pierre", "Feuille", "Ciseaux"), ("pedra", "papel", "tesoura")]
NAMES = [["Table 1", "Table 2", "Table 3"], ["Owls", "Max", "Grüne Bären"], [*"123"], [*"ABC"]]
START = datetime(2026, 3, 2, 10, 58)
SPARE = {
    "seconds": lambda rng, at: rng.randint(2, 30),
    "notes": lambda rng, at: rng.choice(["", "", "", "slow start", "hm"]),
    "Ora": lambda rng, at: f"{START + timedelta(seconds=7 * at):%H:%M:%S}",
    "when": lambda rng, at: f"{START + timedelta(days=at):%d/%m/%Y}",
    "room": lambda rng, at: "Aula 3",
    "": lambda rng, at: at + 1,
}


def spell(rng, letters):
    spelling = dict(zip("AXB", rng.choice(SPELLINGS), strict=True))
    return [spelling.get(letter, "?") for letter in letters]


def long_rows(rng, games):
    return [
        (name, *pair) for name, game in games.items() for pair in enumerate(spell(rng, game), 1)
    ]


def long(rng, games, headings):
    return [headings, *long_rows(rng, games)]


def long_by_round(rng, games, headings):
    return [headings, *sorted(long_rows(rng, games), key=lambda row: row[1])]


def without_rounds(rng, games, headings):
    return [(row[0], row[2]) for row in long(rng, games, headings)]


def moves(rng, games, headings):
    names, rows = rng.choice(MOVES), [(*headings[:2], "B_choice", "Mossa A")]
    for name, game in games.items():
        for at, letter in enumerate(game, 1):
            b = rng.randrange(3)
            a = "?" if letter == "?" else names[(b + "XAB".index(letter)) % 3]
            rows.append((name, at, names[b], a))
    return rows


def a_column_a_group(rng, games, headings):
    rounds = range(max(map(len, games.values())))
    rows = [(at + 1, *(game[at : at + 1] for game in games.values())) for at in rounds]
    return [(headings[1], *(f"Team {name}" for name in games)), *rows]


def a_row_a_group(rng, games, headings):
    width = max(3, *map(len, games.values()))
    rows = [(name, *game, *[""] * (width - len(game))) for name, game in games.items()]
    return [(headings[0], *range(1, width + 1)), *rows]


def form(rng, games, headings):
    return [(headings[0], headings[2]), *games.items()]


def with_spare_columns(rng, rows):
    rows = [list(row) for row in rows]
    for heading in rng.sample(sorted(SPARE), rng.randrange(3)):
        place = rng.choice([0, len(rows[0])]) if heading else 0
        for at, row in enumerate(rows):
            row.insert(place, SPARE[heading](rng, at - 1) if at else heading)
    return rows


def random_games(rng, shortest=1):
    lengths = rng.choice([range(shortest, 13), range(shortest, 131), [10], [20], [100]])
    return {
        name: "".join(rng.choices("AXB?", [5, 5, 5, 1], k=rng.choice(lengths) - 1))
        + rng.choice("AXB")
        for name in rng.choice(NAMES)[: rng.randint(1, 3)]
    }


def possible_games(text):
    """Each reading's games, which its options must give too, and whether it was a question."""
    try:
        found = open_text(text, "sheet")
    except AmbiguousSheet as question:
        for reading in question.readings:
            assert open_text(text, "sheet", reading.options).games == reading.games
        return [[game.outcomes for game in reading.games] for reading in question.readings], True
    return [[game.outcomes for game in found.games]], False


@pytest.mark.parametrize(
    "layout", [long, long_by_round, without_rounds, moves, a_column_a_group, a_row_a_group, form]
)
def test_tables(layout):
    for seed in range(80):
        rng = random.Random(seed)
        games = random_games(rng, shortest=5)
        headings = rng.choice(HEADINGS)
        rows = with_spare_columns(rng, layout(rng, games, headings))
        title = rng.choice(["", "Score sheet\n", "Tuesday, back row\n\n"])
        text = title + table(*rows, separator=rng.choice(",;\t"))
        readings, asked = possible_games(text.replace("\n", rng.choice(["\n", "\r\n", "\r"])))
        known = headings != HEADINGS[-1]  # Under other headings, the user may have to say.
        assert list(games.values()) in readings or (asked and not known), (seed, text[:300])
        if known and not {"seconds", "when", "room"} & {*rows[0]}:
            assert not asked, (seed, text[:300])


@pytest.mark.parametrize("between", ["", " ", ","])
def test_bare_lines_as_groups(between):
    for seed in range(150):
        games = list(random_games(random.Random(seed), shortest=11).values())
        if len(games[0]) in (10, 20) and len(games[-1]) <= len(games[0]):
            continue  # These are the rows of one game.
        readings, _ = possible_games("\n".join(between.join(game) for game in games))
        assert games in readings
        assert (readings == [games]) == reads_as_groups([len(game) for game in games])


@pytest.mark.parametrize("width", [1, 5, 10, 20, 25, 30, 50, 80])
def test_one_game_in_rows(width):
    for seed in range(30):
        rng = random.Random(seed)
        game = "".join(rng.choices("AXB", k=rng.randint(1, 260)))
        assert [game] in possible_games("\n".join(cut(game, width)))[0]


PHONE_NAMES = [
    *["Table 1", "7", "1", "11-20", "Round 2", "A", "x", "AXBAB", "Abba", "Total", "Results"],
    *["Group", "Player A", "#1", "#winners", "Team # one", "a, b; c", 'The "Owls', "10:30 club"],
    *["A: B", "c(1)", "[1] x", "$a", "> hi", "---", "{x}", "=1+1", "Zoë 🎲", "Loser", "NA", "?"],
]


def test_named_lines_always_read_back():
    for seed in range(600):
        rng = random.Random(seed)
        names = rng.sample(PHONE_NAMES, rng.choice([1, 2, 3, 12]))
        games = {n: "".join(rng.choices("AXB?", k=rng.choice([1, 2, 4, 10, 100]))) for n in names}
        text = "\n".join(f"{name}: {letters}" for name, letters in games.items())
        try:
            found = open_text(text, "s").games
        except AmbiguousSheet as question:  # "Group: A" above "Results: AXB" may be a field.
            found = question.readings[0].games
        assert {game.name: game.outcomes for game in found} == games, text
