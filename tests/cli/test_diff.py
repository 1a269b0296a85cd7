"""perfsift-cli diff, on real recordings of a program that is rebuilt, and on built ones whose counts are known."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support import changing, cli, perf, perfdata
from support.browser import Browser

from .test_flame_graphs import read_boxes

NEW, GREW, NOISE, SHRANK, GONE = (f"k{kind}" for kind in range(5, 10))


def rows_of(*arguments, **options):
    (event,) = cli.ask("diff", *arguments, **options)["events"]
    return event["rows"]


def sides(*arguments, key="symbol"):
    return {row[key]: (row["before"], row["after"]) for row in rows_of(*arguments)}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two runs of one build, and one after parse() has twice the work and the compiler has cloned everything."""
    folder = tmp_path_factory.mktemp("changing")
    changing.build(folder, "-O1")
    before, again = changing.record(folder, "before.data"), changing.record(folder, "again.data")
    expected = changing.shares(before)
    program = changing.build(folder, "-O3", "-DROUNDS=2")
    assert "parse.constprop" in subprocess.check_output(["nm", program], text=True)
    return before, again, changing.record(folder, "after.data"), expected


def test_doubled_work_comes_first_with_the_shares_of_perf_script(runs):
    before, _, after, shares_before = runs
    rows, shares_after = rows_of(before, after), changing.shares(after)
    assert (rows[0]["dso"], rows[0]["symbol"], rows[0]["noise"]) == ("app", "parse", False)
    assert {"parse", "render", "layout", "checksum"} <= shares_before.keys() & shares_after.keys()
    ours = {row["symbol"]: (row["before"], row["after"]) for row in rows if row["dso"] == "app"}
    for name in shares_before.keys() & shares_after.keys() - {"[unknown]"}:
        assert ours[name] == pytest.approx((shares_before[name], shares_after[name]))
    assert rows_of(after, before)[0]["symbol"] == rows_of(before, after, "--absolute")[0]["symbol"] == "parse"
    assert cli.run("diff", before, after).stdout.splitlines()[2].split()[-2:] == ["app", "parse"]
    assert "app parse rose from" in cli.run("diff", before, after, "--fail-above", 5, status=3).stderr
    assert sides(before, after, "--symbols", "parse") == {"parse": (1, 1)}


def test_two_runs_of_one_program_raise_no_alarm(runs):
    before, again, *_ = runs
    assert [row for row in rows_of(before, again) if not row["noise"]] == []
    assert "beyond sampling noise" in cli.run("diff", before, again, "--fail-above", 8).stdout
    assert rows_of(before, again, "--fail-above", 0, "--ignore-noise") == []


def test_an_export_compares_as_its_recording_does(runs, tmp_path):
    before, _, after, _ = runs
    cli.run("export", before, "-o", tmp_path / "kept.perfparser")
    assert sides(tmp_path / "kept.perfparser", after, "--dsos", "app") == sides(before, after, "--dsos", "app")


