"""Small files for the fuzz targets to start from: python3 -m support.seeds FOLDER, in tests."""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from support import cli
from support import perfdata as pd
from support.jitdump import Dump
from support.perfdata import IN_KERNEL, IN_USER, IN_USER_LATER, KERNEL, Builder, Event

TARGETS = ("perf-data", "perfparser", "jit", "expression", "filter", "binary")
KERNEL_TEXT = 0xFFFFFFFF81000000
X86_64_REGISTERS = 0xFF0FFF


def add_tasks(data):
    data.map(-1, KERNEL_TEXT, 0x10000, "[kernel.kallsyms]_text", offset=KERNEL_TEXT, mode=KERNEL)
    data.map(-1, KERNEL_TEXT + 0x3F000000, 0x1000, "/none/fs.ko", mode=KERNEL)
    data.comm(7, 7, "app")
    data.map(7, 0x1000, 0x1000, "/none/app", build_id=bytes(range(20)))
    data.map(7, 0x3000, 0x1000, "[vdso]")
    data.map(7, 0x4000, 0x1000, "//anon")
    data.fork(7, 8, 7, 7, time=5)
    data.fork(9, 9, 7, 7, time=6)
    data.comm(9, 9, "child", time=7, is_exec=True)
    data.map(9, 0x1000, 0x2000, "/none/child", time=8, inode=3)
    return data


def describe_machine(data):
    data.features.update({
        2: data.frame(0, data.pack("i24s", -1, bytes(range(20))) + pd.padded("/none/app"), misc=pd.USER),
        4: data.string("0.1"), 5: data.string("6.1"), 7: data.pack("II", 2, 2), 8: data.string("Chip"),
        10: data.pack("Q", 1000), 11: data.strings(["perf", "record"]),
        13: data.strings(["0-1"]) + data.strings(["0", "1"]) + data.pack("4i", 0, 0, 1, 0),
        14: data.pack("IIQQ", 1, 0, 9, 9) + data.string("0-1"), 16: data.pack("II", 1, 4) + data.string("cpu"),
        17: data.pack("I", 1) + data.string("group") + data.pack("II", 0, 1),
        20: data.pack("6I", 1, 1, 1, 64, 8, 8) + data.string("Data") + data.string("32K") + data.string("0"),
        21: data.pack("QQ", 10, 50), 22: data.pack("7Q", 1, 4096, 1, 0, 64, 64, 3), 23: data.pack("Q", 1),
        25: data.pack("III", 1, 8, 0) + bytes(8 + 16), 28: data.pack("I", 1) + data.string("a") + data.string("b"),
        29: data.pack("IIQQ", 1, 1, 10**18, 5)})
    return data


def with_chains(order):
    data = describe_machine(add_tasks(Builder([Event(), Event("cycles", type=0, fields=pd.USUAL_FIELDS | pd.ADDR
                                                              | pd.BRANCH_STACK, branch_type=8)], order=order)))
    data.side_band(17, data.pack("QIHH", KERNEL_TEXT + 0x3E000000, 64, 1, 0) + pd.padded("bpf_prog_x"), 7, 7, 9)
    data.sample(7, 7, 10, KERNEL_TEXT + 8, [IN_KERNEL, KERNEL_TEXT + 8, IN_USER, 0x1010, 0x3010], mode=KERNEL)
    data.sample(7, 8, 11, KERNEL_TEXT + 9, [IN_KERNEL, KERNEL_TEXT + 9, IN_USER_LATER, 77], mode=KERNEL, cpu=1)
    data.deferred_chain(7, 8, 12, 77, [0x4010, 0x1020])
    data.end_round()
    data.sample(9, 9, 14, event=1, branches=[(0x1010, 0x2010)])
    data.lost(7, 7, 13, 2)
    data.exit(9, 9, 15)
    return data


def with_dumps(order):
    fields = pd.USUAL_FIELDS | pd.REGS_USER | pd.STACK_USER | pd.READ
    event = Event(fields=fields, regs_mask=X86_64_REGISTERS, dump_size=48, read_format=pd.FORMAT_GROUP | pd.FORMAT_ID)
    data = add_tasks(Builder([event, event], order=order))
    for time in (10, 20):
        data.sample(7, 7, time, 0x4010, regs=[0] * 6 + [0x8010, 0x8000, 0x4010] + [0] * 11, totals=(time, 3),
                    stack=data.pack("6Q", 0, 0, 0x8020, 0x1020, 0, 0x3010))
    return data


def with_waits(order):
    traced = {"type": 2, "fields": pd.USUAL_FIELDS | pd.RAW}
    data = add_tasks(Builder([Event("sched:sched_switch", config=1, **traced), Event("", config=2, **traced)], order))
    data.describe_tracepoints({
        "sched:sched_switch": (1, ["long prev_state;\toffset:8;\tsize:8;\tsigned:1;"]),
        "sched:sched_waking": (2, ["pid_t pid;\toffset:8;\tsize:4;\tsigned:1;",
                                   "__data_loc char[] name;\toffset:12;\tsize:4;\tsigned:0;",
                                   "short pair[2];\toffset:16;\tsize:4;\tsigned:1;"])})
    data.sample(7, 8, 10, chain=[IN_USER, 0x1010], raw=data.pack("HBxiq", 1, 0, 8, 1))
    data.switch(7, 8, 11, True, other=(7, 7))
    data.sample(7, 7, 12, event=1, raw=data.pack("HBxiiIhh2s", 2, 0, 7, 8, 2 << 16 | 20, 1, -1, b"x"))
    data.switch(7, 7, 13, True, is_preempted=True)
    data.switch(7, 8, 14, False)
    return data


