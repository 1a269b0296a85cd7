"""Records with the real perf through the real window. What opens is checked against `perf script`."""

import json
import os
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from support import changing, cli, perf

from .desktop import wait_for, xdotool

SPIN = "i=0; while [ $i -lt 10000 ]; do i=$((i+1)); done"


@pytest.fixture
def start(launch, tmp_path):
    """start(**environment) gives a window whose home is tmp_path, with the dialog open."""
    perf.require()

    def start(**environment):
        app = launch(env={"HOME": str(tmp_path), **environment})
        app.find("Drop a Recording Here")
        open_dialog(app)
        return app

    return start


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "perf-recordings"


def open_dialog(app):
    app.focus()
    xdotool("key", "ctrl+r")
    app.focus("^Record$")


def fill(mnemonic, text):
    xdotool("key", f"alt+{mnemonic}", "ctrl+a", "type", "--delay", 1, "--", text)


def record(app, command):
    """Returns the command line that the dialog showed."""
    fill("m", command)
    line = app.find_in_dialog(rf".*perf record .* -- .*{re.escape(shlex.split(command)[-1])}'?").name
    xdotool("key", "Return")
    return line


def record_again(app):
    app.focus()
    xdotool("key", "ctrl+shift+r")


def wait_until_open(app, path):
    wait_for(lambda: app.titles() == [path.name], lambda: f"{path.name} in place of {app.titles()}")


def check_opened(app, path):
    wait_until_open(app, path)
    samples = perf.samples(path)
    assert app.count_selected() == len(samples) > 0
    return samples


def read_output(app):
    return app.find_in_dialog("Output", "text").queryText().getText(0, -1)


def wait_for_pids(app):
    """The command prints its id and perf's."""
    return wait_for(lambda: re.match(r"(\d+) (\d+)\n", read_output(app)), "the command's output").groups()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def list_functions(path, cache):
    return {name for sample in cli.samples(path, "--buildid-dir", cache) for name in sample["stack"] if name}


def test_a_command_is_recorded_and_compared_after_a_rebuild(start, saved, settings, tmp_path):
    def build(*flags):
        changing.build(tmp_path, *flags).rename(tmp_path / "my gallery")

    build("-O1")
    app = start(**settings.env)
    fill("p", "3999")
    line = record(app, "A=b ./my\\ gallery 4")
    first = saved / "my_gallery-1.perf.data"
    samples = check_opened(app, first)
    assert samples[-1].comm == "my gallery"
    header = perf.run("report", "--header-only", "-i", first).decode()
    ran = re.search(r"# cmdline : \S*(perf record .*\S)", header)
    assert "sample_freq } = 3999," in header
    assert ran[1] == " ".join(shlex.split(line.rpartition(" && ")[2]))

    content = first.read_bytes()
    shares = [changing.shares(first, "my gallery")["parse"]]
    build("-O3", "-DROUNDS=2")
    record_again(app)
    second = saved / "my_gallery-2.perf.data"
    wait_until_open(app, second)
    shares.append(changing.shares(second, "my gallery")["parse"])
    app.find("Largest change: parse, " + " → ".join(f"{100 * share:.1f} %" for share in shares) + " · .*")
    assert first.read_bytes() == content and len(list(saved.iterdir())) == 2
    assert "parse" in list_functions(first, tmp_path / ".debug")

    open_dialog(app)
    app.press("Last Run")
    assert read_output(app).startswith("4 frames, A=b\n")
    assert "'rate': <'3999'>" in settings.file.read_text()


def test_a_picked_process_is_recorded_with_its_waits_until_stop(start, saved, tmp_path):
    perf.require("-e", "sched:sched_switch")
    program = shutil.copy("/bin/sh", tmp_path / "napper")
    with subprocess.Popen([program, "-c", "while :; do sleep 0.02; done", tmp_path.name]) as napper:
        try:
            app = start()
            xdotool("key", "alt+o", "alt+z", "alt+a", "type", f"NAPPER {napper.pid}")
            wait_for(lambda: [name for name, _ in app.boxes() if name[0].islower()] == ["napper"], "the search")
            xdotool("key", "Down", "space")
            app.find_in_dialog(rf".* -e sched:sched_switch .* -p {napper.pid}")
            app.press("Record")
            time.sleep(1)  # Reading the window all the while would take a CPU.
            app.find_in_dialog(r"0:0[1-9]|0:[1-5]\d")
            app.find_in_dialog(r"[\d.]+\s[kM]B")
            app.press("Stop")
            path = saved / "napper-1.perf.data"
            samples = check_opened(app, path)
            assert napper.poll() is None
        finally:
            napper.kill()
    assert napper.pid in {sample.pid for sample in samples if sample.event == "sched:sched_switch"}
    # perf has no name for a child that was forked while it attached.
    assert all(re.fullmatch(r"napper|sleep|:\d+", sample.comm) for sample in samples)
    assert cli.samples(path, "--event", "off-cpu:blocked", "--pid", napper.pid)

    record_again(app)
    app.find_in_dialog(f"Process {napper.pid} has ended")
    assert list(saved.iterdir()) == [path]


