"""Unwinding on every architecture, judged by the calls that guest.c is written with."""

import random
import re
import shutil
import struct
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

from support import addresses, cli, perf, perfdata, plain, stepper
from support.recorded import build_id, sh

GUEST = Path(__file__).with_name("guest.c")
TRUNCATED = "[truncated]"
DWARF = [*perf.DWARF, perf.NO_BPF, "-N"]

# `slots` gives perf's number of a register its place among GDB's.
Machine = namedtuple("Machine", "triple word slots sp pc lr", defaults=[None])
MACHINES = {
    "x86_64": Machine("x86_64-linux-gnu", "Q", {
        **{n: n for n in range(8)}, 8: 16, **{16 + n: 8 + n for n in range(8)}}, 7, 8),
    "i386": Machine("i686-linux-gnu", "I", dict(enumerate([0, 3, 1, 2, 6, 7, 5, 4, 8])), 7, 8),
    "aarch64": Machine("aarch64-linux-gnu", "Q", {n: n for n in range(33)}, 31, 32, 30),
    "arm": Machine("arm-linux-gnueabihf", "I", {n: n for n in range(16)}, 13, 15, 14),
}
CHAINS = ["run outer middle leaf", "run outer in_stubs", "run outer sized leaf", "run sort compare",
          "run signalled on_signal middle leaf", "mark"]
OWN = {"main", *" ".join(CHAINS).split()}
STACKS = {("main", *chain.split()[:n]) for chain in CHAINS for n in range(6)}
NO_TABLES = "-fno-asynchronous-unwind-tables -fno-unwind-tables"


def build(arch, flags, source, folder):
    triple, flags, program = MACHINES[arch].triple, flags.split(), folder / "guest"
    compiler = [flags.pop(0), f"--target={triple}"] if flags[:1] == ["clang"] else [f"{triple}-gcc"]
    linkers = {"-fuse-ld=lld": "ld.lld", "-fuse-ld=gold": f"{triple}-ld.gold"}
    for tool in (compiler[0], f"{triple}-gcc", *(linkers[flag] for flag in flags if flag in linkers)):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    if "-fuse-ld=lld" in flags:
        (folder / "ld.lld").symlink_to(shutil.which("ld.lld"))
    subprocess.run([*compiler, f"-B{folder}", "-O2", "-fno-builtin", "-fno-optimize-sibling-calls", *flags, source,
                    "-o", program], check=True)
    return program


class Guest:
    """A run of guest.c: its maps, and its samples as ({perf's number: value}, stack bytes)."""

    def __init__(self, arch, flags, folder):
        if not shutil.which(f"qemu-{arch}"):
            pytest.skip(f"qemu-{arch} is not installed")
        self.arch, self.machine, self.folder = arch, MACHINES[arch], folder
        self.program = build(arch, flags, GUEST, folder)
        root = Path("/usr", self.machine.triple)
        settings = {"QEMU_LD_PREFIX": str(root), "QEMU_SET_ENV": f"LD_LIBRARY_PATH={root}/lib", "ROOM": "x" * 1024}
        # Debian's start-up code has no landing pads, so a program that is forced to BTI needs a CPU without it.
        cpu = ["-cpu", "cortex-a72" if "bti" in flags else "max,pauth-impdef=on"] if arch == "aarch64" else []
        with open(folder / "segments", "wb") as listing:
            self.samples = stepper.trace(shutil.which(f"qemu-{arch}"), [*cpu, self.program], self.machine,
                                         env=settings, stderr=listing)
        self.maps = []
        for line in (folder / "segments").read_text().splitlines():
            start, size, offset, name = line.split(" ", 3)
            path = self.program if not name else root / name[1:] if (root / name[1:]).exists() else name
            self.maps.append((int(start), int(size), int(offset), str(path) if "/" in str(path) else "[vdso]"))

    def start(self, name, **event):
        data = perfdata.Builder([perfdata.Event(**event)])
        data.features[6] = data.string(name)
        data.comm(7, 7, "guest")
        for start, size, offset, path in self.maps:
            data.map(7, start, size, path, offset=offset)
        return data

    def record(self, name=None, dump_size=16384, renumber=lambda regs: regs):
        mask = sum(1 << number for number in renumber(self.samples[0][0]))
        data = self.start(self.arch if name is None else name, regs_mask=mask, dump_size=dump_size,
                          fields=perfdata.USUAL_FIELDS | perfdata.REGS_USER | perfdata.STACK_USER)
        for time, (regs, stack) in enumerate(self.samples, 1):
            data.sample(7, 7, time, ip=regs[self.machine.pc], abi=2 if self.machine.word == "Q" else 1,
                        regs=[value for _, value in sorted(renumber(regs).items())], stack=stack)
        return data

    def read(self, data, *flags):
        return cli.export(data.write(self.folder), self.folder, "--sysroot", "/", *flags)


