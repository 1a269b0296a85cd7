import re
import subprocess

import pytest

from support import cli, perf, perfdata

from .desktop import PATIENCE, wait_for, xdotool


def get_view(app):
    """From the ruler's name, in seconds."""
    return tuple(map(float, re.findall(r"[-\d.]+", app.find("Ruler: .*").name.replace("−", "-"))))


def wait_for_view(app, condition):
    return wait_for(lambda: condition(*(view := get_view(app))) and view, lambda: f"another view than {get_view(app)}")


def get_range(app):
    return tuple(map(float, re.findall(r"[\d.]+", app.find(r"Remove Filter: [\d.]+ – .*").name)))


def rows(app):
    """The timeline's rows in sight, from the top."""
    return sorted(app.children(app.find("Timeline"), "tree item"), key=lambda node: app.get_box(node).y)


def row(app, name):
    return wait_for(lambda: [node for node in rows(app) if re.fullmatch(rf"{name}( \(#\d+\))?", node.name)], name)[-1]


def test_a_drag_filters_at_once_and_is_one_step(launch, example, samples):
    app = launch(example)
    assert app.count_selected() == len(samples)
    app.focus()
    app.drag_timeline(0.4, 0.6, release=False)
    count = int(app.find(r".* · \d+ samples \(\d+/s\) · \d+ threads · \d+ processes · cpu-clock.*").name.split()[3])
    assert 0 < count < len(samples)
    app.point_at(app.find("Timeline"), 0.8)
    wait_for(lambda: count < app.count_selected() < len(samples), "the results to follow")
    xdotool("mouseup", 1)
    app.wait_until_gone(r".* · \d+ threads · .*")
    start, end = get_range(app)

    app.drag_timeline(0.8, 0.9)
    wait_for(lambda: get_range(app)[1] > end, "the handle to move the end")
    assert get_range(app)[0] == start
    app.drag_timeline(0.25, 0.3, release=False)
    wait_for(lambda: get_range(app)[0] < start, "a new range")
    xdotool("key", "Escape", "mouseup", 1, "key", "ctrl+z")
    wait_for(lambda: get_range(app) == (start, end), "the first range")
    xdotool("key", "ctrl+z")
    app.find(f"{len(samples)} of {len(samples)} samples")
    xdotool("key", "ctrl+shift+z")
    assert get_range(app) == (start, end)
    xdotool("key", "z")
    wait_for_view(app, lambda *view: view == (start, end))


def test_zoom_and_pan_change_no_result(launch, example, samples):
    app = launch(example)
    app.count_selected()
    app.focus()
    _, length = get_view(app)
    app.point_at(app.find("Timeline"), 0.9)
    xdotool("keydown", "ctrl", "click", "--repeat", 4, "--delay", 10, 4, "keyup", "ctrl")
    start, end = wait_for_view(app, lambda start, end: end - start < 0.28 * length)
    assert start < 0.88 * length < end  # The time under the pointer has stayed there.

    xdotool("keydown", "shift", "click", 4, "keyup", "shift")
    start, _ = wait_for_view(app, lambda moved, _: moved < start)
    app.point_at(app.find("Timeline"), 0.5)
    xdotool("mousedown", 2, "mousemove_relative", 100, 0, "mousemove_relative", 100, 0, "mouseup", 2)
    start, _ = wait_for_view(app, lambda moved, _: moved < start - 0.06 * length)
    xdotool("key", "ctrl+t", "d")
    wait_for_view(app, lambda moved, _: moved > start)
    app.click(app.find("Overview"), 0.03)
    wait_for_view(app, lambda moved, _: moved == 0)
    xdotool("key", "plus", "plus")
    wait_for_view(app, lambda start, end: end - start < 0.15 * length)
    app.press("Reset Zoom")
    wait_for_view(app, lambda *view: view == (0, length))
    assert app.count_selected() == len(samples)


def test_a_pinch_zooms_as_far_as_the_fingers_spread(program, desktop):
    views = subprocess.check_output([cli.BUILD / "tests/pinch", cli.EXAMPLE], text=True, timeout=PATIENCE)
    assert views.split() == ["400-900", "600-850", "600-850", "400-900", "0-1000"]


def test_rows_fold_and_their_menu_filters(launch, example, samples):
    app = launch(example)
    app.count_selected()
    app.focus()
    tid = next(sample.tid for sample in samples if sample.comm == "resize-1")
    app.choose_in_menu(row(app, "resize-1"), f"Filter In On Thread #{tid}")
    app.find(f"{sum(sample.tid == tid for sample in samples)} of {len(samples)} samples")
    app.choose_in_menu(row(app, "resize-2"), "Filter Out")
    app.find(f"{len(samples)} of {len(samples)} samples")

    pid = next(sample.pid for sample in samples if sample.tid == tid)
    process = next(node for node in rows(app) if node.name == f"gallery (#{pid})")
    app.point_at(process, 0.05)
    xdotool("mousedown", 1, "mousemove_relative", 40, 0, "mouseup", 1)  # A drag, which folds nothing.
    app.click(process, 0.05)
    wait_for(lambda: not any("resize" in node.name for node in rows(app)), "the threads to fold away")
    xdotool("key", "Menu")
    app.pick(f"Exclude Process #{pid}")
    app.find(f"{sum(sample.pid != pid for sample in samples)} of {len(samples)} samples")
    wait_for(lambda: not any("gallery" in node.name for node in rows(app)[:3]), "the process to make way")


