import re
import shlex
import tarfile

import pytest

from support import cli, perf, perfparser
from support.perfdata import Builder

from .desktop import wait_for, xdotool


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
    app.press("Export")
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
    app.export_as(tmp_path / "out.perfparser")
    app.find(f"Wrote 0 samples and {n_waits} waits of 1 process.*")
    assert n_waits > 5 and (tmp_path / "out.perfparser").read_bytes() == expected.path.read_bytes()


def test_a_failure_is_explained_and_a_file_is_replaced_only_on_request(launch, example, tmp_path):
    target = tmp_path / "a&b.perfparser"
    target.write_text("earlier")
    app = launch(example, "--process", "backup")
    app.count_selected()
    app.open_export_dialog()

    app.export_as("no-folder/out.perfparser")
    app.find("Cannot write “.*no-folder/out.perfparser”: No such file or directory")

    app.export_as(target.name)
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


@pytest.mark.parametrize("ending", ["cancel", "quit"])
def test_an_interrupted_export_leaves_nothing_behind(launch, gates, example, tmp_path, ending):
    app = launch(example, env=gates.env)
    app.count_selected()
    app.open_export_dialog()
    gates.exporting.touch()
    app.press("Export")
    wait_for(lambda: list(tmp_path.iterdir()) != [example], "the unfinished file")

    if ending == "cancel":
        app.find(".*", "progress bar")
        app.press("Cancel")
        app.find("File Name")
    else:
        xdotool("key", "ctrl+q")
        wait_for(lambda: not app.windows(), "the windows to close")
    gates.exporting.unlink()
    wait_for(lambda: list(tmp_path.iterdir()) == [example], "the unfinished file to go")
    if ending == "quit":
        app.finish()