def functions(sample):
    return [frame.function for frame in reversed(sample.frames)]


def own(sample):
    return tuple(name for name in functions(sample) if name in OWN)


def is_right(sample):
    """Whole, with the program's calls in their order, and strlen under its only caller."""
    names = functions(sample)
    return (names[0] == "_start" and own(sample) in STACKS
            and (not names[-1].startswith("strlen") or own(sample)[-1] == "in_stubs"
                 or "/ld-" in sample.frames[0].binary))


def wrong_stacks(samples):
    return [" < ".join(f"{frame.function or frame.binary} {frame.address:#x}" for frame in sample.frames)
            for sample in samples if not is_right(sample)]


@pytest.mark.parametrize("arch, flags", [
    ("x86_64", "-fuse-ld=lld"), ("x86_64", "-static"), ("x86_64", "-fuse-ld=gold"), ("x86_64", NO_TABLES),
    ("x86_64", "-fcf-protection -Wl,-z,ibtplt"), ("x86_64", "-fno-plt"),
    ("i386", ""), ("i386", "-fuse-ld=lld"), ("i386", "-static"), ("i386", "-fuse-ld=gold -no-pie -fno-pie"),
    ("aarch64", "-mbranch-protection=pac-ret+leaf+b-key"), ("aarch64", "-static"),
    ("aarch64", f"-fuse-ld=gold {NO_TABLES}"), ("aarch64", f"-g -mbranch-protection=standard {NO_TABLES}"),
    ("aarch64", "clang -fuse-ld=lld -mbranch-protection=standard -Wl,-z,force-bti,-z,pac-plt"),
    ("arm", "-mthumb"), ("arm", "-marm -fuse-ld=gold"), ("arm", "-mthumb -funwind-tables -static"),
    ("arm", "-marm -funwind-tables -fuse-ld=lld"), ("arm", "-mthumb -g"), ("arm", "clang -mthumb -g"),
])
def test_every_sample_has_the_stack_that_the_program_is_written_with(arch, flags, tmp_path):
    guest = Guest(arch, flags, tmp_path)
    profile = guest.read(guest.record())
    assert wrong_stacks(profile.samples) == []
    assert len(profile.samples) == len(guest.samples)
    assert {own(sample) for sample in profile.samples} == STACKS
    # A static program has stubs only for ifuncs, which strlen is only in the 64-bit libraries.
    has_stub = flags != "-fno-plt" and ("-static" not in flags or guest.machine.word == "Q")
    assert any(sample.frames[0].function == "strlen@plt" for sample in profile.samples) == has_stub
    assert "Stacks" not in profile.notices


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    return Guest("arm", "-funwind-tables", tmp_path_factory.mktemp("arm"))


def test_an_arm_task_under_a_64_bit_kernel(arm):
    def widen(regs):
        return {**dict.fromkeys(range(30), 0), **regs, 15: 0, 30: regs[14], 31: regs[13], 32: regs[15]}

    assert wrong_stacks(arm.read(arm.record("aarch64", renumber=widen)).samples) == []


def test_a_machine_without_a_name_needs_the_flag(arm):
    profile = arm.read(arm.record(""))
    assert "--arch" in profile.notices and all(functions(sample)[:-1] == [TRUNCATED] for sample in profile.samples)
    assert wrong_stacks(arm.read(arm.record(""), "--arch", "armv7l").samples) == []


def test_the_flag_overrides_the_recordings_machine(arm):
    assert wrong_stacks(arm.read(arm.record("riscv64"), "--arch", "arm").samples) == []
    assert "aarch64" in cli.refuse("report", arm.record().write(arm.folder), "--arch", "vax", status=2)


