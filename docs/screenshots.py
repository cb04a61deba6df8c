"""Takes the screenshots in docs/screenshots/ from the real app.

.venv/bin/python -m docs.screenshots
"""

import asyncio
import re
from pathlib import Path

from rps_tui.inference.settings import Settings
from tests.conftest import SAMPLES
from tests.ui.driver import running

SHOTS = {  # The file, the keys, and the words that show when it is ready.
    "change": ("clear-change.json", "f", "done"),
    "rounds": ("clear-change.json", "f 3", "done"),
    "prior": ("clear-change.json", "f3", "Simulated games"),
    "pooled": ("class", "2", "of 12 changed"),
}


async def take(name, file, keys, ready):
    async with running(SAMPLES / file, settings=Settings(seed=1)) as user:
        await user.press(keys)
        await user.sees(ready)
        await user.settles()
        picture = user.app.export_screenshot(simplify=True)
    # No font is fetched: the reader's own monospace font will do.
    picture = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", picture, flags=re.DOTALL)
    picture = picture.replace("Fira Code,", "DejaVu Sans Mono, Menlo, Consolas,")
    picture = re.sub(r"terminal-\d+", name, picture)
    (Path(__file__).parent / "screenshots" / f"{name}.svg").write_text(picture, "utf-8")


if __name__ == "__main__":
    for name, shot in SHOTS.items():
        asyncio.run(take(name, *shot))
