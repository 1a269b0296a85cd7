"""Downloads, from servers on the loopback interface."""

import os
import pty
import select
import shutil
import signal
import socket
import subprocess

import pytest

from support import cli, debuginfod, perfdata, plain
from support.plain import NAMELESS, WHOLE, look
from support.recorded import sh


@pytest.fixture
def server(tmp_path):
    with debuginfod.Server(tmp_path / "downloads") as server:
        yield server


@pytest.fixture
def program(tmp_path):
    return plain.build(tmp_path / "plain")


@pytest.fixture
def stripped(program, server, tmp_path):
    """The recording of a program whose debug file is on the server."""
    recording = plain.record(program, tmp_path)
    sh("eu-strip -f symbols plain", tmp_path)
    server.offer("debuginfo", tmp_path / "symbols")
    (tmp_path / "symbols").unlink()
    return recording


def test_a_debug_file_is_downloaded_once(stripped, server, tmp_path):
    assert look(stripped, "--no-debuginfod", env=server.environment).stack == NAMELESS
    assert server.requests == []
    result = look(stripped, env=server.environment)
    assert result[:2] == (WHOLE, []) and result.origin["names_file"].startswith(str(tmp_path / "downloads"))
    assert server.requests == list(server.files)


def test_nothing_is_asked_of_a_binary_with_dwarf_or_of_one_that_no_kept_sample_touches(program, server, tmp_path):
    data = perfdata.Builder()
    data.map(8, 0x1000, 0x1000, "/opt/dropped", build_id=b"\x11" * 20)
    data.sample(8, 8, 5, 0x1100)
    data.map(7, 0x1000, 0x1000, "/opt/unsampled", build_id=b"\x22" * 20)
    recording = plain.record(program, tmp_path, data=data)
    assert look(recording, "--pid", 7, env=server.environment).stack == WHOLE
    cli.run("threads", recording, env=server.environment)
    assert server.requests == []
    cli.run("report", recording, env=server.environment)
    assert server.requests == [f"/buildid/{'11' * 20}/{kind}" for kind in ("executable", "debuginfo")]


def test_another_file_than_was_asked_for_is_not_used(stripped, program, server, tmp_path):
    server.offer("debuginfo", plain.build(tmp_path / "other", "-DWORK=wrong"), under=program)
    assert look(stripped, env=server.environment)[:2] == (NAMELESS, ["no-symbols"])


def test_a_file_that_the_server_has_only_a_part_of_is_named(program, server, tmp_path):
    stripped = plain.record(program, tmp_path)
    sh("head -c 2000 plain > part; strip plain", tmp_path)
    server.offer("debuginfo", tmp_path / "part", under=program)
    assert "/debuginfo is cut short" in look(stripped, env=server.environment).messages


def test_a_server_that_is_down_is_one_notice(stripped, server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        report = cli.ask("report", stripped, env={**server.environment, "DEBUGINFOD_URLS": url})
    assert sorted(notice["cause"] for notice in report["diagnostics"]) == ["download-failed", "no-symbols"]


def test_a_download_shows_its_progress_and_can_be_interrupted(stripped, server, tmp_path):
    server.may_finish.clear()
    ours, theirs = pty.openpty()
    with subprocess.Popen([cli.PROGRAM, "export", stripped, "-o", tmp_path / "out.perfparser"], stderr=theirs,
                          env={**server.environment, "TERM": "xterm"},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            shown = b""
            while "Downloading debug information… 50 %".encode() not in shown:
                assert select.select([ours], [], [], 30)[0], shown
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert not list(tmp_path.glob("*.perfparser")) and not list(tmp_path.glob(".perfsift*"))
    server.may_finish.set()
    assert look(stripped, env=server.environment)[:2] == (WHOLE, [])


def test_the_binary_its_debug_file_and_the_shared_file_of_dwz_are_downloaded(program, server, tmp_path):
    if not shutil.which("dwz"):
        pytest.skip("dwz is not installed")
    recording = plain.record(program, tmp_path, "/opt/gone/plain")
    sh("cp plain twin; dwz -m common -M /opt/gone/common plain twin; eu-strip -f symbols plain", tmp_path)
    for kind, name in [("executable", "plain"), ("debuginfo", "symbols"), ("debuginfo", "common")]:
        server.offer(kind, tmp_path / name)
    assert look(recording, env=server.environment)[:2] == (WHOLE, [])
    assert server.requests == list(server.files)
