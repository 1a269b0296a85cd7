"""The main job on a whole machine, judged by perf, the independent checker and the real hotspot."""

import re
import shutil
import subprocess
from collections import Counter

import pytest

from support import cli, perf

THREAD_NAMES = ("myApp", "starting", "worker-1", "worker-2", "deep", "sleeper")
CHECKSUM = "checksum(unsigned int, int)"


@pytest.fixture(scope="module")
def host(shared, tmp_path_factory):
    perf.require("-e", "cpu-clock", "-a")
    folder = tmp_path_factory.mktemp("host")
    subprocess.run([shared / "workloads/record", folder, "host-small"], check=True)
    return folder / "host-small.data"


@pytest.fixture(scope="module")
def app(host):
    return cli.export(host, host.parent, "--process", "myApp")


def test_it_has_the_samples_periods_and_names_of_perf_script(host, app):
    pid = next(sample.pid for sample in perf.samples(host) if sample.comm == "myApp")
    since = min(sample.time for sample in perf.samples(host) if sample.comm == "myApp")
    # A thread's very last samples can have the tid -1, and so no name.
    expected = Counter(s[:6] for s in perf.samples(host) if s.pid == pid and s.time >= since)
    assert {comm for comm, *_ in expected} <= {*THREAD_NAMES, ":-1"}
    assert Counter((s.comm, s.pid, s.tid, s.time, s.costs["cpu-clock"], "cpu-clock") for s in app.samples) == expected


@pytest.mark.parametrize("comm, chain", [
    ("myApp", ["main", "run_main()", "parse_input()", CHECKSUM]),
    ("starting", ["run_worker(int)", "warm_up()", CHECKSUM]),
    ("deep", ["run_deep()", *["descend(int)"] * 200, "deep_leaf()", CHECKSUM]),
], ids=["main", "starting", "deep"])
def test_it_has_the_stacks_that_the_program_is_written_with(comm, chain, app):
    found = [s for s in app.samples if chain[-2] in s.functions and CHECKSUM in s.functions]
    assert len(found) > 10
    for sample in found:
        assert sample.comm == comm
        assert [f.function for f in reversed(sample.frames) if not f.is_kernel][-len(chain):] == chain


def test_it_has_nothing_of_the_other_processes(host, app):
    everything = cli.export(host, host.parent)
    for word in (b"grep", b"cc1plus", b"python"):
        assert word in everything.path.read_bytes() and word not in app.path.read_bytes()
    assert "cc1plus" in everything.notices
    assert not re.search(r"\b(bash|grep|ls|cc1plus|python3)\b", app.notices)


def test_notices_are_few_unless_all_are_asked_for(host):
    lines = cli.run("export", host, "-o", "/dev/null").stderr.splitlines()
    every = [line for line in cli.run("export", host, "-o", "/dev/null", "--verbose").stderr.splitlines()
             if not line.startswith("perfsift-cli: Names in ")]
    assert len(lines) == 10 < len(every) and lines[:9] == every[:9]
    assert f"{len(every) - 9} more notices" in lines[9]


def test_the_independent_checker_accepts_it_and_the_whole_machine(shared, host, app):
    for path in (app.path, cli.export(host, host.parent).path, cli.EXAMPLE):
        subprocess.run([shared / "tools/perfparser-dump", "--check", "--strict", path], check=True)


def test_hotspot_opens_it(shared, app):
    if not all(map(shutil.which, ("hotspot", "Xvfb", "xdotool", "compare"))):
        pytest.skip("hotspot, Xvfb, xdotool or ImageMagick is not installed")
    subprocess.run([shared / "tools/hotspot-opens", "--trim", "--samples", str(len(app.samples)), app.path],
                   check=True)
