import os
import re
import shlex
import shutil
import signal
import subprocess
import tarfile

import pytest

from support import cli, perf, perfparser, plain
from support.perfdata import Builder

from .desktop import wait_for, xdotool


def get_expected_size(app):
    size = r"(?:Roughly )?([\d.]+)\s(bytes|kB|MB).*"
    number, unit = re.fullmatch(size, app.find_in_dialog(size).name).groups()
    return float(number) * {"bytes": 1, "kB": 1e3, "MB": 1e6}[unit]


def read_all(path):
    return {part.name: part.read_bytes() for part in path.iterdir()} if path.is_dir() else {"": path.read_bytes()}


def export_and_compare(app, target, flags="", tolerance=0.01):
    """With the dialog open, and once its command has `flags`: exports, and runs that command in a shell."""
    command = app.find_in_dialog(rf"perfsift-cli export .*{flags}.* -o '?{re.escape(str(target))}'?").name
    expected_size = get_expected_size(app)
    app.press("Export")
    wait_for(target.exists, f"{target} to be written")
    written = read_all(target)
    (shutil.rmtree if target.is_dir() else os.unlink)(target)
    subprocess.run(command, shell=True, cwd="/", check=True, capture_output=True,
                   env={**os.environ, "PATH": f"{cli.PROGRAM.parent}:{os.environ['PATH']}"})
    assert written == read_all(target), command
    assert expected_size == pytest.approx(sum(map(len, written.values())), rel=tolerance, abs=50), command
    return command


def pick(app, mnemonic, hint, *keys):
    """Opens a list of the dialog, which has `hint` in it, and goes to a choice by `keys`."""
    xdotool("key", mnemonic)
    app.find_in_dialog(hint)
    xdotool("key", *keys, "Return")


def test_drop_search_tick_drag_export(launch, example, samples, tmp_path):
    app = launch()
    app.find("Drop a Recording Here")
    app.drop(example)
    assert app.count_selected() == len(samples)

    app.focus()
    xdotool("key", "ctrl+f", "type", "indexer")
    wait_for(lambda: app.boxes() == [("indexer", "off")], "the search")
    app.tick("indexer")
    app.find(r"Remove Filter: indexer.*")
    app.drag_timeline(0.4, 0.6)
    app.find(r"Remove Filter: .* s")

    app.open_export_dialog()
    flags = app.find(r"--pid=\d+ --time=.*").name
    export_and_compare(app, tmp_path / "indexer.perfparser")
    app.find(r"Wrote \d+ samples of 1 process to “indexer.perfparser”.*")

    pid, start, end = re.fullmatch(r"--pid=(\d+) --time=\+(.*),\+(.*)", flags).groups()
    of_indexer = [sample for sample in samples if sample.pid == int(pid)]
    expected = [sample for sample in of_indexer
                if float(start) <= (sample.time - samples[0].time) / 1e9 <= float(end)]
    written = tmp_path / "indexer.perfparser"
    assert 0 < len(expected) < len(of_indexer)
    assert perfparser.read(written).samples == expected
    assert app.count_selected() == len(expected)
    assert written.read_bytes() == cli.export(example, tmp_path, *shlex.split(flags)).path.read_bytes()


def test_a_tick_leaves_out_the_shell_that_the_process_was_before_its_exec(launch, tmp_path):
    data = Builder()
    data.comm(7, 7, "shell")
    data.map(7, 0x1000, 0x1000, "/none/shell")
    data.sample(7, 7, 1000)
    data.fork(8, 8, 7, 7, time=2000)
    data.sample(8, 8, 3000)
    data.comm(8, 8, "server", time=4000, is_exec=True)
    data.map(8, 0x1000, 0x1000, "/none/server", time=5000)
    data.sample(8, 8, 6000)
    app = launch(data.write(tmp_path))
    assert app.count_selected() == 3

    app.tick("server")
    app.find("1 of 3 samples")
    assert app.boxes() == [("server", "on"), ("shell", "off")]
    app.open_export_dialog()
    app.press("Export")
    app.find("Wrote 1 sample of 1 process.*")
    assert b"shell" not in (tmp_path / "server.perfparser").read_bytes()
    app.tick("server")
    app.find("3 of 3 samples")


def test_a_packed_recording_exports_its_waits(launch, gallery, tmp_path):
    flags = ["-e", "cpu-clock/freq=999/", "-e", "sched:sched_switch", "--switch-events", "-g"]
    with tarfile.open(tmp_path / "sent.tar.gz", "w:gz") as archive:
        archive.add(perf.record(tmp_path / "perf.data", flags, [gallery, 0.3]), "perf.data")
    filters = ["--comms", "watchdog", "--event", "off-cpu"]
    expected = cli.export(tmp_path / "sent.tar.gz", tmp_path, *filters)
    n_waits = len(perfparser.waits(expected))

    app = launch("sent.tar.gz", *filters)
    app.find("Remove Filter: event off-cpu")
    app.open_export_dialog()
    app.find(rf"0 of \d+, and {n_waits} waits")
    app.name_export("out.perfparser")
    export_and_compare(app, tmp_path / "out.perfparser")
    app.find(f"Wrote {n_waits} waits of 1 process.*")
    assert n_waits > 5 and (tmp_path / "out.perfparser").read_bytes() == expected.path.read_bytes()


