"""Summary and Samples."""

import re
import subprocess
import sys

import pytest

from support import cli, perf, perfdata

from .desktop import PATIENCE, wait_for, xdotool
from .test_sidebar import READ_CLIPBOARD
from .test_trees import expect

UNITS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}


@pytest.fixture(scope="module")
def recording(gallery, tmp_path_factory):
    flags = ["-e", "cpu-clock/freq=999,name='cpu-clock'/", "-e", "sched:sched_switch", "--switch-events"]
    perf.require(*flags)
    return perf.record(tmp_path_factory.mktemp("summary") / "perf.data", [*flags, "--sample-cpu", "-g"], [gallery, 0.5])


def expect_clipboard(check):
    def read():
        return subprocess.run([sys.executable, "-c", READ_CLIPBOARD], capture_output=True, text=True,
                              timeout=PATIENCE).stdout

    wait_for(lambda: check(read().rstrip("\n")), lambda: f"another clipboard than {read()!r}")


def nanoseconds(text):
    """The first amount of time in the text, which has three digits."""
    number, unit = re.search(r"([\d.]+) (ns|µs|ms|s)\b", text).groups()
    return pytest.approx(float(number) * UNITS[unit], rel=0.006)


def test_the_summary_has_perfs_numbers_and_its_links_filter(launch, recording):
    samples = perf.samples(recording)
    app = launch(recording)
    view = app.part("Summary", "panel", in_table=True)
    view.find(f"Samples, {len(samples)}, .*", in_table=True)
    # They stay from one result to the next, and reading them all is slow.
    buttons = [node for node in view.nodes(in_table=True) if "button" in node.getRoleName()]

    def find(pattern):
        return wait_for(lambda: view.windows() and [node for node in buttons if re.fullmatch(pattern, node.name)],
                        lambda: f"{pattern!r} among {[node.name for node in buttons]}")[0]

    assert nanoseconds(find("On CPU, .*").name) == sum(s.period for s in samples if s.event == "cpu-clock")
    find("Copy the Header").queryAction().doAction(0)
    expect_clipboard(lambda text: text == cli.run("info", recording).stdout.rstrip("\n"))

    app.focus()
    # Tab goes from the copy button through the four times and the six functions to the first process.
    xdotool("key", "ctrl+y", *["Tab"] * (4 + 6 + 1), "Menu")
    view.find("Filter Out By Process", "menu item", in_table=True)
    xdotool("key", "Escape")

    flags = ["--inline", "--event", "cpu-clock"]
    link = find(r"demo\.cpp, .*")
    assert nanoseconds(link.name) == cli.report(recording, "srcfile", *flags, cost="period")["demo.cpp"]
    link.queryAction().doAction(0)
    app.find(r"Remove Filter: file /.*/demo\.cpp")
    find(r"demo\.cpp, 100\.0 %, .*")
    find(f"Samples, {cli.report(recording, 'srcfile', *flags)['demo.cpp']}, .*")
    app.press(r"Remove Filter: file .*")

    blocked = cli.report(recording, "process", "--event", "off-cpu:blocked", cost="period")
    find(f"Samples, {len(samples)}, .*")
    link = find("Blocked, .*")
    assert nanoseconds(link.name) == sum(blocked.values())
    link.queryAction().doAction(0)
    waiters = view.part("Where Threads Wait", in_table=True)
    assert not waiters.find(".* %, .*", "button", in_table=True).name.endswith("[kernel.kallsyms]")
    link = find("gallery, .*")
    assert nanoseconds(link.name) == blocked["gallery"]

    view = app.show_view("Samples")
    view.press("Only the Chosen Event")
    waits = cli.samples(recording, "--event", "off-cpu:blocked")
    view.find(f"{len(waits)} listed", in_table=True)
    expect(view, "Selected Samples", lambda rows: all(
        (row["Thread"], row["Event"], nanoseconds(row["Cost"])) == (f"{wait['comm']} ({wait['tid']})", "Blocked",
                                                                    wait["period"]) for row, wait in zip(rows, waits)))


def test_samples_show_their_stacks_and_fields_and_outlast_a_filter(launch, tmp_path):
    depth = 8000  # A record has room for little more.
    data = perfdata.Builder([perfdata.Event(max_stack=depth),
                             perfdata.Event("app:step", type=2, config=9, fields=perfdata.USUAL_FIELDS | perfdata.RAW)])
    data.describe_tracepoints({"app:step": (9, ["int turn;\toffset:8;\tsize:4;\tsigned:1;"])})
    data.comm(7, 7, "early")
    data.comm(8, 8, "other")
    data.map(7, 0x1000, 0x1000, "/opt/missing")
    for number in range(400):
        time = (1000 + number) * 10**6
        if number == 300:
            data.comm(7, 7, "late", time - 1)
            data.sample(7, 7, time, event=1, cpu=1, raw=data.pack("8xi", -42))
        elif number == 399:
            data.sample(7, 7, time, 0x1100, chain=[perfdata.IN_USER, *[0x1100] * depth])
        else:
            data.sample(7 + number % 2, 7 + number % 2, time, 0x1100, period=2000)
    app = launch(data.write(tmp_path))
    view = app.show_view("Samples")
    table = "Selected Samples"
    expect(view, table, lambda rows: rows[0] == {
        "name": "0.000000 s", "Thread": "early (7)", "Function": "[missing]", "Event": "cpu-clock", "Cost": "2.00 µs",
        "Process": "early (7)", "CPU": "0"})

    app.focus()
    app.click(view.find("Go to Time", in_table=True))
    xdotool("type", "300 ms")
    xdotool("key", "Return")
    expect(view, "Its Fields", lambda rows: rows == [{"name": "turn", "Value": "-42"}])
    xdotool("key", "Menu")
    view.pick("Filter In By Process")
    view.find("201 listed", in_table=True)
    xdotool("key", "ctrl+c")
    expect_clipboard(lambda text: text.startswith("app:step · 1 · at 0.300000 s (1.3)\nlate (7) · CPU 1\nturn: -42\n"))

    xdotool("key", "End", "Return")
    view.find("Stacks are cut short .*", in_table=True)
    expect(view, "Its Stack", lambda rows: rows[0]["name"].startswith("[missing]") and "missing" in rows[0]["Where"])
    xdotool("key", "End")
    expect(view, "Its Stack", lambda rows: rows[-1]["name"] == "[truncated]")
    xdotool("key", "ctrl+shift+f", "type", "TRUNC")
    expect(view, table, lambda rows: [row["name"] for row in rows] == ["0.399000 s"])
