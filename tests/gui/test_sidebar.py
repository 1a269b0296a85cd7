"""The sidebar and the filter bar. Reading a window is slow, so each test is one long walk through it."""

import re
import shlex
import subprocess
import sys

from support import cli
from support.perfdata import CPU, Builder, Event

from .desktop import PATIENCE, wait_for, xdotool
from .test_filtering import count_samples

READ_CLIPBOARD = """
import gi
gi.require_version("Gtk", "4.0")
from gi.repository import Gdk, GLib, Gtk
Gtk.init()
loop = GLib.MainLoop()
def on_read(clipboard, result):
    loop.quit()  # First, since an empty clipboard raises.
    print(clipboard.read_text_finish(result))
Gdk.Display.get_default().get_clipboard().read_text_async(None, on_read)
loop.run()
"""


def take_apart(app, recording):
    """Gives the sidebar, the filter bar, and a function that waits for the count that some flags give."""
    status, n_samples = app.part(r"\d+ of \d+ samples"), count_samples(recording)

    def expect_selected(*flags):
        status.find(f"{len(cli.run('samples', recording, '--json', *flags).stdout.splitlines())} of {n_samples} .*")

    app.focus()
    return app.part("Sidebar"), app.part("Filter Bar"), expect_selected


def expect_boxes(app, *expected):
    wait_for(lambda: app.boxes() == list(expected), lambda: f"{expected}, not {app.boxes()}")


def enter(text):
    xdotool("type", "--delay", 2, text)
    xdotool("key", "Return")


def search(app, text, *names):
    xdotool("key", "ctrl+f", "type", "--delay", 2, text)
    wait_for(lambda: sorted(name for name, _ in app.boxes()) == sorted(names), lambda: f"{names}, not {app.boxes()}")


def test_search_ticks_groups_and_undo(launch, example, samples):
    sidebar, bar, expect_selected = take_apart(launch(example), example)
    expect_boxes(sidebar, ("gallery", "off"), ("indexer", "off"), ("backup", "off"), ("exif-probe ×12", "off"))

    sidebar.tick("exif-probe ×12")
    bar.find("Remove Filter: exif-probe")
    probes = ["--pid", ",".join({str(sample.pid) for sample in samples if sample.comm == "exif-probe"})]
    expect_selected(*probes)
    xdotool("key", "Up", "Up", "space", "Right", "Down", "space")
    expect_selected(*probes, "--process", "indexer", "--exclude-comms", "face-scan")
    expect_boxes(sidebar, ("gallery", "off"), ("indexer", "mixed"), ("face-scan", "off"), ("indexer", "on"),
                 ("backup", "off"), ("exif-probe ×12", "on"))
    bar.press("Undo Filter Change")
    expect_selected(*probes, "--process", "indexer")
    bar.press("Redo Filter Change")
    expect_selected(*probes, "--process", "indexer", "--exclude-comms", "face-scan")
    sidebar.tick("exif-probe ×12")
    expect_selected("--process", "indexer", "--exclude-comms", "face-scan")
    bar.press("Remove Filter: not thread face-scan.*")
    expect_selected("--process", "indexer")

    xdotool("key", "Up", "Up", "Left", "Left", "Home", "Menu")
    sidebar.find("With Children.*")
    xdotool("key", "Down", "Return")
    expect_selected("--process", "gallery", "--with-children")
    sidebar.press("All: Processes")
    expect_selected()
    sidebar.point_at(sidebar.find(r"backup \(\d+\)", "check box"))
    xdotool("click", 3)
    sidebar.find("Exclude.*")
    xdotool("key", "e")
    expect_selected("--exclude-process", "backup")
    sidebar.press("None: Processes")
    expect_selected()

    search(sidebar, "starting", "gallery", "resize-1", "resize-2")
    search(sidebar, "no such name")
    search(sidebar, next(sample.pid for sample in samples if sample.comm == "backup"), "backup")
    xdotool("key", "Down", "space")
    expect_selected("--process", "backup")
    xdotool("key", "ctrl+f")
    enter("FACE-*")
    expect_selected("--comms", "face-scan")


def build_machine(folder):
    """make starts two shells, which each start a cc. There are two events, waits, and four CPUs on two sockets."""
    fields = Event().fields | CPU
    data = Builder([Event(fields=fields), Event("page-faults", config=2, fields=fields)])
    data.features[7] = data.pack("II", 4, 4)
    data.features[13] = data.strings(["0-1", "2-3"]) + data.strings("0123") + data.pack("8I", 0, 0, 1, 0, 0, 1, 1, 1)
    data.comm(1, 1, "make")
    data.comm(9, 9, "cron")
    for pid, parent, name in [(2, 1, "sh"), (3, 2, "cc"), (4, 1, "sh"), (5, 4, "cc")]:
        data.fork(pid, pid, parent, parent, time=10 * pid)
        data.comm(pid, pid, name, time=10 * pid + 1, is_exec=True)
    for i in range(200):
        pid = [1, 2, 3, 3, 3, 4, 5, 5, 9][i % 9]
        data.sample(pid, pid, 10**9 + i * 10**7, cpu=i % 7 % 4, event=int(i % 5 == 0), period=1000)
    for start, is_preempted in [(1_100_000_001, False), (1_500_000_001, True)]:
        data.switch(1, 1, start, True, is_preempted)
        data.switch(1, 1, start + 2 * 10**6, False)
    return data.write(folder)


