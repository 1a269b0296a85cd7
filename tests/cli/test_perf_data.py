"""The perf-data export: perf and Perfsift see in it what they see of those samples in the recording."""

import functools
import os
import random
import re
import resource
import shutil
import struct
import subprocess
from collections import Counter

import pytest

from support import cli, perf
from support import perfdata as pd
from support.perfdata import IN_KERNEL, IN_USER, KERNEL, Builder, Event

CORPUS = cli.ROOT.parent / "shared/corpus/perf-data"
KERNEL_TEXT, MODULES = 0xFFFFFFFF81000000, 0xFFFFFFFFC0000000
LAYOUTS = ["file", "pipe", "packed file", "packed pipe"]
both_orders = pytest.mark.parametrize("order", "<>")


def export(recording, folder, *flags, layout="file"):
    path = folder / f"out-{len(list(folder.glob('out-*')))}.data"
    command = ["export", recording, "--format", "perf-data", *flags, *["--compress"] * ("packed" in layout)]
    if "pipe" in layout:
        with path.open("wb") as pipe:
            cli.run(*command, "-o", "-", stdout=pipe)
    else:
        cli.run(*command, "-o", path)
    return path


def split(recording, folder, key, *flags):
    cli.run("export", recording, "-o", folder, "--format", "perf-data", "--split-by", key, *flags)
    return sorted(folder.iterdir())


def ask_perf(*arguments):
    if not shutil.which("perf"):
        pytest.skip("perf is not installed")
    return perf.run(*arguments, "-f", stdin=subprocess.DEVNULL).decode(errors="replace")


@functools.cache
def listing(path, fields="comm,pid,tid,time,period,event,ip,sym,dso"):
    """All that `perf script` prints for each sample, counted."""
    text = ask_perf("script", "-i", path, "--ns", "--no-inline", "--no-itrace", "-F", fields)
    return Counter(" ".join(block.split()) for block in re.split(r"\n(?=[^\t\n])", text) if block.strip())


def records(path):
    """The (type, body) of each record of a plain little-endian file."""
    data, found = path.read_bytes(), []
    at, size = struct.unpack_from("<QQ", data, 40)
    end = at + size
    while at < end:
        kind, _, length = struct.unpack_from("<IHH", data, at)
        found.append((kind, data[at + 8:at + length]))
        at += length
    return found


def check(recording, folder, *flags, layout="file"):
    """Exports, and has both readers compare. Gives the file."""
    path = export(recording, folder, *flags, layout=layout)
    chosen = cli.samples(recording, *flags)
    assert chosen and cli.samples(path, "--strict") == chosen
    assert not listing(path) - listing(recording)
    found = (re.search(r"/(-?\d+) (\d+)\.(\d{9}): (\d+) ", text).groups() for text in listing(path).elements())
    assert Counter((int(tid), int(seconds + ns), int(period)) for tid, seconds, ns, period in found) == Counter(
        (s["tid"], s["time_ns"], s["period"]) for s in chosen if not s["event"].startswith("off-cpu"))
    return path


def pick_filter(dice, samples):
    """One that keeps at least one of the samples."""
    one, other = dice.choice(samples), dice.choice(samples)
    start, end = sorted((one["time_ns"], other["time_ns"]))
    flags = [f"--pid={one['pid']}", f"--tid={one['tid']},{other['tid']}", f"--event={one['event']}",
             f"--comms={one['comm']}", "--time=%d.%09d,%d.%09d" % (*divmod(start, 10**9), *divmod(end, 10**9))]
    return dice.sample(flags, dice.randint(1, 2))


@pytest.fixture(scope="module")
def record(gallery, tmp_path_factory):
    @functools.cache
    def make(*flags):
        try:
            return perf.record(tmp_path_factory.mktemp("fresh") / "perf.data", flags, [gallery, 0.2])
        except subprocess.CalledProcessError:
            pytest.skip(f"perf cannot record with {' '.join(flags)} here")

    return make


