"""Every layout of perf.data: recorded where this perf can, and otherwise built, in both byte orders."""

import subprocess
from collections import Counter

import pytest

from support import cli, perf
from support import perfdata as pd
from support.perfdata import IN_KERNEL, IN_USER, IN_USER_LATER, KERNEL, Builder, Event

KERNEL_TEXT = 0xFFFFFFFF81000000
both_orders = pytest.mark.parametrize("order", "<>")


def build(events=(Event(), Event("page-faults", config=2, precise=1)), **options):
    data = Builder(events, **options)
    data.comm(7, 7, "shell")
    data.map(7, 0x1000, 0x1000, "/none/shell", build_id=bytes(range(20)))
    data.sample(7, 7, 10, 0x1100, [IN_USER, 0x1100, 0x1201], cpu=1, period=5)
    data.fork(8, 8, 7, 7, time=20)
    data.sample(8, 8, 50, 0x2300, [IN_USER, 0x2300], cpu=3, period=2**40, event=1)
    data.comm(8, 8, "tool", time=30, is_exec=True)
    data.map(8, 0x2000, 0x1000, "/none/tool", time=40, offset=0x5000)
    data.end_round()
    data.exit(8, 8, 60)
    return data


def check(path, folder, **options):
    profile = cli.export(path, folder, "--strict", **options)
    assert [(s.comm, s.time, s.cpu, s.costs, [(f.binary, f.address) for f in s.frames]) for s in profile.samples] == [
        ("shell", 10, 1, {"cpu-clock": 5}, [("/none/shell", 0x100), ("/none/shell", 0x200)]),
        ("tool", 50, 3, {"page-faults": 2**40}, [("/none/tool", 0x5300)])]
    assert profile.features["build_ids"] == {"/none/shell": bytes(range(20)).hex()}
    assert (profile.features["hostname"], profile.lifetimes[1]) == ("builder", [8, 8, 7, 20, 60])


def save(folder, content):
    (folder / "input").write_bytes(content)
    return folder / "input"


@both_orders
@pytest.mark.parametrize("layout", ["file", "old-magic", "32-bit", "pipe", "compressed", "compressed2-pipe"])
def test_each_layout_reads_the_same(layout, order, tmp_path):
    data = build(order=order, long_size=4 if layout == "32-bit" else 8)
    if "compressed" in layout:
        data.compress(83 if "2" in layout else 81)
    path = save(tmp_path, data.as_pipe() if "pipe" in layout else data.as_file(old_magic=layout == "old-magic"))
    check(path, tmp_path)
    info = cli.ask("info", path)
    assert info["header_version"] == (0 if layout == "old-magic" else 1)
    assert info["events"][1]["attr"].items() >= {"precise_ip": 1, "sample_id_all": 1, "comm_exec": 1}.items()


@both_orders
@pytest.mark.parametrize("attr_size", [64, 72, 96, 136, 176, 400])
def test_attrs_may_be_shorter_or_longer_than_ours(attr_size, order, tmp_path):
    data = build(order=order, attr_size=attr_size)
    check(save(tmp_path, data.as_file()), tmp_path)
    check(save(tmp_path, data.as_pipe()), tmp_path)


@both_orders
def test_events_are_told_by_a_plain_id_too(order, tmp_path):
    fields = pd.USUAL_FIELDS & ~pd.IDENTIFIER | pd.ID | pd.ADDR | pd.STREAM_ID
    check(build([Event(fields=fields), Event("page-faults", fields=fields | pd.RAW)], order=order).write(tmp_path),
          tmp_path)


def test_the_oldest_header_has_no_features_so_names_are_made_up(tmp_path):
    data = Builder([Event(type=0, config=1, flags=(5,), fields=pd.IP | pd.TID, period=77)])
    data.sample(7, 7, 0)
    content = data.as_file(old_magic=True)
    path = save(tmp_path, content[:8] + data.pack("Q", 72) + content[16:])
    assert [(e["name"], e["period"]) for e in cli.ask("report", path, "--strict")["events"]] == [("instructions:u", 77)]