def list_recordings():
    for build in (with_chains, with_dumps, with_waits):
        yield f"{build.__name__}-file", build("<").as_file()
        yield f"{build.__name__}-pipe", build("<").as_pipe()
        yield f"{build.__name__}-swapped", build(">").as_file()
    for kind in (81, 83):
        data = with_chains("<")
        data.compress(kind, 300)
        yield f"compressed-{kind}", data.as_file()


def list_exports(folder):
    for name in ("with_chains-file", "with_waits-file"):
        for version in ("1.3", "1.4", "1.5"):
            yield f"{name}-{version}", subprocess.run(
                [cli.PROGRAM, "export", "-", "--hotspot-version", version, "-o", "-"], check=True, capture_output=True,
                input=(folder / "perf-data" / name).read_bytes()).stdout
    events = [struct.pack(">BiI", 5, 0, 4) + b"name", struct.pack(">BiIQi?Q", 11, 0, 2, 300, 0, False, 1),
              struct.pack(">BIIQIIBIiQ", 14, 7, 7, 1, 0, 0, 0, 1, 0, 1)
              + struct.pack(">IiIBIIBiIBIB", 1, 0, 9, 0, 2, 2, 0, -3, 12, 0, 1, 65)]
    yield "fields", b"QPERFSTREAM\0\x13\0\0\0" + b"".join(struct.pack("<I", len(data)) + data for data in events)


def list_jit_files():
    yield "perf-map", b"1000 20 first one\n0x1010 0x40 _Z6secondv\r\n"
    for order, padding in (("<", 0), (">", 0xDEADBEEF)):
        dump = Dump(order, padding)
        dump.lines(0x1000, (64, b"a.js", 3), (68, b"\xff", 4))
        dump.load(5, 0x1000, 16, "first")
        dump.load(7, 0x1008, 16, "second")
        dump.move(9, 1, 0x1000, 0x2000, 16)
        yield f"jitdump-{padding:x}", dump.bytes


def list_expressions():
    start = b"\0" + b"\xff" * 8
    yield "plt", start + bytes([0x77, 8, 0, 0x80, 0, 0, 0x3F, 0, 0, 0x1A, 0, 0, 0x3B, 0, 0, 0x2A, 0, 0, 0x22, 0, 0])
    yield "realigned", start + bytes([0x9C, 0, 0, 0x23, 8, 0, 0x06, 0, 0])


def list_filters():
    yield "tasks", b"--process=a*,ch?ld\n--with-children\n--exclude-tid=8\n--pid 7@1,9-12 # a comment\n--comms='a b'"
    yield "times", b"--time=10%-60%\n--exclude-time=+0.000000001,+0.5\n--time 1.5,\n--cpu=0,1-3\n--socket-filter=0"
    yield "stacks", (b"\xef\xbb\xbf--symbols=f<a, b>\\,c \\\n  --stack-dsos=app,[vdso]\r\n--event=cycles:u,off-cpu\n"
                     b"--symbol-filter=x\n--exclude-srcfiles=a.c\n--dso-from=child\n--stack-symbols-all=[unknown]")
    yield "files", b"--filter-file=input\n--pid=file://input"


def list_binaries():
    source = cli.ROOT / "tests/fuzz/seed.cpp"
    common = ["-shared", "-fPIC", "-nostdlib", "-O2", "-g", f"-ffile-prefix-map={cli.ROOT}=.", "-fuse-ld=lld",
              "-fdebug-compilation-dir=.", "-Wl,--build-id,-z,max-page-size=16,-z,norelro", "-o", "-", source]
    for name, flags in {"x86_64": [], "i686": ["-gdwarf-4"], "aarch64": ["-gz"], "armv7": ["-mthumb"],
                        "x86_64-bare": ["-g0", "-fno-exceptions", "-fno-asynchronous-unwind-tables"]}.items():
        if shutil.which("clang") and shutil.which("ld.lld"):
            target = f"--target={name.split('-')[0]}-linux-gnu{'eabihf' if name == 'armv7' else ''}"
            yield name, subprocess.run(["clang", target, *common, *flags], check=True, stdout=subprocess.PIPE).stdout


def write(folder):
    lists = (list_recordings(), list_exports(folder), list_jit_files(), list_expressions(), list_filters(),
             list_binaries())
    for target, seeds in zip(TARGETS, lists):
        (folder / target).mkdir(parents=True, exist_ok=True)
        for name, content in seeds:
            (folder / target / name).write_bytes(content)


def get_environment(folder, target):
    return {**os.environ, "SIFT_FUZZ_TARGET": target, "SIFT_FUZZ_RECORDING": str(folder / "perf-data/with_chains-file")}


if __name__ == "__main__":
    write(Path(sys.argv[1]))
