"""Runs a program under qemu-user, an instruction at a time, through GDB's remote protocol on a private socket."""

import contextlib
import socket
import struct
import subprocess
import tempfile
import time

TRAP, MARK = b"05", b"0e"  # the protocol's numbers for SIGTRAP and SIGALRM
CHUNK = 2048  # the most that qemu reads at once
ABOVE_MARK = 1024  # enough for the frames of a root and of one function
MAX_STEPS = 50_000


class Stub:
    def __init__(self, connection):
        self.connection = connection

    def ask(self, request):
        self.connection.sendall(b"$%s#%02x" % (request, sum(request) % 256))
        reply = b""
        while reply[-3:-2] != b"#":
            reply += (more := self.connection.recv(8192))
            assert more, "qemu has gone"
        self.connection.sendall(b"+")
        return reply[reply.index(b"$") + 1:-3]

    def read(self, start, end):
        return bytes.fromhex(b"".join(self.ask(b"m%x,%x" % (at, min(CHUNK, end - at)))
                                      for at in range(start, end, CHUNK)).decode())


@contextlib.contextmanager
def _start(qemu, arguments, **options):
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as connection:
        with subprocess.Popen([qemu, "-g", f"{folder}/gdb", *arguments], **options) as process:
            try:
                while connection.connect_ex(f"{folder}/gdb") != 0:
                    assert process.poll() is None, "qemu did not start"
                    time.sleep(0.002)
                connection.settimeout(60)
                yield Stub(connection)
            finally:
                process.kill()


def trace(qemu, arguments, machine, **options):
    """Gives ({perf's number: value}, stack bytes) for each step from the program's first SIGALRM to its second,
    neither of which is delivered. Of the rounds of a loop, only the first is kept."""
    layout = struct.Struct(f"<{max(machine.slots.values()) + 1}{machine.word}")
    samples, top = {}, None
    with _start(qemu, arguments, **options) as stub:
        assert stub.ask(b"c")[1:3] == MARK
        signal = TRAP
        for _ in range(MAX_STEPS):
            words = layout.unpack(bytes.fromhex(stub.ask(b"g")[:2 * layout.size].decode()))
            regs = {number: words[slot] for number, slot in machine.slots.items()}
            top = top or regs[machine.sp] + ABOVE_MARK
            if (place := (regs[machine.pc], regs[machine.sp], regs.get(machine.lr))) not in samples:
                samples[place] = regs, stub.read(regs[machine.sp], top)
            reply = stub.ask(b"vCont;s" if signal == TRAP else b"vCont;S" + signal)
            assert reply[:1] == b"T", f"the program did not stop after a step: {reply!r}"
            if (signal := reply[1:3]) == MARK:
                return list(samples.values())
    raise AssertionError("the second SIGALRM never came")
