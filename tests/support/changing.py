"""Real recordings of a program before and after a change, with perf's own shares."""

import re
import subprocess
from collections import Counter

from support import cli, perf

SOURCE = cli.ROOT / "tests/cli/changing.c"
FLAGS = ["-e", "cpu-clock", "-F", "3999", "-g"]


def build(folder, *flags):
    """Always at the same path, as make would. From -O3 on, its functions are clones."""
    subprocess.run(["gcc", "-g", "-fno-omit-frame-pointer", SOURCE, "-o", folder / "app", *flags], check=True)
    return folder / "app"


def record(folder, name):
    return perf.record(folder / name, FLAGS, [folder / "app", 4])


def shares(recording, program="app"):
    """{function of the program: share}, from perf script."""
    periods = Counter()
    for sample in perf.stacks(recording):
        leaf = sample.frames[0]
        periods[re.sub(r"\..*", "", leaf.symbol) if leaf.binary.endswith(f"/{program}") else None] += sample.period
    return {name: period / sum(periods.values()) for name, period in periods.items() if name}
