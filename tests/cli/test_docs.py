"""The commands that the manual shows work, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import cli, perf

PAGES = [cli.ROOT / "README.md", *sorted((cli.ROOT / "docs").glob("*.md"))]
# No such file can be had in a test. tests/cli/test_kernel.py makes its own.
NEEDS_A_KERNEL = re.compile(r"--vmlinux|--debugPaths DIR")


def list_commands(page):
    lines = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text())).splitlines()
    return [line for line in lines if line.startswith(("perfsift-cli ", "perf record "))
            and not NEEDS_A_KERNEL.search(line)]


@pytest.fixture(scope="module")
def recorded(compile_program):
    """A folder with myApp, and a recording in which a make runs it."""
    folder = compile_program(Path(__file__).with_name("my_app.cpp"), "myApp").parent
    shutil.copy("/bin/sh", folder / "make")
    perf.record(folder / "perf.data", ["-e", "cpu-clock/freq=999/", "-e", "sched:sched_switch", "--switch-events",
                                       "--call-graph", "dwarf"],
                [folder / "make", "-c", f"{folder}/myApp; true"], env={**os.environ, "MY_APP_SECONDS": "2.5"})
    return folder


@pytest.mark.parametrize("page", filter(list_commands, PAGES), ids=lambda page: page.name)
def test_the_commands_of_a_page(page, recorded, tmp_path):
    for name in ("myApp", "perf.data"):
        shutil.copy(recorded / name, tmp_path)
    (tmp_path / "src/myApp").mkdir(parents=True)
    (tmp_path / "kallsyms").write_bytes(Path("/proc/kallsyms").read_bytes())
    env = {**os.environ, "PATH": f"{cli.PROGRAM.parent}:{os.environ['PATH']}", "HOME": str(tmp_path),
           "MY_APP_SECONDS": "0.2"}
    for command in list_commands(page):
        if " -a " in command:
            perf.require("-e", "cpu-clock", "-a")
        command = command.replace("sleep 20", "./myApp").replace("perf record", f"perf record -N {perf.NO_BPF}")
        # Into a pipe, perf would write the recording itself.
        with open(tmp_path / "output", "wb") as output:
            result = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=tmp_path, env=env, text=True,
                                    stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, timeout=120)
        assert result.returncode == 0, f"{command}\n{result.stderr}"
        assert command.startswith("perf record") or (tmp_path / "output").stat().st_size > 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert page == PAGES[0] or any(f"{page.name})" in other.read_text() for other in PAGES if other != page)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", page.read_text())):
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