FRESH = {
    "packed": (*perf.CLOCK, "-g", "-z", "--buildid-mmap"),
    "folder": (*perf.CLOCK, "-g", "--threads"),
    "group": ("-e", "{cpu-clock,page-faults}:S", "-F", "299", "-g", "-a"),
    "many-fields": (*perf.CLOCK, "-g", "-d", "--all-cgroups", "--namespaces", "-I"),
}


@pytest.mark.parametrize("kind, layout", zip(FRESH, LAYOUTS))
def test_fresh_recordings(kind, layout, record, tmp_path):
    recording, dice = record(*FRESH[kind]), random.Random(kind)
    ours = [s for s in cli.samples(recording) if s["tid"] > 0 and re.fullmatch(r"[\w-]+", s["comm"])]
    check(recording, tmp_path, *pick_filter(dice, ours), layout=layout)


def test_stack_dumps_unwind_as_before(record, tmp_path):
    recording = record(*perf.CLOCK, "--call-graph", "dwarf,4096")
    path = check(recording, tmp_path, "--exclude-process=gallery", layout="packed file")
    assert any("run_indexer" in text for text in listing(path))


def test_perf_report_shows_what_it_shows_for_that_process(fp_recording, tmp_path):
    def report(path):
        text = ask_perf("report", "-i", path, "--stdio", "--no-children", "-g", "none", "--no-inline",
                        "-F", "comm,sample,period,dso,sym")
        return sorted(line.split() for line in text.splitlines() if line and not line.startswith("#"))

    expected = [row for row in report(fp_recording) if row[0] in ("indexer", "albums")]
    path = export(fp_recording, tmp_path, "--comms=indexer,albums", layout="packed file")
    assert expected and report(path) == expected


def test_perf_reads_it_through_a_real_pipe(fp_recording):
    command = [cli.PROGRAM, "export", fp_recording, "--format", "perf-data", "-o", "-", "--comms", "albums"]
    stream = subprocess.run(command, capture_output=True, check=True).stdout
    lines = perf.run("script", "-i", "-", "-G", "-F", "comm", input=stream).splitlines()
    assert [line.split()[0] for line in lines] == [
        b"albums" for sample in perf.samples(fp_recording) if sample.comm == "albums"]


@pytest.mark.parametrize("kind, key", [("packed", "process"), ("group", "time:150ms")])
def test_the_parts_add_up_whatever_the_number_of_workers(kind, key, record, tmp_path):
    recording = record(*FRESH[kind])
    parts = split(recording, tmp_path / "parts", key, "--jobs", 1)
    assert len(parts) > 1 and sum(map(listing, parts), Counter()) == listing(recording)
    assert [part.read_bytes() for part in parts] == [
        part.read_bytes() for part in split(recording, tmp_path / "again", key, "--jobs", 4)]


def test_the_header_is_that_of_the_samples(fp_recording, tmp_path):
    path = export(fp_recording, tmp_path, "--process", "indexer", layout="packed file")
    whole, part = cli.ask("info", fp_recording), cli.ask("info", path)
    times = [sample["time_ns"] for sample in cli.samples(path)]
    assert (part["first_sample_ns"], part["last_sample_ns"]) == (times[0], times[-1])
    for event in whole["events"]:
        event["attr"]["size"] = min(event["attr"]["size"], 128)  # Later fields, all 0 here, would stop an older perf.
    assert all(part[fact] == whole[fact] for fact in ("captured_on", "hostname", "cmdline", "events", "cpus"))
    assert path.stat().st_mtime_ns == fp_recording.stat().st_mtime_ns
    assert part["build_ids"] and all(item in whole["build_ids"] for item in part["build_ids"])
    assert "compressed : Zstd, level = 1" in ask_perf("report", "-i", path, "--header-only")
    assert "compression" not in cli.ask("info", export(path, tmp_path))