def test_the_whole_machine_is_recorded(start, saved):
    perf.require("-e", "cpu-clock", "-a")
    app = start()
    path = saved / "machine-1.perf.data"
    xdotool("key", "alt+z", "alt+w", "alt+s")
    app.find_in_dialog("Small and quick.*")
    xdotool("key", "Down", "Down", "Return")
    app.find_in_dialog(r".* --call-graph fp .* -a")
    app.press("Record")
    wait_for(lambda: path.exists() and path.stat().st_size > 0, "perf to start")
    time.sleep(0.5)
    app.focus("^Record$")
    xdotool("key", "Escape")
    app.find_in_dialog(r"Stop the Recording\?")
    app.press("Stop")
    assert app.process.pid in {sample.pid for sample in check_opened(app, path)}


def test_failures_are_explained_and_cost_no_earlier_file(start, saved, tmp_path):
    saved.mkdir()
    (saved / "sh-1.perf.data").write_text("earlier")
    app = start(PATH=str(tmp_path))
    app.find_in_dialog("perf is not installed.*")
    for name in ("perf", "true", "sh", "seq"):
        (tmp_path / name).symlink_to(shutil.which(name))
    xdotool("key", "alt+k")

    fill("m", "ls | wc")
    app.find_in_dialog("“\\|” needs a shell.*")
    xdotool("key", "Return")

    app.wait_until_gone("perf is not installed.*")
    fill("e", "no-such-event")
    record(app, "sh -c true")
    app.find_in_dialog("perf could not record.*")
    assert "no-such-event" in read_output(app)
    app.press("Back")
    app.find_in_dialog("As a Command Line")

    fill("e", "cpu-clock")
    record(app, f"sh -c 'seq 9000; {SPIN}; printf \"\\033[1m\\377<b>\\n\"; exit 3'")
    app.find_in_dialog("“sh” failed with exit status 3")
    assert "\n8999\n9000\n\ufffd<b>\n" in read_output(app)
    app.press("Open")
    check_opened(app, saved / "sh-2.perf.data")

    record_again(app)
    app.find_in_dialog("“sh” failed with exit status 3")
    app.press("Discard")
    app.find_in_dialog(r".*/sh-3\.perf\.data -- sh .*")
    assert sorted(os.listdir(saved)) == ["sh-1.perf.data", "sh-2.perf.data"]
    assert (saved / "sh-1.perf.data").read_text() == "earlier"


def test_quitting_keeps_the_recording_and_leaves_no_process(start, saved, settings):
    """The command is a remembered one, and Return comes before perf has been probed."""
    command = f"sh -c 'trap \"\" INT TERM; {SPIN}; echo $$ $PPID; exec sleep 100'"
    settings.write({"record-choices": f"{{'command': <{json.dumps(command)}>, 'compress': <false>}}"})
    app = start(**settings.env)
    xdotool("key", "Return")
    pids = wait_for_pids(app)
    xdotool("key", "ctrl+q")
    app.press("Stop and Quit")
    app.finish()
    assert not any(map(is_running, pids))
    assert perf.samples(saved / "sh-1.perf.data")
    assert "sh-1.perf.data" in settings.file.read_text()


def test_perf_finishes_its_file_if_the_window_is_killed(program, desktop, saved, tmp_path):
    from .driver import Perfsift

    perf.require()
    app = Perfsift(program, cwd=tmp_path, env={"HOME": str(tmp_path)})
    try:
        app.press("Record…")
        app.focus("^Record$")
        record(app, f"sh -c '{SPIN}; echo $$ $PPID; exec sleep 100'")
        pids = wait_for_pids(app)
    finally:
        app.process.kill()
        app.process.wait()
    wait_for(lambda: not any(map(is_running, pids)), "perf and the command to end")
    assert perf.samples(saved / "sh-1.perf.data")
