"""Running commands in turn, and taking their wall time and peak memory."""

import hashlib
import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

from tools import BenchmarkError, Tool, ask_for_samples


@dataclass(frozen=True)
class Work:
    tool: Tool
    recording: str


@dataclass
class Figures:
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0
    # These two only of Perfsift's exports.
    digests: set[str] = field(default_factory=set)
    n_samples: int = 0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def warm_page_cache(path: Path) -> None:
    with path.open("rb", buffering=0) as stream:
        while stream.read(1 << 20):
            pass


def run_once(tool: Tool, program: Path, recording: Path, scratch: Path, figures: Figures) -> None:
    output, log, peak = scratch / "output", scratch / "log", scratch / "peak"
    # GNU time, because a child of ours would start with our own peak.
    command = ["time", "--format=%M", f"--output={peak}", str(program),
               *(word.format(input=recording, output=output) for word in tool.arguments)]
    prints_output = tool.check is not None and "{output}" not in tool.arguments
    environment = {**os.environ, **dict(tool.environment)}

    with open(output if prints_output else os.devnull, "wb") as stdout, log.open("wb") as stderr:
        start = time.perf_counter()
        process = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=environment,
                                 check=False)
        seconds = time.perf_counter() - start

    if process.returncode != 0:
        last_words = log.read_text(errors="replace")[-1000:]
        raise BenchmarkError(f"{tool.label} ended with status {process.returncode}:\n{last_words}")
    if tool.check and not (output.exists() and tool.check(program, recording, output)):
        raise BenchmarkError(f"{tool.label} did not write what it should")
    figures.seconds.append(seconds)
    figures.megabytes = max(figures.megabytes, int(peak.read_text()) * 1024 / 1e6)
    if tool.is_export:
        with output.open("rb") as stream:
            figures.digests.add(hashlib.file_digest(stream, "sha1").hexdigest())
        figures.n_samples = figures.n_samples or ask_for_samples(program, output)
    if output.is_dir():
        shutil.rmtree(output)
    output.unlink(missing_ok=True)


def measure(
    works: list[Work], programs: dict[str, Path], paths: dict[str, Path], scratch: Path, n_runs: int
) -> dict[Work, Figures]:
    """Run them in turn, so that a change in the machine's speed touches them alike."""
    figures = {work: Figures() for work in works}
    inputs = {work: (work.tool.prepare or (lambda path, _: path))(paths[work.recording], scratch) for work in works}
    for number in range(n_runs):
        for work, result in figures.items():
            if number > 0 and work.tool.is_slow:
                continue
            # An untimed run of ours brings the binaries and their debug files into the page cache too.
            if number == 0 and work.tool.is_export:
                run_once(work.tool, programs[work.tool.program], inputs[work], scratch, Figures())
            warm_page_cache(inputs[work])
            run_once(work.tool, programs[work.tool.program], inputs[work], scratch, result)
    return figures
