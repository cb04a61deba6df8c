import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rps_tui.game.session import name_key, one_line


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Owls\u202e 3\u202c", "Owls 3"),
        ("\ufeffO\u200bw\u2066l\xads\u200f", "Owls"),
        ("Ow\u200dls \u200c", "Owls"),
        ("Owls\U000e0061\U000e0062", "Owls"),
        ("a\x1b[2J\r\nb\u2028c\ud800", "a [2J b c"),
        ("\u3164\u200d", ""),
    ],
)
def test_names_lose_what_cannot_be_seen(typed, shown):
    assert one_line(typed) == shown


@pytest.mark.parametrize(
    "name",
    [
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",  # Persian
        "\u0dc1\u0dca\u200d\u0dbb\u0dd3",  # Sinhala
        "\U0001f469\u200d\U0001f52c \u2764\ufe0f\u200d\U0001f525",
        "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
    ],
)
def test_names_and_emoji_keep_their_joiners(name):
    assert one_line(name) == name


def test_no_character_that_changes_direction_is_left():
    steering = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    found = [c for c in map(chr, range(sys.maxunicode)) if unicodedata.bidirectional(c) in steering]
    assert one_line("a" + "".join(found) + "b") == "ab"


@given(st.text("a \u200d\u200c\u200b\u3164\u0639\n\U0001f3f4\U000e0067\U000e007f"))
def test_cleaning_twice_changes_nothing_more(text):
    assert one_line(one_line(text)) == one_line(text)


def test_names_that_people_would_take_for_one_have_one_key():
    assert name_key("Ann’s  “Zoe\u0308”–１") == name_key('ANN\'s "Zoë"-1')
    assert name_key("Zoë") != name_key("Zoe")
