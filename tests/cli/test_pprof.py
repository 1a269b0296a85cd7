"""`go tool pprof` reads the profile, and finds in it what perf and our report find in the recording."""

import gzip
import os
import re
import shutil
import subprocess
from collections import Counter, namedtuple
from datetime import datetime

import pytest

from support import cli, perf, perfdata, plain
from support.perfdata import IN_USER, Builder, Event
from support.recorded import build_id

Trace = namedtuple("Trace", "value labels stack")


def pprof(*arguments, symbolize="none"):
    if not shutil.which("go"):
        pytest.skip("Go, which has pprof, is not installed")
    result = subprocess.run(["go", "tool", "pprof", f"-symbolize={symbolize}", *map(str, arguments)],
                            capture_output=True, text=True, env={**os.environ, "TZ": "UTC"})
    assert result.returncode == 0, result.stderr
    return result.stdout


def export(recording, folder, *flags):
    path = folder / f"out-{len(list(folder.glob('out-*')))}.pb.gz"
    cli.run("export", recording, "-o", path, *flags)
    return path


def top(*arguments, **options):
    """{name: (self, inclusive)}, with times in nanoseconds."""
    text = pprof("-top", "-unit=ns", "-nodefraction=0", "-nodecount=0", *arguments, **options)
    row = r"^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+% +(.*?)(?: \((?:partial-)?inline\))?$"
    return {name: (int(flat), int(total)) for flat, total, name in re.findall(row, text, re.M)}


def flat(rows):
    return {name: cost for name, (cost, _) in rows.items() if cost}


def traces(*arguments, **options):
    found = []
    for block in re.split(r"^-+\+-+\n", pprof("-traces", "-unit=ns", *arguments, **options), flags=re.M)[1:-1]:
        value, frames = re.search(r"^ *(\d+)(?:ns)?   (.*)", block, re.M | re.S).groups()
        stack = tuple(line.strip().removesuffix(" (inline)") for line in frames.splitlines())
        found.append(Trace(int(value), dict(re.findall(r"^ *(\w+):  (.*)$", block, re.M)), stack))
    return [trace for trace in found if trace.value]


def tally(pairs):
    sums = Counter()
    for key, value in pairs:
        sums[key] += value
    return sums


def mappings(path):
    """(file, build id, flags) of each."""
    return re.findall(r"^\d+: \S+ (\S+) (\w*) (.*)$", pprof("-raw", path).split("\nMappings\n")[1], re.M)


@pytest.fixture(scope="module")
def profile(dwarf_recording, tmp_path_factory):
    return export(dwarf_recording, tmp_path_factory.mktemp("pprof"))


@pytest.mark.parametrize("pprof_flags, our_flags", [(["-noinlines"], []), ([], ["--inline"])])
def test_top_agrees_with_the_report(pprof_flags, our_flags, profile, dwarf_recording):
    rows = top(*pprof_flags, profile)
    report = cli.report(dwarf_recording, "symbol", *our_flags, cost="period")
    unnamed = report.pop(None, 0)
    assert {name: cost for name, cost in flat(rows).items() if name[0] not in "[<"} == report
    assert sum(cost for name, cost in flat(rows).items() if name[0] in "[<") == unnamed


def test_traces_have_the_stacks_with_their_inlined_frames(profile, dwarf_recording):
    def blank(name):
        return None if re.fullmatch(r"\[.*\]|<unknown>", name) and name != "[truncated]" else name

    found = tally(((int(trace.labels["tid"]), tuple(map(blank, trace.stack))), trace.value)
                  for trace in traces(profile))
    assert found == tally(((s["tid"], tuple(s["stack"])), s["period"]) for s in cli.samples(dwarf_recording))
    assert "(inline)" in pprof("-traces", profile)


