import doctest
import re
import shlex
import shutil

import pytest

from tests.conftest import ROOT, SAMPLES
from tests.terminal import APP, KEYS, Terminal

PAGES = [ROOT / "README.md", SAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def readme_commands(language):
    """The README marks its interactive examples as sh, and the others as bash."""
    block = re.search(rf"```{language}\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)[1]
    return [shlex.split(line, comments=True)[1:] for line in block.splitlines()]


def test_the_readmes_commands_run(rps, folder):
    shutil.copytree(SAMPLES, folder / "sample_data")
    commands = readme_commands("bash")
    assert [rps(*words).code for words in commands] == [0] * len(commands)
    assert (folder / "report.html").exists()


@pytest.mark.posix
@pytest.mark.parametrize("words", readme_commands("sh"), ids=" ".join)
def test_the_readmes_screens_open(words):
    with Terminal(*APP, *words, cwd=ROOT) as terminal:
        terminal.wait_for("F10 Quit")
        terminal.send(KEYS["f10"])
        while terminal.process.poll() is None:
            terminal.read()
        assert terminal.process.returncode == 0


def test_the_samples_are_what_their_commands_make(rps, folder):
    for line in re.findall(r"`rps-tui (simulate .*?)`", PAGES[1].read_text("utf-8")):
        rps(*line.split())
    made = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.json")}
    assert len(made) == 16
    assert made == {path: (SAMPLES / path).read_bytes() for path in made}


def test_the_dna_example():
    page = str(ROOT / "docs" / "library.md")
    result = doctest.testfile(page, module_relative=False, encoding="utf-8")
    assert result.attempted > result.failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