@pytest.mark.parametrize("damage", ["noise", "zeros", "ones", "endless opcodes"])
def test_a_damaged_exidx_costs_only_the_callers_that_it_describes(damage, arm, tmp_path, monkeypatch):
    whole = arm.read(arm.record())
    image = bytearray(arm.program.read_bytes())
    listing = subprocess.run(["readelf", "-lW", arm.program], capture_output=True, text=True, check=True).stdout
    start, size = (int(number, 16) for number in re.search(r"EXIDX +(\w+) \w+ \w+ (\w+)", listing).groups())
    noise = random.Random(1)
    for at in range(start + 4, start + size, 8):
        struct.pack_into("<I", image, at, {"noise": noise.getrandbits(24) | 0x80 << 24, "zeros": 0, "ones": 2**32 - 1,
                                           "endless opcodes": 0x81ffb2ff}[damage])
    (copy := tmp_path / "guest").write_bytes(image)
    monkeypatch.setattr(arm, "maps", [(*rest, str(copy) if path == str(arm.program) else path)
                                      for *rest, path in arm.maps])
    for full, damaged in zip(whole.samples, arm.read(arm.record()).samples, strict=True):
        n_sound = 1 + next(i for i, frame in enumerate(full.frames) if i > 0 and frame.binary == str(arm.program))
        assert functions(damaged)[-n_sound:] == functions(full)[-n_sound:]
        assert functions(damaged) == functions(full) or damage != "ones"


def test_a_small_dump_gives_the_start_of_each_stack_and_a_mark(arm):
    whole, cut = arm.read(arm.record()), arm.read(arm.record(dump_size=1024))
    n_cut = 0
    for full, short in zip(map(functions, whole.samples), map(functions, cut.samples), strict=True):
        n_cut += short != full
        assert short == full or short == [TRUNCATED, *full[1 - len(short):]]
    assert 0 < n_cut < len(cut.samples) and "dwarf,4096" in cut.notices


def test_a_stack_that_was_not_copied_is_marked(arm, monkeypatch):
    monkeypatch.setattr(arm, "samples", [(regs, b"") for regs, _ in arm.samples])
    profile = arm.read(arm.record())
    assert all(functions(sample)[0] == TRUNCATED for sample in profile.samples if sample.frames[0].function in OWN)
    assert "could not copy" in profile.notices and "dwarf," not in profile.notices


def test_the_link_register_gives_the_caller_that_frame_pointers_skip(tmp_path):
    guest = Guest("aarch64", "-mbranch-protection=pac-ret", tmp_path)
    data = guest.start("aarch64", regs_mask=1 << 30, fields=perfdata.USUAL_FIELDS | perfdata.REGS_USER)
    for time, (regs, stack) in enumerate(guest.samples, 1):
        chain, fp = [perfdata.IN_USER, regs[32]], regs[29]
        while 0 <= fp - regs[31] <= len(stack) - 16:
            fp, caller = struct.unpack_from("QQ", stack, fp - regs[31])
            chain.append(caller)
        data.sample(7, 7, time, ip=regs[32], chain=chain, regs=[regs[30]])
    calm = [sample for sample in guest.read(data).samples if "on_signal" not in own(sample)]
    assert any(own(sample)[-1] == "leaf" for sample in calm)
    # The lazy binder has no frame record, so no chain holds its caller while it asks strlen's ifunc.
    bound = [sample for sample in calm if sample.frames[0].function == "strlen" and "/ld-" in sample.frames[1].binary]
    assert {(functions(sample)[0], *own(sample)) for sample in bound} == {("_start", "main", "run", "outer")}
    assert wrong_stacks(sample for sample in calm if sample not in bound) == []


@pytest.mark.parametrize("limit, depth, is_cut", [(0, 127, True), (0, 126, False), (0, 200, False), (8, 8, True)])
def test_a_chain_at_the_kernels_limit_is_marked(limit, depth, is_cut, tmp_path):
    data = perfdata.Builder([perfdata.Event(max_stack=limit)])
    data.map(7, 0x1000, 0x1000, "/nowhere/app")
    data.sample(7, 7, 1, ip=0x1100, chain=[perfdata.IN_USER, *[0x1100] * depth])
    profile = cli.export(data.write(tmp_path), tmp_path)
    assert (functions(profile.samples[0])[0] == TRUNCATED) == ("perf_event_max_stack" in profile.notices) == is_cut


def test_code_that_tells_nothing_ends_its_stacks_and_invents_no_caller(tmp_path):
    source = tmp_path / "endless.c"
    source.write_text("#include <sys/time.h>\n"
                      "__attribute__((noipa)) void spin (void) { for (volatile int i = 0;; i++); }\n"
                      "__attribute__((noipa)) void skipped (void) { spin (); }\n"
                      "int main (int n) { *(volatile char *) __builtin_alloca (n) = 0;"
                      " setitimer (ITIMER_VIRTUAL, &(struct itimerval){ .it_value.tv_usec = 50000 }, 0); skipped (); }")
    program = build("x86_64", NO_TABLES, source, tmp_path)
    profile = cli.export(perf.record(tmp_path / "perf.data", DWARF, ["sh", "-c", f"{program}; true"]), tmp_path)
    assert {tuple(functions(s)) for s in profile.samples if s.frames[0].function == "spin"} == {(TRUNCATED, "spin")}
    assert f"{program} has no usable unwind tables" in profile.notices
    report = cli.ask("report", tmp_path / "perf.data")
    assert "no-unwind-tables" in [notice["cause"] for notice in report["diagnostics"]]


