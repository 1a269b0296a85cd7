"""A damaged recording gives every whole sample before the damage, and says what is lost and where."""

import os
import random
import re
import signal
import struct
import subprocess
import time

import pytest

from support import cli, perf, perfparser
from support.perfdata import RAW, USUAL_FIELDS, Builder, Event, build_two_threads as build

SAMPLE, COMPRESSED = 9, 81


def test_a_cut_file_gives_its_whole_samples_and_says_so(tmp_path):
    data = build()
    whole = data.as_file()
    (tmp_path / "cut").write_bytes(whole[:whole.index(data.records[-5]) + 20])
    profile = cli.export(tmp_path / "cut", tmp_path)
    assert len(profile.samples) == 15
    assert f"is cut short at byte {whole.index(data.records[-5]) + 20}," in profile.notices
    assert "is damaged" in cli.refuse("export", tmp_path / "cut", "--strict", "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_file_of_a_killed_recorder_gives_its_samples_and_says_so(tmp_path):
    data = build()
    whole = data.as_file()
    end = whole.index(data.records[-1]) + len(data.records[-1])
    (tmp_path / "killed").write_bytes(whole[:48] + bytes(8) + whole[56:end])
    profile = cli.export(tmp_path / "killed", tmp_path)
    assert len(profile.samples) == 20 and f"did not finish it, so any samples after byte {end}," in profile.notices


@pytest.mark.parametrize("layout", ["file", "pipe", "compressed", "export"])
def test_damage_anywhere_gives_a_valid_export_or_a_sentence(layout, tmp_path):
    data = build()
    if layout == "compressed":
        data.compress()
    whole = data.as_pipe() if layout == "pipe" else data.as_file()
    if layout == "export":
        whole = cli.export(data.write(tmp_path), tmp_path).path.read_bytes()

    chance = random.Random(layout)
    for _ in range(80):
        damaged = bytearray(whole[:chance.choice([None, None, chance.randrange(16, len(whole))])])
        for _ in range(chance.randint(1, 6)):
            damaged[chance.randrange(8, len(damaged))] = chance.choice([0, 1, 0x80, 0xFF, chance.randrange(256)])
        (tmp_path / "damaged").write_bytes(damaged)
        result = subprocess.run([cli.PROGRAM, "export", tmp_path / "damaged", "-o", tmp_path / "out"],
                                capture_output=True, encoding="utf-8", timeout=60)
        assert result.returncode in (0, 1), result.stderr
        assert all(line.startswith("perfsift-cli: ") for line in result.stderr.splitlines()), result.stderr
        if result.returncode == 0:
            assert perfparser.read(tmp_path / "out").samples


def walk(content, start, end):
    """The (kind, start, end) of each whole record."""
    while start + 8 <= end:
        kind, size = struct.unpack_from("<I2xH", content, start)
        if size < 8 or start + size > end:
            return
        yield kind, start, start + size
        start += size


def list_records(content):
    offset, size = struct.unpack_from("<QQ", content, 40)
    return list(walk(content, offset, min(offset + size, len(content)) if size else len(content)))


def count_samples(content):
    """As far as the zstd program gets, if they are compressed. It drops what it holds when it meets damage."""
    records = list_records(content)
    stream = b"".join(content[start + 8:end] for kind, start, end in records if kind == COMPRESSED)
    unpacked = subprocess.run(["zstd", "-dc"], input=stream, capture_output=True).stdout
    return sum(kind == SAMPLE for kind, _, _ in [*records, *walk(unpacked, 0, len(unpacked))])


def recover(content, folder):
    """The samples of its export, and the notices of damage."""
    path = folder / "damaged.data"
    path.write_bytes(content)
    profile = cli.export(path, folder)
    assert "is damaged" in cli.refuse("threads", path, "--strict")
    return profile.samples, [line for line in profile.notices.splitlines() if "is damaged" in line]


def identify(samples):
    return {(sample.tid, sample.time) for sample in samples}


@pytest.fixture(scope="module", params=[[], ["-z", "-m", "8"]], ids=["plain", "zstd"])
def real(request, gallery, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    path = perf.record(folder / "perf.data", [*perf.CLOCK, "-g", "--all-user", *request.param], [gallery, 0.5])
    return path.read_bytes(), identify(cli.export(path, folder).samples)


def test_a_real_recording_that_is_cut_anywhere(real, tmp_path):
    content, everything = real
    records = list_records(content)
    chance = random.Random(1)
    half = len(records) // 2
    for size in (chance.randrange(records[half][1], records[-1][2]), records[half][2], records[half][2] + 3,
                 records[-1][2], len(content) - 1):
        if count_samples(content[:size]) > 0:
            samples, (notice,) = recover(content[:size], tmp_path)
            assert len(samples) == count_samples(content[:size]) and identify(samples) <= everything
            assert f"byte {min(size, records[-1][2])}" in notice
    assert identify(samples) == everything and "event names and build ids may be missing" in notice


def test_a_real_recording_with_a_block_of_zeros(real, tmp_path):
    content, everything = real
    start = [start for kind, start, _ in list_records(content) if kind in (SAMPLE, COMPRESSED)][-2]
    samples, (notice,) = recover(content[:start] + bytes(16) + content[start + 16:], tmp_path)
    assert len(samples) == count_samples(content[:start]) and identify(samples) < everything
    assert f"the record at byte {start} is broken" in notice


@pytest.mark.parametrize("piece_size", [61, 60000])
def test_a_broken_zstd_block_costs_none_of_those_before(piece_size, tmp_path):
    data = build(300)
    plain, data.records = data.records, []
    stream = b"\x28\xb5\x2f\xfd\x00\x50"
    for number, record in enumerate(plain):
        # Each record is a raw block. The kind 3 is reserved.
        stream += (len(record) << 3 | (6 if number == len(plain) - 100 else 0)).to_bytes(3, "little") + record
    for at in range(0, len(stream), piece_size):
        data.add(COMPRESSED, stream[at:at + piece_size])
    samples, (notice,) = recover(data.as_file(), tmp_path)
    assert len(samples) == 200 and re.search(r"compressed data is broken at byte \d+", notice)


def test_a_record_that_makes_no_sense_costs_only_itself(tmp_path):
    data = build()
    data.records[10] = data.records[10][:8] + b"\xff" * (len(data.records[10]) - 8)
    samples, (notice,) = recover(data.as_file(), tmp_path)
    assert len(samples) == 19 and f"left out, at byte {data.as_file().index(data.records[10])}" in notice


@pytest.mark.parametrize("flags", [[], ["-z"]], ids=["plain", "zstd"])
def test_a_real_recorder_that_is_killed(flags, gallery, tmp_path):
    perf.require()
    path = tmp_path / "perf.data"
    command = ["perf", "record", "-qN", perf.NO_BPF, "-m", "4", *perf.CLOCK, "-g", *flags, "-o", path, gallery, "60"]
    with subprocess.Popen(command, start_new_session=True) as recorder:
        try:
            while not path.exists() or path.stat().st_size < 104 or count_samples(path.read_bytes()) < 100:
                assert recorder.poll() is None
                time.sleep(0.05)
        finally:
            os.killpg(recorder.pid, signal.SIGKILL)
    samples, notices = recover(path.read_bytes(), tmp_path)
    assert len(samples) == count_samples(path.read_bytes()) and "did not finish" in notices[0]
    assert any("main" in sample.functions or "start_thread" in sample.functions for sample in samples)


def test_a_recording_that_changes_between_the_passes(tmp_path):
    path = build(2000).write(tmp_path)
    os.mkfifo(tmp_path / "out")
    # The export waits for a reader, with its first pass done.
    with subprocess.Popen([cli.PROGRAM, "export", path, "-o", tmp_path / "out"], stderr=subprocess.PIPE) as process:
        while "wait_for_partner" not in open(f"/proc/{process.pid}/wchan").read():
            assert process.poll() is None
            time.sleep(0.01)
        os.truncate(path, 5000)
        assert (tmp_path / "out").read_bytes() == b""
        assert process.wait(30) == 1 and b"changed while it was being read" in process.stderr.read()


def test_a_broken_declaration_costs_only_its_field(tmp_path):
    data = Builder([Event("", type=2, config=42, fields=USUAL_FIELDS | RAW)])
    data.describe_tracepoints({"demo:thing": (42, ["__data_loc char[\x7fname;\toffset:8;\tsize:4;\tsigned:0;",
                                                   "int count;\toffset:12;\tsize:4;\tsigned:1;"])})
    data.sample(7, 7, 10, raw=data.pack("12xi", -3))
    assert cli.samples(data.write(tmp_path))[0]["fields"] == {"count": -3}
    assert "formats of its tracepoints are broken" in cli.refuse("info", data.write(tmp_path), "--strict")