@both_orders
def test_unknown_and_routine_records_are_stepped_over_in_silence(order, tmp_path):
    data = build(order=order)
    # simpleperf marks JIT code with a protection bit of its own.
    data.map(8, 0x2000, 0x1000, "/none/tool", time=41, offset=0x5000, protection=0x4000)
    noise = Builder(order=order)
    for kind in (11, 12, 16, 18, 19, 20, 21, 40, 65, 69, 70, 73, 74, 79, 82, 84, 85, 86, 200):
        noise.add(kind, bytes(43))
    noise.records.append(noise.frame(32769, bytes(8), misc=1) + b"\xff" * 65536)
    data.records[3:3] = noise.records
    check(data.write(tmp_path), tmp_path)
    assert cli.ask("info", data.write(tmp_path))["diagnostics"] == []
    check(save(tmp_path, data.as_pipe() + b"[ perf record: Woken up 1 times to write data ]\n"), tmp_path)


@both_orders
def test_a_hardware_trace_and_throttling_get_one_notice_each(order, tmp_path):
    data = build(order=order)
    for _ in range(3):
        data.records.insert(2, data.frame(71, data.pack("Q", 24) + bytes(32)) + b"\xff" * 24)
        data.side_band(5, bytes(24), 7, 7, 15)
    check(data.write(tmp_path), tmp_path)
    notices = {notice["cause"]: notice["message"] for notice in cli.ask("info", data.write(tmp_path))["diagnostics"]}
    assert notices.keys() == {"throttled", "not-decoded"} and "3 times" in notices["throttled"]


@both_orders
def test_a_leader_samples_the_increase_of_each_counter(order, tmp_path):
    shape = {"fields": pd.USUAL_FIELDS | pd.READ, "read_format": pd.FORMAT_GROUP | pd.FORMAT_ID}
    data = Builder([Event("cycles", **shape), Event("misses", **shape)], order=order)
    for time, totals in enumerate([(100, 5), (250, 5), (300, 9)], 1):
        data.sample(7, 7, time, totals=totals, period=999)
    assert [sample.costs for sample in cli.export(data.write(tmp_path), tmp_path).samples] == [
        {"cycles": 100, "misses": 5}, {"cycles": 150}, {"cycles": 50, "misses": 4}]
    assert [s.costs for s in cli.export(data.write(tmp_path), tmp_path, "--event", "misses").samples] == [
        {"misses": 5}, {"misses": 4}]


def test_an_overwritten_buffer_is_newest_first(tmp_path):
    data = Builder([Event(fields=pd.USUAL_FIELDS | pd.READ, read_format=pd.FORMAT_GROUP | pd.FORMAT_ID)])
    for time, total in ((30, 175), (20, 150), (10, 100)):
        data.sample(7, 7, time, totals=[total])
    assert [s.costs["cpu-clock"] for s in cli.export(data.write(tmp_path), tmp_path).samples] == [100, 50, 25]


def test_a_sample_without_a_time_stays_where_it_stands(tmp_path):
    data = Builder()
    data.comm(7, 7, "app", time=1000)
    for time in (2000, 0, 2**64 - 1, 3000):
        data.sample(7, 7, time)
    assert [(s["time_ns"], s["comm"]) for s in cli.samples(data.write(tmp_path))] == [(2000, "app")] * 3 + [
        (3000, "app")]


def test_a_recording_without_any_times_still_spans_some(tmp_path):
    data = Builder([Event(fields=pd.IP | pd.TID)])
    data.sample(7, 7, 0)
    data.sample(7, 8, 0)
    data.fork(7, 8, 7, 7)
    path = data.write(tmp_path)
    assert sorted(set(cli.export(path, tmp_path).times)) == [1, 2]
    assert [thread["tid"] for thread in cli.ask("threads", path)["threads"]] == [7, 8]
    assert [sample["time_ns"] for sample in cli.samples(path)] == [None, None]
    assert "no times to filter by" in cli.refuse("report", path, "--time", "10%-20%")