def test_a_failure_is_explained_and_a_file_is_replaced_only_on_request(launch, example, tmp_path):
    target = tmp_path / "a&b.perfparser"
    target.write_text("earlier")
    app = launch(example, "--process", "backup")
    app.count_selected()
    app.open_export_dialog()

    app.export_as("no-folder/out.perfparser")
    app.find("Cannot write “.*no-folder/out.perfparser”: No such file or directory")

    app.export_as(target)
    app.find("Replace the File.")
    app.press("Cancel")
    app.wait_until_gone("Replace")
    assert target.read_text() == "earlier"

    app.press("Export")
    app.press("Replace")
    app.find("Wrote .*“a&b.perfparser”.*")
    assert target.read_bytes() == cli.export(example, tmp_path, "--process", "backup").path.read_bytes()


def test_export_need_not_wait_for_the_stacks(launch, gates, dwarf_recording, tmp_path):
    gates.unwinding.touch()
    app = launch(dwarf_recording, "--process", "backup", env=gates.env)
    app.count_selected()
    app.open_export_dialog()
    app.export_as(tmp_path / "out.perfparser")
    wait_for(lambda: any(tmp_path.iterdir()), "the export to start")
    gates.unwinding.unlink()
    app.find("Wrote .*")
    expected = cli.export(dwarf_recording, tmp_path, "--process", "backup")
    assert (tmp_path / "out.perfparser").read_bytes() == expected.path.read_bytes()


def test_the_command_line_writes_the_same_in_every_format(launch, settings, fp_recording, tmp_path):
    shutil.copy(fp_recording, tmp_path / "it's.data")
    settings.write({"debug-paths": f"[b'{tmp_path}', b'/gone']", "debuginfod": "false"})
    app = launch("it's.data", "--exclude-comms", "resize-?", "--time", "10%-90%", env=settings.env)
    app.count_selected()
    for name in ("a b.perfparser", "a.data", "a.folded.zst", "a.pb.gz", "a.svg", "a.db"):
        app.open_export_dialog()
        app.name_export(name)
        if name == "a.data":
            app.find_in_dialog("Its records hold the program’s memory")
        # A perf.data for a pipe, as the trial writes it, has a few bytes less.
        command = export_and_compare(app, tmp_path / name, tolerance=0.05 if name == "a.data" else 0.01)
        assert f" --debugPaths={tmp_path} --no-debuginfod " in command

    app.open_export_dialog()
    xdotool("key", "alt+a")
    app.find_in_dialog(".* --anonymize .*")
    xdotool("key", "alt+n")
    app.name_export("a.data.perfparser")  # On its way, this name chooses a format that cannot be anonymized.
    app.find_in_dialog(r".* --anonymize -o .*/a\.data\.perfparser")
    xdotool("key", "alt+m")
    app.find_in_dialog(r".*\.zst")
    pick(app, "alt+v", "Also marks inlined functions", "Home", "Down")
    app.find_in_dialog(r".* --hotspot-version=1\.5 .*")
    app.focus("^Export$")
    pick(app, "alt+s", "A file for each slice of time", "End")
    app.find_in_dialog(".* --split-by=time:1s .*")
    app.focus("^Export$")
    xdotool("key", "alt+l", "ctrl+a", "type", "250ms")
    flags = r"--split-by=time:0\.25s --hotspot-version=1\.5 --compress --anonymize"
    export_and_compare(app, tmp_path / "a.data-parts", flags)


def test_the_size_of_a_large_export_is_reckoned_and_said_to_be_rough(launch, tmp_path):
    data = Builder()
    plain.record(plain.build(tmp_path / "plain"), tmp_path, data=data)
    for i in range(45_000):
        data.sample(7, 7, 20 + i, plain.BASE + 0x1000 + i % 256)
    app = launch(data.write(tmp_path))
    app.count_selected()
    app.open_export_dialog()
    app.name_export("large.data")
    app.find("Roughly .*")
    export_and_compare(app, tmp_path / "large.data", tolerance=0.2)