def test_two_ranges_of_one_recording_against_perf_script(fp_recording):
    samples = perf.samples(fp_recording)
    middle = samples[len(samples) // 2].time
    halves = [Counter(sample.comm for sample in samples if (sample.time > middle) == is_late and "-" in sample.comm)
              for is_late in (False, True)]
    ends = [f"{time // 10**9}.{time % 10**9:09}" for time in (middle, middle + 1)]
    with fp_recording.open("rb") as pipe:
        rows = rows_of("-", "--before", f"time=,{ends[0]}", f"--after=--time={ends[1]},", "--comms", "*-*",
                       "--sort", "comm", stdin=pipe)
    assert {row["comm"]: (row["before_samples"], row["after_samples"]) for row in rows} == {
        name: (halves[0][name], halves[1][name]) for name in halves[0] + halves[1]}


@pytest.fixture
def build(tmp_path):
    """build(name, {"main;work": samples}) is a recording of generated code, named by a perf map under a sysroot."""
    pids = iter(range(7, 100))
    (tmp_path / "tmp").mkdir()

    def write(name, stacks, events=("cpu-clock",), period=1000):
        data, pid = perfdata.Builder([perfdata.Event(event) for event in events]), next(pids)
        names = sorted({name for stack in stacks for name in stack.split(";")})
        start = pid << 20
        (tmp_path / f"tmp/perf-{pid}.map").write_text(
            "".join(f"{start + 16 * n:x} 10 {name}\n" for n, name in enumerate(names)))
        data.comm(pid, pid, "app")
        data.map(pid, start, 0x1000, "//anon")
        for stack, count in stacks.items():
            chain = [start + 16 * names.index(name) + 4 for name in reversed(stack.split(";"))]
            for event in list(range(len(events))) * count:
                data.sample(pid, pid, len(data.records), chain[0], [perfdata.IN_USER, *chain], period=period,
                            event=event)
        return data.write(tmp_path, name)

    write.paths = ["--sysroot", tmp_path]
    return write


def test_clones_and_pids_do_not_count(build):
    before = build("a", {"main;work": 2, "main;f(int)": 1, "main;main.func1": 1})
    after = build("b", {"main;work.part.0": 2, "main;work;work.constprop.3.cold": 2, "main;main.func2": 2,
                        "main;f(int) [clone .isra.0] [clone .cold]": 2})
    assert sides(before, after, *build.paths) == {
        "work": (0.5, 0.5), "f(int)": (0.25, 0.25), "main.func1": (0.25, 0), "main.func2": (0, 0.25)}
    assert sides(before, after, *build.paths, "--children")["work"] == (0.5, 0.5)


def test_binaries_go_by_their_file_names(tmp_path):
    def write(name, *paths):
        data = perfdata.Builder()
        for n, path in enumerate(paths, 1):
            data.map(7, n << 12, 0x1000, path)
            data.sample(7, 7, 10 + n, n << 12)
        return data.write(tmp_path, name)

    before = write("a", "/old/app", "/old/libz.so.1.2.11", "/old/libssl.so.1.1", "/old/libc.so.6")
    after = write("b", "/new/app (deleted)", "/new/libz.so.1.3", "/new/libssl.so.3", "/old/libc.so.6")
    assert sides(before, after, key="dso_path") == {
        "/new/app (deleted)": (0.25, 0.25), "/new/libz.so.1.3": (0.25, 0.25), "/old/libc.so.6": (0.25, 0.25),
        "/old/libssl.so.1.1": (0.25, 0), "/new/libssl.so.3": (0, 0.25)}
    assert "The program is" not in cli.run("diff", before, after).stderr
    assert "The program is “app” before and “app2” after" in cli.run("diff", before, write("c", "/app2")).stderr


def test_the_cause_comes_before_its_echo_and_noise_comes_last(build):
    before = build("a", {"steady": 500, "work": 500, "rare": 3})
    after = build("b", {"steady": 490, "work": 1000, "rare": 12})
    rows = rows_of(before, after, *build.paths)
    assert [(row["symbol"], row["noise"]) for row in rows] == [("work", False), ("steady", False), ("rare", True)]
    assert abs(rows[1]["after"] - rows[1]["before"]) > rows[0]["after"] - rows[0]["before"]
    assert [row["noise"] for row in rows_of(before, after, *build.paths, "--absolute")] == [False, True, True]


def test_a_change_of_all_is_not_called_no_change(build):
    small, large = build("a", {"work": 100}), build("b", {"work": 200})
    assert "The total has changed, but no share" in cli.run("diff", small, large, *build.paths).stdout
    assert "No share has changed" in cli.run("diff", small, small, *build.paths).stdout


def test_costs_have_no_echo(build):
    files = build("a", {"worse": 1000, "better": 300}), build("b", {"worse": 1224, "better": 82})
    assert [row["symbol"] for row in rows_of(*files, *build.paths, "--absolute")] == ["worse", "better"]


def test_lines_and_return_types_do_not_count_and_filters_agree(build, tmp_path):
    files = (build("a", {"f::{lambda() at line 13}::operator()() const": 1, "spin<int>(int)": 3}),
             build("b", {"f::{lambda() at line 14}::operator()() const": 1, "int spin<int>(int)": 3}))
    expected = {"f::{lambda()}::operator()() const": (0.25, 0.25), "spin<int>(int)": (0.75, 0.75)}
    assert sides(*files, *build.paths) == expected
    for name in expected:
        assert sides(*files, *build.paths, "--symbols", name) == {name: (1, 1)}
    cli.run("diff", *files, *build.paths, "-o", tmp_path / "out.svg")
    assert {path[1] for path in read_boxes(tmp_path / "out.svg") if path[1:]} == set(expected)


def test_another_rate_is_no_change(build):
    before = build("a", {"a": 300, "b": 100}, period=4000)
    after = build("b", {"a": 1200, "b": 400}, period=1000)
    for flags in ([], ["--absolute"]):
        assert [row["noise"] for row in rows_of(before, after, *build.paths, *flags)] == [True, True]


@pytest.mark.parametrize("points, status", [("0", 3), ("9.99", 3), ("10", 0), ("100", 0)])
def test_the_gate_is_passed_by_more_than_its_points(build, points, status):
    files = build("a", {"a": 7, "b": 3}), build("b", {"a": 8, "b": 1, "c": 1})
    result = cli.run("diff", *files, *build.paths, "--json", "--fail-above", points, status=status)
    assert len(json.loads(result.stdout)["events"][0]["rows"]) == 3
    assert ("may be sampling noise" in result.stderr) == (status == 3)


def test_sides_need_an_event_in_common(build):
    before = build("a", {"a": 1}, ["cpu-clock", "page-faults"])
    refusal = cli.refuse("diff", before, build("b", {"a": 1}, ["cycles:u", "instructions:u"]), *build.paths)
    assert "/a” has cpu-clock, page-faults" in refusal and "/b” has cycles:u, instructions:u" in refusal

    answer = cli.ask("diff", before, build("c", {"a": 1}, ["cycles", "cpu-clock:u"]), *build.paths)
    assert [(event["before_name"], event["name"]) for event in answer["events"]] == [("cpu-clock", "cpu-clock:u")]
    assert [(notice["cause"], notice["subject"], notice["side"]) for notice in answer["diagnostics"]] == [
        ("sides-differ", "cpu-clock:u", "both"), ("event-not-compared", "page-faults", "both"),
        ("event-not-compared", "cycles", "both")]

    hybrid = build("d", {"a": 1}, ["cpu_core/cycles/", "cpu_atom/cycles/"])
    assert len(cli.ask("diff", hybrid, hybrid, *build.paths)["events"]) == 2
    assert "no event in common" in cli.refuse("diff", hybrid, build("e", {"a": 1}, ["cycles"]), *build.paths)


def test_waits_are_compared_when_asked_for(tmp_path):
    def write(name, *lengths_ms):
        data = perfdata.Builder([perfdata.Event(flags=(*perfdata.Event.flags, perfdata.CONTEXT_SWITCH))])
        for tid, length in enumerate(lengths_ms, 7):
            data.comm(7, tid, f"t{tid}")
            data.sample(7, tid, 5)
            data.switch(7, tid, 10, True)
            data.switch(7, tid, 10 + length * 10**6, False)
        return data.write(tmp_path, name)

    rows = rows_of(write("a", 100, 300), write("b", 300, 300), "--event", "off-cpu", "--sort", "comm")
    assert [(row["comm"], row["before"], row["after"], row["noise"]) for row in rows] == [
        ("t7", 0.25, 0.5, False), ("t8", 0.75, 0.5, False)]
    assert "add --children" in cli.run("diff", tmp_path / "a", tmp_path / "b", "--event", "off-cpu").stderr


def test_each_notice_names_its_side(build, tmp_path):
    before, after = build("a", {"a": 1}), build("b", {"a": 1})
    (tmp_path / "tmp/perf-7.map").unlink()
    result = cli.run("diff", before, after, *build.paths, "--json")
    assert [notice["side"] for notice in json.loads(result.stdout)["diagnostics"]] == ["before"]
    assert result.stderr.startswith("perfsift-cli: Before: ")
    assert cli.refuse("diff", after, before, *build.paths, "--pid", 8).startswith("perfsift-cli: After: ")
    assert cli.refuse("diff", "missing", after).startswith("perfsift-cli: Before: ")


def test_without_files_it_takes_perfs_last_two(build, tmp_path):
    build("perf.data.old", {"a": 1})
    build("perf.data", {"b": 1})
    assert [(row["symbol"], row["after"]) for row in rows_of(*build.paths, cwd=tmp_path)] == [("b", 1), ("a", 0)]


@pytest.mark.parametrize("arguments, cause", [
    (["a"], "Name a second recording"), (["a", "b", "c"], "“c” is one file too many"),
    (["a", "b", "--fail-above", "2,5"], "like 2.5"), (["a", "b", "--fail-above", "nan"], "from 0 to 100"),
    (["a", "b", "--fail-above=-1"], "from 0 to 100"), (["a", "b", "--fail-above="], "from 0 to 100"),
    (["a", "b", "-o", "out.json"], "has to end in .svg"), (["a", "b", "-o", "-", "--json"], "both want"),
    (["a", "--before", "tim=1"], "the nearest is --time"), (["a", "--after", ""], "--after: "),
    (["a", "b", "--sort", "symbl"], "the nearest is symbol")])
def test_mistakes_are_named(arguments, cause):
    assert cause in cli.refuse("diff", *arguments, status=2)


@pytest.fixture
def graph(build, tmp_path):
    before = build("a", {"main;same": 200, "main;old;leaf": 100, "main;work;sqrt": 100, "main;less": 400})
    after = build("b", {"main;same": 200, "main;young": 100, "main;work;work.part.0;sqrt": 400, "main;less": 100})
    cli.run("diff", before, after, *build.paths, "-o", tmp_path / "out.svg")
    return tmp_path / "out.svg"


def test_the_graph_has_both_sides_in_the_colour_of_their_change(graph):
    boxes = {path[2:]: box for path, box in read_boxes(graph).items() if len(path) > 1}
    whole = boxes[()].right - boxes[()].left
    assert {path: (box.kind, round(16 * (box.right - box.left) / whole, 2)) for path, box in boxes.items()} == {
        (): (NOISE, 16), ("same",): (NOISE, 4), ("old",): (GONE, 1), ("old", "leaf"): (GONE, 1), ("young",): (NEW, 1),
        ("work",): (GREW, 5), ("work", "sqrt"): (GREW, 5), ("less",): (SHRANK, 5)}
    assert boxes[("old",)].tooltip[2:] == ["12.5 % → 0.0 % · −12.5 pp · gone", "100 µs → 0 ns"]
    assert all(f">{title}<" in graph.read_text() for title in ("New", "Grew", "Within noise", "Shrank", "Gone"))


def test_a_browser_draws_and_searches_the_same_graph(graph, tmp_path):
    browser = Browser(tmp_path / "chromium")
    try:
        browser.open(graph)
        drawn = browser.ask("[...document.querySelectorAll('#live #boxes g')].map((g) => "
                            "[g.classList[0], ...g.querySelector('title').textContent.split('\\n')])")
        assert sorted(drawn) == sorted([box.kind, *box.tooltip] for box in read_boxes(graph).values())
        browser.press("f", with_control=True)
        browser.type("/^(sqrt|leaf)/")
        assert browser.ask("document.querySelector('#matched').textContent") == "Matched: 25.0 % → 50.0 % · +25.0 pp"
    finally:
        browser.close()
    assert browser.troubles == []


@pytest.mark.parametrize("place", [0, 1])
def test_the_graph_replaces_neither_recording_and_is_as_private_as_both(build, tmp_path, place):
    files = [build("a.svg", {"a": 1}), build("b.svg", {"a": 1})]
    kept = files[place].read_bytes()
    assert "is the recording itself" in cli.run("diff", *files, *build.paths, "-o", files[place], status=1).stderr
    assert files[place].read_bytes() == kept
    files[place].chmod(0o600)
    cli.run("diff", *files, *build.paths, "-o", tmp_path / "out.svg")
    assert (tmp_path / "out.svg").stat().st_mode & 0o077 == 0


def test_a_recording_equals_itself_whatever_the_workers(tmp_path):
    copy = Path(shutil.copy(cli.EXAMPLE, tmp_path))
    rows = rows_of(cli.EXAMPLE, copy, "--children", "--inline")
    assert len(rows) > 50 and all(row["before"] == row["after"] and row["noise"] for row in rows)
    halves = [cli.EXAMPLE, "--before", "time=0%-50%", "--after", "time=50%-100%", "-o", "-"]
    assert cli.run("diff", *halves, "-j", 1).stdout == cli.run("diff", *halves, "-j", 3).stdout
