"""Generated code: perf maps, jitdumps and `perf inject --jit`, made up here and as node writes them."""

import contextlib
import os
import random
import shutil
from pathlib import Path

import pytest

from support import cli, perf, perfdata
from support.jitdump import Dump

PID = 4194999  # above every real one
USE_CLOCKID = 25
SCRIPT = """function innerWork (n) { let x = 0; for (let i = 0; i < n; i++) x = (x * 31 + i) % 1000003; return x; }
function outerWork () { let x = 0; for (let i = 0; i < 300; i++) x += innerWork (100000); return x; }
outerWork ();
"""


class Builder(perfdata.Builder):
    def attr(self, event):
        data = super().attr(event)
        return data[:92] + self.pack("i", 1) + data[96:]


def record(folder, samples, has_dump=False, is_monotonic=True, name="//anon"):
    """`samples` are (time, address)."""
    flags = perfdata.Event.flags + ((USE_CLOCKID,) if is_monotonic else ())
    data = Builder([perfdata.Event(flags=flags)])
    data.map(PID, 0x10000, 0x10000, name)
    if has_dump:
        data.map(PID, 0x90000, 0x1000, str(folder / "jit-1.dump"))
    for time, address in samples:
        data.sample(PID, PID, time, address)
    return data.write(folder)


def leaves(recording, *flags):
    return [sample["stack"][0] for sample in cli.samples(recording, *flags)]


def notice(recording, *flags):
    (only,) = cli.ask("report", recording, *flags)["diagnostics"]
    return only


@pytest.mark.parametrize("name", ["//anon", "/memfd:doublemapper (deleted)", "[heap]"])
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip],
                         ids=["plain", "BOM and CRLF", "no last line break"])
def test_a_perf_map_names_what_it_covers(save, name, tmp_path):
    (tmp_path / f"perf-{PID}.map").write_bytes(save(
        "10100 20 JS:*größe a@b.js:1\n\nnot a line\n0x10200 0x10  _ZN3jit4stubEv\n10100 20 JS:*größe a@b.js:1\n"
        "10300 0 empty\n10400 8 last\n").encode())
    recording = record(tmp_path, enumerate([0x10100, 0x1011f, 0x10120, 0x10200, 0x10300, 0x10407], 1), name=name)
    assert leaves(recording, "--appPath", tmp_path) == [
        "JS:*größe a@b.js:1", "JS:*größe a@b.js:1", None, "jit::stub()", None, "last"]
    assert notice(recording, "--appPath", tmp_path)["samples"] == 2
    assert f"without /tmp/perf-{PID}.map" in notice(recording)["message"]


def test_an_address_that_a_perf_map_gives_to_two_functions_gets_no_name(tmp_path):
    (tmp_path / "tmp").mkdir()
    (tmp_path / f"tmp/perf-{PID}.map").write_text("10100 20 old\n10110 20 new\n")
    recording = record(tmp_path, enumerate([0x10100, 0x10118, 0x10128], 1))
    assert leaves(recording, "--sysroot", tmp_path) == ["old", None, "new"]
    assert "several functions at one address" in notice(recording, "--sysroot", tmp_path)["message"]


@pytest.mark.parametrize("order", "<>")
def test_a_jitdump_tells_by_time_what_was_where(order, tmp_path):
    dump = Dump(order)
    dump.lines(0x10100, (0, b"a.js", 3), (8, b"\xff", 5))
    dump.load(10, 0x10100, 0x20, "first")
    dump.move(20, 1, 0x10100, 0x10200, 0x20)
    dump.add(4, 25, "Q", 0)
    dump.load(30, 0x10100, 0x20, "second")
    dump.write(tmp_path)
    samples = [(15, 0x10104), (16, 0x10108), (25, 0x10209), (35, 0x10104)]
    profile = cli.export(record(tmp_path, samples, has_dump=True), tmp_path)
    assert [(f.function, f.file, f.line, f.address) for s in profile.samples for f in s.frames] == [
        ("first", "a.js", 3, 0x10104), ("first", "a.js", 5, 0x10108), ("first", "a.js", 5, 0x10209),
        ("second", "", -1, 0x10104)]

    recording = record(tmp_path, samples, has_dump=True, is_monotonic=False)
    assert leaves(recording) == [None, None, "first", None] and "-k mono" in notice(recording)["message"]


