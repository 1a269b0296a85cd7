"""Names of the kernel, its modules and BPF programs: of this machine's kernel against perf, and of built ones."""

import os
import platform
import random
import re
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

from support import addresses, cli, debuginfod, perf, perfdata
from support.recorded import build_id, place_by_id, sh

SOURCE = cli.ROOT / "tests/cli/kernel.c"
KERNEL, RELEASE = "[kernel.kallsyms]", "9.9.9-test"
LINKED_AT, MOVED_BY, MODULE_AT = 0xFFFFFFFF81000000, 0x1C200000, 0xFFFFFFFFC0400000
MODULE_PATH = f"/lib/modules/{RELEASE}/kernel/snd-test.ko"
WHOLE, REAL, NAMELESS = ["work", "middle", "outer"], ["work", "outer"], ["", ""]
FLAGS = "-O2 -g -fno-pic -mcmodel=kernel -fno-toplevel-reorder -fno-align-functions -fcf-protection=none"
SCRIPT = f"""SECTIONS {{ . = {LINKED_AT:#x}; .text : {{ _text = .; *(.text*) . += 0x33; _etext = .; }}
    . = ALIGN(4096); .rodata : {{ *(.rodata*) }} .data : {{ *(.data) *(.bss) _edata = .; }} }}"""
Result = namedtuple("Result", "stacks causes messages origins")


def look(recording, *flags, **options):
    """Each sample's functions from the leaf on, the notices, and the file that named each binary."""
    report = cli.ask("report", recording, "--verbose", *flags, **options)
    stacks = [[name or "" for name in sample["stack"]] for sample in cli.samples(recording, *flags, **options)]
    return Result(stacks, [notice["cause"] for notice in report["diagnostics"]],
                  " ".join(notice["message"] for notice in report["diagnostics"]),
                  [binary["names_file"] for binary in report["binaries"]])


def outcome(*arguments, **options):
    result = look(*arguments, **options)
    return result.stacks[0], result.causes


def places(recording, folder, *flags):
    return [[(frame.function, frame.line) for frame in sample.frames]
            for sample in cli.export(recording, folder, *flags).samples]


def place(function):
    lines = SOURCE.read_text().splitlines()
    return function, next(number for number, line in enumerate(lines, 1) if f"/* in {function} */" in line)


