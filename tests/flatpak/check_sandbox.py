"""The installed Flatpak, judged by the same program outside it. tests/flatpak/run builds it and runs these."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from gui import desktop, driver
from support import cli, perf

APP_ID = "io.github.perfsift.Perfsift"


def run(*arguments, flags=(), status=0):
    result = subprocess.run(["flatpak", "run", *flags, "--command=perfsift-cli", APP_ID, *map(str, arguments)],
                            capture_output=True, timeout=120)
    assert result.returncode == status, result.stderr
    return result


@pytest.fixture
def folder(monkeypatch):
    """A home that is not under /tmp, which the sandbox hides."""
    with tempfile.TemporaryDirectory(dir=cli.BUILD) as path:
        monkeypatch.setenv("HOME", path)
        monkeypatch.chdir(path)
        yield Path(path)


@pytest.mark.parametrize("flags", [[], ["-B"]], ids=["by build id", "by inode"])
def test_the_hosts_binaries_and_debug_files_are_found(flags, folder):
    perf.record("perf.data", [*perf.CLOCK, "-N", "--all-user", "--call-graph", "dwarf", *flags],
                ["/usr/bin/python3", "-c", "import decimal; [bytes(10**5) for _ in range(10**5)]"])
    inside = run("export", "perf.data", "--format", "folded", "-o", "-", "--verbose")
    assert inside.stdout.decode() == cli.run("export", "perf.data", "--format", "folded", "-o", "-").stdout
    assert b";__libc_start_call_main;" in inside.stdout and b"/run/host/usr/lib/debug/.build-id/" in inside.stderr


def test_the_remedy_for_a_file_out_of_reach_works(folder, gallery):
    perf.record("perf.data", [*perf.CLOCK, "-N", "--all-user"], [gallery, 0.2])
    arguments = ["report", "perf.data", "--json", "--sort", "sym", "--dsos", "gallery"]
    (message,) = [notice["message"] for notice in json.loads(run(*arguments).stdout)["diagnostics"]]
    assert message.startswith(f"{gallery} is out of the sandbox’s reach")
    assert "out of the sandbox’s reach" in run("info", gallery, status=1).stderr.decode()
    try:
        subprocess.run(shlex.split(message.split("“")[1].split("”")[0]), check=True)
        assert json.loads(run(*arguments).stdout)["events"] == cli.ask(*arguments)["events"]
    finally:
        subprocess.run(["flatpak", "override", "--user", "--reset", APP_ID], check=True)


def test_a_packed_recording_opens_and_a_folder_is_written_only_if_it_is_given(folder):
    shutil.copy(cli.EXAMPLE, "a")
    subprocess.run(["gzip", "a"], check=True)
    assert b"Read-only file system" in run("export", "a.gz", "-o", "out", status=1).stderr
    run("export", "a.gz", "-o", "out", flags=[f"--filesystem={folder}", "--filesystem=/tmp:ro"])
    assert Path("out").read_bytes() == cli.export("a.gz", folder).path.read_bytes()


class Sandboxed(driver.Perfsift):
    """Its process has another id in the sandbox, and it is alone on its desktop."""

    def windows(self):
        assert self.process.poll() is None, self.log()
        super().windows()
        return [window for application in driver._atspi().Registry.getDesktop(0)
                if application is not None and application.name == "perfsift" for window in application]

    def x_windows(self, title):
        command = ["xdotool", "search", "--all", "--onlyvisible", "--class", "perfsift"]
        return sorted(subprocess.run(command, capture_output=True, text=True).stdout.split(), key=int)


def test_a_dropped_file_opens(folder):
    path = shutil.copy(cli.EXAMPLE, folder)
    with tempfile.TemporaryDirectory() as runtime_folder, desktop.private_desktop(runtime_folder):
        app = Sandboxed("flatpak", "run", f"--env=GSK_RENDERER={os.environ['GSK_RENDERER']}", APP_ID,
                        env={"G_DEBUG": ""})
        try:
            app.find("Try the Example")
            app.drop(path)
            assert app.count_selected() == len(cli.samples(path))
            app.focus()
            desktop.xdotool("key", "ctrl+q")
            app.finish()
        finally:
            subprocess.run(["flatpak", "kill", APP_ID], capture_output=True)
