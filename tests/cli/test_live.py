"""Files that are not at their recorded path: a container's, and those replaced under a running process."""

import contextlib
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support import cli, perf, plain
from support.recorded import sh

# Without kernel samples perf ends promptly, and the date of its file tells well when things happened.
CLOCK = ["-e", "cpu-clock:u", "-F", "999", perf.NO_BPF]


@pytest.fixture
def program(tmp_path):
    """The host's file at the path, which never runs."""
    return plain.build(tmp_path / "app/plain", "-DWORK=wrong")


@pytest.fixture
def inside(tmp_path):
    return plain.build(tmp_path / "image/plain")


@pytest.fixture
def container(program, inside):
    """The start of a command line that runs `inside` under the path of `program`."""
    command = ["unshare", "--mount", "sh", "-ec", f'mount --bind {inside.parent} {program.parent}; exec "$@"', "-"]
    if subprocess.run([*command, "true"], capture_output=True).returncode != 0:
        pytest.skip("mount namespaces are not allowed here")
    return command


@contextlib.contextmanager
def running(command, mapped):
    with subprocess.Popen(command) as process:
        try:
            while f"{mapped}\n" not in Path(f"/proc/{process.pid}/maps").read_text():
                assert process.poll() is None
                time.sleep(0.01)
            yield process.pid
        finally:
            process.kill()


def attach(pid, folder, *flags, during=("sleep", "0.1")):
    return perf.record(folder / "perf.data", [*CLOCK, "--call-graph", "dwarf", "-p", pid, *flags], during)


def hottest(recording, *flags):
    report = cli.ask("report", recording, "--sort", "dso,symbol", "--comms", "plain", *flags)
    row = next(row for row in report["events"][0]["rows"] if "plain" in (row["dso"] or ""))
    return row["symbol"], [it["cause"] for it in report["diagnostics"] if "plain" in Path(it["subject"]).name]


@pytest.mark.parametrize("flags", [["--no-buildid"], ["--no-buildid-cache"], ["--buildid-mmap"]], ids=" ".join)
def test_a_containers_binary_is_found_through_the_live_process(flags, container, program, tmp_path):
    with running([*container, program, "forever"], program) as pid:
        recording = attach(pid, tmp_path, *flags)
        symbol, causes = hottest(recording)
        assert (symbol, causes) == ("work", [])
        assert any(sample["stack"][:4] == ["work", "middle", "outer", "main"] for sample in cli.samples(recording))
    assert hottest(recording) == (None, ["binary-changed"])


def test_the_hosts_file_does_not_lend_its_names_to_a_container_that_has_ended(container, program, inside, tmp_path):
    """perf reads the build id from the host's file then, and itself shows `wrong`."""
    recording = perf.record(tmp_path / "perf.data", CLOCK, [*container, "sh", "-c", f"{program}; sleep 0.1"])
    assert hottest(recording) == (None, ["binary-changed"])
    assert hottest(recording, "--appPath", inside.parent) == ("work", [])
    shutil.copytree(inside.parent, tmp_path / f"root{program.parent}")
    assert hottest(recording, "--sysroot", tmp_path / "root") == ("work", [])
    assert hottest(shutil.copy(recording, tmp_path / "copy.data"))[1] == ["binary-unverified"]


def test_a_container_that_has_ended_is_served_by_build_id(container, program, inside, tmp_path):
    recording = perf.record(tmp_path / "perf.data", [*CLOCK, "--buildid-mmap"], [*container, program])
    assert hottest(recording, "--debugPaths", inside.parent) == ("work", [])


@pytest.mark.parametrize("when", ["before", "during"])
@pytest.mark.parametrize("kind", ["program", "library"])
def test_a_file_that_was_replaced_under_a_process_is_found_through_it(kind, when, tmp_path):
    flags = "-shared" if kind == "library" else ""
    old = plain.build(tmp_path / ("libplain.so" if flags else "plain"), flags)
    new = plain.build(tmp_path / "new", f"-DWORK=wrong {flags}")
    if kind == "library":
        sh(f"gcc {old} -o plain", tmp_path)
    with running([tmp_path / "plain", "forever"], old) as pid:
        if kind == "library" and not os.access(next(Path(f"/proc/{pid}/map_files").iterdir()), os.R_OK):
            pytest.skip("only root may open a process's deleted libraries")
        if when == "before":
            new.rename(old)
        recording = attach(pid, tmp_path, during=["sh", "-c", f"sleep 0.1; [ ! -e {new} ] || cp -b {new} {old}"])
        sh(f"rm -f {old}~", tmp_path)
        assert hottest(recording) == ("work", [])
    assert hottest(recording) == (None, ["binary-changed"])


@pytest.mark.parametrize("flags", [[], ["--no-buildid"]], ids=" ".join)
@pytest.mark.parametrize("replace", ["cat {new} > {old}", "rm {old}; cp {new} {old}"], ids=["in place", "anew"])
def test_a_program_that_was_rebuilt_after_it_ran_does_not_lend_its_names(replace, flags, program, inside, tmp_path):
    script = f"{inside}; sleep 0.4; {replace.format(new=program, old=inside)}"
    assert hottest(perf.record(tmp_path / "perf.data", [*CLOCK, *flags], ["sh", "-c", script])) == (
        None, ["binary-changed"])


def test_a_program_that_was_built_during_the_recording_has_its_names(inside, tmp_path):
    script = f"sleep 0.1; cp {inside} {tmp_path}/plain; {tmp_path}/plain; sleep 0.1"
    assert hottest(perf.record(tmp_path / "perf.data", CLOCK, ["sh", "-c", script])) == ("work", [])
