import pytest

from rps_tui.phones import routes
from tests.phones.browser import NAME, open_chromium, open_phone
from tests.phones.clients import Laptop


@pytest.fixture
def class_folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


@pytest.fixture
def laptop(class_folder, monkeypatch):
    """A running server whose refusals do not keep the tests waiting."""
    monkeypatch.setattr(routes, "REFUSAL_SECONDS", 0)
    monkeypatch.setattr(routes, "WRONG_CODE_SECONDS", 0)
    laptop = Laptop(class_folder)
    yield laptop
    laptop.server.stop()


@pytest.fixture(scope="module")
def chromium():
    with open_chromium() as chromium:
        yield chromium


@pytest.fixture
def phones(chromium):
    """Opens the class's page on a new phone."""
    yield lambda laptop, **options: open_phone(chromium, laptop.server.url(NAME), **options)
    for context in chromium.contexts:
        context.close()