class Built:
    """kernel.c as a vmlinux or as a module, with the addresses that it has once it is loaded."""

    def __init__(self, folder, name, flags=""):
        self.path, is_module = folder / name, name.endswith(".ko")
        (folder / "script").write_text(SCRIPT)
        sh(f"gcc {FLAGS} {flags} {'-DMODULE' * is_module} -c {SOURCE} -o code.o; "
           f"ld --build-id {'-r' if is_module else '-e work -T script'} code.o -o {name}", folder)
        self.id = bytes.fromhex(build_id(self.path))
        shift = MODULE_AT if is_module else MOVED_BY
        self.at = {name: symbol.start + shift for name, symbol in addresses.symbols(self.path).items()}
        listing = sh(f"objdump -d {name}", folder).split("<outer>:")[1]
        self.stack = [self.at["work"], shift + int(re.search(r"call .*\n *(\w+):", listing)[1], 16)]
        if is_module:
            # What follows .text, in the order of the file and without .init.text.
            sizes = dict(re.findall(r" (\.text\S*) +(\w+)", sh(f"objdump -h {name}", folder)))
            self.at["rare"] = MODULE_AT + -(-int(sizes[".text"], 16) // 256) * 256
            self.at["tear_down"] = self.at["rare"] + int(sizes[".text.unlikely"], 16)
            del self.at["set_up"]

    def copy_to(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy2(self.path, path))

    def listing(self, shift=0, tag=""):
        return "".join(f"{at + shift:016x} T {name}{tag}\n" for name, at in self.at.items())


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    if platform.machine() != "x86_64":
        pytest.skip("the stand-in kernel is built for x86-64")
    return lambda name, flags="": Built(tmp_path_factory.mktemp("built"), name, flags)


@pytest.fixture(scope="module")
def kernel(build):
    return build("vmlinux")


@pytest.fixture(scope="module")
def other_kernel(build):
    return build("vmlinux", "-DOTHER")


@pytest.fixture(scope="module")
def module(build):
    return build("snd-test.ko")


@pytest.fixture(scope="module")
def other_module(build):
    return build("snd-test.ko", "-DOTHER")


def begin(kernel, has_id=True, end=None, release=RELEASE):
    data, start = perfdata.Builder(), kernel.at["_text"]
    data.features[4] = data.string(release)
    data.map(-1, start, (end or kernel.at["_etext"]) - start, KERNEL + "_text", offset=start, mode=perfdata.KERNEL,
             build_id=kernel.id * has_id)
    return data


def finish(data, folder, *stacks):
    for time, stack in enumerate(stacks, 10):
        data.sample(7, 7, time, stack[0], [perfdata.IN_KERNEL, *stack], mode=perfdata.KERNEL)
    return data.write(folder)


def record(kernel, folder, *stacks, **options):
    return finish(begin(kernel, **options), folder, *stacks or [kernel.stack])


def record_module(kernel, module, folder, *stacks, has_id=True, path=MODULE_PATH):
    data = begin(kernel)
    data.map(-1, MODULE_AT, 0x5000, path, mode=perfdata.KERNEL, build_id=module.id * has_id)
    return finish(data, folder, *stacks or [module.stack])


def save(folder, text, name="kallsyms"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


def in_cache(built, name):
    return f".build-id/{built.id.hex()[:2]}/{built.id.hex()[2:]}/{name}"


# A vmlinux

@pytest.mark.parametrize("has_id", [True, False])
def test_a_vmlinux_is_relocated_and_gives_the_lines_of_calls(kernel, has_id, tmp_path):
    recording = record(kernel, tmp_path, has_id=has_id)
    assert places(recording, tmp_path, "--vmlinux", kernel.path) == [[place(name) for name in WHOLE]]
    assert look(recording, "--vmlinux", kernel.path) == ([WHOLE], [], "", [str(kernel.path)])


@pytest.mark.parametrize("has_id", [True, False])
@pytest.mark.parametrize("flag, path", [
    ("--sysroot", f"usr/lib/debug/boot/vmlinux-{RELEASE}"), ("--sysroot", f"boot/vmlinux-{RELEASE}"),
    ("--sysroot", f"usr/lib/debug/lib/modules/{RELEASE}/vmlinux"), ("--debugPaths", "any/where/vmlinux"),
    ("--sysroot", f"lib/modules/{RELEASE}/build/vmlinux"), ("--appPath", f"vmlinux-{RELEASE}")])
def test_only_the_recorded_vmlinux_is_found(kernel, other_kernel, has_id, flag, path, tmp_path):
    recording = record(kernel, tmp_path, has_id=has_id)
    other_kernel.copy_to(tmp_path / path)
    assert outcome(recording, flag, tmp_path) == (NAMELESS, ["binary-not-found"])
    kernel.copy_to(tmp_path / path)
    assert outcome(recording, flag, tmp_path) == (WHOLE, [])


def test_a_vmlinux_is_found_by_build_id(kernel, tmp_path):
    recording = record(kernel, tmp_path)
    sh(f"objcopy --only-keep-debug {kernel.path} debug", tmp_path)
    place_by_id(tmp_path / "files", tmp_path / "debug")
    kernel.copy_to(tmp_path / "cache" / in_cache(kernel, "elf"))
    assert outcome(recording, "--debugPaths", tmp_path / "files") == (WHOLE, [])
    assert outcome(recording, "--buildid-dir", tmp_path / "cache") == (WHOLE, [])


def test_a_wrong_vmlinux_is_refused_with_the_reason(build, kernel, other_kernel, tmp_path):
    sh(f"strip {kernel.path} -o stripped", tmp_path)
    listing = save(tmp_path, kernel.listing())
    for has_id, path, reason in [
            (True, other_kernel.path, "another build id"), (False, other_kernel.path, "another size"),
            (False, build("vmlinux", "'-DRELEASE=\"9.9.9-test2\"'").path, "another release"),
            (True, tmp_path / "stripped", "lacks the kernel’s symbols"), (True, listing, "not a readable ELF")]:
        recording = record(kernel, tmp_path, has_id=has_id)
        result = look(recording, "--vmlinux", path)
        assert (result.stacks, result.causes) == ([NAMELESS], ["binary-changed"]) and reason in result.messages
    assert outcome(recording, "--vmlinux", other_kernel.path, "--kallsyms", listing) == (REAL, ["binary-changed"])


def test_the_kernels_map_may_end_as_any_perf_ends_it(kernel, tmp_path):
    data_end = int(sh(f"nm {kernel.path} | grep _edata", tmp_path).split()[0], 16) + MOVED_BY
    for end in (data_end, MODULE_AT, MODULE_AT - 1, 2**64 - 1):
        assert outcome(record(kernel, tmp_path, has_id=False, end=end), "--vmlinux", kernel.path) == (WHOLE, [])
    # Without a size or a build id, only the user can vouch for it.
    assert outcome(tmp_path / "built.data", "--appPath", kernel.path.parent) == (NAMELESS, ["binary-not-found"])


def test_a_caller_is_told_from_an_interrupted_instruction(kernel, tmp_path):
    at = kernel.at
    assert at["bystander"] == sum(addresses.symbols(kernel.path)["quit"]) + MOVED_BY
    recording = record(kernel, tmp_path, [at["halt"], at["bystander"]], [at["halt"], at["outer"]], [at["bystander"]])
    assert look(recording, "--vmlinux", kernel.path).stacks == [["halt", "quit"], ["halt", "outer"], ["bystander"]]
    padded = save(tmp_path, kernel.listing().replace("bystander", "__pfx_bystander"))
    assert look(recording, "--kallsyms", padded).stacks[:2] == [["halt", "quit"], ["halt", "outer"]]


def test_debuginfod_is_asked_only_for_what_has_no_names(kernel, module, tmp_path):
    recording = record_module(kernel, module, tmp_path, kernel.stack, module.stack)
    listing = save(tmp_path, kernel.listing() + module.listing(tag="\t[snd_test]"))
    with debuginfod.Server(tmp_path / "downloads") as server:
        server.offer("debuginfo", kernel.path)
        server.offer("debuginfo", module.path)
        assert look(recording, "--kallsyms", listing, env=server.environment).stacks == [REAL, REAL]
        assert not server.requests
        assert look(recording, env=server.environment)[:2] == ([WHOLE, WHOLE], [])


# Lists of symbols

def test_a_list_of_another_boot_is_relocated(kernel, tmp_path):
    recording = record(kernel, tmp_path)
    listing = save(tmp_path, kernel.listing(-0x400000), in_cache(kernel, "kallsyms"))
    assert look(recording, "--kallsyms", listing) == ([REAL], [], "", [str(listing)])
    assert look(recording, "--buildid-dir", tmp_path) == ([REAL], [], "", [str(listing)])
    save(tmp_path, kernel.listing(0x200000), f"{KERNEL}/{kernel.id.hex()}/kallsyms")
    sh(f"tar cjf built.data.tar.bz2 '{KERNEL}'", tmp_path)
    assert outcome(recording) == (REAL, [])


def test_a_list_of_another_kernel_is_refused(kernel, other_kernel, tmp_path):
    recording = record(kernel, tmp_path)
    for text in (other_kernel.listing(), kernel.listing(8), kernel.listing().replace(" _text", " _stext")):
        assert outcome(recording, "--kallsyms", save(tmp_path, text)) == (NAMELESS, ["binary-changed"])
    assert outcome(recording, "--kallsyms", tmp_path) == (NAMELESS, ["binary-not-found"])


def test_gaps_take_no_neighbours_name(kernel, tmp_path):
    end = kernel.at["_etext"]
    page = end + 0x10000 & ~0xFFF
    listing = save(tmp_path, kernel.listing() + f"{page:x} t init_code\n{page + 0x10:x} d a_variable\n"
                   f"{page + 0x1100:x} t last\n{page + 0x1108:x} t $x\n{page + 0x9000:x} t program\t[bpf]\n")
    names = {end - 1: "bystander", end: "", end + 0x100: "", page + 0xF: "init_code", page + 0x10: "",
             page + 0x1FFF: "last", page + 0x2000: "", page + 0x9000: ""}
    recording = record(kernel, tmp_path, *([address] for address in names))
    assert look(recording, "--kallsyms", listing)[:2] == ([[name] for name in names.values()], ["no-symbols"])
    assert look(recording, "--vmlinux", kernel.path).stacks == [[""]] * len(names)


@pytest.mark.parametrize("has_map", [True, False])
def test_a_kernel_that_hid_from_perf_needs_the_list_of_that_boot(kernel, has_map, tmp_path):
    data = perfdata.Builder()
    if has_map:
        data.map(-1, 0, 0, KERNEL + "_text", mode=perfdata.KERNEL, build_id=kernel.id)
    recording = finish(data, tmp_path, kernel.stack)
    listing = save(tmp_path, kernel.listing() + f"{kernel.at['_text']:x} T _stext\n", in_cache(kernel, "kallsyms"))
    sh(f"objcopy --add-symbol _stext=.text:0 {kernel.path} image", tmp_path)
    assert outcome(recording, "--buildid-dir", tmp_path) == (NAMELESS, ["kernel-hidden"])
    assert outcome(recording, "--vmlinux", tmp_path / "image") == (NAMELESS, ["kernel-hidden"])
    assert outcome(recording, "--kallsyms", listing)[0][1:] == REAL[1:]
    assert outcome(recording, "--kallsyms", listing, "--vmlinux", tmp_path / "image") == (WHOLE, [])


# Modules

@pytest.mark.parametrize("flags", ["", "-gdwarf-4"])
def test_a_module_is_laid_out_as_the_kernel_does(build, kernel, flags, tmp_path):
    module = build("snd-test.ko", flags)
    module.copy_to(tmp_path / MODULE_PATH[1:])
    further = [module.at["rare"], module.at["rare"] - 1, module.at["tear_down"], MODULE_AT + 0x4000]
    recording = record_module(kernel, module, tmp_path, module.stack, *([address] for address in further))
    found = places(recording, tmp_path, "--sysroot", tmp_path)
    assert found[:2] == [[place(name) for name in WHOLE], [place("rare")]]
    assert [stack[0][0] for stack in found[2:]] == ["", "tear_down", ""]


@pytest.mark.parametrize("packing", ["zlib", "zstd"])
def test_a_modules_dwarf_may_be_compressed(kernel, module, packing, tmp_path):
    if subprocess.run(["objcopy", f"--compress-debug-sections={packing}", module.path, "snd-test.ko"],
                      cwd=tmp_path).returncode:
        pytest.skip(f"objcopy does not know {packing}")
    assert places(record_module(kernel, module, tmp_path), tmp_path, "--appPath", tmp_path) == [
        [place(name) for name in WHOLE]]


def test_a_damaged_module_never_crashes(kernel, module, tmp_path):
    recording, chance = record_module(kernel, module, tmp_path), random.Random(1)
    for _ in range(40):
        content = bytearray(module.path.read_bytes())
        for _ in range(20):
            content[chance.randrange(64, len(content))] = chance.choice([0, 255, chance.randrange(256)])
        (tmp_path / "snd-test.ko").write_bytes(content)
        assert sum(cli.report(recording, "symbol", "--appPath", tmp_path).values()) == 1


def test_code_behind_the_loaders_stubs_has_no_known_place(kernel, module, tmp_path):
    sh(f"objcopy --rename-section .init.text=.plt {module.path} snd-test.ko", tmp_path)
    recording = record_module(kernel, module, tmp_path, module.stack, [module.at["rare"]])
    assert look(recording, "--appPath", tmp_path)[:2] == ([WHOLE, [""]], ["no-symbols"])


@pytest.mark.parametrize("has_id", [True, False])
@pytest.mark.parametrize("packer, suffix", [("xz", ".xz"), ("gzip", ".gz"), ("zstd -q --rm", ".zst")])
def test_a_packed_module_leads_to_its_debug_file(kernel, module, has_id, packer, suffix, tmp_path):
    path = module.copy_to(tmp_path / MODULE_PATH[1:])
    sh(f"objcopy --only-keep-debug {path} debug; strip -g {path}; {packer} {path}", tmp_path)
    recording = record_module(kernel, module, tmp_path, has_id=has_id, path=MODULE_PATH + suffix)
    assert look(recording, "--sysroot", tmp_path) == ([REAL], [], "", [f"{path}{suffix}"])
    debug = place_by_id(tmp_path / "usr/lib/debug", tmp_path / "debug")
    assert look(recording, "--sysroot", tmp_path) == ([WHOLE], [], "", [str(debug)])
    debug.unlink()
    os.truncate(f"{path}{suffix}", 20)
    assert outcome(recording, "--sysroot", tmp_path) == (NAMELESS, ["binary-not-found"])


def test_another_build_of_a_module_is_refused(build, kernel, module, other_module, tmp_path):
    listing = save(tmp_path, kernel.listing() + module.listing(tag="\t[snd_test]"))
    recording = record_module(kernel, module, tmp_path)
    assert outcome(recording, "--appPath", other_module.path.parent) == (NAMELESS, ["binary-changed"])

    recording = record_module(kernel, module, tmp_path, has_id=False)
    assert outcome(recording, "--appPath", other_module.path.parent, "--kallsyms", listing) == (REAL, [])
    assert outcome(recording, "--appPath", module.path.parent, "--kallsyms", listing) == (WHOLE, [])
    foreign = build("snd-test.ko", "'-DRELEASE=\"9.9.9-test2\"'")
    assert outcome(recording, "--appPath", foreign.path.parent) == (NAMELESS, ["binary-changed"])
    os.utime(recording, (1, 1))
    assert outcome(recording, "--appPath", module.path.parent) == (WHOLE, ["binary-unverified"])
    # At its recorded path, but this machine does not run the recorded kernel.
    assert outcome(record_module(kernel, module, tmp_path, has_id=False, path=str(module.path))) == (
        NAMELESS, ["binary-changed"])


def test_a_list_names_a_module_only_where_it_was_loaded(kernel, module, tmp_path):
    recording = record_module(kernel, module, tmp_path)
    for shift, expected in [(0, (REAL, [])), (-0x1000, (NAMELESS, ["binary-not-found"])),
                            (0x1000, (NAMELESS, ["binary-not-found"]))]:
        text = kernel.listing() + module.listing(shift, "\t[snd_test]")
        text += module.listing(0, "\t[other]") if shift else ""
        assert outcome(recording, "--kallsyms", save(tmp_path, text)) == expected


def test_a_cached_list_may_be_of_an_earlier_build_of_ones_own_module(kernel, module, tmp_path):
    save(tmp_path, kernel.listing() + module.listing(tag="\t[snd_test]"), in_cache(kernel, "kallsyms"))
    assert outcome(record_module(kernel, module, tmp_path), "--buildid-dir", tmp_path) == (REAL, [])
    assert outcome(record_module(kernel, module, tmp_path, path="[snd_test]"), "--buildid-dir", tmp_path) == (
        REAL, ["binary-unverified"])


def test_a_foreign_kernel_and_all_its_modules_take_two_notices(shared):
    report = cli.ask("report", shared / "corpus/perf-data/callchain-systemwide-3.8.data", "--sort", "dso,symbol")
    rows = [row for row in report["events"][0]["rows"] if re.search(r"kernel|\.ko$", row["dso_path"] or "")]
    assert len(rows) > 3 and not any(row["symbol"] for row in rows)
    assert [notice["subject"] for notice in report["diagnostics"] if re.search(r"^\[k|\.ko$", notice["subject"])] == [
        KERNEL, "[kernel.modules]"]


# BPF programs

def announce(data, time, start, size, name, is_gone=False):
    data.side_band(17, data.pack("QIHH", start, size, 1, is_gone) + perfdata.padded(name), 7, 7, time)


def test_an_announced_function_has_its_place_only_for_its_time(kernel, tmp_path):
    data = begin(kernel)
    announce(data, 0, MODULE_AT + 0x100, 0x40, "first")
    announce(data, 0, MODULE_AT, 0x1000, "bpf_trampoline_1")
    announce(data, 14, MODULE_AT + 0x100, 0x40, "first", is_gone=True)
    announce(data, 15, MODULE_AT + 0x100, 0x20, "second")
    offsets = [0x10, 0x110, 0x140, 0x130, 0x110, 0x110, 0x130]
    assert look(finish(data, tmp_path, *([MODULE_AT + offset] for offset in offsets))).stacks == [
        ["bpf_trampoline_1"], ["first"], [""], ["first"], [""], ["second"], [""]]


# This machine's kernel

def in_kernel(profile):
    return [[frame.function for frame in sample.frames if frame.is_kernel] for sample in profile.samples]


def check_against_perf(profile, recording):
    """perf names a call that never returns after the padding that follows it."""
    theirs = [[frame.symbol for frame in sample.frames if frame.address >> 63 and frame.binary != "[unknown]"
               or frame.binary.startswith("bpf_")] for sample in perf.stacks(recording)]
    pairs = [pair for stacks in zip(in_kernel(profile), theirs, strict=True) for pair in zip(*stacks, strict=True)]
    assert len(pairs) > 50
    assert [(a, b) for a, b in pairs if a != b and not b.startswith(("__pfx_", "__cfi_"))] == []


@pytest.fixture(scope="module")
def running():
    """The running kernel's symbols."""
    perf.require()
    at = {line.split()[2]: int(line.split()[0], 16) for line in Path("/proc/kallsyms").read_text().splitlines()}
    if not at.get("_text"):
        pytest.skip("the kernel hides its addresses")
    return at


@pytest.fixture(scope="module")
def without_syslog(running):
    """The start of a command line that takes the right to see the kernel's addresses from one command."""
    prefix = ["setpriv", "--bounding-set", "-syslog", "--inh-caps", "-syslog"]
    if not shutil.which("setpriv") or not subprocess.run(
            [*prefix, "head", "-1", "/proc/kallsyms"], capture_output=True).stdout.startswith(b"00000000"):
        pytest.skip("the kernel's addresses cannot be hidden from one command here")
    return prefix


COPY = ["dd", "if=/dev/zero", "of=/dev/null", "count=100000", "status=none"]


@pytest.mark.parametrize("flag", ["-N", "-z", "--buildid-mmap"])
def test_the_running_kernel_is_named_as_perf_does(running, flag, tmp_path):
    recording = perf.record(tmp_path / "perf.data", [*perf.CLOCK, "-g", flag], COPY)
    profile = cli.export(recording, tmp_path)
    check_against_perf(profile, recording)
    assert "recorded kernel" not in profile.notices and "running kernel" not in profile.notices


def test_real_bpf_programs_are_named_as_perf_does(running, compile_program, tmp_path):
    program = compile_program(cli.ROOT / "tests/cli/bpf.c", "bpf")
    if subprocess.run([program, "trial"]).returncode == 77 or Path("/proc/sys/net/core/bpf_jit_enable").exists() and (
            Path("/proc/sys/net/core/bpf_jit_enable").read_text() == "0\n"):
        pytest.skip("BPF programs are not compiled or not allowed here")
    recording = perf.record(tmp_path / "perf.data", [*perf.CLOCK, "-g"], [program, "first", "second"], watches_bpf=True)
    profile = cli.export(recording, tmp_path)
    check_against_perf(profile, recording)
    # The kernel has functions such as bpf_prog_calc_tag too.
    names = [stack[0].split("_")[-1] for stack in in_kernel(profile)
             if stack and re.match("bpf_prog_[0-9a-f]{16}", stack[0])]
    assert names == sorted(names) and set(names) == {"first", "second"}


def test_the_running_kernel_is_used_only_if_it_is_the_recorded_one(running, tmp_path):
    def try_with(size=running["_etext"] - running["_text"], release=platform.release(), build_id=b""):
        data, start = perfdata.Builder(), running["_text"] + 0x200000
        data.features[4] = data.string(release)
        data.map(-1, start, size, KERNEL + "_text", offset=start, mode=perfdata.KERNEL, build_id=build_id)
        stack, causes = outcome(finish(data, tmp_path, [running["vfs_read"] + 0x200000]))
        return stack[-1], causes

    assert try_with() == ("vfs_read", [])
    assert try_with(release=RELEASE) == ("", ["binary-not-found"])
    assert try_with(build_id=bytes(range(20))) == ("", ["binary-not-found"])
    assert try_with(size=running["_etext"] - running["_text"] + 16) == ("", ["binary-changed"])
    assert try_with(size=2**64 - 1 - running["_text"] - 0x200000) == ("vfs_read", ["binary-unverified"])


def test_addresses_that_are_hidden_from_us_are_noticed(without_syslog, tmp_path):
    recording = perf.record(tmp_path / "perf.data", [*perf.CLOCK, "-g"], COPY,
                            env={**os.environ, "HOME": str(tmp_path)})

    def notices(cache):
        return sh(" ".join(map(str, [*without_syslog, cli.PROGRAM, "report", recording, "--verbose", "--buildid-dir",
                                     cache, "2>&1 >/dev/null"])), tmp_path)

    assert notices(tmp_path).count("hides its addresses from you") == 1
    assert "hides" not in notices(tmp_path / ".debug") and "/kallsyms\n" in notices(tmp_path / ".debug")


def test_addresses_that_were_hidden_from_perf_are_named_only_in_that_boot(without_syslog, running, tmp_path):
    recording = tmp_path / "perf.data"
    subprocess.run([*without_syslog, "perf", "record", "-qN", "-g", *perf.CLOCK, "-o", recording, *COPY], check=True)
    named = in_kernel(cli.export(recording, tmp_path, "--kallsyms", "/proc/kallsyms"))
    assert any("vfs_read" in stack for stack in named)
    assert in_kernel(cli.export(recording, tmp_path)) == named
    os.utime(recording, (1, 1))
    profile = cli.export(recording, tmp_path)
    assert not any(map(any, in_kernel(profile))) and profile.notices.count("hid its addresses from perf") == 1
