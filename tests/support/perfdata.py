"""Builds small perf.data files record by record, in any layout and either byte order.

    data = Builder()
    data.comm(7, 7, "app", time=10)
    data.sample(7, 7, time=20, ip=0x1000)
    path = data.write(folder)
"""

import struct
import subprocess
from dataclasses import dataclass

IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCH_STACK = (1 << n for n in range(12))
REGS_USER, STACK_USER, IDENTIFIER = 1 << 12, 1 << 13, 1 << 16
USUAL_FIELDS = IP | TID | TIME | CALLCHAIN | CPU | PERIOD | IDENTIFIER
FORMAT_ID, FORMAT_GROUP = 4, 8
INHERIT, SAMPLE_ID_ALL, COMM_EXEC, CONTEXT_SWITCH = 1, 18, 24, 26
KERNEL, USER = 1, 2
IN_KERNEL, IN_USER, IN_USER_LATER = 2**64 - 128, 2**64 - 512, 2**64 - 640


@dataclass
class Event:
    name: str = "cpu-clock"
    type: int = 1
    config: int = 0
    period: int = 1000
    fields: int = USUAL_FIELDS
    read_format: int = 0
    branch_type: int = 0
    flags: tuple = (SAMPLE_ID_ALL, COMM_EXEC)
    precise: int = 0
    regs_mask: int = 0
    dump_size: int = 0
    max_stack: int = 0


def padded(text, unit=8):
    data = (text if isinstance(text, bytes) else text.encode()) + b"\0"
    return data + bytes(-len(data) % unit)


