import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from rps_tui.errors import UserError
from rps_tui.game import opponents
from rps_tui.game.moves import MOVES, beats, outcome
from rps_tui.game.opponents import habits, precedents
from rps_tui.game.opponents.protocol import Round


def make(name, seed=0):
    return opponents.make(name, np.random.default_rng(seed))


def watched(name, theirs):
    opponent = make(name)
    for move in theirs:
        opponent.observe("R", move)
    return opponent


def loses_to(move):
    return beats(beats(move))


def play(opponent, rule, rounds, *, seed=0, keeps=1.0):
    """The opponent's score in each round against `rule(your last move, its last move)`.

    The person moves at random when the rule gives None, and when they do not keep to it.
    """
    rng = np.random.default_rng([seed, 1])
    you, me, scores = "R", "R", []
    for _ in range(rounds):
        move = rule(you, me) if rng.random() < keeps else None
        you, me = move or MOVES[rng.integers(3)], opponent.choose()
        opponent.observe(me, you)
        scores.append({"A": 1, "X": 0, "B": -1}[outcome(me, you)])
    return np.array(scores)


def after(result, rule):
    return lambda you, me: rule(you, me) if outcome(you, me) == result else None


def at_random(you, me):
    return None


def win_stay_lose_shift(you, me):
    return {"A": you, "B": me, "X": None}[outcome(you, me)]


def predictive(opponent):
    weights, alpha = opponent.belief()
    return weights @ (alpha / alpha.sum(axis=1, keepdims=True))


def test_an_unknown_name_is_refused():
    with pytest.raises(UserError, match="frequency or adaptive"):
        make("greenberg")


@pytest.mark.parametrize("name", opponents.NAMES)
class TestEveryOpponent:
    def test_it_starts_with_no_opinion(self, name):
        assert predictive(make(name)) == pytest.approx([1 / 3] * 3)
        assert make(name).habit() is None
        assert {make(name, seed).choose() for seed in range(30)} == set(MOVES)

    @pytest.mark.parametrize("move", ["", "RP", "r", "X"])
    def test_a_bad_move_is_refused_and_changes_nothing(self, name, move):
        opponent = watched(name, "RRP")
        with pytest.raises(UserError, match="not a move"):
            opponent.observe("R", move)
        assert np.array_equal(predictive(opponent), predictive(watched(name, "RRP")))

    def test_looking_at_it_does_not_change_its_play(self, name):
        def looking(you, me):
            for array in opponent.belief():
                array[:] = 0
            opponent.habit()

        opponent = make(name)
        assert np.array_equal(play(opponent, looking, 50), play(make(name), at_random, 50))


class TestFrequency:
    def test_its_belief_is_the_conjugate_posterior(self):
        weights, alpha = watched("frequency", "RRRPRR").belief()
        assert (weights.tolist(), alpha.tolist()) == ([1], [[6, 2, 1]])

    def test_its_moves_follow_the_posterior_predictive(self):
        opponent = watched("frequency", "RRRPRR")
        chosen = Counter(opponent.choose() for _ in range(4000))
        seen = [chosen[beats(move)] for move in MOVES]
        assert stats.chisquare(seen, 4000 * np.array([6, 2, 1]) / 9).pvalue > 0.01
        # The same check tells this prior from Dirichlet(1/2, 1/2, 1/2).
        assert stats.chisquare(seen, 4000 * np.array([5.5, 1.5, 0.5]) / 7.5).pvalue < 1e-6

    @pytest.mark.parametrize(
        ("moves", "words"),
        [
            ("RRR", None),
            ("RPS" * 30, None),
            ("SSSSSSSSRP" * 3, "you play Scissors: 80%"),
            ("RS" * 20, "you rarely play Paper: 0%"),
            ("RRRPPSSS" * 100, "you less often play Paper: 25%"),
        ],
        ids=range(5),
    )
    def test_it_names_a_move_that_stands_out(self, moves, words):
        assert watched("frequency", moves).habit() == words


class TestAdaptive:
    @pytest.mark.parametrize(
        "rule",
        [
            lambda you, me: "R",
            lambda you, me: beats(you),
            lambda you, me: me,
            lambda you, me: beats(me),
            win_stay_lose_shift,
        ],
    )
    def test_it_exploits_an_imperfect_habit_by_rounds_21_to_40(self, rule):
        scores = [play(make("adaptive", s), rule, 40, seed=s, keeps=0.7)[20:] for s in range(8)]
        assert np.mean(scores) > 0.3

    def test_it_follows_a_change_of_habit(self):
        opponent = make("adaptive")
        play(opponent, lambda you, me: "R", 200)
        assert play(opponent, lambda you, me: beats(me), 40)[20:].mean() > 0.8

    def test_it_learns_a_long_loop(self):
        loop = iter(np.tile(np.random.default_rng(5).choice(list(MOVES), 60), 3))
        assert play(make("adaptive"), lambda you, me: next(loop), 180)[120:].mean() > 0.9

    def test_it_outwits_a_person_who_counts_its_moves(self):
        def beat_its_commonest(you, me):
            counts[me] += 1
            return beats(counts.most_common(1)[0][0])

        counts = Counter()
        assert play(make("adaptive"), beat_its_commonest, 150)[50:].mean() > 0.7

    def test_it_plays_the_best_reply_to_the_belief_that_it_shows(self):
        opponent = make("adaptive")
        for theirs in np.random.default_rng(1).choice(list(MOVES), 100):
            weights, alpha = opponent.belief()
            assert weights.sum() == pytest.approx(1) and alpha.shape == (len(weights), 3)
            p = dict(zip(MOVES, predictive(opponent), strict=True))
            score = {move: p[loses_to(move)] - p[beats(move)] for move in MOVES}
            own = opponent.choose()
            assert score[own] == pytest.approx(max(score.values()), abs=1e-8)
            opponent.observe(own, theirs)

    def test_its_first_expert_is_the_frequency_opponent(self):
        assert watched("adaptive", "RRRPRR").belief()[1][0].tolist() == [6, 2, 1]

    def test_what_it_remembers_stops_growing(self):
        # So neither a move nor naming a habit can slow down as a match goes on.
        opponent, sizes = make("adaptive"), []
        for seed in range(2):
            play(opponent, at_random, 700, seed=seed)
            sizes.append(len(pickle.dumps(opponent)))
        assert sizes[1] < 1.02 * sizes[0]

    def test_a_precedent_is_the_longest_match_and_not_the_latest(self):
        found = precedents.Precedents()
        for move in "RPS" + "P" + "PS" + "R" + "RPS":
            found.add(Round(0, MOVES.index(move)))
        _, yours = found.next_moves().reshape(2, -1)
        assert [MOVES[move] for move in yours[1:]] == ["P", "P"]