@pytest.fixture
def shown_files(desktop):
    """A stand-in for the file manager. Gives the addresses that it has been asked to show."""
    from gi.repository import Gio

    name, asked = "org.freedesktop.FileManager1", []
    interface = Gio.DBusNodeInfo.new_for_xml(
        f"<node><interface name='{name}'><method name='ShowItems'><arg type='as'/><arg type='s'/></method>"
        "</interface></node>").interfaces[0]
    flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
    bus = Gio.DBusConnection.new_for_address_sync(os.environ["DBUS_SESSION_BUS_ADDRESS"], flags)

    def answer(_bus, _sender, _path, _interface, _method, arguments, call):
        asked.extend(arguments[0])
        call.return_value(None)

    bus.register_object("/org/freedesktop/FileManager1", interface, answer)
    Gio.bus_own_name_on_connection(bus, name, Gio.BusNameOwnerFlags.NONE)
    yield asked
    bus.close_sync()


def test_one_process_is_exported_and_handed_on(launch, shown_files, example, samples, tmp_path):
    hotspot = tmp_path / "hotspot"
    hotspot.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo hotspot 1.4.1\nln -s "$1" {tmp_path}/opened\n')
    hotspot.chmod(0o755)
    app = launch(example, "--time", "10%-90%", env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    n_selected = app.count_selected()
    app.choose_for_process("indexer", "Export This Process…")
    export_and_compare(app, tmp_path / "indexer.perfparser", r"--pid=\d+ --time=10%-90%")
    app.find("Wrote .* of 1 process .*")
    assert app.count_selected() == n_selected
    app.focus()
    xdotool("key", "alt+h")
    wait_for((tmp_path / "opened").exists, "hotspot to start")
    assert (tmp_path / "opened").readlink() == tmp_path / "indexer.perfparser"

    app.open_export_dialog()
    xdotool("key", "ctrl+shift+c")
    command = app.find("perfsift-cli export .*").name
    xdotool("key", "ctrl+a", "ctrl+v")
    app.find_in_dialog(rf"perfsift-cli export .* -o '.*/{re.escape(command)}'")
    app.export_as("a.data")
    app.find_in_dialog("A .perfparser file has no records to copy")
    app.export_as("a.perfparser.zst")
    app.find("Wrote .*zst.*")
    assert app.look("Open in hotspot") is None and not (tmp_path / "a.data").exists()
    app.press("Show in Folder")
    wait_for(lambda: app.windows() and shown_files == [(tmp_path / "a.perfparser.zst").as_uri()], "the file manager")


def test_two_windows_cannot_write_one_file_and_a_toast_hides_no_other(launch, gates, example, tmp_path):
    def export_from(recording, name):
        app.focus(recording.name)
        xdotool("key", "ctrl+e")
        app.find_in_dialog(r".*\d of \d.*")
        app.export_as(name)

    other = cli.export(example, tmp_path, "--process", "backup").path.rename(tmp_path / "other.perfparser")
    app = launch(example, other, env=gates.env)
    wait_for(lambda: set(app.titles()) == {example.name, other.name}, "both files")
    gates.exporting.touch()
    export_from(other, "a.folded")
    app.find("Exporting “a.folded”")
    export_from(example, "./a.folded")
    app.find_in_dialog("Another export is being written there.*")

    gates.exporting.unlink()
    app.find("Wrote .* of 1 process .*")
    app.focus(other.name)
    with app.expect_toast("Command line copied", other.name):
        xdotool("key", "ctrl+shift+c")


def test_an_interrupted_export_leaves_nothing_behind(launch, gates, example, samples, tmp_path):
    def start_export():
        app.open_export_dialog()
        gates.exporting.touch()
        app.press("Export")
        wait_for(lambda: list(tmp_path.iterdir()) != [example], "the unfinished file")
        app.find("Exporting “.*")
        app.focus()

    app = launch(example, "--process", "backup", env=gates.env)
    app.count_selected()
    start_export()
    xdotool("key", "ctrl+shift+a")
    app.find(f"{len(samples)} of {len(samples)} samples")
    app.find(".*", "progress bar")
    app.press("Cancel")
    app.find("Cancelling…")
    gates.exporting.unlink()
    app.wait_until_gone("Cancelling…")
    assert list(tmp_path.iterdir()) == [example]

    start_export()
    xdotool("key", "ctrl+w")
    app.find("Stop and Close")
    app.press("Keep Exporting")
    wait_for(lambda: len(app.windows()) == 1, "the question to go")
    app.focus()
    xdotool("key", "ctrl+q")
    app.press("Stop and Quit")
    wait_for(lambda: not app.windows(), "the windows to close")
    gates.exporting.unlink()
    app.finish()
    assert list(tmp_path.iterdir()) == [example]

    earlier = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under nohup, perfsift would rightly ignore it.
    app = launch(example, "--process", "backup", env=gates.env)
    signal.signal(signal.SIGHUP, earlier)
    app.count_selected()
    start_export()
    app.process.send_signal(signal.SIGHUP)
    wait_for(lambda: not app.windows(), "the window to close with its terminal")
    gates.exporting.unlink()
    app.finish()
    assert list(tmp_path.iterdir()) == [example]
