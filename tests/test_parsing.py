import pytest

from rps_tui import parsing, wording
from rps_tui.errors import UserError


@pytest.mark.parametrize(
    ("text", "value"),
    [("2,5", 2.5), (" 2.5 ", 2.5), ("0,125", 0.125), ("1e3", 1000), ("1,000,000", 1e6)],
)
def test_numbers(text, value):
    assert parsing.number(text) == value


@pytest.mark.parametrize("text", ["1,000", "nan", "inf", "1e999", "", "1,2,3", "ten"])
def test_unclear_numbers_are_refused(text):
    with pytest.raises(UserError):
        parsing.number(text)


def test_a_comma_in_a_whole_number_marks_thousands():
    assert parsing.whole("5,000") == 5000
    for text in ("5.000", "2,5"):
        with pytest.raises(UserError):
            parsing.whole(text)


@pytest.mark.parametrize("form", ["{}", "'{}'", '"{}" ', "& '{}'", "uri", "escaped", "relative"])
def test_dropped_paths(tmp_path, form):
    path = tmp_path / "table 3.csv"
    path.touch()
    special = {
        "uri": path.as_uri(),
        "escaped": path.as_posix().replace(" ", "\\ "),
        "relative": path.name,
    }
    assert parsing.path(special.get(form, form.format(path)), tmp_path) == path


def test_rounding_never_claims_certainty():
    shown = [wording.percent(p) for p in (1e-9, 0.005, 0.5, 0.995, 1 - 1e-9)]
    assert shown == ["<1%", "<1%", "50%", ">99%", ">99%"]


@pytest.mark.parametrize(
    ("log10", "text"),
    [
        (0.4713, "2.96"),
        (-0.4815, "0.33"),
        (-0.4762, "0.334"),
        (0.7924, "6.2"),
        (3.2, "1,600"),
        (13.2, "10^13"),
        (None, "undefined"),
    ],
)
def test_bayes_factors(log10, text):
    assert wording.bayes_factor(log10) == text
