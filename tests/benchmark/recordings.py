"""Finding or making the recordings that are measured."""

import os
import struct
import subprocess
from pathlib import Path

import big_dwarf

SOURCE_DIR = Path(__file__).resolve().parents[2]
DEFAULT_FOLDER = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "perfsift-benchmark"
RECORD_SCRIPT = SOURCE_DIR.parent / "shared" / "workloads" / "record"

PERF_RECORD_COMPRESSED = 81
PERF_RECORD_COMPRESSED2 = 83
EMPTY_LAST_ZSTD_BLOCK = b"\x01\x00\x00"


def find_standard(folder: Path, names: set[str]) -> dict[str, Path] | None:
    """The recordings of these names, made if they are missing, or None if there is nothing to make them."""
    paths = {name: folder / f"{name}.data" for name in names}
    missing = sorted(name for name, path in paths.items() if not path.exists())
    if shared := [name for name in missing if name not in big_dwarf.NAMES]:
        if not RECORD_SCRIPT.exists():
            return None
        print(f"Recording the whole machine into {folder}: {', '.join(shared)}", flush=True)
        subprocess.run([RECORD_SCRIPT, folder, *shared], check=True)
    for name in missing:
        if name in big_dwarf.NAMES:
            big_dwarf.record(folder.absolute(), name)
    return paths


def record_demo(folder: Path) -> Path:
    program, path, partial = folder.absolute() / "gallery", folder / "demo.data", folder / "demo.data.part"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        source = SOURCE_DIR / "tests" / "demo" / "demo.cpp"
        subprocess.run(["g++", "-O2", "-g", "-pthread", source, "-o", program], check=True)
        record = "perf record --quiet -e cpu-clock -F 4000 --call-graph dwarf".split()
        subprocess.run([*record, "-o", partial, program, "10"], check=True)
        partial.rename(path)
    return path


def extract_payload(recording: Path, folder: Path) -> Path:
    """Write the zstd stream of a little-endian `perf record -z` file as a file of its own."""
    path = folder / "payload.zst"
    with recording.open("rb") as source, path.open("wb") as payload:
        data_offset, data_size = struct.unpack("<40xQQ", source.read(56))
        source.seek(data_offset)
        while source.tell() < data_offset + data_size:
            record_type, size = struct.unpack("<I2xH", source.read(8))
            body = source.read(size - 8)
            if record_type == PERF_RECORD_COMPRESSED:
                payload.write(body)
            elif record_type == PERF_RECORD_COMPRESSED2:
                payload.write(body[8:8 + int.from_bytes(body[:8], "little")])
        # perf never ends its frame, which zstd would report as an error.
        payload.write(EMPTY_LAST_ZSTD_BLOCK)
    return path
