from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


@pytest.fixture
def shared():
    """Outside reference data, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("no ../shared folder")
    return SHARED
