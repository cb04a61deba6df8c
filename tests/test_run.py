"""run.py, on a small stand-in project whose one library is a wheel in a local folder."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.conftest import ROOT


def require(project, *requirements):
    (project / "pyproject.toml").write_text(
        f"[project]\ndependencies = {json.dumps(requirements)}\n"
        "optional-dependencies.test = ['tester']\n"
    )


@pytest.fixture
def project(tmp_path):
    project = tmp_path / "my class"
    (project / "rps_tui").mkdir(parents=True)
    shutil.copy(ROOT / "run.py", project)
    (project / "rps_tui/__init__.py").touch()
    (project / "rps_tui/__main__.py").write_text(
        "import sys, library\nprint(library.WORD, *sys.argv[1:])\nsys.exit(3)\n"
    )
    require(project, "library")
    return project


@pytest.fixture
def start(tmp_path):
    """Runs a project's run.py from another folder, with pip confined to our one wheel."""
    with zipfile.ZipFile(tmp_path / "library-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("library.py", "WORD = 'ready'")
        info = "library-1.dist-info/"
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\nName: library\nVersion: 1\n")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(info + "RECORD", "")
    (tmp_path / "needs_compiler-1.tar.gz").touch()
    (tmp_path / "library.py").write_text("WORD = 'a student\\'s own file'")
    environment = {name: value for name, value in os.environ.items() if name[:4] != "PIP_"}
    environment |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": tmp_path.as_uri()}
    environment["PIP_CONFIG_FILE"] = os.devnull

    def start(project, python=sys.executable):
        command = [python, project / "run.py", "two words"]
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, **options)
        return done.returncode, done.stdout.strip(), done.stderr

    return start


@pytest.fixture
def run(project):
    """The project's run.py as a module."""
    spec = importlib.util.spec_from_file_location("run", project / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def calls(run, monkeypatch):
    """Real environments without pip, which is slow. Lists the modules that would have been run."""
    calls = []
    monkeypatch.setattr(run, "call", lambda arguments, otherwise: calls.append(arguments[0]))
    return calls


def test_it_recovers_from_a_failure_a_move_and_damage(project, start, run):
    require(project, "library", "needs_compiler")
    code, _, err = start(project)
    assert code == 1
    assert "no ready-made build for Python 3." in err
    assert "internet" not in err

    require(project, "library")
    assert start(project)[:2] == (3, "ready two words")

    moved = project.rename(project.with_name("Übung 2"))
    assert start(moved) == (3, "ready two words", "")

    next((moved / ".venv").rglob("library.py")).unlink()
    its_own_python = moved / run.PYTHON.relative_to(run.ROOT)
    assert start(moved, its_own_python)[:2] == (3, "ready two words")


def lose_its_python(run):
    run.PYTHON.unlink()


def come_from_another_python(run):
    record = run.RECORD.read_text()
    run.RECORD.write_text(record.replace(sys.implementation.cache_tag, "cpython-39"))


def cut_the_record_short(run):
    run.RECORD.write_text('{"requirements": [')


def come_from_release_one(run):
    run.RECORD.rename(run.VENV / "installed")


@pytest.mark.parametrize(
    "damage",
    [lose_its_python, come_from_another_python, cut_the_record_short, come_from_release_one],
)
def test_a_damaged_environment_is_rebuilt(run, calls, damage):
    run.set_up(["library"])
    (run.VENV / "left over").touch()
    damage(run)
    run.set_up(["library"])
    assert calls == ["ensurepip", "pip"] * 2
    assert run.installed() == ["library"]
    assert not (run.VENV / "left over").exists()


def test_only_new_requirements_need_pip(run, calls):
    for with_tests in (False, False, True, False, True):
        run.set_up(run.requirements(with_tests))
    assert calls == ["ensurepip", "pip", "pip"]


def test_the_app_still_starts_after_the_tests_libraries_failed(run, calls, monkeypatch):
    def offline(arguments, otherwise):
        raise run.SetupError("offline")

    run.set_up(["library"])
    monkeypatch.setattr(run, "call", offline)
    with pytest.raises(SystemExit, match="Setting up failed: offline"):
        run.main(["--test"])
    assert run.installed() == ["library"]


def test_an_interrupted_set_up_does_not_count(run, monkeypatch):
    def interrupt(arguments, otherwise):
        if arguments[0] == "pip":
            raise KeyboardInterrupt

    monkeypatch.setattr(run, "call", interrupt)
    with pytest.raises(SystemExit, match="interrupted"):
        run.main([])
    assert run.PYTHON.exists()
    assert run.installed() is None


NO_MATCH = "\nERROR: No matching distribution found for numpy>=2.0"


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("WARNING: Retrying (Retry(total=0)) after NewConnectionError" + NO_MATCH, "the internet"),
        ("WARNING: Retrying after [SSL: CERTIFICATE_VERIFY_FAILED]" + NO_MATCH, "certificate"),
        ("ERROR: OSError: [Errno 28] No space left on device", "disk is full"),
        ("ERROR: OSError: [WinError 5] Access is denied: '_multiarray.pyd'", "in use"),
        ("HINT: this system does not have Windows Long Path support enabled", "too long"),
        (NO_MATCH, "no ready-made build"),
    ],
)
def test_the_cause_is_named(run, output, cause):
    assert cause in run.cause(output)


def test_an_unknown_cause_is_not_guessed(run):
    assert run.cause("ERROR: something new") is None
