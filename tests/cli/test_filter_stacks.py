"""The flags about CPUs, addresses, stacks and branches keep what one would pick from `perf script`'s listing."""

import random
import re
from collections import Counter, namedtuple
from pathlib import Path

import pytest

from support import cli, perf, perfdata, plain, report
from support.recorded import sh

Line = namedtuple("Line", "comm tid cpu time symbols binaries")


@pytest.fixture(scope="module")
def recording(gallery, tmp_path_factory):
    return perf.record(tmp_path_factory.mktemp("stacks") / "perf.data", [*perf.CLOCK, "-g", "--sample-cpu"],
                       [gallery, 0.6])


@pytest.fixture(scope="module")
def listing(recording):
    """Names are without parameters or return types."""
    text = perf.run("script", "-i", recording, "--ns", "--no-inline", "--no-demangle",
                    "-F", "comm,tid,cpu,time,ip,sym,dso").decode()
    short = perf.demangle(re.findall(r"_Z\S+", text))
    lines = []
    for block in text.strip().split("\n\n"):
        head, *frames = block.splitlines()
        comm, tid, cpu, seconds, ns = re.match(r" *(.*?) +(-?\d+) \[(\d+)\] +(\d+)\.(\d+):", head).groups()
        _, symbols, binaries = zip(*(perf.FRAME_LINE.match(frame).groups() for frame in frames))
        symbols = tuple(short.get(symbol, symbol) for symbol in symbols)
        lines.append(Line(comm, int(tid), int(cpu), int(seconds + ns), symbols, [Path(b).name for b in binaries]))
    return lines


def kept(recording, *flags):
    return sorted((sample["time_ns"], sample["tid"]) for sample in cli.samples(recording, *flags))


@pytest.fixture
def check(recording, listing):
    """It checks the flag and its opposite."""

    def compare(flag, value, keeps):
        assert any(map(keeps, listing))
        for prefix, wanted in (("--", True), ("--exclude-", False)):
            assert kept(recording, prefix + flag, value) == sorted(
                (line.time, line.tid) for line in listing if keeps(line) == wanted)

    return compare


def test_cpus(check, listing):
    cpu = listing[0].cpu
    check("cpu", cpu, lambda line: line.cpu == cpu)
    check("cpu", f"9999, {cpu}-{cpu + 3}", lambda line: cpu <= line.cpu <= cpu + 3)


def test_binaries_by_name_path_and_pattern(check, gallery):
    check("dsos", "gallery", lambda line: line.binaries[0] == "gallery")
    check("dsos", f"{gallery},libc.so*", lambda line: line.binaries[0] in ("gallery", "libc.so.6"))
    check("dsos", "[kernel.kallsyms]", lambda line: line.binaries[0] == "[kernel.kallsyms]")
    check("stack-dsos", "backup", lambda line: "backup" in line.binaries)
    check("stack-dsos-all", "indexer,libc.so.6", lambda line: {"indexer", "libc.so.6"} <= set(line.binaries))


@pytest.mark.parametrize("name", ["image::resample<float>", "void image::resample<float>", "image::resample<float>(*)",
                                  "*resample<f*"])
def test_a_function_with_or_without_its_parameters(name, check):
    check("symbols", name, lambda line: line.symbols[0] == "image::resample<float>")


def test_functions(check):
    check("symbols", "render_page(),count_photos", lambda line: line.symbols[0] in ("render_page", "count_photos"))
    check("symbol-filter", "jpeg::,sh?rpen", lambda line: bool(re.search("jpeg::|sharpen", line.symbols[0])))
    check("stack-symbols", "serve,walk_album", lambda line: bool({"serve", "walk_album"} & set(line.symbols)))
    check("stack-symbols-all", "run_resizer,jpeg::*",
          lambda line: "run_resizer" in line.symbols and any(name.startswith("jpeg::") for name in line.symbols))


def test_source_files_by_name_path_and_pattern(recording, gallery):
    everything = kept(recording)
    own = [item for item in report.demo_items(recording, gallery) if item.frames[0][0]["srcfile"] == "demo.cpp"]
    inside = sorted((item.time, item.task["tid"]) for item in own)
    assert 0 < len(inside) < len(everything)
    for value in ("demo.cpp", "*/demo.cpp", "nothing.c,de?o.*"):
        assert kept(recording, "--srcfiles", value) == inside
        assert sorted(kept(recording, "--exclude-srcfiles", value) + inside) == everything
    assert "the nearest are: demo.cpp" in cli.refuse("export", recording, "-o", "/dev/null", "--srcfiles", "demo.cp")


def test_only_stack_flags_see_an_inlined_function(recording):
    inside = sorted((s["time_ns"], s["tid"]) for s in cli.samples(recording) if "escape_html()" in s["stack"])
    assert inside and kept(recording, "--stack-symbols", "escape_html") == inside
    assert "--stack-symbols" in cli.refuse("export", recording, "-o", "/dev/null", "--symbols", "escape_html")