def test_both_noise_and_long_runs_of_zeros_are_packed(tmp_path):
    data, dice = Builder([Event(fields=pd.USUAL_FIELDS | pd.RAW)]), random.Random(1)
    for time in range(1, 60):
        data.sample(7, 7, time, raw=dice.randbytes(65000) if time % 20 < 5 else bytes(65000))
    assert check(data.write(tmp_path), tmp_path, layout="packed file").stat().st_size < 15 * 65000


def test_waits_come_with_their_switches_and_stacks(record, tmp_path):
    recording = record("-e", "cpu-clock/freq=499,name='cpu-clock'/", "-e", "sched:sched_switch", "--switch-events",
                       "--sample-cpu", "-g")
    path = check(recording, tmp_path, "--comms", "watchdog,resize-*", layout="pipe")
    kept, recorded = perf.switches(path), set(perf.switches(recording))
    assert sum(is_out for _, _, is_out, *_ in kept) == len(cli.samples(path, "--event", "off-cpu")) > 0
    assert all(switch in recorded for switch in kept if switch[2])
    assert "prev_comm=watchdog" in ask_perf("script", "-i", path, "-G")

    assert perf.switches(export(recording, tmp_path, "--event", "cpu-clock")) == []
    flags = ["--event", "off-cpu", "--time", "20%-40%", "--time", "41%-70%"]
    pieces = cli.samples(export(recording, tmp_path, *flags), "--event", "off-cpu")
    assert Counter(map(str, pieces)) == Counter(map(str, cli.samples(recording, *flags)))


def build_waits():
    flags = (*Event.flags, pd.CONTEXT_SWITCH)
    data = Builder([Event(flags=flags), Event("sched:sched_switch", type=2, config=42, flags=flags)])
    data.describe_tracepoints({"sched:sched_switch": (42, [])})
    data.comm(7, 7, "app")
    data.comm(7, 8, "early")
    data.sample(7, 7, 1000)
    data.switch(7, 8, 1100, is_out=False, cpu=1)
    data.sample(7, 7, 1140, event=1, chain=[IN_USER, 0x1000, 0x1800])
    data.switch(7, 7, 1150, is_out=True, is_preempted=True)
    data.switch(7, 7, 1450, is_out=False)
    data.switch(7, 7, 1500, is_out=True)
    data.sample(7, 8, 2000)
    return data


def test_waits_at_the_edges_and_in_pieces(tmp_path):
    recording = build_waits().write(tmp_path)
    for flags in ([], ["--time=+0.0000002,+0.00000025", "--time=+0.0000003,+0.0000006"]):
        path = export(recording, tmp_path, *flags)
        assert cli.samples(path, "--event", "off-cpu") == cli.samples(recording, "--event", "off-cpu", *flags)
    assert [[(wait["period"], len(wait["stack"])) for wait in cli.samples(part, "--event", "off-cpu")]
            for part in split(recording, tmp_path / "parts", "time:400ns")] == [
        [(100, 0), (250, 2)], [(50, 2), (300, 0)], [(200, 0)]]


def build_history(dice, order):
    """Tasks that fork, exec, rename, map over their maps and hand on their ids, in buffers that take turns."""
    data, threads = Builder(order=order), {1: 1}
    data.comm(1, 1, "init")
    data.map(1, 0x10000, 0x4000, "/bin/init")
    for time in range(10, 4000, 10):
        tid, pid = dice.choice(sorted(threads.items()))
        new, start = dice.randrange(2, 12), 0x10000 + 0x1000 * dice.randrange(8)
        action = dice.choice(["sample"] * 4 + ["map", "map", "fork", "thread", "exec", "rename", "exit"])
        if action == "sample":
            chain = [IN_USER, *(0x10000 + dice.randrange(0xC000) for _ in range(3))]
            data.sample(pid, tid, time, chain[1], chain)
        elif action == "map":
            data.map(pid, start, 0x1000 * dice.randint(1, 3), dice.choice([f"/lib/lib{time}.so", "//anon"]), time)
        elif action in ("fork", "thread") and new not in threads:
            threads[new] = new if action == "fork" else pid
            data.fork(threads[new], new, pid, tid, time)
        elif action == "exec" and tid == pid:
            data.comm(pid, pid, f"program{time}", time, is_exec=True)
            data.map(pid, start, 0x1000, f"/bin/program{time}", time + 1)
        elif action == "rename":
            data.comm(pid, tid, f"name{time}.", time)
        elif action == "exit" and tid != 1 and (tid != pid or list(threads.values()).count(pid) == 1):
            data.exit(threads.pop(tid), tid, time)
    head, rest = data.records[:2], data.records[2:]
    data.records = head + rest[1::2] + rest[::2]
    return data


