"""What the benchmark compares, and its targets."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from measure import Figures, Work
from tools import CAT, DIFF, HOTSPOT, PERF_DIFF, PERF_INLINE, PERF_SCRIPT, PERF_SQLITE, SAMPLY, SPLIT
from tools import SQLITE, THREADS, THREADS_JSON, ZSTD, export


@dataclass(frozen=True)
class Target:
    text: str
    works: tuple[Work, ...]
    measure: Callable[..., float]  # gets the figures of each of those
    low: float = -math.inf
    high: float = math.inf


@dataclass(frozen=True)
class Row:
    name: str
    works: tuple[Work, ...]  # the first is ours
    targets: tuple[Target, ...] = ()


def divide(first: Figures, second: Figures) -> float:
    return first.median / second.median


def get_megabytes(figures: Figures) -> float:
    return figures.megabytes


def faster(ours: Work, peer: Work, factor: float) -> Target:
    return Target(f"at least {factor}× as fast as {peer.tool.label}", (peer, ours), divide, low=factor)


def slower(ours: Work, peer: Work, factor: float) -> Target:
    return Target(f"at most {factor}× as long as {peer.tool.label}", (ours, peer), divide, high=factor)


def race(name: str, ours: Work, peers: dict[Work, float], *others: Target) -> Row:
    return Row(name, (ours, *peers), (*(faster(ours, peer, factor) for peer, factor in peers.items()), *others))


def keep_up(name: str, ours: Work, peer: Work, factor: float, *others: Work) -> Row:
    return Row(name, (ours, peer, *others), (slower(ours, peer, factor),))


def count_bytes_per_sample(long: Figures, short: Figures) -> float:
    return (long.megabytes - short.megabytes) * 1e6 / (long.n_samples - short.n_samples)


DWARF, LONG, FP, PACKED, TENFOLD = "host-dwarf", "app-long", "host-fp", "host-dwarf-z", "host-10x"
WHOLE = Work(export(), DWARF)
ONE_JOB, TWO_JOBS = (Work(export("--jobs", str(n_jobs)), DWARF) for n_jobs in (1, 2))
SHORT_PACKED, LONG_PACKED = Work(export(), PACKED), Work(export(), TENFOLD)

ROWS = (
    race("export", WHOLE, {Work(SAMPLY, DWARF): 7, Work(HOTSPOT, DWARF): 100},
         Target("at most 200 MB", (WHOLE,), get_megabytes, high=200)),
    race("export-process", Work(export("--process", "myApp"), DWARF), {Work(HOTSPOT, DWARF): 250}),
    race("export-long", Work(export(), LONG), {Work(SAMPLY, LONG): 3, Work(HOTSPOT, LONG): 20}),
    race("export-fp", Work(export(), FP), {Work(PERF_SCRIPT, FP): 6, Work(HOTSPOT, FP): 100}),
    keep_up("export-zstd", SHORT_PACKED, Work(ZSTD, PACKED), 3),
    keep_up("threads", Work(THREADS, DWARF), Work(CAT, DWARF), 2, Work(THREADS_JSON, DWARF)),
    race("jobs", TWO_JOBS, {ONE_JOB: 1.6},
         Target("one and the same output", (ONE_JOB, TWO_JOBS), lambda one, two: len(one.digests | two.digests),
                high=1)),
    Row("tenfold", (LONG_PACKED, SHORT_PACKED), (
        Target(f"at most 11× as long as {PACKED}", (LONG_PACKED, SHORT_PACKED), divide, high=11),
        Target("at most 100 bytes for each further sample", (LONG_PACKED, SHORT_PACKED), count_bytes_per_sample,
               high=100))),
    race("big-dwarf", Work(export(), "big-plain"), {Work(PERF_INLINE, "big-plain"): 10}),
    Row("big-dwarf-compressed", (Work(export(), "big-compressed"), Work(PERF_INLINE, "big-compressed"))),
    keep_up("split", Work(SPLIT, DWARF), WHOLE, 1.5),
    Row("diff", (Work(DIFF, FP), Work(PERF_DIFF, FP))),
    race("sqlite", Work(SQLITE, FP), {Work(PERF_SQLITE, FP): 10}),
)
ROWS_FOR_ANY_RECORDING = ("export", "threads")
