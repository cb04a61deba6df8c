import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rps_tui.errors import UserError
from rps_tui.files import disk


@pytest.fixture
def old(folder):
    path = folder / "game.json"
    path.write_bytes(b"old text")
    return path


@pytest.fixture
def held_open(monkeypatch):
    """On any system, Windows's refusal to replace a file that a reader has open."""

    def refuse(self, target):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(disk, "WINDOWS", True)
    monkeypatch.setattr(Path, "replace", refuse)


def fill_the_disk():
    yield b"half"
    raise OSError(28, "No space left on device")


@pytest.mark.parametrize("name", ["game.json", "new.csv"])
def test_a_failed_write_changes_nothing(folder, old, name):
    with pytest.raises(UserError, match=f"{name}: no space left"):
        disk.write_new(folder / name, fill_the_disk(), force=True)
    assert (list(folder.iterdir()), old.read_bytes()) == ([old], b"old text")


@pytest.mark.parametrize("new", [b"new", b"a much longer text"])
def test_a_reader_does_not_stop_a_save(folder, old, new):
    with old.open("rb"):
        disk.write_whole(old, [new])
    assert (list(folder.iterdir()), old.read_bytes()) == ([old], new)


@pytest.mark.parametrize("new", [b"new", b"a much longer text"])
def test_a_file_that_cannot_be_replaced_is_changed_in_place(folder, old, held_open, new):
    disk.write_whole(old, [new])
    assert (list(folder.iterdir()), old.read_bytes()) == ([old], new)


def test_a_file_locked_against_writers_too_is_named_as_locked(folder, old, held_open, monkeypatch):
    monkeypatch.setattr(disk, "_overwrite", Path.replace)
    with pytest.raises(UserError, match="another program has the file locked"):
        disk.write_new(old, [b"new"], force=True)
    assert (list(folder.iterdir()), old.read_bytes()) == ([old], b"old text")


def test_two_writers_and_a_reader_never_fail_or_mix(folder, old):
    texts = [b"a" * 3000, b"b" * 3000]
    old.write_bytes(texts[0])

    def save(text):
        for _ in range(30):
            disk.write_whole(old, [text[:1000], text[1000:]])

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(save, text) for text in texts]
        while not all(writer.done() for writer in writers):
            assert disk.read(old) in texts
    assert [writer.exception() for writer in writers] == [None, None]
    assert list(folder.iterdir()) == [old]


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_that_appears_meanwhile_is_kept(folder, monkeypatch, hard_links):
    def no_links(self, target):
        raise PermissionError(1, "Operation not permitted")

    def slowly():
        yield b"ours"
        (folder / "taken").write_bytes(b"theirs")

    if not hard_links:
        monkeypatch.setattr(Path, "hardlink_to", no_links)
    disk.write_new(folder / "free", [b"ours"])
    with pytest.raises(UserError, match="this file exists"):
        disk.write_new(folder / "taken", slowly())
    assert {p.name: p.read_bytes() for p in folder.iterdir()} == {
        "free": b"ours",
        "taken": b"theirs",
    }


def test_the_last_moment_check_can_keep_the_old_file(folder, old):
    with pytest.raises(ZeroDivisionError):
        disk.write_whole(old, [b"new"], lambda: 1 / 0)
    assert (list(folder.iterdir()), old.read_bytes()) == ([old], b"old text")


def test_a_folder_is_not_replaced(folder):
    with pytest.raises(UserError, match="this is a folder"):
        disk.write_new(folder, [b""], force=True)


@pytest.mark.parametrize("name", ["con.json", "AUX", "nul.tar.gz", "Com1 .csv", "a?.txt", "ab:c"])
def test_names_that_windows_keeps_are_refused_there(folder, monkeypatch, name):
    monkeypatch.setattr(disk, "WINDOWS", True)
    with pytest.raises(UserError, match="on Windows"):
        disk.write_new(Path(name), [b""], force=True)
    disk.write_new(Path("console.json"), [b""])
    assert os.listdir() == ["console.json"]  # noqa: PTH208


@pytest.mark.posix
def test_the_longest_name_can_be_written(folder):
    disk.write_new(folder / ("x" * 255), [b"text"])
    assert (folder / ("x" * 255)).read_bytes() == b"text"
    with pytest.raises(UserError, match="too long"):
        disk.write_new(folder / ("x" * 256), [b"text"])


@pytest.mark.posix
def test_a_link_and_the_files_mode_are_kept(folder, old):
    link = folder / "link"
    link.symlink_to(old)
    old.chmod(0o640)
    disk.write_new(link, [b"new"], force=True)
    assert (link.is_symlink(), old.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(old.stat().st_mode) == 0o640
    disk.write_whole(old, [b"code"], private=True)
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


@pytest.mark.posix
def test_a_named_pipe_is_written_to(folder):
    pipe = folder / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        disk.write_new(pipe, [b"one ", b"two"])
        assert (reader.read(), pipe.is_fifo()) == (b"one two", True)


@pytest.mark.posix
def test_stdout_is_written_to_even_when_it_is_a_file(old):
    code = "from rps_tui.files.disk import *; write_new(Path('/dev/stdout'), [b', more'])"
    with old.open("ab") as appending:
        subprocess.run([sys.executable, "-c", code], stdout=appending, check=True)
    assert old.read_bytes() == b"old text, more"


def test_a_path_is_shown_without_controls_but_with_its_spaces(folder):
    name = "a  b\N{RIGHT-TO-LEFT OVERRIDE}c\x1b\nd.csv"
    assert disk.display_path(folder / name) == "a  bc d.csv"