@pytest.mark.parametrize("seed", range(4))
def test_random_histories(seed, tmp_path):
    dice = random.Random(seed)
    recording = build_history(dice, "<>"[seed % 2]).write(tmp_path)
    samples = cli.samples(recording)
    for layout in LAYOUTS[::2] if seed % 2 else LAYOUTS:
        flags = pick_filter(dice, samples)
        path = check(recording, tmp_path, *flags, layout=layout)
        rows = cli.report(recording, "process,comm,dso", *flags)
        assert cli.report(path, "process,comm,dso") == rows
        assert set(re.findall(rb"name\d+\.", path.read_bytes())) <= {
            name.encode() for row in rows for name in row[:2]}


def describe_build_ids(data, *paths):
    data.features[2] = b"".join(
        data.frame(0, data.pack("i20s4x", -1, bytes([n + 1]) * 20) + pd.padded(path, 64), misc=mode)
        for n, (path, mode) in enumerate(paths))


@pytest.mark.parametrize("flags", [Event.flags, (pd.SAMPLE_ID_ALL,)], ids=["marked-execs", "before-3.16"])
def test_a_parent_gives_its_maps_but_only_to_a_child_that_runs_them(flags, tmp_path):
    data = Builder([Event(flags=flags)])
    describe_build_ids(data, ("/bin/launcher", 2), ("/lib/libc.so", 2), ("/bin/tool", 2), ("/lib/late.so", 2))
    data.comm(5, 5, "secret-exec", time=1, is_exec=pd.COMM_EXEC in flags)
    data.map(5, 0x10000, 0x1000, "/bin/launcher", time=2)
    data.map(5, 0x20000, 0x1000, "/lib/libc.so", time=3)
    data.map(5, 0x30000, 0x1000, "//anon", time=4)
    data.comm(5, 5, "secret-name", time=5)
    for pid in (6, 7):
        data.fork(pid, pid, 5, 5, time=10)
    data.map(5, 0x40000, 0x1000, "/lib/late.so", time=11)
    data.comm(6, 6, "worker", time=12)
    data.sample(6, 6, 13, 0x30000, [IN_USER, 0x30000, 0x10010])
    data.comm(7, 7, "tool", time=14, is_exec=pd.COMM_EXEC in flags)
    data.map(7, 0x50000, 0x1000, "/bin/tool", time=15)
    data.sample(7, 7, 16, KERNEL_TEXT, [IN_KERNEL, KERNEL_TEXT, IN_USER, 0x20010], mode=KERNEL)
    data.sample(7, 7, 17, 0x50000, [IN_USER, 0x50000])
    recording = data.write(tmp_path)

    def find_words(*filter_):
        content = check(recording, tmp_path, *filter_).read_bytes()
        return {word for word in ("secret", "launcher", "libc", "late", "tool", "worker") if word.encode() in content}

    assert find_words("--pid=6") == {"launcher", "libc", "worker"}
    assert find_words("--pid=7") == {"libc", "tool"}
    assert find_words("--pid=7", "--time=0.000000017,") == {"tool"}
    assert cli.report(export(recording, tmp_path, "--pid=6"), "comm", "--process=launcher") == cli.report(
        recording, "comm", "--process=launcher", "--pid=6")


