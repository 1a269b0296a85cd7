"""Past a limit, the refusal names it."""

import bz2
import gzip
import io
import os
import struct
import tarfile

import pytest

from support import cli
from support.perfdata import Builder, Event, build_two_threads

NO_CPU = 2**32 - 1


def write_export(folder, *payloads):
    start = [string(0, b"clock"), struct.pack(">BiIQi?Q", 11, 0, 1, 0, 0, False, 1), location(0, -1)]
    path = folder / "built.perfparser"
    path.write_bytes(b"QPERFSTREAM\0\x13\0\0\0" + b"".join(struct.pack("<I", len(data)) + data
                                                           for data in [*start, *payloads]))
    return path


def string(number, text):
    return struct.pack(">BiI", 5, number, len(text)) + text


def location(number, parent):
    return struct.pack(">BiQiIiii", 3, number, 16, -1, 7, -1, -1, parent)


def sample(depth=1, cpu=0):
    return struct.pack(">BiiQII", 13, 7, 7, 1, cpu, depth) + bytes(4 * depth) + struct.pack(">BIiQ", 0, 1, 0, 1)


def events(count):
    return [data for n in range(1, count) for data in (string(n, b"%d" % n),
                                                       struct.pack(">BiIQi?Q", 11, n, 1, 0, n, False, 1))]


@pytest.mark.parametrize("limit, words, make", [
    (10**6, "a stack of more than 1000000 frames", lambda size: [sample(size)]),
    (2**20, "a name of more than 1048576 bytes", lambda size: [string(1, b"x" * size)]),
    (2049, "inlined more than 1024 deep", lambda size: [location(n + 1, n) for n in range(size)]),
    (65535, "more than 65535 events", events),
], ids=["frames", "name", "inlining", "events"])
def test_an_export_opens_at_a_limit_and_is_refused_past_it(limit, words, make, tmp_path):
    assert cli.ask("threads", write_export(tmp_path, *make(limit), sample()), "--strict")["threads"]
    assert words in cli.refuse("threads", write_export(tmp_path, *make(limit + 1), sample()))


@pytest.mark.parametrize("layout", ["as_file", "as_pipe"])
def test_too_many_events(layout, tmp_path):
    data = Builder(attr_size=64)
    data.events = [Event()] * 65536
    (tmp_path / "many").write_bytes(getattr(data, layout)())
    assert "more than 65535 events" in cli.refuse("info", tmp_path / "many")


def test_a_cpu_past_the_limit_is_none_and_is_named(tmp_path):
    data = Builder()
    for cpu in (65534, NO_CPU):
        data.sample(7, 7, 1, cpu=cpu)
    assert cli.report(data.write(tmp_path), "cpu", "--strict") == {65534: 1, None: 1}
    data.sample(7, 7, 1, cpu=65535)
    assert cli.report(data.write(tmp_path), "cpu") == {65534: 1, None: 2}
    for path in (data.write(tmp_path), write_export(tmp_path, sample(cpu=65535))):
        assert "a CPU above 65534" in cli.refuse("threads", path, "--strict")


def test_a_name_in_a_perf_map_is_cut_at_the_limit(tmp_path):
    data = Builder()
    data.map(4194999, 0x1000, 0x1000, "//anon")
    data.sample(4194999, 4194999, 1)
    (tmp_path / "perf-4194999.map").write_text("1000 10 " + "é" * 2**20)
    export = cli.export(data.write(tmp_path), tmp_path, "--appPath", tmp_path).path
    assert cli.samples(export)[0]["stack"] == ["é" * (2**19 - 2) + "…"]


def repeat_in_zstd(start, byte, n_blocks):
    """A frame with `start`, and then so many blocks of 128 KiB of one byte. It has no end, as perf's have none."""
    return (b"\x28\xb5\x2f\xfd\x00\x50" + (len(start) << 3).to_bytes(3, "little") + start
            + ((2**17 << 3 | 2).to_bytes(3, "little") + byte) * n_blocks)


def tar_header(name, size):
    info = tarfile.TarInfo(name)
    info.size = size
    return info.tobuf(tarfile.GNU_FORMAT)


def bomb_of_records():
    data = Builder()
    stream = repeat_in_zstd(b"", b"\x7f", 10**5)
    for at in range(0, len(stream), 4000):
        data.add(81, stream[at:at + 4000])
    return data.as_file()


BOMBS = {
    "recording": lambda: bz2.compress(repeat_in_zstd(Builder().as_pipe(), b"\0", 10**6)),
    "entry that is skipped": lambda: bz2.compress(repeat_in_zstd(tar_header("notes", 2**37), b"\0", 10**6)),
    "empty entries": lambda: bz2.compress(tar_header("notes", 0) * 10**4),
    "perf record -z": bomb_of_records,
}


@pytest.mark.parametrize("kind", BOMBS)
def test_endless_growth_is_refused_and_leaves_nothing(kind, tmp_path):
    (tmp_path / "bomb").write_bytes(BOMBS[kind]())
    assert "more than 10000 times its size" in cli.refuse("info", tmp_path / "bomb", timeout=30,
                                                          env={**os.environ, "TMPDIR": tmp_path})
    assert os.listdir(tmp_path) == ["bomb"]


def pack_in_tar(name, content):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as writer:
        info = tarfile.TarInfo(name)
        info.size = len(content)
        writer.addfile(info, io.BytesIO(content))
    return archive.getvalue()


def test_nesting(tmp_path):
    content = build_two_threads().as_file()
    for _ in range(4):
        content = gzip.compress(pack_in_tar("inner", content))
    (tmp_path / "nested").write_bytes(content)
    assert len(cli.samples(tmp_path / "nested")) == 20
    (tmp_path / "nested").write_bytes(pack_in_tar("inner", content))
    assert "packed more than 4 times" in cli.refuse("info", tmp_path / "nested")