def test_an_unresolved_address_is_neither_kept_nor_excluded_by_a_name(tmp_path):
    data = perfdata.Builder()
    data.map(7, 0x1000, 0x1000, "/opt/missing")
    data.sample(7, 7, 1, 0x1100)
    data.sample(7, 7, 2, 0x9000)
    recording = plain.record(plain.build(tmp_path / "plain"), tmp_path, data=data)
    for flag, value in (("symbols", "*"), ("symbols", "w*,[unknown]"), ("symbol-filter", "*"), ("stack-symbols", "*")):
        assert kept(recording, f"--{flag}", value) == [(10, 7)]
        assert kept(recording, f"--exclude-{flag}", value) == [(1, 7), (2, 7)]
    assert kept(recording, "--dsos", "*") == [(1, 7), (10, 7)]


def test_no_wildcard_finds_the_mark_of_a_cut_stack(tmp_path):
    data = perfdata.Builder([perfdata.Event(max_stack=2)])
    data.map(7, 0x1000, 0x1000, "/opt/missing")
    data.sample(7, 7, 1, 0x1100, chain=[perfdata.IN_USER, 0x1100, 0x1200])
    recording = data.write(tmp_path)
    assert kept(recording, "--stack-symbols", "[truncated]") == [(1, 7)]
    for flag in ("stack-symbols", "stack-symbols-all"):
        assert kept(recording, f"--{flag}", "*run*") == []
        assert kept(recording, f"--exclude-{flag}", "*") == [(1, 7)]


def test_an_item_that_matches_no_sampled_address_is_pointed_out(tmp_path):
    recording = plain.record(plain.build(tmp_path / "plain"), tmp_path)
    for flag, value in (("symbols", "outer"), ("symbols", "middle"), ("symbol-filter", "oute")):
        (notice,) = cli.ask("report", recording, f"--exclude-{flag}", value)["diagnostics"]
        assert notice["cause"] == "filter-unmatched" and "--exclude-stack-symbols" in notice["message"]
    assert "--symbols outer matches only callers" in cli.run("report", recording, "--symbols", "work,outer").stderr
    assert cli.ask("report", recording, "--symbols", "work", "--dsos", "plain")["diagnostics"] == []


def test_an_abi_tag_may_be_left_out(tmp_path):
    recording = plain.record(plain.build(tmp_path / "plain"), tmp_path)
    sh("objcopy --strip-debug --redefine-sym work=_Z4workB5cxx11i plain", tmp_path)
    for name in ("work", "work(int)", "work[abi:cxx11]"):
        assert cli.report(recording, "symbol", "--symbols", name) == {"work[abi:cxx11](int)": 1}


def test_the_kernel_has_its_usual_name_in_hotspots_files(shared):
    recording = shared / "corpus/perfparser/dialect-1.4-offcpu.perfparser"
    assert kept(recording, "--dsos", "[kernel.kallsyms]") == kept(recording, "--dsos", "[kernel.kallsyms]_text") != []


@pytest.mark.parametrize("seed", range(12))
def test_random_flags_all_hold_together(seed, recording, listing):
    dice = random.Random(seed)
    named = [line for line in listing if line.binaries[0] == "gallery" and re.fullmatch(r"[\w:]+", line.symbols[0])]
    tests = {
        "cpu": lambda line: [line.cpu], "tid": lambda line: [line.tid], "comms": lambda line: [line.comm],
        "dsos": lambda line: line.binaries[:1], "symbols": lambda line: line.symbols[:1],
        "stack-symbols": lambda line: line.symbols, "stack-dsos": lambda line: line.binaries,
    }
    terms = [(flag, dice.random() < 0.7, {tests[flag](line)[0] for line in dice.sample(named, 3)})
             for flag in dice.sample(sorted(tests), 3)]
    flags = [f"--{'' if keeps else 'exclude-'}{flag}={','.join(map(str, items))}" for flag, keeps, items in terms]
    expected = sorted((line.time, line.tid) for line in listing
                      if all(bool(items & set(tests[flag](line))) == keeps for flag, keeps, items in terms))
    assert kept(recording, *flags) == expected
    assert sum(thread["samples"] for thread in cli.ask("threads", recording, *flags)["threads"]) == len(expected)


def test_waits_go_by_their_own_stack_and_cpu(gallery, tmp_path):
    flags = [*perf.CLOCK, "-e", "sched:sched_switch", "-g", "--switch-events", "--sample-cpu"]
    recording = perf.record(tmp_path / "perf.data", flags, [gallery, 0.3])
    waits = cli.samples(recording, "--event", "off-cpu")
    cpu = waits[0]["cpu"]
    for flag, value, keeps in (("cpu", cpu, lambda wait: wait["cpu"] == cpu),
                               ("stack-symbols", "run_watchdog", lambda wait: "run_watchdog()" in wait["stack"])):
        assert cli.samples(recording, "--event", "off-cpu", f"--{flag}", value) == list(filter(keeps, waits)) != []
        assert cli.samples(recording, "--event", "off-cpu", f"--exclude-{flag}", value) == [
            wait for wait in waits if not keeps(wait)]


