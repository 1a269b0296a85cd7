"""perfsift-cli annotate, judged by objdump, addr2line, perf and the report."""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from support import cli, perf, perfdata
from support.recorded import Recorded, sh

from .test_unwinding import GUEST, MACHINES, Guest, build

SOURCE = Path(__file__).with_name("annotated.c")
TEXT = SOURCE.read_text()
LINE = {word: number for number, line in enumerate(TEXT.split("\n"), 1) for word in re.findall(r"/\* (\w+) \*/", line)}
BASE = 0x10000000
TRUST = ("--sysroot", "/")  # a recording that a test has made up has no build ids


def functions(recording, symbol, *flags, **options):
    (event,) = cli.ask("annotate", recording, symbol, *flags, **options)["events"]
    return event["functions"]


def lines(function, cost="inclusive"):
    return {line["line"]: line[cost] for file in function["files"] for line in file["lines"] if line[cost]}


def by_address(function):
    return {int(instruction["address"], 16): instruction for instruction in function["instructions"]}


def objdump(program, triple="x86_64-linux-gnu"):
    """{address: (mnemonic, the target of a direct branch or None)}"""
    listing = sh(f"{triple}-objdump -dz --no-show-raw-insn '{program}'", "/")
    return {int(address, 16): (mnemonic, target and int(target[1], 16))
            for address, mnemonic, rest in re.findall(r"^ *([0-9a-f]+):\t\s*(\S+)(.*)$", listing, re.M)
            for target in [re.fullmatch(r"\s+(?:\w+, (?:#\d+, )?)?([0-9a-f]+) <.*>(?:\s+//.*)?", rest)]}


def symbols(program, triple="x86_64-linux-gnu"):
    listing = sh(f"{triple}-nm -S --defined-only '{program}'", "/")
    return {name: int(address, 16) & ~("arm" in triple)
            for address, name in re.findall(r"^(\w+) \w+ [tTW] (\S+)$", listing, re.M)}


def sample_at(program, addresses, folder, arch="x86_64"):
    """A recording with one sample at each address."""
    offset, start, size = (int(number, 16) for number in re.search(
        r"LOAD +(\w+) (\w+) \w+ (\w+) \w+ R E", sh(f"eu-readelf -l '{program}'", "/")).groups())
    data = perfdata.Builder([perfdata.Event()])
    data.features[6] = data.string(arch)
    data.comm(7, 7, "program")
    data.map(7, BASE + start, size, str(program), offset=offset)
    for time, address in enumerate(addresses, 1):
        data.sample(7, 7, time, ip=BASE + address)
    return data.write(folder)


@pytest.fixture(scope="module")
def run(compile_program, tmp_path_factory):
    """A real recording, whose program was built from a copy of the source."""
    folder = tmp_path_factory.mktemp("annotated")
    source = shutil.copy(SOURCE, folder)
    recorded = Recorded(compile_program(source, "annotated"), folder)
    recorded.source = Path(source)
    return recorded


@pytest.fixture
def source(run):
    """The compiled path, with nothing there for the length of a test."""
    kept = run.source.rename(run.source.with_suffix(".kept"))
    yield run.source
    if run.source.is_dir():
        run.source.rmdir()
    kept.replace(run.source)


@pytest.mark.parametrize("flags", [[], ["--time", "20%-60%"], ["--stack-symbols", "descend"]])
def test_every_function_adds_up_to_its_row_of_the_report(run, flags):
    (event,) = cli.ask("report", run.recording, "--sort", "dso,symbol", "--inline", "--children", *flags)["events"]
    annotated = functions(run.recording, "*", *flags)
    assert {(f["dso_path"], f["symbol"]): (f["period"], f["inclusive"]) for f in annotated} == {
        (row["dso_path"], row["symbol"]): (row["period"], row["inclusive"])
        for row in event["rows"] if row["symbol"] not in (None, "[truncated]")}
    own = [f for f in annotated if f["dso"] == "annotated" and f["symbol"] != "_start" and "@" not in f["symbol"]]
    assert {"main", "grind", "stir", "descend"} <= {f["symbol"] for f in own}
    for function in own:
        assert sum(lines(function, "period").values()) == function["period"]
        assert sum(i["period"] for i in function["instructions"] if not i["inlined"]) == function["period"]
        assert max(lines(function).values()) <= function["inclusive"] <= sum(lines(function).values())


def test_instructions_cost_what_perf_annotate_says(run):
    (grind,) = functions(run.recording, "grind")
    listing = perf.run("annotate", "-i", run.recording, "--stdio", "--show-total-period", "-s", "grind",
                       env=run.environment).decode()
    expected = {int(address, 16): int(period)
                for period, address in re.findall(r"^ +(\d+) +: +([0-9a-f]+): ", listing, re.M)}
    assert sum(expected.values()) > 0
    assert {address: instruction["period"] for address, instruction in by_address(grind).items()} == expected


