"""Running commands in turn, and taking their wall time and peak memory."""

import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path

from tools import BenchmarkError, Tool


@dataclass
class Figures:
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def warm_page_cache(path: Path) -> None:
    with path.open("rb", buffering=0) as stream:
        while stream.read(1 << 20):
            pass


def run_once(tool: Tool, program: Path, recording: Path, scratch: Path) -> tuple[float, float]:
    """Return the seconds and megabytes of one run."""
    output, log = scratch / "output", scratch / "log"
    command = [str(program), *(word.format(input=recording, output=output) for word in tool.arguments)]
    prints_output = tool.check is not None and "{output}" not in tool.arguments
    environment = {**os.environ, **dict(tool.environment)}

    with open(output if prints_output else os.devnull, "wb") as stdout, log.open("wb") as stderr:
        start = time.perf_counter()
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=environment
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)

    if process.returncode != 0:
        last_words = log.read_text(errors="replace")[-1000:]
        raise BenchmarkError(f"{tool.label} ended with status {process.returncode}:\n{last_words}")
    if tool.check and not (output.exists() and tool.check(program, recording, output)):
        raise BenchmarkError(f"{tool.label} did not write what it should")
    if output.is_dir():
        shutil.rmtree(output)
    output.unlink(missing_ok=True)
    return seconds, usage.ru_maxrss * 1024 / 1e6


def measure(
    tools: list[Tool], programs: dict[str, Path], recording: Path, scratch: Path, n_runs: int
) -> dict[Tool, Figures]:
    """Run the tools in turn, so that a change in the machine's speed touches them alike."""
    figures = {tool: Figures() for tool in tools}
    inputs = {tool: tool.prepare(recording, scratch) if tool.prepare else recording for tool in tools}
    warm_page_cache(recording)
    for _ in range(n_runs):
        for tool, result in figures.items():
            seconds, megabytes = run_once(tool, programs[tool.program], inputs[tool], scratch)
            result.seconds.append(seconds)
            result.megabytes = max(result.megabytes, megabytes)
    return figures