@pytest.fixture
def waits_recording(gallery, tmp_path):
    flags = ["-e", "cpu-clock/freq=999,name=clock/", "-e", "sched:sched_switch", "--switch-events", "-g",
             "--sample-cpu"]
    return perf.record(tmp_path / "perf.data", flags, [gallery, 0.3])


def test_the_keyboard_reaches_a_wait_and_its_stack(launch, waits_recording):
    app = launch(waits_recording)
    app.find_function("inverse_dct")
    app.focus()
    legend = {node.name for node in app.children(app.find("Legend", in_table=True), "label")}
    assert {"User", "Blocked", "Tracepoint", "Renamed"} <= legend and "Lost" not in legend

    cpu = max(cli.report(waits_recording, "cpu", "--event", "clock"))
    if cpu == 0:
        pytest.skip("only CPU 0 ran the program, so there are no rows for CPUs")
    assert [node.name.split()[0] for node in rows(app)[:2]] == ["CPUs", "gallery"]
    app.click(row(app, "CPUs"), 0.05)
    cpu = min(cli.report(waits_recording, "cpu", "--event", "clock"))
    app.choose_in_menu(row(app, f"CPU #{cpu}"), f"Filter In On CPU #{cpu}")
    threads = cli.ask("threads", waits_recording, "--cpu", cpu)["threads"]
    app.find(rf"{sum(thread['samples'] for thread in threads)} of \d+ samples")
    xdotool("key", "ctrl+z")
    app.click(app.find(r"(?s)[^\n]*inverse_dct.*", "list item", in_table=True), 0.1)
    found = cli.run("samples", waits_recording, "--event", "clock", "--stack-symbols", "*inverse_dct*", "--json")
    n_lit = len(found.stdout.splitlines())
    app.press(f"Stop Lighting Up {n_lit} samples .*in .*inverse_dct.*")
    app.wait_until_gone("Stop Lighting Up .*")
    xdotool("key", "ctrl+f", "type", "watchdog")
    wait_for(lambda: len(rows(app)) == 2, "the search to hide other rows")
    xdotool("key", "ctrl+t", "End", "i")
    app.find(r"(?s)watchdog \(#\d+\)\nA thread of gallery.*Blocked: .*")

    def step_to_a_wait():
        xdotool("key", "period")
        return app.look(r"(?s).*Blocked for .*run_watchdog.*")

    wait_for(lambda: step_to_a_wait() is not None, "a wait with its stack")
    xdotool("key", "Escape")
    app.click(app.find("Event and Rows: clock.*"))
    app.pick("sched:sched_switch")
    app.find("Event and Rows: sched:sched_switch")


def test_waits_before_and_after_the_samples_are_in_view(launch, tmp_path):
    second = 10**9
    builder = perfdata.Builder([perfdata.Event(flags=(perfdata.SAMPLE_ID_ALL, perfdata.CONTEXT_SWITCH))])
    builder.comm(1, 1, "sleeper")
    builder.switch(1, 1, 46 * second, is_out=True)
    builder.switch(1, 1, 49 * second, is_out=False)
    builder.sample(1, 1, 50 * second)
    builder.switch(1, 1, 51 * second, is_out=True)
    builder.switch(1, 1, 54 * second, is_out=False)
    app = launch(builder.write(tmp_path), "--time", "+2,+3")
    app.show_view("Callers").find("Only waits are selected.*", in_table=True)
    assert get_view(app) == (-4, 4)
    app.focus()
    app.drag_timeline(0.3, 0.4)
    app.find(r"Remove Filter: −[\d.]+ – −[\d.]+ s")


def test_a_file_with_only_waits_lists_its_processes_by_them(launch, tmp_path):
    second = 10**9
    builder = perfdata.Builder([perfdata.Event(flags=(perfdata.SAMPLE_ID_ALL, perfdata.CONTEXT_SWITCH))])
    for pid, name, seconds in (1, "napper", 1), (2, "sleeper", 3):
        builder.comm(pid, pid, name)
        builder.switch(pid, pid, 50 * second, is_out=True)
        builder.switch(pid, pid, (50 + seconds) * second, is_out=False)
    app = launch(builder.write(tmp_path))
    app.find("Event and Rows: Off CPU")
    app.find("2 of 2 processes")
    assert app.boxes()[:2] == [("sleeper", "off"), ("napper", "off")]
    assert [node.name for node in rows(app)] == ["sleeper (#2)", "napper (#1)"]
    app.focus()
    app.tick("sleeper")
    app.find("1 of 2 processes")
    app.open_menu("Event and Rows: Off CPU")
    app.pick("Blocked")
    app.find("Event and Rows: Blocked")


def test_large_costs_stay_in_their_columns(launch, tmp_path):
    builder = perfdata.Builder([perfdata.Event("cycles", type=0)])
    for pid, period in enumerate([10**13, 5], start=1):
        builder.map(pid, 0x1000, 0x1000, f"/binary{pid}")
        builder.sample(pid, pid, pid, period=period)
    app = launch(builder.write(tmp_path))

    def get_left(name):
        return app.get_box(app.find(name, "label", in_table=True)).x

    wait_for(lambda: get_left("binary1") > 0 and get_left("binary2") > 0, "the rows to be laid out")
    assert get_left("binary1") == get_left("binary2")