# Each wording beside what it says, written from the rules of the game.
WORDINGS = {
    "you play Rock": lambda you, me: "R",
    "you play Paper": lambda you, me: "P",
    "you play Scissors": lambda you, me: "S",
    "you repeat your move": lambda you, me: you,
    "you cycle Rock, Paper, Scissors": lambda you, me: {"R": "P", "P": "S", "S": "R"}[you],
    "you cycle Rock, Scissors, Paper": lambda you, me: {"R": "S", "S": "P", "P": "R"}[you],
    "you copy my last move": lambda you, me: me,
    "you play what beats my last move": lambda you, me: beats(me),
    "you play what loses to my last move": lambda you, me: loses_to(me),
    "after a draw, you repeat your move": after("X", lambda you, me: you),
    "after a draw, you play what beats that move": after("X", lambda you, me: beats(you)),
    "after a draw, you play what loses to that move": after("X", lambda you, me: loses_to(you)),
    "after you win, you repeat your move": after("A", lambda you, me: you),
    "after you win, you play what beats your move": after("A", lambda you, me: beats(you)),
    "after you win, you switch to what you beat": after("A", lambda you, me: me),
    "after you lose, you repeat your move": after("B", lambda you, me: you),
    "after you lose, you switch to what beat you": after("B", lambda you, me: me),
    "after you lose, you play what beats my move": after("B", lambda you, me: beats(me)),
    "after your Rock, you play Scissors": lambda you, me: "S" if you == "R" else None,
    "after your Paper, you play Rock": lambda you, me: "R" if you == "P" else None,
    "after your Scissors, you play Paper": lambda you, me: "P" if you == "S" else None,
}


class TestHabits:
    @pytest.mark.parametrize("words", WORDINGS)
    def test_the_words_and_the_percentage_say_what_the_person_did(self, words):
        # Against random moves, or the opponent's replies would turn one habit into another.
        rng, opponent = np.random.default_rng(2), make("adaptive")
        you, me = "R", "R"
        opponent.observe(me, you)
        # Only a favourite move can show in the first round.
        kept = [words == "you play Rock"] if words.removeprefix("you play ") in habits.NAMES else []
        for _ in range(120):
            expected = WORDINGS[words](you, me)
            you = expected if expected and rng.random() < 0.85 else MOVES[rng.integers(3)]
            me = MOVES[rng.integers(3)]
            opponent.observe(me, you)
            if expected:
                kept.append(you == expected)
        assert opponent.habit() == f"{words}: {np.mean(kept):.0%}"

    def test_it_names_a_habit_in_live_play_within_40_rounds(self):
        opponent = make("adaptive")
        play(opponent, after("B", lambda you, me: me), 40)
        assert opponent.habit() == "after you lose, you switch to what beat you: 100%"

    def test_it_names_what_you_avoid(self):
        rng, opponent = np.random.default_rng(0), make("adaptive")
        play(opponent, lambda you, me: rng.choice([beats(you), loses_to(you)]), 100)
        assert opponent.habit() == "you rarely repeat your move: 0%"

    def test_a_dropped_habit_is_let_go_and_a_new_one_noticed(self):
        opponent = make("adaptive")
        play(opponent, lambda you, me: "R", 100)
        assert opponent.habit() == "you play Rock: 100%"
        play(opponent, at_random, 300)
        assert opponent.habit() is None
        play(opponent, lambda you, me: "S", 40)
        assert opponent.habit() == "lately, you play Scissors: 100%"

    @pytest.mark.parametrize(("intended", "words"), [(1, "you play Rock: 100%"), (0, None)])
    def test_a_habit_is_named_only_if_it_is_being_exploited(self, intended, words):
        found = habits.Habits()
        for own in [0, 1, 2] * 10:
            found.add(Round(own, 0), intended)
        assert found.describe() == words

    def test_random_play_is_rarely_given_a_habit(self):
        named = []
        for seed in range(15):
            opponent = make("adaptive", seed)
            play(opponent, lambda you, me, o=opponent: named.append(o.habit()), 100, seed=seed)
        assert np.mean([words is not None for words in named]) < 0.03

    def test_every_wording_fits_in_70_characters(self):
        every = habits.FAVOURITE, habits.STEP, habits.REPLY
        for habit in (*every, *habits.AFTER_RESULT, *habits.AFTER_MOVE):
            for counts in [9, 0, 0], [1, 4, 4], [2, 3, 3]:
                for shift in range(3):
                    assert len("lately, " + habits._words(habit, np.roll(counts, shift))) <= 70
