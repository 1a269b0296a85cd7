"""The fields that hotspot writes after a tracepoint's sample."""

import json
import struct
import subprocess

import pytest

from support import cli

NAMES = ["sys:enter", "common_pid", "text", "small", "large", "args", "unread"]


def blob(data):
    return struct.pack(">I", len(data)) + data


def variant(kind, layout="", *values):
    return struct.pack(f">IB{layout}", kind, 0, *values)


def table(**fields):
    return struct.pack(">I", len(fields)) + b"".join(
        struct.pack(">i", NAMES.index(name)) + value for name, value in fields.items())


def fields_of(folder, *tails):
    """Lists a file with a sample for each of these ends of its payload."""
    payloads = [struct.pack(">Bi", 5, number) + blob(name.encode()) for number, name in enumerate(NAMES)]
    payloads.append(struct.pack(">BiIQi?Q", 11, 0, 2, 300, 0, False, 1))
    payloads += [struct.pack(">BIIQIIBIiQ", 14, 7, 7, time, 0, 0, 0, 1, 0, 1) + tail
                 for time, tail in enumerate(tails, 1)]
    path = folder / "built.perfparser"
    path.write_bytes(b"QPERFSTREAM\0\x13\0\0\0" + b"".join(struct.pack("<I", len(data)) + data for data in payloads))
    return [sample.get("fields") for sample in cli.samples(path)]


TABLE = table(text=variant(12) + blob(b"a\xff\0junk"), common_pid=variant(2, "i", 7), small=variant(2, "i", -3),
              unread=variant(0), large=variant(5, "Q", 2**64 - 1),
              args=variant(9, "I", 2) + variant(3, "I", 2**32 - 1) + variant(4, "q", -5))


@pytest.mark.parametrize("tracepoint_id", [b"", struct.pack(">I", 300), struct.pack(">I", 1)])
def test_every_kind_of_value_with_and_without_the_id_of_dialect_1_6(tracepoint_id, tmp_path):
    (fields,) = fields_of(tmp_path, tracepoint_id + TABLE)
    assert list(fields.items()) == [("args", [2**32 - 1, -5]), ("large", "0xffffffffffffffff"), ("small", -3),
                                    ("text", "a\ufffd")]


def test_a_table_that_makes_no_sense_costs_only_its_fields(tmp_path):
    tails = [TABLE[:size] for size in range(len(TABLE))]
    tails += [TABLE + b"\0", table(small=variant(77, "Q", 1)), table(args=variant(9, "I", 2**32 - 1)),
              struct.pack(">Ii", 1, 999) + variant(2, "i", 1)]
    assert fields_of(tmp_path, *tails, table(small=variant(2, "i", 1))) == [None] * len(tails) + [{"small": 1}]


@pytest.mark.parametrize("dialect", ["1.3", "1.4", "1.5"])
def test_the_switches_that_hotspot_wrote(dialect, shared):
    path = shared / f"corpus/perfparser/dialect-{dialect}-offcpu.perfparser"
    summary = subprocess.run([shared / "tools/perfparser-dump", "--summary", path], capture_output=True, check=True)
    switches = [sample for sample in cli.samples(path) if "fields" in sample]
    assert len(switches) == json.loads(summary.stdout)["events"]["TracepointSample"]
    assert {sample["event"] for sample in switches} == {"sched:sched_switch"}
    assert all(sample["fields"]["prev_comm"] == sample["comm"] for sample in switches)
