"""Every mistake gets one sentence and the right exit status, and loses nothing."""

import os
import resource
import signal
import subprocess

import pytest

from support import cli, perfparser
from support.perfdata import Builder, build_two_threads as build

EARLIER = b"an earlier export"


@pytest.fixture
def target(tmp_path):
    """An earlier export, alone in its folder. Both must be as they were when the test ends."""
    path = tmp_path / "out/app.perfparser"
    path.parent.mkdir()
    path.write_bytes(EARLIER)
    yield path
    assert path.read_bytes() == EARLIER and os.listdir(path.parent) == [path.name]


@pytest.mark.parametrize("content, words", [
    (None, "No such file"),
    (b"", "is empty"),
    (b"\x00\x01\x02\x03" * 100, "is not a recording"),
    (b"PERFILE2", "header is cut short"),
    (build().as_file()[:150], "header is cut short"),
    (build().as_pipe()[:16], "before it describes any event"),
    (b"QPERFSTREAM\0\x13\0\0\0\xff", "is damaged"),
    (Builder().as_pipe(), "holds no samples"),
], ids=["missing", "empty", "foreign", "only-magic", "cut-header", "empty-pipe", "cut-export", "no-samples"])
def test_a_file_that_cannot_be_used(content, words, target, tmp_path):
    if content is not None:
        (tmp_path / "input").write_bytes(content)
    line = cli.refuse("export", tmp_path / "input", "-o", target)
    assert words in line and str(tmp_path / "input") in line


def without_roots_rights():
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def test_permissions_are_respected(target, tmp_path):
    def attempt(recording, output):
        result = subprocess.run([*without_roots_rights(), cli.PROGRAM, "export", recording, "-o", output],
                                capture_output=True, text=True)
        return result.returncode, result.stderr

    secret = build().write(tmp_path)
    secret.chmod(0)
    assert attempt(secret, target) == (1, f"perfsift-cli: Cannot read “{secret}”: Permission denied\n")
    for protected in (target, target.parent):
        protected.chmod(0o500)
        assert attempt(cli.EXAMPLE, target) == (1, f"perfsift-cli: Cannot write “{target}”: Permission denied\n")
        protected.chmod(0o700)


def test_an_endless_foreign_stream_is_refused_at_once(target):
    assert "is not a recording" in cli.refuse("export", "/dev/zero", "-o", target)


def test_a_target_that_cannot_be_written(tmp_path):
    for output, words in ((tmp_path / "none/out", "No such file"), (tmp_path, "Is a directory"),
                          ("/dev/full", "No space left"), ("", "No such file")):
        line = cli.refuse("export", cli.EXAMPLE, "-o", output)
        assert f"Cannot write “{output}”" in line and words in line
    assert os.listdir(tmp_path) == []


def test_a_name_that_promises_another_compression(tmp_path):
    for name in ("out.perfparser.gz", "out.folded.xz"):
        assert "end the name in .zst" in cli.refuse("export", cli.EXAMPLE, "-o", tmp_path / name, status=2)
    assert not list(tmp_path.iterdir())


def test_a_write_that_fails_halfway(target):
    line = cli.refuse("export", cli.EXAMPLE, "-o", target,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert str(target) in line and "too large" in line


def test_a_failed_write_to_standard_output_is_a_failure():
    with open("/dev/full", "w") as full:
        for command in (["info"], ["threads", "--json"], ["export", "-o", "-"]):
            assert "No space left" in cli.refuse(*command, cli.EXAMPLE, stdout=full)


def test_the_recording_is_never_the_target(tmp_path):
    recording = build().write(tmp_path)
    (tmp_path / "soft").symlink_to(recording)
    os.link(recording, tmp_path / "hard")
    for name in (recording.name, "soft", "hard"):
        assert "is the recording itself" in cli.refuse("export", recording, "-o", tmp_path / name)
    assert recording.read_bytes() == build().as_file()


def test_an_export_replaces_what_a_link_points_to_and_is_as_private_as_its_recording(tmp_path):
    recording = build().write(tmp_path)
    (tmp_path / "real").write_bytes(EARLIER)
    (tmp_path / "link").symlink_to("real")
    for mode in (0o644, 0o600):
        recording.chmod(mode)
        cli.run("export", recording, "-o", tmp_path / "link", umask=0o022)
        assert (tmp_path / "link").is_symlink() and len(perfparser.read(tmp_path / "real").samples) == 20
        assert (tmp_path / "real").stat().st_mode & 0o777 == mode


@pytest.mark.parametrize("flags, words", [
    (["--process", "galery"], "matches --process galery; the nearest are: gallery"),
    (["--comms", "RESIZE"], "the nearest are: resize-1, resize-2"),
    (["--pid", "99999999"], "matches --pid 99999999"),
    (["--time", "+900,"], "No sample lies in that time"),
    (["--process", "backup", "--time", "0%-1%", "--exclude-time", ",+0.5"], "No sample lies in that time"),
    (["--comms", "starting", "--time", "90%-100%"], "The chosen threads have no sample in that time"),
    (["--process", "backup", "--comms", "albums"], "No sample passes the filter --process=backup --comms=albums"),
])
def test_a_filter_that_selects_nothing(flags, words, target):
    assert words in cli.refuse("export", cli.EXAMPLE, "-o", target, *flags)


@pytest.mark.parametrize("arguments, words", [
    ([], "Name a command"),
    (["exprot"], "the nearest is export"),
    (["export", "perf.data"], "-o app.perfparser"),
    (["export", "one", "two", "-o", "out"], "one file too many"),
    (["threads", "--proces", "x"], "--proces"),
    (["threads", "--pid", "myApp"], "is not an id"),
    (["threads", "--pid", "7@0"], "is not an id"),
    (["threads", "--process", " "], "is empty"),
    (["threads", "--time", "5"], "is not a time range"),
    (["threads", "--time", "1,5,2,5"], "is not a time range"),
    (["threads", "--time", "5,4"], "ends before it starts"),
    (["threads", "--jobs", "0"], "takes a number"),
    (["threads", "--sysroot", "/none"], "does not exist"),
])
def test_a_usage_error(arguments, words):
    assert words in cli.refuse(*arguments, status=2)


def test_help_lists_the_filter():
    assert "export" in cli.run("--help").stdout
    assert all(flag in cli.run("export", "--help").stdout for flag in ("--output", "--exclude-comms", "--sysroot"))


def test_an_interrupt_ends_a_wait_for_input(target):
    # A shell makes its background jobs ignore SIGINT, and the program respects that.
    with subprocess.Popen([cli.PROGRAM, "export", "-", "-o", target], stdin=subprocess.PIPE, stderr=subprocess.PIPE,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        # More than a pipe holds, so that the program is reading when this returns.
        process.stdin.write(build(5000).as_pipe())
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT
        assert b"Interrupted" in process.stderr.read()