def dump_x86_64(binary, pc, words, offset=0, **identity):
    """A recording of one sample. The binary is at 0x10000, and the stack at 0x7000, with %rbp 16 in."""
    data = perfdata.Builder([perfdata.Event(regs_mask=7 << 6, dump_size=64,
                                            fields=perfdata.USUAL_FIELDS | perfdata.REGS_USER | perfdata.STACK_USER)])
    data.features[6] = data.string("x86_64")
    data.map(7, 0x10000 + offset, 0x2000 - offset, str(binary), offset=offset, **identity)
    data.sample(7, 7, 1, ip=pc, abi=2, regs=[0x7010, 0x7000, pc], stack=struct.pack("<8Q", *words))
    return data


def unwind_library(folder, name, flags, code, before, make_stack):
    """The functions of one x86-64 sample, taken after the bytes `before`."""
    (source := folder / "library.c").write_text(code)
    library = build("x86_64", f"-O0 -shared -nostdlib {NO_TABLES} {flags}", source, folder).rename(folder / name)
    pc = 0x10000 + library.read_bytes().index(before, 0x1000) + len(before)
    data = dump_x86_64(library, pc, make_stack(pc))
    (sample,) = cli.export(data.write(folder), folder, "--sysroot", "/").samples
    return functions(sample)


def test_the_entry_point_of_injected_code_is_no_root(tmp_path):
    assert unwind_library(tmp_path, "jitted-7-1.so", "-Wl,-e,made", "void made (void (*next) (void)) { next (); }",
                          b"\xff\xd0", lambda pc: [0, 0, 0x7030, pc, 0, 0, 0, 0]) == ["made", "made"]


@pytest.mark.parametrize("number, root", [(56, []), (435, []), (39, [TRUNCATED])], ids=["clone", "clone3", "getpid"])
def test_a_new_thread_needs_no_caller(number, root, tmp_path):
    code = f'__attribute__ ((naked)) void ask (void) {{ asm ("mov ${number}, %eax; syscall; ret"); }}'
    assert unwind_library(tmp_path, "library.so", "", code, b"\x0f\x05", lambda pc: [1] * 8) == [*root, "ask"]


@pytest.mark.parametrize("fp, root", [(1, [TRUNCATED]), (0, [])], ids=["cut", "outermost frame"])
def test_a_stack_that_stops_in_a_missing_binary_is_marked_and_has_only_its_notice(fp, root, tmp_path):
    data = dump_x86_64(tmp_path / "missing", 0x11100, [0, 0, fp, 0x11200, 0, 0, 0, 0])
    profile = cli.export(data.write(tmp_path), tmp_path)
    assert functions(profile.samples[0]) == [*root, "", ""]
    assert "was not found" in profile.notices and "Stacks" not in profile.notices


def test_a_stack_that_stops_in_a_mere_debug_file_does_not_ask_for_debug_symbols(tmp_path):
    program = plain.build(tmp_path / "plain")
    data = dump_x86_64(program, 0x10000 + addresses.symbols(program)["work"].start, [1] * 8,
                       offset=0x1000, build_id=bytes.fromhex(build_id(program)))
    sh("objcopy --only-keep-debug plain plain.debug; rm plain", tmp_path)
    profile = cli.export(data.write(tmp_path), tmp_path)
    assert functions(profile.samples[0]) == [TRUNCATED, "work"]
    assert "Only the debug file" in profile.notices and "Stacks" not in profile.notices


def test_perf_records_an_i386_program_under_this_kernel(tmp_path):
    try:
        subprocess.run([build("i386", "-static", GUEST, tmp_path)], capture_output=True)
    except OSError:
        pytest.skip("this kernel does not run i386 programs")
    program = build("i386", "-static", GUEST.with_name("tricky.c"), tmp_path)
    profile = cli.export(perf.record(tmp_path / "perf.data", DWARF, [program]), tmp_path)
    known = {"_start", "main", "realigned", "interrupted", "on_alarm", "spin"}
    inside = [functions(sample) for sample in profile.samples if "spin" in sample.functions]
    assert {tuple(name for name in names if name in known) for names in inside} == {
        ("_start", "main", "realigned", "spin"), ("_start", "main", "interrupted", "on_alarm", "spin")}