def test_a_format_cannot_smuggle_its_program_in(tmp_path):
    data = Builder([Event("", type=2, config=42, fields=pd.USUAL_FIELDS | pd.RAW)])
    data.describe_tracepoints({"demo:thing": (42, ["int count;\toffset:8;\tsize:4;\tsigned:1;"])})
    data.features[1] = data.features[1].replace(b'print fmt: "%d"', b' print fmt:"%d"')
    data.sample(7, 7, 10, raw=data.pack("8xi", 5))
    assert cli.samples(data.write(tmp_path))[0]["fields"] == {"count": 5}


def test_notices_do_not_depend_on_the_workers(tmp_path):
    data = Builder()
    for pid in range(10, 14):
        data.map(pid, 0x1000, 0x1000, "//anon")
        data.sample(pid, pid, pid)
    notices = cli.ask("report", data.write(tmp_path), "--jobs", 4)["diagnostics"]
    assert [notice["subject"] for notice in notices] == [f"/tmp/perf-{pid}.map" for pid in range(10, 14)]


def test_inherited_counters_have_a_total_for_each_thread(tmp_path):
    data = Builder([Event(fields=pd.USUAL_FIELDS | pd.READ, read_format=pd.FORMAT_GROUP | pd.FORMAT_ID,
                          flags=(pd.INHERIT, pd.SAMPLE_ID_ALL))])
    for time, (tid, total) in enumerate([(7, 100), (8, 130), (7, 150), (8, 140)], 1):
        data.sample(7, tid, time, totals=[total])
    assert cli.report(data.write(tmp_path), "tid", cost="period") == {7: 150, 8: 140}


def test_an_event_matches_with_any_pmu_and_modifiers(tmp_path):
    names = ["cpu_core/cycles/u", "cpu_atom/cycles:u/", "cycles:k", "cpu/event=0x3c,umask=0/", "cycles-t"]
    data = Builder([Event(name, type=0) for name in names])
    for event in range(len(names)):
        data.sample(7, 7, 10, event=event)

    def chosen(*flags):
        return [event["name"] for event in cli.ask("report", data.write(tmp_path), *flags)["events"]]

    assert chosen() == names
    assert chosen("--event", "cycles") == names[:3]
    assert chosen("--event", "cycles:u") == names[:2]
    assert chosen("--event", "cpu/event=0x3c,umask=0/,cpu_atom*") == [names[1], names[3]]
    assert chosen("--exclude-event", "cycles") == names[3:]


def build_mapped(event, order):
    data = Builder([event], order=order)
    data.map(-1, KERNEL_TEXT, 0x1000, "[kernel.kallsyms]_text", mode=KERNEL)
    data.map(7, 0x1000, 0x1000, "/none/app")
    data.map(7, 0x2000, 0x1000, "/none/lib.so")
    return data


def addresses(profile):
    return [[frame.address for frame in sample.frames] for sample in profile.samples]


@both_orders
def test_each_branch_counts_once_with_both_ends_looked_up_anywhere(order, tmp_path):
    data = build_mapped(Event(fields=pd.USUAL_FIELDS | pd.BRANCH_STACK, branch_type=8), order)
    data.sample(7, 7, 10, period=999, branches=[(0x1100, 0x2100), (0x1100, 0x2200), (0, 0)])
    data.sample(7, 7, 20, KERNEL_TEXT, mode=KERNEL, branches=[(0x2100, KERNEL_TEXT), (0x1100, 0x2100)])
    assert cli.report(data.write(tmp_path), "dso_from,dso_to", cost="period") == {
        ("app", "lib.so"): 3, ("lib.so", "[kernel.kallsyms]"): 1, (None, None): 1}
    assert cli.report(data.write(tmp_path), "dso") == {"app": 1, "[kernel.kallsyms]": 1}