def test_perf_finds_the_same_lowest_copy_of_a_library_to_unwind_by(tmp_path):
    data = Builder([Event(fields=pd.USUAL_FIELDS | pd.STACK_USER, dump_size=8)])
    for start, name, protection in ((0x10000, "c", 1), (0x11000, "c", 5), (0x20000, "other", 5), (0x90000, "m", 5)):
        data.map(5, start, 0x1000, f"/lib/lib{name}.so", time=1, protection=protection)
    data.fork(6, 6, 5, 5, time=2)
    data.comm(6, 6, "tool", time=3, is_exec=True)
    data.map(6, 0x50000, 0x1000, "/lib/libc.so", time=4)
    data.map(6, 0x60000, 0x1000, "/lib/libm.so", time=4)
    data.sample(6, 6, 5, 0x50000)
    assert [struct.unpack_from("<i4xQ", body) for kind, body in records(export(data.write(tmp_path), tmp_path))
            if kind == 10] == [(5, 0x10000), (5, 0x11000), (6, 0x50000), (6, 0x60000)]


def test_a_map_that_another_replaced_before_any_sample_is_left_out(tmp_path):
    data = Builder()
    data.map(7, 0x1000, 0x1000, "/bin/app")
    for n in range(1, 4):
        data.map(7, 0x10000, 0x1000, f"/lib/plugin{n}", time=10 * n)
        data.sample(7, 7, 10 * n + 1, 0x10000, [IN_USER, 0x10000])
    recording = data.write(tmp_path)
    check(recording, tmp_path)
    parts = split(recording, tmp_path / "parts", "time:10ns")
    assert [re.findall(rb"plugin(\d)", part.read_bytes()) for part in parts] == [[b"1"], [b"2"], [b"3"]]


def describe_bpf(data, programs):
    """Each of `programs` is an id, a name and an address. It has BTF of the same id."""
    data.features[25] = data.features[26] = data.pack("I", len(programs))
    for number, name, address in programs:
        # Of bpf_prog_info: id, name, nr_jited_ksyms, nr_jited_func_lens, jited_ksyms, jited_func_lens and btf_id.
        info = data.pack("4xI56x16s24xIIQQI4x", number, name.encode(), 1, 1, 0, 8, number)
        data.features[25] += data.pack("IIQ", len(info), 16, 0x18) + info + data.pack("QI4x", address, 64)
        data.features[26] += data.pack("I", number) + data.string(f"types of {name}")


@both_orders
def test_only_the_kernel_code_and_control_groups_of_kept_samples_are_named(order, tmp_path):
    data = Builder([Event(fields=pd.USUAL_FIELDS | 1 << 21)], order)
    data.map(-1, KERNEL_TEXT, 0x100000, "[kernel.kallsyms]_text", offset=KERNEL_TEXT, mode=KERNEL)
    describe_build_ids(data, ("/boot/vmlinux", KERNEL), ("/lib/mod-one.ko.xz", KERNEL), ("/lib/mod-two.ko", KERNEL))
    describe_bpf(data, [(n, f"prog_{word}", MODULES + 0x8000 + 64 * n) for n, word in ((1, "one"), (2, "two"))])
    for n, word in ((1, "one"), (2, "two")):
        module, program = MODULES + 0x1000 * n, MODULES + 0x8000 + 64 * n
        data.map(-1, module, 0x1000, f"[mod_{word}]", mode=KERNEL)
        data.side_band(17, data.pack("QIHH", program, 64, 1, 0) + pd.padded(f"bpf_prog_{word}"), -1, -1, 0)
        data.side_band(18, data.pack("HHI8s", 1, 0, n, f"tag {word}".encode()), -1, -1, 0)
        data.side_band(19, data.pack("Q", 50 + n) + pd.padded(f"/group-{word}"), -1, -1, 0)
        data.sample(n, n, 10 * n, program, [IN_KERNEL, program, module + 8, KERNEL_TEXT], mode=KERNEL)
        data.records[-1] = data.frame(9, data.records[-1][8:] + data.pack("Q", 50 + n), KERNEL)
    recording = data.write(tmp_path)

    path = export(recording, tmp_path, "--pid=1")
    assert cli.samples(path) == cli.samples(recording, "--pid=1") and b"two" not in path.read_bytes()
    assert all(word in path.read_bytes() for word in (b"[mod_one]", b"bpf_prog_one", b"tag one", b"/group-one"))
    header = cli.ask("info", path)
    assert [item["path"] for item in header["build_ids"]] == ["/boot/vmlinux", "/lib/mod-one.ko.xz"]
    assert header["bpf_programs"] == cli.ask("info", recording)["bpf_programs"][:1] and header["btf_ids"] == [1]
    if order == "<":  # perf does not swap BPF records.
        assert "bpf_prog_one" in str(listing(path)) and not listing(path) - listing(recording)


