"""Takes the screenshots in docs/screenshots/ from the real app. The phone's needs Chromium.

.venv/bin/python -m docs.screenshots
"""

import asyncio
import os
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from rps_tui.inference.settings import Settings
from tests.conftest import SAMPLES
from tests.phones.browser import NAME, open_chromium, open_phone
from tests.phones.clients import Laptop
from tests.ui.driver import running

FOLDER = Path(__file__).parent / "screenshots"
SHOTS = {  # The file, the keys, and the words that show when it is ready.
    "change": ("clear-change.json", "f", "done"),
    "rounds": ("clear-change.json", "f 3", "done"),
    "prior": ("clear-change.json", "f3", "Simulated games"),
    "pooled": ("class", "2", "of 12 changed"),
    "closer": ("class", "e enter", "The model was closer"),
    "when": ("class", "5", "The players say"),
}


async def take(samples, name, file, keys, ready):
    async with running(samples / file, settings=Settings(seed=1)) as user:
        await user.press(keys)
        await user.sees(ready)
        await user.settles()
        picture = user.app.export_screenshot(simplify=True)
    # No font is fetched: the reader's own monospace font will do.
    picture = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")
    picture = re.sub(r"terminal-\d+", name, picture)
    (FOLDER / f"{name}.svg").write_text(picture, "utf-8")


def take_phone(folder):
    laptop = Laptop(folder)
    with open_chromium() as browser:
        url = laptop.server.url(NAME)
        tab = open_phone(browser, url, device_scale_factor=2).join("Owls").type("axbbxaaxbaxabxaab")
        tab.shows("Every round is on the laptop").page.wait_for_timeout(500)
        tab.page.screenshot(path=FOLDER / "phone.png")
    laptop.server.stop()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["RPS_TUI_STATE"] = scratch
        samples = shutil.copytree(SAMPLES, Path(scratch, "samples"))  # The reveal is saved.
        for name, shot in SHOTS.items():
            asyncio.run(take(samples, name, *shot))
        take_phone(samples)