@both_orders
def test_an_lbr_call_stack_is_a_stack_and_no_history(order, tmp_path):
    data = build_mapped(Event(fields=pd.USUAL_FIELDS | pd.BRANCH_STACK, branch_type=1 << 11), order)
    data.sample(7, 7, 10, KERNEL_TEXT, [IN_KERNEL, KERNEL_TEXT, IN_USER, 0x2110, 0x1999], mode=KERNEL,
                branches=[(0x1200, 0x2100), (0x1300, 0x1180)])
    assert addresses(cli.export(data.write(tmp_path), tmp_path)) == [[KERNEL_TEXT, 0x110, 0x200, 0x300]]
    assert "has no branches" in cli.refuse("report", data.write(tmp_path), "--sort", "symbol_to")


@both_orders
def test_a_deferred_chain_completes_the_samples_with_its_cookie(order, tmp_path):
    data = build_mapped(Event(), order)
    for time, tid, cookie in ((10, 7, 0x1500), (20, 7, 0x1500), (25, 8, 0x1500), (40, 7, 0x1600)):
        data.sample(7, tid, time, KERNEL_TEXT, [IN_KERNEL, KERNEL_TEXT, IN_USER_LATER, cookie], mode=KERNEL)
    data.deferred_chain(7, 7, 30, 0x1500, [0x2100, 0x1201])
    assert addresses(cli.export(data.write(tmp_path), tmp_path)) == [
        [KERNEL_TEXT, 0x100, 0x200], [KERNEL_TEXT, 0x100, 0x200], [KERNEL_TEXT], [KERNEL_TEXT]]


def test_a_bpf_program_has_its_name_while_it_is_loaded(tmp_path):
    data = build_mapped(Event(), "<")
    start = KERNEL_TEXT + 0x3F000000
    for time, flags in ((15, 0), (25, 1)):
        data.side_band(17, data.pack("QIHH", start, 64, 1, flags) + pd.padded("bpf_prog_probe"), 7, 7, time)
    for time in (10, 20, 30):
        data.sample(7, 7, time, start + 8, mode=KERNEL)
    assert [s.functions for s in cli.export(data.write(tmp_path), tmp_path).samples] == [
        ["??"], ["bpf_prog_probe"], ["??"]]


@both_orders
@pytest.mark.parametrize("layout", ["file", "pipe"])
def test_tracepoints_have_their_names_and_fields(layout, order, tmp_path):
    data = Builder([Event("", type=2, config=42, fields=pd.USUAL_FIELDS | pd.RAW)], order=order)
    data.describe_tracepoints({"demo:thing": (42, [
        "short delta;\toffset:8;\tsize:2;\tsigned:1;", "char tag[6];\toffset:10;\tsize:6;\tsigned:0;",
        "void * where;\toffset:16;\tsize:8;\tsigned:0;", "__data_loc char[] path;\toffset:24;\tsize:4;\tsigned:0;",
        "unsigned int pair[2];\toffset:28;\tsize:8;\tsigned:0;", "__u8 address[4];\toffset:10;\tsize:4;\tsigned:0;",
        "int beyond;\toffset:400;\tsize:4;\tsigned:1;"])})
    data.sample(7, 7, 10, raw=data.pack("HBxih6sQIII3s", 42, 0, 7, -3, b"abc", 2**64 - 16, 3 << 16 | 36, 1, 2, b"/x"))
    (sample,) = cli.samples(save(tmp_path, data.as_pipe() if layout == "pipe" else data.as_file()), "--strict")
    assert sample["event"] == "demo:thing"
    assert sample["fields"] == {"delta": -3, "tag": "abc", "where": "0xfffffffffffffff0", "path": "/x", "pair": [1, 2],
                                "address": "61626300"}


