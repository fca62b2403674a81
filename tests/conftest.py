"""Fixtures that all tests share."""

import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from wsd_desk.gui.start import why_no_window

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"

pytest_plugins = ["tests.publishers"]

settings.register_profile(
    "quick", derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        raise pytest.UsageError(why_no_window(str(error))) from error


def pytest_collection_finish():
    gc.freeze()  # closing a project collects garbage, which need not look at every test each time


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and a test's name must be the same in every process."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def qapp_cls():
    from wsd_desk.gui.program import Program

    return Program


@pytest.fixture(scope="session", autouse=True)
def _session_home(tmp_path_factory):
    """Keep fixtures of wider scope out of the user's data folder too."""
    os.environ["WSD_DESK_HOME"] = str(tmp_path_factory.mktemp("session-home"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty data folder for each test."""
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WSD_DESK_HOME", str(path))
    return path


@pytest.fixture(scope="session")
def data():
    """The folder of real test data. Tests that use it are skipped without `WSD_DESK_TEST_DATA`."""
    if not os.environ.get("WSD_DESK_TEST_DATA"):
        pytest.skip("WSD_DESK_TEST_DATA is not set")
    return Path(os.environ["WSD_DESK_TEST_DATA"]).resolve()


@pytest.fixture
def cli(capsys):
    """Run a command line in this process; gives its exit code, stdout and stderr."""
    from wsd_desk.cli.app import run

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return (code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def _world_home(tmp_path_factory):
    """A data folder with the invented world's vocabulary and background, both named `world`."""
    from tests import world
    from wsd_desk.desk.backgrounds import build_background
    from wsd_desk.desk.vocabularies import import_vocabulary

    files, home = tmp_path_factory.mktemp("world"), tmp_path_factory.mktemp("world-home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSD_DESK_HOME", str(home))
        import_vocabulary(world.write_rrf(files / "rrf"), "world")
        build_background(
            [world.write_pubmed_xml(files / "citations.xml")],
            "world",
            journals=world.write_journals(files / "journals.tsv"),
        )
    return home


@pytest.fixture
def world_home(_world_home, home):
    """Puts the vocabulary and the background `world` in this test's data folder."""
    shutil.copytree(_world_home, home, dirs_exist_ok=True)
    return home


@pytest.fixture
def desk(world_home, tmp_path):
    """An empty project that uses `world`, open for `curator-a`."""
    from wsd_desk.desk import Desk

    with Desk.create(tmp_path / "project.wsd", "curator-a", vocabulary="world", background="world") as opened:
        yield opened
