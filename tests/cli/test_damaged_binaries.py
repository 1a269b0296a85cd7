"""What a recording points to is input too. If it is damaged, or no file at all, that costs only its own names."""

import os
import random
import re
import threading

import pytest

from support import cli, perfdata, plain
from support.jitdump import Dump
from support.perfdata import IN_USER, Builder
from support.recorded import sh

JIT_PID = 4194999  # above every real one


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    return plain.build(tmp_path_factory.mktemp("healthy") / "plain")


def stacks_by_process(recording, *flags):
    return {sample["pid"]: sample["stack"] for sample in cli.samples(recording, *flags, timeout=30)}


def find_section(program, name):
    offset, size = re.search(rf"{re.escape(name)} +\w+ +\w+ (\w+) (\w+)", sh(f"readelf -SW {program}", "/")).groups()
    return int(offset, 16), int(size, 16)


def test_damage_in_any_section_of_many_copies(healthy, tmp_path):
    """Each copy is a process that is unwound from a stack dump, so that its unwind tables are read."""
    program = plain.build(tmp_path / "plain", "-Wl,--build-id=none")
    whole = program.read_bytes()
    places = [(0, 1024), (len(whole) - 2400, 2400), *(find_section(program, name) for name in (
        ".eh_frame", ".eh_frame_hdr", ".debug_info", ".debug_abbrev", ".debug_line", ".debug_rnglists", ".symtab",
        ".strtab", ".shstrtab", ".dynamic", ".text"))]
    text, text_size = find_section(program, ".text")
    fields = perfdata.USUAL_FIELDS | perfdata.REGS_USER | perfdata.STACK_USER
    data = Builder([perfdata.Event(), perfdata.Event("dumps", fields=fields, regs_mask=0xFF0FFF, dump_size=64)])
    chance = random.Random(5)
    for pid in range(100, 400):
        damaged = bytearray(whole)
        start, size = places[pid % len(places)]
        for _ in range(chance.randint(1, 8)):
            at = start + chance.randrange(size)
            damaged[at:at + 4] = chance.choice([bytes(4), b"\xff" * 4, chance.randbytes(1) + damaged[at + 1:at + 4]])
        (tmp_path / str(pid)).write_bytes(damaged[:chance.choice([None] * 9 + [chance.randrange(len(whole))])])
        data.map(pid, plain.BASE + 0x1000, 0x1000, str(tmp_path / str(pid)), offset=0x1000)
        for ip in (plain.BASE + text + chance.randrange(text_size) for _ in range(8)):
            data.sample(pid, pid, 5, ip, event=1, regs=[0x8000] * 8 + [ip] + [0] * 11, stack=data.pack("Q", ip) * 8)
    recording = plain.record(healthy, tmp_path, data=data)

    stacks = stacks_by_process(recording)
    assert stacks.pop(7) == plain.WHOLE and len(stacks) == 300
    assert len(cli.export(recording, tmp_path).samples) == 1 + 8 * 300


def test_dwarf_that_breaks_off_is_missed_aloud(tmp_path):
    program = plain.build(tmp_path / "plain")
    recording = plain.record(program, tmp_path)
    with program.open("r+b") as file:
        file.seek(find_section(program, ".debug_info")[0])
        file.write(b"\xf5\xff\xff\xff")
    found = plain.look(recording)
    assert found[:2] == (plain.REAL, ["debug-info-missing"]) and "DWARF is damaged" in found.messages