def test_labels_and_stacks_agree_with_perf_script(fp_recording, gallery, tmp_path):
    def own(names):
        return tuple(name for name in names if name in plain_names)

    listing, path = perf.stacks(fp_recording), export(fp_recording, tmp_path)
    plain_names = {frame.symbol for sample in listing for frame in sample.frames
                   if frame.binary == str(gallery) and frame.symbol.isidentifier() and frame.symbol[0] != "_"}
    found = traces("-noinlines", path)
    assert tally(((int(t.labels["pid"]), int(t.labels["tid"]), t.labels["thread"], own(t.stack)), t.value)
                 for t in found) == tally(
        ((s.pid, s.tid, s.comm, own(frame.symbol for frame in s.frames)), s.period) for s in listing)
    assert plain_names and tally((t.labels["process"], t.value) for t in found) == (
        cli.report(fp_recording, "process", cost="period"))
    tid = listing[-1].tid
    assert sum(flat(top("-sample_index=cpu-clock_samples", f"-tagfocus=tid={tid}", path)).values()) == (
        sum(sample.tid == tid for sample in listing))


def test_lines_are_those_that_hotspot_gets(profile, dwarf_recording, tmp_path):
    found = tally((match[1], cost) for name, cost in flat(top("-lines", profile)).items()
                  if (match := re.search(r"/(demo\.cpp:\d+)$", name)))
    leaves = [(sample.frames[0], sample.costs["cpu-clock"]) for sample in cli.export(dwarf_recording, tmp_path).samples]
    assert found == tally((f"demo.cpp:{leaf.line}", cost) for leaf, cost in leaves
                          if leaf.file.endswith("/demo.cpp") and leaf.line > 0) != {}


def test_the_program_comes_first_and_mappings_have_build_ids(profile):
    found = mappings(profile)
    assert found[0][0].endswith("/gallery") and found[0][2] == "[FN][FL][LN][IN]"
    files = {path: digits for path, digits, _ in found if path[0] == "/"}
    assert len(files) > 1 and files == {path: build_id(path) for path in files}


@pytest.mark.parametrize("flags", ["", "-no-pie -Wl,-Ttext-segment=0x400000"])
def test_pprof_can_name_the_addresses_of_a_binary_that_was_missing(flags, tmp_path):
    program = plain.build(tmp_path / "plain", flags)
    listing = subprocess.check_output(["nm", program], text=True)
    data, base = Builder(), 0x400000 if flags else plain.BASE
    data.map(7, base + 0x1000, 0x1000, str(program), offset=0x1000, build_id=bytes.fromhex(build_id(program)))
    data.sample(7, 7, 10, int(re.search(r"(\w+) . work\n", listing)[1], 16) + (0 if flags else base), period=5)
    program.rename(tmp_path / "away")
    path = export(data.write(tmp_path), tmp_path, "--buildid-dir", tmp_path)
    assert flat(top(path)) == {"[plain]": 5}
    assert flat(top("-noinlines", tmp_path / "away", path, symbolize="local")) == {"work": 5}


def test_a_build_id_that_was_not_recorded_is_that_of_the_verified_file(tmp_path):
    program = plain.build(tmp_path / "plain")
    recording = perf.record(tmp_path / "perf.data", [*perf.DWARF, "-B"], [program])
    assert "build_ids" not in cli.ask("info", recording)
    assert mappings(export(recording, tmp_path, "--anonymize"))[0][:2] == ("plain", build_id(program))
    unverified = plain.record(program, tmp_path, "/none/plain", has_id=False, inode=12345)
    os.utime(program, (0, unverified.stat().st_mtime + 60))
    assert plain.look(unverified, "--appPath", tmp_path).causes == ["binary-unverified"]
    assert mappings(export(unverified, tmp_path, "--appPath", tmp_path))[0][:2] == ("/none/plain", "")


@pytest.fixture
def mixed(tmp_path):
    """Two events and three waits without stacks, from 1 s to 3 s on a clock that began with the year 2020."""
    flags = (*Event.flags, perfdata.CONTEXT_SWITCH)
    data = Builder([Event("unused", flags=flags), Event("cycles", type=0, period=700), Event("task-clock", config=1)])
    data.features[29] = data.pack("IIQQ", 1, 1, 1577836800 * 10**9, 0)
    data.comm(7, 7, "app")
    data.map(7, 0x1000, 0x1000, "/none/app")
    data.sample(7, 7, 10**9, event=1, period=700)
    data.sample(0, 0, 2 * 10**9, event=1, period=40)
    data.sample(7, 7, 3 * 10**9, event=2, period=9)
    for start, length, is_preempted in ((100, 10, False), (200, 20, False), (300, 5, True)):
        data.switch(7, 7, 10**9 + start, is_out=True, is_preempted=is_preempted)
        data.switch(7, 7, 10**9 + start + length, is_out=False)
    return data.write(tmp_path)


