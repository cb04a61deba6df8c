"""What a group's phone is given after the reveal."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from rps_tui.classroom.answers.results import analyse_class
from rps_tui.classroom.groups import ClassState
from rps_tui.game.session import Session, Truth
from rps_tui.phones.picture import group_picture
from tests.classroom.test_report import PRIOR, group

GAME = Session("<Owls>", "AXB" * 10 + "AX" * 35, prediction=20, guess=45, truth=Truth("I1,I2", 33))
OWLS = group(GAME, revealed=True)
RESULT = analyse_class(ClassState((OWLS,)), PRIOR)


def picture(p_change=0.95, named=False, entered=None, **answers):
    """The picture if the model gives this chance of a change, spread evenly over rounds 21-40."""
    (found,) = RESULT.groups
    pmf = np.r_[np.zeros(20), np.full(20, 0.05), np.zeros(59)]
    pooled = replace(found.pooled, p_change=p_change, k_pmf_given_change=pmf)
    owls = replace(OWLS, session=replace(GAME, **answers), entered=entered or Truth())
    return group_picture(owls, replace(RESULT, groups=(replace(found, pooled=pooled),)), named)


def places(svg):
    """The round at which each dot and the truth's mark stand, read against the axis's labels."""
    root = ElementTree.fromstring(svg)
    ticks = {text.text: float(text.get("x")) for text in root.iter("text")}
    found = {dot.get("class"): dot.get("cx") for dot in root.iter("circle")}
    found["truth"] = re.search(r'class="truth" d="M([\d.]+)', svg)[1]
    return {
        side: "none"
        if float(x) == ticks["change"]
        else round(100 * (float(x) - ticks["0"]) / (ticks["100"] - ticks["0"]))
        for side, x in found.items()
    }


def test_it_says_what_each_side_said_and_who_was_closer():
    shown = picture()
    assert shown["story"] == "The model thinks that play changed around round 30."
    assert shown["details"][:3] == [
        "Before the game, you predicted round 20. At the end, you guessed round 45.",
        "The players said that play changed after round 33. "
        "The players said that player A was free to play every move.",
        "The model was closer: it was 3 rounds off, and you were 12 rounds off.",
    ]
    assert "90% sure that the change came between rounds 21 and 39." in " ".join(shown["details"])
    assert places(shown["svg"]) == {"model": 30, "prediction": 20, "guess": 45, "truth": 33}
    assert "Owls" not in shown["svg"]


@pytest.mark.parametrize(
    ("p_change", "story"),
    [
        (0.1, "The model thinks that play did not change."),
        (0.49, "The model is not sure, but its best guess is that play did not change."),
    ],
)
def test_the_model_names_no_round_if_it_thinks_that_play_did_not_change(p_change, story):
    shown = picture(p_change, prediction=None, guess="none", truth=Truth(change="none"))
    assert shown["story"] == story and "round" not in " ".join(shown["details"])
    assert places(shown["svg"]) == {"model": "none", "guess": "none", "truth": "none"}
    assert '<path class="likely"' not in shown["svg"]


def test_a_round_past_the_end_stands_at_no_change():
    shown = picture(prediction=5_000, truth=Truth(change=100))
    assert places(shown["svg"]) == {"model": 30, "prediction": "none", "guess": 45, "truth": "none"}
    assert "said that play did not change in the 100 rounds seen." in shown["details"][1]


def test_a_truth_that_the_instructor_typed_is_called_theirs():
    shown = picture(entered=Truth(change=33))
    assert shown["details"][1] == (
        "The instructor said that play changed after round 33. "
        "The players said that player A was free to play every move."
    )
    assert "The instructor said round 33" in shown["svg"]


@pytest.mark.parametrize(
    ("truth", "strategy", "holder"),
    [
        (None, True, True),
        (Truth("I1,I2", 33), True, False),
        (Truth("I2,I1", 33), False, False),
        (Truth("I1,I1"), False, False),
        (Truth(change="none"), False, False),
        (Truth(change=100), False, False),
    ],
)
def test_the_model_adds_nothing_that_the_truth_has_settled(truth, strategy, holder):
    said = picture(truth=truth)["details"][-1]
    assert ("sure that the free player then stopped losing." in said) == strategy
    assert ("sure that player A was free to play every move." in said) == holder


def test_a_move_is_named_only_when_the_instructor_has_named_it():
    plain, named = picture(), picture(named=True)
    assert not re.search("Rock|Paper|Scissors", str(plain)) and "Scissors" in str(named)
    assert plain["tag"] != named["tag"] and plain["tag"] == picture()["tag"]


def test_a_game_of_one_round_has_a_sentence_and_no_drawing():
    short = group(Session("", "A"), revealed=True)
    shown = group_picture(short, analyse_class(ClassState((short,)), PRIOR), False)
    assert "too few rounds" in shown["story"] and not len(ElementTree.fromstring(shown["svg"]))