def test_lines_are_those_of_addr2line(run):
    (grind,) = functions(run.recording, "grind")
    for instruction in grind["instructions"]:
        chain = sh(f"addr2line -if -e '{run.program}' {instruction['address']}", "/").splitlines()
        assert (instruction["inlined"] or "grind", instruction["line"]) == (
            chain[0], int(re.search(r":(\d+)", chain[-1])[1]))
    assert lines(grind)[LINE["GRIND_STIRS"]] > 0 and LINE["GRIND_STIRS"] not in lines(grind, "period")


def test_a_call_is_charged_to_its_instruction_and_recursion_counts_once(run):
    (descend,), (main,) = functions(run.recording, "descend"), functions(run.recording, "main")
    calls = {i["target_symbol"]: i for i in descend["instructions"] + main["instructions"] if "call" in i["mnemonic"]}
    assert {"grind", "descend", "split", "usleep@plt"} == set(calls)
    assert calls["descend"]["inclusive"] == lines(main)[LINE["MAIN_DESCENDS"]] == descend["inclusive"]
    assert 0 < lines(descend)[LINE["RECUR"]] < descend["inclusive"]
    assert calls["grind"]["line"] == LINE["DESCEND_GRINDS"] and calls["grind"]["period"] < calls["grind"]["inclusive"]


def test_an_inlined_function_has_its_instructions_from_wherever_it_is(run):
    (stir,) = functions(run.recording, "stir")
    assert {i["inlined_into"] for i in stir["instructions"] if i["period"]} == {"main", "grind"}
    assert {i["line"] for i in stir["instructions"]} == {LINE["STIR"] - 1, LINE["STIR"]}
    text = cli.run("annotate", "-i", run.recording, "stir").stdout
    assert "Instructions inlined into grind\n" in text and re.search(rf"% .* {LINE['STIR']} +sink = sink \* 31", text)


def test_a_split_function_names_its_other_part(run):
    (split,), (cold,) = functions(run.recording, "split"), functions(run.recording, "split.cold")
    assert any("is in split.cold" in note for note in split["notes"])
    assert "split.cold" in {i["target_symbol"] for i in split["instructions"]}
    assert LINE["COLD"] in lines(cold)


def test_waits_are_charged_to_the_line_that_sleeps(run, tmp_path):
    flags = ["-e", "sched:sched_switch", "--switch-events", "--call-graph", "dwarf", perf.NO_BPF]
    perf.require(*flags[:3])
    recording = perf.record(tmp_path / "perf.data", flags, [run.program])
    (main,) = functions(recording, "main", "--event", "off-cpu:blocked")
    assert lines(main)[LINE["SLEEP"]] >= main["inclusive"] / 2
    assert main["inclusive"] == cli.report(recording, "symbol", "--event", "off-cpu:blocked", "--inline", "--children",
                                           cost="inclusive")["main"]


