import pytest

from rps_tui.analysis import what_if


@pytest.fixture(scope="module", autouse=True)
def few_simulated_games():
    """The power sentence would otherwise take most of these tests' time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(what_if, "GAMES", 20)
        yield