@both_orders
def test_cpus_have_sockets_by_their_ids_or_else_by_their_lists(order, tmp_path):
    data = Builder(order=order)
    for cpu in (0, 1, 2, 3, 3, 9):
        data.sample(7, 7, 10, cpu=cpu)
    data.features[7] = data.pack("II", 4, 3)
    data.features[13] = data.strings(["0,2-3", "1"]) + data.strings([])
    assert cli.report(data.write(tmp_path), "socket") == {0: 4, 1: 1, None: 1}
    data.features[13] += data.pack("8i", 0, 5, 0, 2, 1, 5, -1, -1)
    assert cli.report(data.write(tmp_path), "socket") == {5: 2, 2: 1, None: 3}


@both_orders
def test_the_newest_features_are_shown_and_unknown_ones_skipped(order, tmp_path):
    data = build(order=order)
    data.features.update({
        7: data.pack("II", 1, 1), 19: b"", 33: data.pack("II", 183, 5), 34: data.pack("I", 128), 200: b"unknown",
        32: data.pack("IIIII", 17, 1, 0, 1, 0) + data.string("MC") + data.string("3") + data.string("0-1")})
    info = cli.ask("info", data.write(tmp_path), "--strict")
    assert (info["e_machine"], info["e_flags"], info["cache_line_size"]) == (183, 5, 128)
    assert info["cpu_domains"] == [{"cpu": 0, "domains": [{"domain": 0, "name": "MC", "mask": "3", "cpus": "0-1"}]}]
    text = cli.run("info", data.write(tmp_path)).stdout
    assert all(words in text for words in ("contains stat data", "e_machine : 183", "size: 128", "0 MC [0-1]"))


@pytest.mark.parametrize("flags", [["--threads"], ["--threads", "-z"], ["--kcore"]], ids=" ".join)
def test_a_folder_that_perf_wrote(flags, gallery, tmp_path):
    perf.require("-e", "cpu-clock", "-a")
    try:
        folder = perf.record(tmp_path / "perf.data", [*perf.DWARF, *flags], [gallery, 0.3])
    except subprocess.CalledProcessError:
        pytest.skip(f"perf cannot record with {' '.join(flags)} here")
    for path in (tmp_path, folder, folder / "data"):
        profile = cli.export(path, tmp_path, "--strict")
        assert Counter((s.comm, s.tid, s.time) for s in profile.samples) == Counter(
            (s.comm, s.tid, s.time) for s in perf.samples(folder))
        assert any("render_page()" in sample.functions for sample in profile.samples)


@both_orders
def test_the_parts_of_a_folder_merge_by_time_and_each_has_its_own_compression(order, tmp_path):
    data = build(order=order)
    folder = tmp_path / "perf.data"
    folder.mkdir()
    (folder / "data.1").write_bytes(b"")
    for name, records in (("data.0", data.records[2::2]), ("data.10", data.records[3::2])):
        part = Builder(order=order)
        part.records = records
        part.compress()
        (folder / name).write_bytes(b"".join(part.records))
    data.records, data.features[24] = data.records[:2], data.pack("Q", 1)
    data.write(folder, "data")
    check(folder, tmp_path)
    assert "is the recording itself" in cli.refuse("export", folder, "-o", folder / "data.10")
    assert "data.N files" in cli.refuse("export", data.write(tmp_path), "-o", tmp_path / "out")


def test_a_kcore_folder_brings_its_kernel_symbols(tmp_path):
    data = build_mapped(Event(), "<")
    data.sample(7, 7, 10, KERNEL_TEXT + 0x180, mode=KERNEL)
    data.features[24] = data.pack("Q", 0)
    (tmp_path / "kcore_dir").mkdir()
    (tmp_path / "kcore_dir/kallsyms").write_text(f"{KERNEL_TEXT:x} T _text\n{KERNEL_TEXT + 0x100:x} t from_kcore\n")
    data.write(tmp_path, "data")
    assert cli.report(tmp_path, "symbol", "--strict") == {"from_kcore": 1}