def test_each_event_and_the_waits_have_a_count_and_a_cost(mixed, tmp_path):
    path = export(mixed, tmp_path)
    raw = pprof("-raw", path)
    assert ("cycles_samples/count cycles/count[dflt] task-clock_samples/count task-clock/nanoseconds "
            "off-cpu_samples/count off-cpu/nanoseconds\n") in raw
    assert "PeriodType: cycles count\nPeriod: 700\n" in raw and b"unused" not in gzip.decompress(path.read_bytes())
    assert {(t.labels["pid"].removesuffix("pid"), t.stack, t.value) for t in traces(path)} == {
        ("7", ("[app]",), 700), ("0", ("<unknown>",), 40)}
    assert flat(top("-sample_index=task-clock", path)) == {"[app]": 9}
    for measure, wanted in (("off-cpu", {"blocked": 30, "preempted": 5}),
                            ("off-cpu_samples", {"blocked": 2, "preempted": 1})):
        assert {t.labels["wait"]: t.value for t in traces(f"-sample_index={measure}", path)} == wanted
    assert flat(top(export(mixed, tmp_path, "--event", "off-cpu"))) == {"<unknown>": 35}


def test_time_and_duration_are_those_that_were_looked_at(mixed, fp_recording, tmp_path):
    def find(path):
        start = re.search(r"^Time: (.{19}(?:\.\d+)?)", pprof("-raw", path), re.M)[1]
        return start, re.search(r"^Duration: (\S+),", pprof("-top", path), re.M)[1]

    assert find(export(mixed, tmp_path)) == ("2020-01-01 00:00:01", "2s")
    assert find(export(mixed, tmp_path, "--time", "1.5,2.25", "--time", "2.75,9")) == ("2020-01-01 00:00:01.5", "1s")
    start = datetime.fromisoformat(find(export(fp_recording, tmp_path))[0][:26] + "+00:00").timestamp()
    listing = perf.samples(fp_recording)
    assert 0 <= fp_recording.stat().st_mtime - start - (listing[-1].time - listing[0].time) / 1e9 < 5


def test_pprof_adds_the_parts_of_a_split_up_to_the_whole(mixed, tmp_path):
    cli.run("export", mixed, "-o", tmp_path / "parts", "--format", "pprof", "--split-by", "event")
    parts, whole = sorted((tmp_path / "parts").iterdir()), export(mixed, tmp_path)
    assert [sum(flat(top(part)).values()) for part in parts] == [740, 35, 9]
    for measure in ("cycles", "task-clock", "off-cpu"):
        assert top(f"-sample_index={measure}", *parts) == top(f"-sample_index={measure}", whole)


def test_a_perfparser_file_gives_the_same_and_workers_change_no_byte(profile, dwarf_recording, tmp_path):
    again = export(cli.export(dwarf_recording, tmp_path).path, tmp_path)
    assert top(again) == top(profile)
    piped = subprocess.check_output([cli.PROGRAM, "export", dwarf_recording, "--format", "pprof", "-o", "-", "-j", "5"])
    assert piped == export(dwarf_recording, tmp_path, "-j", 1).read_bytes()


def test_odd_names_and_deep_stacks(tmp_path):
    odd = "a'\";<ä"
    (tmp_path / "perf-7.map").write_text(f"10000 10 {odd}(int)\n10010 10 ns::f<int>(char)\n")
    data = Builder()
    data.comm(7, 7, odd.encode() + b"\xff")
    data.map(7, 0x10000, 0x1000, "//anon")
    data.sample(7, 7, 10, 0x10004, chain=[IN_USER, 0x10004, *[0x10015] * 8000], period=3)
    (trace,) = traces(export(data.write(tmp_path), tmp_path, "--appPath", tmp_path), symbolize="local")
    assert trace.stack == (f"{odd}(int)", *["ns::f<int>(char)"] * 8000) and trace.labels["thread"].startswith(odd)