def test_damaged_perf_maps_and_jitdumps(healthy, tmp_path):
    dump = Dump()
    dump.lines(0x10000, (0, b"a.js", 3))
    dump.load(1, 0x10000, 16, "first")
    dump.move(2, 1, 0x10000, 0x10020, 16)
    data, chance = Builder(), random.Random(6)
    for pid in range(JIT_PID, JIT_PID + 200):
        for name, whole in ((f"jit-{pid}.dump", dump.bytes), (f"perf-{pid}.map", b"10000 10 first\n10040 8 other\n")):
            damaged = bytearray(whole[:chance.choice([None, chance.randrange(1, len(whole))])])
            damaged[chance.randrange(len(damaged))] = chance.choice([0, 0xFF, chance.randrange(256)])
            (tmp_path / name).write_bytes(damaged)
        data.map(pid, 0x10000, 0x1000, "//anon")
        data.map(pid, 0x90000, 0x1000, f"/none/jit-{pid}.dump")
        data.sample(pid, pid, 5, 0x10004, [IN_USER, 0x10004, 0x10024, 0x10044])
    stacks = stacks_by_process(plain.record(healthy, tmp_path, data=data), "--appPath", tmp_path)
    assert stacks.pop(7) == plain.WHOLE and len(stacks) == 200 and ["first", "first", "other"] in stacks.values()


class Fifo:
    """It tells whether anybody has opened it for reading, however briefly."""

    def __init__(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        os.mkfifo(path)
        self.path, self.writer = path, threading.Thread(target=lambda: os.close(os.open(path, os.O_WRONLY)))
        self.writer.start()

    def was_opened(self):
        self.writer.join(0.02)
        answer = not self.writer.is_alive()
        while self.writer.is_alive():
            os.close(os.open(self.path, os.O_RDONLY | os.O_NONBLOCK))
            self.writer.join(0.02)
        return answer


def test_a_recorded_path_that_is_no_longer_a_file_is_not_opened(healthy, tmp_path):
    build_id = bytes(range(20))
    cached = tmp_path / "cache/.build-id/00" / build_id[1:].hex()
    fifos = [Fifo(path) for path in (tmp_path / "fifo", tmp_path / "jit-1.dump", tmp_path / f"perf-{JIT_PID}.map",
                                     cached / "elf", cached / "debug", cached / "kallsyms")]
    data = Builder()
    data.map(-1, 2**63, 0x1000, "[kernel.kallsyms]_text", mode=perfdata.KERNEL, build_id=build_id)
    data.sample(8, 8, 5, 2**63 + 4, mode=perfdata.KERNEL)
    for pid, path in enumerate((tmp_path / "fifo", "/dev/null", "/dev/ptmx", tmp_path), 20):
        data.map(pid, 0x1000, 0x1000, str(path), build_id=build_id)
        data.sample(pid, pid, 5)
    data.map(JIT_PID, 0x1000, 0x1000, "//anon")
    data.map(JIT_PID, 0x9000, 0x1000, str(tmp_path / "jit-1.dump"))
    data.sample(JIT_PID, JIT_PID, 5)
    try:
        stacks = stacks_by_process(plain.record(healthy, tmp_path, data=data), "--appPath", tmp_path,
                                   "--buildid-dir", tmp_path / "cache")
    finally:
        assert [fifo.path for fifo in fifos if fifo.was_opened()] == []
    assert stacks.pop(7) == plain.WHOLE and list(stacks.values()) == [[None]] * 6


@pytest.mark.parametrize("flags, command, name, stack", [
    ("-gdwarf-5 -gsplit-dwarf -dumpdir ./", "true", "plain.dwo", plain.REAL),
    ("-gdwarf-4 -gsplit-dwarf -dumpdir ./", "true", "plain.dwo", plain.REAL),
    ("", "objcopy --only-keep-debug plain more && objcopy -g --add-gnu-debuglink=more plain", "more", plain.REAL),
    ("", "cp plain twin && dwz -m common -M common plain twin", "common", plain.REAL),
], ids=["dwo", "dwo-4", "link", "dwz"])
def test_a_file_that_a_binary_names_is_not_opened_unless_it_is_one(flags, command, name, stack, tmp_path):
    program = plain.build(tmp_path / "plain", flags)
    recording = plain.record(program, tmp_path)
    sh(command, tmp_path)
    assert (tmp_path / name).exists()
    fifo = Fifo(tmp_path / name)
    try:
        assert stacks_by_process(recording) == {7: stack}
    finally:
        assert not fifo.was_opened()