@pytest.mark.parametrize("layout", ["file", "pipe"])
def test_leftovers_and_lists_of_names_are_not_copied(layout, tmp_path):
    data = Builder([Event("demo:thing", type=2, config=42, dump_size=64, regs_mask=1,
                          fields=pd.USUAL_FIELDS | pd.REGS_USER | pd.STACK_USER)])
    data.describe_tracepoints({"demo:thing": (42, ["const char * what;\toffset:8;\tsize:8;\tsigned:0;"])})
    data.features[1] = data.features[1][:-16] + data.string("1000 T secret") + data.string('0x10 : "constant"') \
        + data.pack("Q", 9) + b"8 secret\n"
    data.features[200] = b"secret"
    data.add(73, data.pack("QQ16s", 1, 8, b"secret"))
    data.add(99, b"secret\0\0")
    data.comm(7, 7, b"a\0secret")
    data.sample(7, 7, 10, regs=[0], stack=b"real stack")
    data.records[-1] = data.records[-1].replace(b"stack" + bytes(54), b"stack" + b"secret" * 9)
    (tmp_path / "in").write_bytes(data.as_file() if layout == "file" else data.as_pipe())
    assert (tmp_path / "in").read_bytes().count(b"secret") == 15

    path = export(tmp_path / "in", tmp_path)
    assert re.findall(b"secret|real stack|constant", path.read_bytes()) == [b"real stack", b"constant"]
    assert cli.samples(path, "--strict") == cli.samples(tmp_path / "in")


@both_orders
def test_a_dropped_sample_does_not_add_to_the_next_period(order, tmp_path):
    member = {"fields": pd.USUAL_FIELDS | pd.READ, "read_format": pd.FORMAT_ID | pd.FORMAT_GROUP}
    data = Builder([Event(**member), Event("page-faults", config=2, **member)], order)
    for pid, time, totals in ((7, 40, (1000, 17)), (8, 30, (600, 9)), (7, 20, (300, 2)), (8, 10, (100, 2))):
        data.sample(pid, pid, time, totals=totals)
    recording = data.write(tmp_path)
    for flags, periods in ((["--pid=7"], [200, 400, 8]), (["--event=page-faults"], [2, 7, 8])):
        assert [sample["period"] for sample in cli.samples(check(recording, tmp_path, *flags))] == periods


def test_deferred_chains_losses_and_throttles_go_with_their_samples(tmp_path):
    data = Builder()
    for pid in (7, 8):
        data.map(pid, 0x1000, 0x1000, "/none/app")
        data.deferred_chain(pid, pid, 10 * pid + 1, 99, [0x1000 + pid] * pid)
        data.sample(pid, pid, 10 * pid, KERNEL_TEXT, [IN_KERNEL, KERNEL_TEXT, pd.IN_USER_LATER, 99], mode=KERNEL)
        data.lost(pid, pid, 10 * pid + 2, pid)
        data.side_band(5, data.pack("QQQ", 10 * pid + 3, 100, 100), pid, pid, 10 * pid + 3)
    recording = data.write(tmp_path)
    path = export(recording, tmp_path, "--pid=7")
    assert [len(sample["stack"]) for sample in cli.samples(path)] == [8]
    assert sorted(kind for kind, _ in records(path)) == [2, 2, 5, 9, 10, 22, 68]
    assert sorted(kind for kind, _ in records(export(recording, tmp_path, "--time=,0.000000072"))) == [2, 9, 10, 22, 68]


