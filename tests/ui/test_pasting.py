"""The one rule for characters that arrive all at once."""

import pytest

from rps_tui.ui.lesson.pasting import ROUND_KEYS, looks_pasted


@pytest.mark.parametrize("quick_keys", ["", "ab-", ROUND_KEYS, None])
@pytest.mark.parametrize(
    "text",
    ["g:A", "a x b", "a,x,b", "hello", "Bats AXBAXBAXB", "axbaxbaxb # a box", "1,A\n2,B", "[1] A"],
)
def test_a_paste_on_every_screen(text, quick_keys):
    assert looks_pasted(text, quick_keys)


@pytest.mark.parametrize("quick_keys", ["", "ab-", ROUND_KEYS])
@pytest.mark.parametrize("text", ["x", "xx", "2r", "oo\n", "ssssss"])
def test_short_bursts_and_held_keys_stay_keys(text, quick_keys):
    assert not looks_pasted(text, quick_keys)


@pytest.mark.parametrize("text", ["abba-b", "aaa", "axb" * 40, "axbsaxb-", "axb qq axb", "ABBA"])
def test_a_run_of_rounds_is_keys_only_where_rounds_are_keys(text):
    assert not looks_pasted(text, ROUND_KEYS)
    assert looks_pasted(text, "")
