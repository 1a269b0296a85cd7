"""Builds a jitdump entry by entry."""

import struct


class Dump:
    def __init__(self, order="<", padding=0):
        self.order, self.n_loads = order, 0
        self.bytes = struct.pack(order + "6I2Q", 0x4A695444, 1, 40, 62, padding, 1, 0, 0)

    def add(self, kind, time, layout, *values, tail=b""):
        body = struct.pack(self.order + layout, *values) + tail
        self.bytes += struct.pack(self.order + "IIQ", kind, 16 + len(body), time) + body

    def load(self, time, start, size, name):
        self.n_loads += 1
        self.add(0, time, "II4Q", 1, 1, start, start, size, self.n_loads, tail=name.encode() + bytes(1 + size))

    def move(self, time, number, old, new, size):
        self.add(1, time, "II5Q", 1, 1, new, old, new, size, number)

    def lines(self, start, *lines):
        self.add(2, 0, "QQ", start, len(lines), tail=b"".join(
            struct.pack(self.order + "QII", start + offset, line, 0) + file + b"\0" for offset, file, line in lines))

    def write(self, folder):
        (folder / "jit-1.dump").write_bytes(self.bytes)
