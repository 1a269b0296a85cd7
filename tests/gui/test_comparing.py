"""Compare With…, Use Selection as Baseline, and what the views then show."""

import re

import pytest

from support import changing, cli, perfdata

from .desktop import wait_for, xdotool
from .test_trees import expect, is_chosen

FUNCTIONS = "Functions and Their Callers"


def percent(share):
    return f"{100 * share:.1f} %" if share else None


def figures(row, kind="Self"):
    return tuple(row.get(f"{kind} {title}", "").split(" (")[0] or None for title in ("Before", "After"))


def agrees_with_diff(*arguments):
    """The first rows are the same, in the same order."""
    (event,) = cli.ask("diff", *arguments, "--inline")["events"]
    expected = [(row["symbol"], percent(row["before"]), percent(row["after"]), row["noise"])
                for row in event["rows"][:2]]
    return lambda rows: expected == [
        (row["name"].removesuffix(" (inlined)"), *figures(row), row.get("Self Change") == "noise") for row in rows[:2]]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changing")
    changing.build(folder, "-O1")
    before = changing.record(folder, "before.data")
    shares = changing.shares(before)
    changing.build(folder, "-O3", "-DROUNDS=2", "-DTWIST")
    after = changing.record(folder, "after.data")
    return before, after, shares, changing.shares(after)


def compare_with(app, path):
    app.focus()
    xdotool("key", "ctrl+k")
    app.choose_file("Compare With", path)


def test_doubled_work_comes_first_and_a_refused_file_changes_nothing(launch, runs, tmp_path):
    before, after, old, new = runs
    parse = percent(old["parse"]), percent(new["parse"])
    (pid,) = {thread["pid"] for thread in cli.ask("threads", after)["threads"] if thread["samples"]}
    app = launch(after, "--pid", pid)
    app.count_selected()
    compare_with(app, before)
    app.find(f"Largest change: parse, {parse[0]} → {parse[1]} · .*")
    app.part("Flame Graph", "panel", in_table=True).find("Gone")

    view = app.show_view("Callers")
    expect(view, "All Functions", lambda rows: (rows[0]["name"], figures(rows[0])) == ("parse", parse))
    rows = {row["name"]: figures(row) for row in view.rows("All Functions")}
    assert (rows["checksum"], rows["compress"]) == ((percent(old["checksum"]), None), (None, percent(new["compress"])))
    view.press("Sort by Self Before")
    expect(view, "All Functions", lambda rows: rows[0]["name"] == "render")

    view = app.show_view("Top Down")
    view.press("Hottest Path")
    wait_for(lambda: is_chosen(view, "Functions and Their Callees", "parse"), "the path to lead to the change")

    other = perfdata.Builder([perfdata.Event("page-faults", config=2)])
    other.sample(7, 7, 10)
    compare_with(app, other.write(tmp_path))
    app.find_in_dialog(r".*no event in common.*built.data” has page-faults.*after.data” has cpu-clock.*")
    app.press("OK|Close")
    app.find("Compared with “before.data”")

    app.open_menu("Options of the Comparison")
    app.pick("Swap Before and After")
    app.find(f"Largest change: parse, {parse[1]} → {parse[0]} · −.*")
    assert "before.data" in app.titles()
    app.press("Costs")
    app.find(r"Largest change: parse, [\d.]+ ms → [\d.]+ ms · −[\d.]+ ms")
    app.focus()
    xdotool("key", "F5")
    app.find("Compared with “after.data”")
    app.press("Stop Comparing")
    app.wait_until_gone("Compared with .*")


def test_two_ranges_follow_one_filter(launch, example):
    app = launch(example, "--time", "0%-45%")
    view = app.show_view("Bottom Up")
    app.focus()
    xdotool("key", "ctrl+shift+k")
    app.find("Now select what to compare with it.*")
    xdotool("key", "ctrl+shift+a")
    expect(view, FUNCTIONS, agrees_with_diff(example, "--before", "time=0%-45%"))
    app.tick("gallery")
    app.find(r"Compared with gallery.*, 0\.00 – [\d.]+ s")
    expect(view, FUNCTIONS, agrees_with_diff(example, "--before", "time=0%-45%", "--process", "gallery"))
    app.press("Summary")
    app.find("This view shows the selection alone.*")


def test_swapping_selections_swaps_just_them(launch, example):
    app = launch(example, "--process", "gallery")
    app.count_selected()
    app.focus()
    xdotool("key", "ctrl+shift+k", "key", "ctrl+shift+a")
    app.drag_timeline(0.6, 0.9)
    app.find(r"Remove Filter: .* s")
    (whole,) = cli.ask("report", example, "--process", "gallery")["events"]
    before = re.escape(f"{whole['period'] / 1e9:.2f} s")
    after = re.escape(f"{app.count_selected() * whole['period'] / whole['samples'] / 1e9:.2f} s")
    for sides in ((after, before), (before, after)):
        app.open_menu("Options of the Comparison")
        app.pick("Swap Before and After")
        app.find(" → ".join(sides) + r" \(.*")


def test_a_baseline_from_other_folders_follows_the_filter_and_says_what_it_lacks(launch, tmp_path):
    def write(name, pid, *processes):
        data = perfdata.Builder()
        for n, process in enumerate(processes):
            data.comm(pid + n, pid + n, process)
            data.map(pid + n, 0x1000, 0x1000, f"/{name}/app")
            data.map(pid + n, 0x2000, 0x1000, f"/{name}/libz.so.1.{pid}")
            for ip in (0x1000, 0x1000, 0x1000, 0x2000):
                data.sample(pid + n, pid + n, 10 + n, ip)
        return data.write(tmp_path, name)

    app = launch(write("after", 20, "app", "tool"), "--baseline", write("before", 10, "app"))
    app.find("Before: .*/before/app.*")
    view = app.show_view("Bottom Up")
    app.point_at(view.find(r"(?s)\[libz.*", "list item"))
    xdotool("click", 3)
    view.pick("Filter Out By Binary")
    expect(view, FUNCTIONS, lambda rows: [figures(row) for row in rows] == [("100.0 %", "100.0 %")])
    app.tick("tool")
    wait_for(lambda: any(re.search("baseline has no process|Before: .*tool", node.name) for node in view.nodes()),
             "the reason in place of the table")