@pytest.mark.parametrize("layout", ["file", "pipe"])
def test_names_change_in_place_if_only_samples_have_times(layout, tmp_path):
    data = Builder([Event(flags=())], attr_size=72)
    for n in range(1, 4):
        data.comm(7, 7, f"name{n}")
        data.sample(7, 7, 10 * n)
    (tmp_path / "old").write_bytes(data.as_file(old_magic=True))
    assert [text.split()[0] for text in listing(check(tmp_path / "old", tmp_path, layout=layout))] == [
        "name1", "name2", "name3"]


def test_rounds_let_perf_go_of_records_but_never_too_early(tmp_path):
    data = Builder()
    for time in range(1, 5000):
        data.sample(7, 7, time)
        if time == 2500:
            data.comm(7, 7, "late", time=500)
    path = check(data.write(tmp_path), tmp_path)
    assert sum(kind == 68 for kind, _ in records(path)) > 2


def test_what_cannot_be_written_is_refused(tmp_path):
    assert "no records to make" in cli.refuse("export", cli.EXAMPLE, "-o", tmp_path / "x.data")
    data = Builder()
    for time in range(1, 2000):
        data.sample(7, 7, time)
    crowded = bytearray(data.as_file() + bytes(70000))
    struct.pack_into("<QQ", crowded, 104 + 8 + 128, len(crowded) - 70000, 70000)
    (tmp_path / "crowded").write_bytes(crowded)
    assert "name a file" in cli.refuse("export", tmp_path / "crowded", "--format", "perf-data", "-o", "-")
    swapped = build_history(random.Random(0), ">").write(tmp_path)
    assert "other byte order" in cli.refuse("export", swapped, "--format", "perf-data", "-o", "-")

    data.compress(piece_size=5000)
    command = ["export", data.write(tmp_path), "-o", tmp_path / "parts", "--format", "perf-data", "--split-by", "pid"]
    assert f"temporary file in {tmp_path}: File too large" in cli.refuse(
        *command, env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["built.data", "crowded"]


def test_a_hardware_trace_is_left_out_with_a_word(shared, tmp_path):
    result = cli.run("export", CORPUS / "intel-pt-4.14.data", "-o", tmp_path / "x.data")
    assert result.stdout.endswith("; the hardware trace is left out\n")
    assert not {11, 12, 70, 71} & {kind for kind, _ in records(tmp_path / "x.data")}
    assert listing(tmp_path / "x.data") == listing(CORPUS / "intel-pt-4.14.data")


@pytest.mark.parametrize("name", [
    "callchain-systemwide-3.8", "dwarf-true-3.10", "i686-six-events-3.4", "lbr-small-4.14", "pipe-features-6.12",
    "pipe-tracepoints-6.6", "remap-3.2", "switch-namespaces-4.14", "zstd-dwarf-fork-4.18"])
def test_the_corpus_as_perf_reads_it(name, shared, tmp_path):
    recording, dice = CORPUS / f"{name}.data", random.Random(name)
    samples = [s for s in cli.samples(recording) if re.fullmatch(r"[\w-]+", s["comm"]) and "off-cpu" not in s["event"]]
    check(recording, tmp_path, *pick_filter(dice, samples), layout=dice.choice(LAYOUTS))


def test_the_small_files_of_the_corpus_as_perfsift_reads_it(shared, tmp_path):
    for recording in sorted(path for path in CORPUS.glob("*.data") if path.stat().st_size < 40000):
        dice = random.Random(recording.name)
        if threads := [thread for thread in cli.ask("threads", recording)["threads"] if thread["samples"]]:
            flag = f"--pid={dice.choice(threads)['pid']}"
            path = export(recording, tmp_path, flag, layout=dice.choice(LAYOUTS))
            assert cli.samples(path, "--strict") == cli.samples(recording, flag), recording.name
