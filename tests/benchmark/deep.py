"""A recording of very deep stacks, for the window's benchmark and its tests."""

import struct
from pathlib import Path


def write_deep(folder: Path, depth: int) -> Path:
    """A hundred samples of `depth` frames, which part ways halfway up. A perf.data record has no room for so many."""
    def event(layout: str, *values: object) -> bytes:
        return struct.pack("<I", struct.calcsize(">" + layout)) + struct.pack(">" + layout, *values)

    n_samples = 100
    events = [b"QPERFSTREAM\0" + struct.pack("<I", 19), event("BiI9s", 5, 0, 9, b"cpu-clock"),
              event("BiIQi?Q", 11, 0, 1, 0, 0, False, 0)]
    for n in range(n_samples):
        events += [event("BiI7s", 5, n + 1, 7, b"down_%02d" % n),
                   event("BiQiIiii", 3, n, 16 + 16 * n, -1, 7, -1, -1, -1),
                   event("Biiii?", 4, n, n + 1, -1, -1, False)]
    for n in range(n_samples):
        frames = [(n if height >= depth // 2 else 0) + height % 3 for height in reversed(range(depth))]
        events.append(event(f"BiiQII{depth}iBIiQ", 13, 7, 7, 10**6 * (n + 1), 0, depth,
                            *(frame % n_samples for frame in frames), 0, 1, 0, 1000))
    path = folder / "deep.perfparser"
    path.write_bytes(b"".join(events))
    return path