def test_the_tree_and_the_sections(launch, tmp_path):
    recording = build_machine(tmp_path)
    sidebar, bar, expect_selected = take_apart(launch(recording), recording)
    search(sidebar, "sh", "sh ×2")  # And not the children, which had that name until their exec.
    xdotool("key", "Escape")
    sidebar.click(sidebar.find("Arrange Processes"))
    sidebar.find("Flat List")
    xdotool("key", "t")
    sidebar.wait_until_gone("cc ×2")
    sidebar.tick("sh (2)")
    flags = ["--pid", 2, "--with-children"]
    expect_selected(*flags)
    sidebar.press("Processes")
    expect_boxes(sidebar)

    sidebar.press("CPUs and Sockets")
    sidebar.tick("Socket 1")
    bar.find("Remove Filter: socket 1")
    sidebar.tick("CPU 0")
    expect_selected(*flags, "--cpu", "0,2-3")
    expect_boxes(sidebar, ("Socket 0", "mixed"), ("CPU 0", "on"), ("CPU 1", "off"),
                 ("Socket 1", "on"), ("CPU 2", "on"), ("CPU 3", "on"))
    (event,) = cli.ask("report", recording, "--sort", "cpu", "--event", "cpu-clock", *flags)["events"]
    periods = {row["cpu"]: row["period"] for row in event["rows"]}
    assert sidebar.find("CPU 1", "check box").description == f"{100 * periods[1] / sum(periods.values()):.1f} %"
    sidebar.press("None: CPUs and Sockets")
    expect_selected(*flags)

    sidebar.press("Events")
    sidebar.tick("off-cpu:blocked")
    xdotool("key", "Home", "space")
    flags += ["--event", "cpu-clock"]
    expect_selected(*flags)
    expect_boxes(sidebar, ("cpu-clock", "on"), ("page-faults", "off"),
                 ("off-cpu", "mixed"), ("off-cpu:blocked", "on"), ("off-cpu:preempted", "off"))

    sidebar.press("Time")
    sidebar.click(sidebar.find("Start of the range"))
    enter("1.5\t250 ms")
    sidebar.find("The range ends before it starts")
    xdotool("key", "shift+Tab")
    enter("0.1\t1.5")
    expect_selected(*flags, "--time", "+0.1,+1.5")
    xdotool("key", "shift+Tab")
    enter("25%\t1\t\t\t")
    expect_selected(*flags, "--time", "+0.1,+1.5", "--exclude-time", "25%,+1")
    expect_boxes(sidebar, ("0.10 – 1.50 s", "on"), ("0.50 – 1.00 s", "off"))


def test_symbols_many_terms_and_saved_filters(launch, example, fp_recording, tmp_path):
    folder = tmp_path / "config/perfsift/filters"
    folder.mkdir(parents=True)
    (folder / "broken.filter").write_text("--proces=x\n")
    env = {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    (tmp_path / "ids").write_text("\n".join(map(str, range(100_000, 103_000))))
    backup = next(thread for thread in cli.ask("threads", example)["threads"] if thread["comm"] == "backup")
    app = launch(example, "--exclude-pid", backup["pid"], "--exclude-tid", "file://ids", env=env)
    sidebar, bar, expect_selected = take_apart(app, example)
    expect_selected("--exclude-process", "backup")
    assert sidebar.look("Events", "button") is None

    bar.click(bar.find("3001 Filters"))
    bar.find("Search active filters")
    xdotool("type", "--delay", 2, "102999")
    xdotool("key", "Down", "space")
    bar.find("3000 Filters")
    xdotool("key", "Escape")
    bar.wait_until_gone("Search active filters")
    xdotool("key", "ctrl+s")
    bar.find("Its process or thread ids fit only one recording")
    xdotool("key", "Escape")
    bar.press("Reset Filter")
    expect_selected()

    sidebar.press("Symbols")
    sidebar.click(sidebar.find("Search symbols"))
    enter("jpeg::")
    bar.find(re.escape("Remove Filter: symbol *jpeg::*"))
    xdotool("key", "ctrl+s")
    bar.find("Name for this filter")
    enter("codec")
    bar.find("Apply “codec”")
    saved = folder / "codec.filter"
    assert saved.read_text() == "--symbols=*jpeg::*\n"
    with app.expect_toast("Command line copied", example.name):
        bar.press("Copy as Command Line")
    command = subprocess.run([sys.executable, "-c", READ_CLIPBOARD], capture_output=True, text=True, timeout=PATIENCE)
    assert shlex.split(command.stdout) == ["perfsift-cli", "report", str(example), "--symbols=*jpeg::*"]

    sidebar, bar, expect_selected = take_apart(launch(fp_recording, env=env), fp_recording)
    xdotool("key", "ctrl+s")
    bar.press("Apply “broken”")
    bar.find(".*broken.filter:1: --proces is not a flag.*")
    bar.press("Apply “codec”")
    expect_selected("--filter-file", saved)

    sidebar.tick("gallery")
    xdotool("key", "ctrl+s")
    bar.find("Name for this filter")
    enter("codec")
    bar.find("Replace “codec”\\?")
    assert saved.read_text() == "--symbols=*jpeg::*\n"
    bar.press("Replace")
    wait_for(lambda: len(saved.read_text().splitlines()) == 2, "the filter to be replaced")
    bar.press("Delete “codec”")
    bar.press("Delete")
    bar.wait_until_gone("Apply “codec”")
    assert [path.name for path in folder.iterdir()] == ["broken.filter"]