def count(recording, *flags):
    return sum(event["samples"] for event in cli.ask("report", recording, "--sort", "pid", *flags)["events"])


def test_sockets(shared):
    perf.require()
    recording = shared / "corpus/perf-data/two-socket-4.13.data"
    header = perf.run("report", "-f", "-i", recording, "--header-only", "-I").decode()
    socket_of = dict(re.findall(r"CPU (\d+): Core ID \d+, Socket ID (\d+)", header))
    cpus = re.findall(r"\[(\d+)\]", perf.run("script", "-f", "-i", recording, "-G", "-F", "cpu").decode())
    expected = Counter(socket_of[str(int(cpu))] for cpu in cpus)
    assert len(expected) == 2
    for socket, n_samples in expected.items():
        assert count(recording, "--socket-filter", socket) == n_samples
        assert count(recording, "--exclude-socket-filter", socket) == len(cpus) - n_samples


def test_branches(shared):
    perf.require()
    recording = shared / "corpus/perf-data/lbr-small-4.14.data"
    text = perf.run("script", "-f", "-i", recording, "-G", "-F", "brstack,dso").decode()
    samples = [[(Path(a).name, Path(b).name) for a, b in re.findall(r"\((.*?)\)/0x\w+\((.*?)\)", line)]
               for line in text.splitlines()]
    pairs = Counter(pair for sample in samples for pair in sample)
    assert count(recording) == len(samples)

    def branches(*flags):
        return sum(event["samples"] for event in cli.ask("report", recording, "--sort", "dso_from", *flags)["events"])

    known = [pair for pair in pairs if "[unknown]" not in pair]
    assert any(source != target for source, target in known)
    for source, target in known:
        both = ["--dso-from", source, "--dso-to", target]
        assert count(recording, *both) == sum((source, target) in sample for sample in samples)
        assert branches(*both) == branches("--dsos", source, "--dso-to", target) == pairs[source, target]
        assert count(recording, "--exclude-dso-to", target) == sum(
            all(pair[1] != target for pair in sample) for sample in samples)
        assert branches("--exclude-dso-to", target) == sum(n for pair, n in pairs.items() if pair[1] != target)


def test_one_branch_must_match_all_the_flags_about_branches(tmp_path):
    program = plain.build(tmp_path / "plain")
    symbols = re.findall(r"(\w+) [tT] (\w+)", sh("nm plain", tmp_path))
    at = {name: plain.BASE + int(address, 16) for address, name in symbols}
    data = perfdata.Builder([perfdata.Event(fields=perfdata.USUAL_FIELDS | perfdata.BRANCH_STACK)])
    data.sample(7, 7, 1, at["work"], branches=[(at["outer"], at["work"]), (0, 0)])
    data.sample(7, 7, 2, at["work"], branches=[(at["main"], at["work"]), (at["outer"], at["main"])])
    recording = plain.record(program, tmp_path, data=data)
    assert kept(recording, "--symbol-from", "outer", "--symbol-to", "work") == [(1, 7)]
    assert kept(recording, "--symbol-to", "work", "--exclude-symbol-from", "main") == [(1, 7)]
    assert kept(recording, "--exclude-symbol-to", "main") == [(1, 7), (10, 7)]
    assert cli.report(recording, "symbol_from,symbol_to", "--symbols", "outer,main") == {("outer", "main"): 1}
    assert cli.report(recording, "symbol_to", "--symbols", "main") == {"main": 1}
    assert cli.report(recording, "dso_to", "--symbols", "work") == {"plain": 3, None: 1}


@pytest.mark.parametrize("flag, words", [("--cpu", "no CPUs"), ("--exclude-cpu", "no CPUs"),
                                         ("--socket-filter", "no sockets"), ("--dso-from", "no branches"),
                                         ("--exclude-symbol-to", "no branches")])
def test_what_was_not_recorded_is_an_error(flag, words, fp_recording):
    assert words in cli.refuse("report", fp_recording, flag, "0")


@pytest.mark.parametrize("fields, is_doubted", [(perfdata.USUAL_FIELDS & ~perfdata.CPU, True),
                                                (perfdata.USUAL_FIELDS, False)])
def test_the_cpus_of_a_perfparser_file_are_doubted_if_all_are_0(fields, is_doubted, tmp_path):
    data = perfdata.Builder([perfdata.Event(fields=fields)])
    data.sample(7, 7, 1, cpu=0)
    data.sample(7, 7, 2, cpu=1)
    recording = cli.export(data.write(tmp_path), tmp_path).path

    def count_doubts(*flags):
        return [notice["cause"] for notice in cli.ask("report", recording, *flags)["diagnostics"]].count(
            "cpus-uncertain")

    assert count_doubts() == 0
    for flags in (["--cpu=0"], ["--sort=socket"], ["--cpu=0", "--sort=cpu"]):
        assert count_doubts(*flags) == is_doubted
    assert ("has CPU 0" in cli.run("export", recording, "--split-by=cpu", "-o", tmp_path / "p").stderr) == is_doubted