class Builder:
    """`order` is struct's "<" or ">", and `long_size` that of the recording machine. Event N has the id 100 + N."""

    def __init__(self, events=(Event(),), order="<", long_size=8, attr_size=128):
        self.events, self.order, self.long_size, self.attr_size = events, order, long_size, attr_size
        self.records = []
        self.features = {3: self.string("builder"), 6: self.string("x86_64"), 12: self._descriptions()}

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def string(self, text):
        return self.pack("I", len(padded(text))) + padded(text)

    def strings(self, texts):
        return self.pack("I", len(texts)) + b"".join(map(self.string, texts))

    def attr(self, event):
        if self.order == "<":
            flags = sum(1 << bit for bit in event.flags) | event.precise << 15
        else:
            flags = sum(1 << 63 - bit for bit in event.flags) | event.precise << 47
        data = self.pack("IIQQQQQ24xQ", event.type, self.attr_size, event.config, event.period, event.fields,
                         event.read_format, flags, event.branch_type)
        data += self.pack("QI16xH", event.regs_mask, event.dump_size, event.max_stack)
        return data.ljust(144, b"\0").ljust(self.attr_size, b"\xee")[:self.attr_size]

    def _descriptions(self):
        return self.pack("II", len(self.events), self.attr_size) + b"".join(
            self.attr(event) + self.pack("I", 1) + self.string(event.name) + self.pack("Q", 100 + number)
            for number, event in enumerate(self.events))

    def frame(self, kind, body=b"", misc=0):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def add(self, kind, body=b"", misc=0):
        self.records.append(self.frame(kind, body, misc))

    def _pick(self, event, *choices):
        return b"".join(data for field, data in choices if self.events[event].fields & field)

    def side_band(self, kind, body, pid, tid, time, misc=0, cpu=0, event=0):
        if SAMPLE_ID_ALL in self.events[event].flags:
            number = self.pack("Q", 100 + event)
            body += self._pick(event, (TID, self.pack("ii", pid, tid)), (TIME, self.pack("Q", time)), (ID, number),
                               (STREAM_ID, number), (CPU, self.pack("II", cpu, 0)), (IDENTIFIER, number))
        self.add(kind, body, misc)

    def sample(self, pid, tid, time, ip=0x1000, chain=(), cpu=0, period=1, event=0, mode=USER, totals=(), raw=b"",
               branches=(), abi=2, regs=(), stack=b""):
        """`totals` are the running values of events 0, 1 and so on, and `branches` are (from, to)."""
        number = self.pack("Q", 100 + event)
        size = self.events[event].dump_size
        raw += bytes(-(4 + len(raw)) % 8)
        self.add(9, misc=mode, body=self._pick(
            event, (IDENTIFIER, number), (IP, self.pack("Q", ip)), (TID, self.pack("ii", pid, tid)),
            (TIME, self.pack("Q", time)), (ADDR, bytes(8)), (ID, number), (STREAM_ID, number),
            (CPU, self.pack("II", cpu, 0)), (PERIOD, self.pack("Q", period)),
            (READ, self.pack("Q", len(totals))
             + b"".join(self.pack("QQ", total, 100 + n) for n, total in enumerate(totals))),
            (CALLCHAIN, self.pack(f"{1 + len(chain)}Q", len(chain), *chain)),
            (RAW, self.pack("I", len(raw)) + raw),
            (BRANCH_STACK, self.pack("Q", len(branches))
             + b"".join(self.pack("QQQ", *branch, 0) for branch in branches)),
            (REGS_USER, self.pack(f"{1 + len(regs)}Q", abi, *regs)),
            (STACK_USER, self.pack(f"Q{size}sQ", size, stack, min(size, len(stack))))))

    def comm(self, pid, tid, name, time=0, is_exec=False):
        self.side_band(3, self.pack("ii", pid, tid) + padded(name), pid, tid, time, misc=is_exec << 13)

    def fork(self, pid, tid, parent_pid, parent_tid, time=0):
        body = self.pack("iiiiQ", pid, parent_pid, tid, parent_tid, time)
        self.side_band(7, body, parent_pid, parent_tid, time, misc=(time == 0) << 13)

    def exit(self, pid, tid, time):
        self.side_band(4, self.pack("iiiiQ", pid, 1, tid, 1, time), pid, tid, time)

    def map(self, pid, start, size, path, time=0, offset=0, mode=USER, protection=5, build_id=b"", inode=0):
        identity = self.pack("B3x20s", len(build_id), build_id) if build_id else self.pack("8xQ8x", inode)
        body = self.pack("iiQQQ", pid, pid, start, size, offset) + identity + self.pack("II", protection, 2)
        self.side_band(10, body + padded(path), pid, pid, time, misc=mode | bool(build_id) << 14)

    def lost(self, pid, tid, time, count):
        self.side_band(2, self.pack("QQ", 100, count), pid, tid, time)

    def switch(self, pid, tid, time, is_out, is_preempted=False, cpu=0, other=None):
        """With the `other` thread's (pid, tid), it is the record of a system-wide recording."""
        body = self.pack("ii", *other) if other else b""
        self.side_band(15 if other else 14, body, pid, tid, time, misc=is_out << 13 | is_preempted << 14, cpu=cpu)

    def deferred_chain(self, pid, tid, time, cookie, chain):
        self.side_band(22, self.pack(f"{2 + len(chain)}Q", cookie, len(chain), *chain), pid, tid, time)

    def describe_tracepoints(self, formats):
        """`formats` gives each "system:name" its id and the lines of its fields after the common ones."""
        data = b"\x17\x08\x44tracing0.6\0" + self.pack("?BI", self.order == ">", self.long_size, 4096)
        data += b"header_page\0" + bytes(8) + b"header_event\0" + bytes(8) + self.pack("II", 0, len(formats))
        for name, (number, fields) in formats.items():
            system, event = name.split(":")
            lines = ["unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;",
                     "unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;",
                     "int common_pid;\toffset:4;\tsize:4;\tsigned:1;", None, *fields]
            text = f"name: {event}\nID: {number}\nformat:\n"
            text += "".join(f"\tfield:{line}\n" if line else "\n" for line in lines)
            # Whoever runs this dies of it.
            text += '\nprint fmt: "%d", 1 / 0\n'
            data += system.encode() + b"\0" + self.pack("IQ", 1, len(text)) + text.encode()
        self.features[1] = data + bytes(16)

    def end_round(self):
        self.add(68)

    def compress(self, kind=81, piece_size=61):
        """Packs the records so far into one zstd stream, in pieces so small that records straddle them."""
        stream = subprocess.run(["zstd", "-c", "--target-compressed-block-size=64"], input=b"".join(self.records),
                                capture_output=True, check=True).stdout
        self.records = []
        for at in range(0, len(stream), piece_size):
            piece = stream[at:at + piece_size]
            self.add(kind, piece if kind == 81 else self.pack("Q", len(piece)) + piece + bytes(-len(piece) % 8))
            self.end_round()

    def as_pipe(self):
        head = [self.frame(64, self.attr(event) + self.pack("Q", 100 + n)) for n, event in enumerate(self.events)]
        head += [self.frame(80, self.pack("Q", bit) + data) for bit, data in self.features.items() if bit != 1]
        if 1 in self.features:
            head.append(self.frame(66, self.pack("II", len(padded(self.features[1])), 0)) + padded(self.features[1]))
        return self.pack("QQ", 0x32454C4946524550, 16) + b"".join(head + self.records)

    def as_file(self, old_magic=False):
        ids = b"".join(self.pack("Q", 100 + n) for n in range(len(self.events)))
        attrs = b"".join(self.attr(event) + self.pack("QQ", 104 + 8 * n, 8) for n, event in enumerate(self.events))
        data, data_offset = b"".join(self.records), 104 + len(ids) + len(attrs)
        table, sections = b"", b""
        for _, content in sorted(self.features.items()):
            table += self.pack("QQ", data_offset + len(data) + 16 * len(self.features) + len(sections), len(content))
            sections += content

        bits, width = sum(1 << bit for bit in self.features), 8 * self.long_size
        bitmap = b"".join(self.pack("Q" if width == 64 else "I", bits >> at & 2**width - 1)
                          for at in range(0, 256, width))
        magic = b"PERFFILE" if old_magic else self.pack("Q", 0x32454C4946524550)
        header = self.pack("8Q", 104, self.attr_size + 16, 104 + len(ids), len(attrs), data_offset, len(data), 0, 0)
        return magic + header + bitmap + ids + attrs + data + table + sections

    def write(self, folder, name="built.data"):
        (folder / name).write_bytes(self.as_file())
        return folder / name


def build_two_threads(n_samples=20):
    data = Builder()
    data.comm(7, 7, "app")
    data.map(7, 0x1000, 0x1000, "/none/app")
    data.fork(7, 8, 7, 7, time=5)
    for number in range(n_samples):
        data.sample(7, 7 + number % 2, 10 + number, 0x1000 + number, [IN_USER, 0x1000 + number, 0x1800])
    return data
