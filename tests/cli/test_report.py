"""`report` against sums over `perf script`'s listing."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from support import cli, perf, perfdata, plain
from support import report as sums


@pytest.fixture(scope="module")
def recording(gallery, tmp_path_factory):
    flags = ["-e", "cpu-clock", "-e", "page-faults", "-F", "999", "--sample-cpu"]
    return perf.record(tmp_path_factory.mktemp("report") / "perf.data", flags, [gallery, 0.6])


def clock_rows(recording, fields):
    """The period and the other `fields` of each cpu-clock sample, as text."""
    text = perf.run("script", "-i", recording, "--no-demangle", "-F", f"event,period,{fields}").decode()
    return [(int(before.split()[-1]), before, after) for before, after in re.findall(r"(.*) cpu-clock: (.*)", text)]


def total(pairs):
    sums = Counter()
    for key, period in pairs:
        sums[key] += period
    return sums


def report(recording, keys):
    return cli.report(recording, keys, "--event", "cpu-clock", cost="period")


def test_task_keys(recording):
    listing = [sample for sample in perf.samples(recording) if sample.event == "cpu-clock"]
    assert report(recording, "comm,pid,tid") == total(((s.comm, s.pid, s.tid), s.period) for s in listing)
    by_process = report(recording, "process")
    assert by_process["exif-probe"] == sum(s.period for s in listing if s.comm == "exif-probe")
    assert by_process["indexer"] == sum(s.period for s in listing if s.comm in ("indexer", "face-scan"))


def test_cpu_and_socket(recording):
    by_cpu = total((int(re.search(r"\[(\d+)\]", before)[1]), period)
                   for period, before, _ in clock_rows(recording, "cpu"))
    assert report(recording, "cpu") == by_cpu
    assert report(recording, "socket") == total(
        (int(Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/physical_package_id").read_text()), period)
        for cpu, period in by_cpu.items())


def test_binaries_and_functions(recording):
    rows = [(period, *re.fullmatch(r" *\w+ (.*) \((.*)\)", after).groups())
            for period, _, after in clock_rows(recording, "ip,sym,dso")]
    assert report(recording, "dso") == total((Path(path).name, period) for period, _, path in rows)

    own = [(symbol, period) for period, symbol, path in rows if path.endswith("/gallery") and "@" not in symbol]
    names = subprocess.run(["c++filt", "-i"], input="\n".join(symbol for symbol, _ in own), capture_output=True,
                           text=True, check=True).stdout.splitlines()
    found = {symbol: period for (dso, symbol), period in report(recording, "dso,symbol").items()
             if dso == "gallery" and "@" not in symbol}
    assert found == total(zip(names, (period for _, period in own)))
    assert "render_page()" in found and "escape_html()" not in found


def test_files_and_lines(recording):
    lines = (cli.ROOT / "tests/demo/demo.cpp").read_text().splitlines()
    rows = report(recording, "symbol,srcfile,srcline")
    in_table = Counter({key[1:]: period for key, period in rows.items() if key[0] == "build_gamma_table()"})
    (file, line), _ = in_table.most_common(1)[0]
    assert file == "demo.cpp" and "void build_gamma_table()" in lines[int(line.removeprefix("demo.cpp:")) - 1]
    assert sum(rows.values()) == sum(report(recording, "pid").values())


def test_the_json_has_the_documented_shape_and_order(recording):
    result = cli.ask("report", recording)
    assert [event["name"] for event in result["events"]] == ["cpu-clock", "page-faults"]
    for event in result["events"]:
        listing = [sample for sample in perf.samples(recording) if sample.event == event["name"]]
        assert (event["samples"], event["period"]) == (len(listing), sum(sample.period for sample in listing))
        assert all(list(row) == ["comm", "dso", "dso_path", "symbol", "samples", "period"] for row in event["rows"])
        keys = [(-row["period"], row["comm"].encode(), *((row[key] is None, (row[key] or "").encode())
                                                         for key in ("dso", "dso_path", "symbol")))
                for row in event["rows"]]
        assert keys == sorted(set(keys))
    assert cli.ask("report", recording, "--sort", "comm", "-s", " dso,sym,comm") == result


def test_the_text_is_a_table_for_each_event():
    lines = cli.run("report", cli.EXAMPLE, "--sort", "process,symbol", "--comms", "albums").stdout.splitlines()
    assert re.fullmatch(r"cpu-clock: [\d.]+ ms \(Samples: \d+\)", lines[0])
    assert lines[1].split() == ["Share", "Cost", "Samples", "Process", "Function"]
    assert lines[2].index("count_photos()") == lines[1].index("Function")


def test_an_empty_selection_has_no_rows_and_says_why():
    result = cli.run("report", cli.EXAMPLE, "--json", "--event", "cpu-clok")
    assert '"events" : []' in re.sub(r"\[\s+\]", "[]", result.stdout) and "nearest are: cpu-clock" in result.stderr
    assert "the nearest is symbol" in cli.refuse("report", cli.EXAMPLE, "--sort", "symbl", status=2)


def test_inclusive_costs_count_recursion_once_and_give_callers_rows(fp_recording, gallery):
    functions = sums.own_functions(gallery)
    found = sums.ask(fp_recording, ["symbol"], ["--children"], functions)
    assert found == sums.expect(sums.demo_items(fp_recording, gallery), ["symbol"], ["--children"], functions)
    walking = [s for s in perf.stacks(fp_recording) if sum("walk_album" in frame.symbol for frame in s.frames) > 1]
    inclusive = {path[0]: costs[2] for path, costs in found["cpu-clock"].items() if path}
    assert 0 < sum(s.period for s in walking) <= inclusive["walk_album(int)"] <= inclusive["run_albums(int)"]
    assert "escape_html()" not in inclusive


def test_inlined_functions_have_rows_only_when_asked(fp_recording, gallery):
    functions, flags = sums.own_functions(gallery), ["--inline", "--children"]
    found = sums.ask(fp_recording, ["symbol", "srcline"], flags, functions)
    assert found == sums.expect(sums.demo_items(fp_recording, gallery), ["symbol", "srcline"], flags, functions)
    real = cli.report(fp_recording, "symbol", "--symbols", "render_page")
    inlined = cli.report(fp_recording, "symbol", "--symbols", "render_page", "--inline")
    assert list(real) == ["render_page()"] and inlined["escape_html()"] > 0
    assert sum(inlined.values()) == real["render_page()"]


def test_a_caller_that_is_inlined(tmp_path):
    recording = plain.record(plain.build(tmp_path / "plain"), tmp_path)
    assert cli.report(recording, "symbol", "--children") == {"work": 1, "outer": 0}
    assert cli.report(recording, "symbol", "--children", "--inline", cost="inclusive") == dict.fromkeys(plain.WHOLE, 1)
    assert cli.report(recording, "dso", "--children", "--inline", cost="inclusive") == {"plain": 1}
    assert cli.report(recording, "comm", "--children", cost="inclusive") == {"plain": 1}
    assert cli.report(recording, "symbol", "--children", "--no-children") == {"work": 1}


def test_the_mark_of_a_cut_stack_is_no_caller(tmp_path):
    data = perfdata.Builder([perfdata.Event(max_stack=2)])
    data.map(7, 0x1000, 0x1000, "/opt/app")
    data.sample(7, 7, 1, 0x1100, chain=[perfdata.IN_USER, 0x1100, 0x1200])
    recording = data.write(tmp_path)
    assert cli.samples(recording)[0]["stack"][-1] == "[truncated]"
    for path in (recording, cli.export(recording, tmp_path).path):
        assert cli.report(path, "dso,symbol", "--children", cost="inclusive") == {("app", None): 1}


def test_shares_are_of_the_selection_or_of_the_recording(recording):
    listing = [sample for sample in perf.samples(recording) if sample.event == "cpu-clock"]
    whole, albums = sum(s.period for s in listing), sum(s.period for s in listing if s.comm == "albums")
    flags = ["report", recording, "--sort", "comm", "--event", "cpu-clock", "--comms", "albums"]
    for more, base in (([], albums), (["--percentage", "relative"], albums), (["--percentage=absolute"], whole)):
        (event,) = cli.ask(*flags, *more)["events"]
        assert (event["period"], event["total_period"]) == (albums, base)
        heading, _, row = cli.run(*flags, *more).stdout.splitlines()
        assert row.split()[0] == f"{albums / base * 100:.1f}" and (" of " in heading) == (base == whole)
    assert "relative or absolute" in cli.refuse(*flags, "--percentage", "total", status=2)


def test_any_name_survives_json(tmp_path):
    data = perfdata.Builder()
    names = ['a"b\\c', "\n\t\x01\x1f\x7f", "日本😀"]
    for tid, name in enumerate(names, 1):
        data.comm(tid, tid, name)
        data.sample(tid, tid, tid)
    data.sample(-1, -1, 9)
    found = cli.report(data.write(tmp_path), "tid,comm")
    assert list(found)[1:] == list(enumerate(names, 1)) and list(found)[0][0] == -1


def test_jobs_change_nothing(fp_recording):
    flags = ["report", fp_recording, "--children", "--inline", "--hierarchy", "--sort", "symbol,srcline,tid"]
    assert cli.run(*flags, "--jobs", 1).stdout == cli.run(*flags, "--jobs", 5).stdout


def test_branch_keys_need_branches(fp_recording):
    assert "perf record -b" in cli.refuse("report", fp_recording, "--sort", "symbol_to")