def test_the_lines_of_v8_are_shifted_back_and_garbled_ones_dropped(tmp_path):
    dump = Dump(padding=0xdeadbeef)
    dump.lines(0x10100, (64, b"a.js", 3), (72, b"a.js", 5))
    dump.load(1, 0x10100, 0x20, "sound")
    dump.lines(0x10200, (64, b"H\0\0\0\0\0\0\0\0ome/a.js", 3))
    dump.load(2, 0x10200, 0x20, "garbled")
    dump.write(tmp_path)
    assert cli.report(record(tmp_path, [(5, 0x10108), (6, 0x10208)], has_dump=True), "symbol,srcline") == {
        ("sound", "a.js:5"): 1, ("garbled", None): 1}


def test_random_loads_give_what_a_plain_search_gives(tmp_path):
    dice, dump = random.Random(4), Dump()
    loads = [(10 * n + 10, 0x10000 + dice.randrange(0x4000), dice.choice([1, 9, 80, 900]), f"f{n}") for n in range(400)]
    samples = sorted((dice.randrange(1, 4100), 0x10000 + dice.randrange(0x4400)) for _ in range(3000))
    for load in loads:
        dump.load(*load)
    dump.write(tmp_path)

    def search(time, address):
        covering = [load for load in loads if 0 <= address - load[1] < load[2]]
        earlier = [load for load in covering if load[0] <= time]
        return earlier[-1][3] if earlier else covering[0][3] if len(covering) == 1 else None

    assert leaves(record(tmp_path, samples, has_dump=True)) == [search(*sample) for sample in samples]


def test_a_cut_or_missing_jitdump_costs_only_what_is_gone(tmp_path):
    dump = Dump()
    dump.load(1, 0x10100, 4, "first")
    whole_first = len(dump.bytes)
    dump.lines(0x10200, (0, b"a.js", 3))
    dump.load(2, 0x10200, 4, "second")
    recording = record(tmp_path, [(5, 0x10100), (6, 0x10200)], has_dump=True)
    assert "jit-1.dump was not found" in notice(recording)["message"]
    for size in range(0, len(dump.bytes), 11):
        (tmp_path / "jit-1.dump").write_bytes(dump.bytes[:size])
        assert leaves(recording) == ["first" if size >= whole_first else None, None]


@contextlib.contextmanager
def node(folder, flags, *node_flags):
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    (folder / "work.js").write_text(SCRIPT)
    recording = perf.record(folder / "perf.data", [*perf.CLOCK, perf.NO_BPF, "-N", *flags],
                            ["node", "--no-turbo-inlining", "--interpreted-frames-native-stack", *node_flags,
                             "work.js"], cwd=folder)
    try:
        yield recording
    finally:
        Path(f"/tmp/perf-{perf.samples(recording)[0].pid}.map").unlink(missing_ok=True)


def generated(stack):
    return [name for name in stack if name and ("innerWork" in name or "outerWork" in name)]


def check_work(samples):
    inside = [generated(sample["stack"]) for sample in samples if generated(sample["stack"][:1])]
    assert len(inside) > 20
    assert sum("innerWork" in names[0] and "outerWork" in names[-1] for names in inside) > 0.9 * len(inside)


def test_nodes_perf_map_gives_the_names_that_perf_gives(tmp_path):
    with node(tmp_path, ["-g"], "--perf-basic-prof") as recording:
        samples = cli.samples(recording)
        check_work(samples)
        assert [generated(sample["stack"]) for sample in samples] == [
            generated([frame.symbol for frame in sample.frames]) for sample in perf.stacks(recording)]


def test_nodes_jitdump_gives_the_names_of_perf_inject_before_and_after_it(tmp_path):
    with node(tmp_path, ["-k", "mono", "--call-graph", "dwarf"], "--perf-prof") as recording:
        samples = cli.samples(recording)
        check_work(samples)
        assert all("node::Start" in " ".join(filter(None, s["stack"])) for s in samples if generated(s["stack"][:1]))
        places = cli.report(recording, "symbol,srcline")
        assert {line for name, line in places if generated([name]) and "inner" in name} <= {None, "work.js:1"}

        perf.run("inject", "--jit", "-i", recording, "-o", tmp_path / "injected.data", cwd=tmp_path,
                 env={**os.environ, "HOME": str(tmp_path)})
        injected = cli.samples(tmp_path / "injected.data")
        assert [generated(s["stack"]) for s in injected] == [generated(s["stack"]) for s in samples]
        assert [generated(s["stack"][:1]) for s in injected] == [
            generated([frame.symbol for frame in s.frames[:1]]) for s in perf.stacks(tmp_path / "injected.data")]
