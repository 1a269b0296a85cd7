import importlib.util
import os
import shutil
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("gui.driver", "gui.desktop")

from support import cli, perfparser  # noqa: E402

from . import desktop as desktop_module  # noqa: E402


@pytest.fixture(scope="session")
def program():
    path = cli.BUILD / "src/app/perfsift"
    if not path.exists():
        pytest.skip(f"the window was not built in {cli.BUILD}")
    return path


@pytest.fixture(scope="session")
def desktop(home):
    missing = [name for name in desktop_module.PROGRAMS if not shutil.which(name)]
    missing += [] if importlib.util.find_spec("pyatspi") else ["pyatspi"]
    if missing:
        pytest.skip(f"driving a window needs {', '.join(missing)}")
    # Not under pytest's folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory() as runtime_folder, desktop_module.private_desktop(runtime_folder):
        yield


@pytest.fixture
def launch(program, desktop, tmp_path):
    """launch(*arguments) starts perfsift in tmp_path. After the test it must end cleanly when asked to."""
    from .driver import Perfsift  # It needs packages that `desktop` has only now looked for.

    started = []

    def start(*arguments, env=None):
        started.append(Perfsift(program, *arguments, cwd=tmp_path, env=env))
        return started[-1]

    yield start
    for app in started:
        app.process.terminate()
    for app in started:
        app.finish()


@pytest.fixture
def example(tmp_path):
    """A copy of the example, so that exports are suggested in tmp_path."""
    return Path(shutil.copy(cli.EXAMPLE, tmp_path))


@pytest.fixture(scope="session")
def samples():
    """The example's samples, as the independent reader sees them."""
    return perfparser.read(cli.EXAMPLE).samples


@pytest.fixture(scope="session")
def gate_library(compile_program):
    return compile_program(Path(__file__).with_name("gate.c"), "gate.so", "-shared", "-fPIC")


class Gates:
    """Holds the workers of a perfsift that was launched with `env`; see gate.c."""

    def __init__(self, library, folder):
        self.unwinding, self.exporting = folder / "elf_begin", folder / "g_mkstemp_full"
        self.env = {"LD_PRELOAD": str(library), "SIFT_TEST_GATES": str(folder),
                    "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


@pytest.fixture
def gates(launch, gate_library, tmp_path_factory):
    """It asks for `launch` so that the gates are opened before perfsift has to end."""
    folder = tmp_path_factory.mktemp("gates")
    yield Gates(gate_library, folder)
    shutil.rmtree(folder)


class Settings:
    """What a perfsift that was launched with `env` stores. Values are in GVariant's text form."""

    def __init__(self, folder):
        self.file = folder / "glib-2.0/settings/keyfile"
        self.file.parent.mkdir(parents=True)
        self.env = {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(folder)}

    def write(self, values):
        self.file.write_text("[io/github/perfsift/Perfsift]\n" + "".join(f"{key}={values[key]}\n" for key in values))


@pytest.fixture
def settings(tmp_path_factory):
    return Settings(tmp_path_factory.mktemp("settings"))