SAVED = {
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "latin-1": TEXT.replace("capitals", "capitals \xe9\x85").encode("latin-1"),
    "no last newline": TEXT.rstrip().encode(),
    "separators": TEXT.replace("capitals", "\f\v\0\x1b[2J\u2028\u2029\x85").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_lines_keep_their_numbers_however_the_file_is_saved(run, source, form):
    source.write_bytes(SAVED[form])
    os.utime(source, (1, 1))
    (main,) = functions(run.recording, "main")
    (file,) = main["files"]
    assert not file["stale"] and len(file["lines"]) > 4
    assert all(line["text"] == TEXT.split("\n")[line["line"] - 1] for line in file["lines"])


@pytest.mark.parametrize("make, words", [
    (lambda path: None, "was not found; point --sourcePaths"),
    (os.mkfifo, "is not a regular file"),
    (os.mkdir, "is not a regular file"),
    (lambda path: path.write_text(TEXT), "is newer than the binary"),
    (lambda path: (path.write_text("\n"), os.utime(path, (1, 1))), "has no line"),
])
def test_a_source_that_is_missing_or_changed_is_explained(run, source, make, words):
    make(source)
    (grind,) = functions(run.recording, "grind")
    assert any(words in note for note in grind["notes"]) and LINE["GRIND"] in lines(grind) and grind["instructions"]
    assert words in cli.run("annotate", run.recording, "grind").stdout


def test_a_moved_source_is_found(run, source, tmp_path):
    moved = tmp_path / source.relative_to("/")
    moved.parent.mkdir(parents=True)
    shutil.copy2(source.with_suffix(".kept"), moved)
    for flags in (["--sourcePaths", moved.parent], ["--sysroot", tmp_path, "--appPath", run.program.parent]):
        (grind,) = functions(run.recording, "grind", *flags)
        assert [(file["found_path"], file["stale"]) for file in grind["files"]] == [(str(moved), False)]
        assert {i["path"] for i in grind["instructions"]} == {grind["files"][0]["path"]}


def test_another_build_is_never_disassembled(run, tmp_path):
    (tmp_path / run.program.parent.relative_to("/")).mkdir(parents=True)
    sh(f"gcc -O0 -g '{SOURCE}' -o './{run.program}'", tmp_path)
    result = cli.run("annotate", run.recording, "grind", "--sysroot", tmp_path, status=1)
    assert not result.stdout and "that was recorded" in result.stderr

    sh(f"objcopy --only-keep-debug '{run.program}' annotated.debug", tmp_path)
    (grind,) = functions(run.recording, "grind", "--sysroot", tmp_path, "--debugPaths", tmp_path / "annotated.debug")
    assert not grind["instructions"] and LINE["GRIND"] in lines(grind)
    assert any("Only the debug file" in note for note in grind["notes"])


def test_a_perfparser_file_has_the_same_lines_and_says_why_it_has_no_code(run):
    (grind,), (exported,) = functions(run.recording, "grind"), functions(run.export().path, "grind")
    assert lines(exported) == lines(grind) and not exported["instructions"]
    assert any("open the perf.data" in note for note in exported["notes"])


def test_mistakes_are_explained(run):
    assert "the nearest names are grind, " in cli.run("annotate", run.recording, "grnid", status=1).stderr
    assert "Name a function" in cli.refuse("annotate", run.recording, status=2)
    assert "Name a function" in cli.refuse("annotate", status=2)
    assert "att or intel" in cli.refuse("annotate", run.recording, "main", "-M", "arm", status=2)
    assert "qword ptr" in cli.run("annotate", "grind", "-M", "intel", cwd=run.folder).stdout


def test_overloads_stay_apart(compile_program, tmp_path):
    (tmp_path / "a.cpp").write_text("int f (char *p) { return *p; }\nint f (char **p) { return **p; }\n"
                                    "#include <cstdio>\nint main () { return puts (\"\") + 1; }\n")
    program = compile_program(tmp_path / "a.cpp", "overloads", "-fno-plt")
    recording = sample_at(program, [symbols(program)[name] for name in ("_Z1fPc", "_Z1fPPc", "main")], tmp_path)
    assert {f["symbol"]: list(lines(f)) for f in functions(recording, "f", *TRUST)} == {
        "f(char*)": [1], "f(char**)": [2]}
    assert [f["symbol"] for f in functions(recording, "f(char*)", *TRUST)] == ["f(char*)"]
    assert "puts" in {i["target_symbol"] for i in functions(recording, "main", *TRUST)[0]["instructions"]}


def test_bytes_that_cannot_be_decoded_shift_nothing(compile_program, tmp_path):
    # 06 is no instruction in 64 bits, and b8 would swallow the sampled one after it.
    (tmp_path / "a.s").write_text(".globl main\nmain: nop\n.byte 6, 0xb8\n inc %eax\n kmovd %k0, %eax\n ret\n"
                                  '.size main, . - main\n.section .note.GNU-stack, ""\n')
    program = compile_program(tmp_path / "a.s", "odd")
    start = symbols(program)["main"]
    (main,) = functions(sample_at(program, [start + 3], tmp_path), "main", *TRUST)
    assert [(address - start, i["size"]) for address, i in by_address(main).items()] == [
        (0, 1), (1, 2), (3, 2), (5, 4), (9, 1)]
    assert (main["instructions"][1]["kind"], main["instructions"][1]["operands"]) == ("undecoded", "06 b8")
    assert main["instructions"][2]["period"] == main["period"] > 0
    assert any("shown as bytes" in note for note in main["notes"])


BUILDS = [("x86_64", ""), ("i386", ""), ("aarch64", ""), ("arm", "-marm"), ("arm", "-mthumb")]


@pytest.mark.parametrize("arch, flags", BUILDS)
def test_the_c_library_is_cut_into_instructions_as_by_objdump(arch, flags, tmp_path):
    program, triple = build(arch, f"-static {flags}", GUEST, tmp_path), MACHINES[arch].triple
    starts = {address for name, address in symbols(program, triple).items() if re.search("mem|str|sort|outer", name)}
    expected, kinds = objdump(program, triple), Counter()
    for function in functions(sample_at(program, starts, tmp_path, arch), "*", *TRUST):
        for address, instruction in by_address(function).items():
            assert not any(address + inside in expected for inside in range(1, instruction["size"])), instruction
            mnemonic, target = expected[address]
            kinds[instruction["kind"]] += 1
            assert (instruction["kind"] == "data") == mnemonic.startswith("."), instruction
            if instruction["kind"] == "instruction" and not mnemonic.startswith(("adr", "ldr", "xbegin", "prfm")):
                assert instruction["target"] == (target and hex(target)), instruction
    assert kinds["instruction"] > 2000 and kinds["undecoded"] < kinds["instruction"] / 10


@pytest.mark.parametrize("arch, flags", BUILDS[1:])
def test_callers_on_other_machines_are_at_their_calls(arch, flags, tmp_path):
    recording = Guest(arch, f"-g {flags}", tmp_path).record().write(tmp_path)
    (middle,) = functions(recording, "middle", *TRUST)
    waiting = [i for i in middle["instructions"] if i["inclusive"] > i["period"]]
    assert "leaf" in {i["target_symbol"] for i in waiting} and all(i["target"] for i in waiting)
    assert sum(i["inclusive"] for i in middle["instructions"]) == middle["inclusive"]
    assert not middle["notes"]
