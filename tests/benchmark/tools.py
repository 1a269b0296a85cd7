"""The commands that are measured: where their programs are, and how to tell that they did their work."""

import functools
import glob
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from recordings import SOURCE_DIR, extract_payload


class BenchmarkError(Exception):
    """Something that makes the figures meaningless."""


# Given the program, the recording and the output, says whether the work was done.
Check = Callable[[Path, Path, Path], bool]


@dataclass(frozen=True)
class Tool:
    label: str
    program: str
    # Without {output} among them, the output is what the program prints.
    arguments: tuple[str, ...]
    # None throws the output away.
    check: Check | None
    # Given the recording and a scratch folder, makes the {input} to use instead. It is not timed.
    prepare: Callable[[Path, Path], Path] | None = None
    environment: tuple[tuple[str, str], ...] = ()
    is_export: bool = False
    # It takes so long that it runs once, for all rows.
    is_slow: bool = False


def output_matches(pattern: str) -> Check:
    def check(program: Path, recording: Path, output: Path) -> bool:
        return subprocess.run(["grep", "-aqE", pattern, output], check=False).returncode == 0

    return check


def count_samples(threads_json: bytes) -> int:
    return sum(thread["samples"] for thread in json.loads(threads_json)["threads"])


def ask_for_samples(cli: Path, recording: Path, *filter_flags: str) -> int:
    command = [str(cli), "threads", "--json", str(recording), *filter_flags]
    return count_samples(subprocess.run(command, capture_output=True, check=True).stdout)


# For recordings, which stay the same, and not for outputs.
ask_once_for_samples = functools.cache(ask_for_samples)


def count_rows(database: Path) -> int:
    with closing(sqlite3.connect(database)) as connection:
        return int(connection.execute("SELECT count(*) FROM samples WHERE id > 0").fetchone()[0])


@functools.cache
def export(*filter_flags: str) -> Tool:
    def has_every_sample(cli: Path, recording: Path, output: Path) -> bool:
        return ask_for_samples(cli, output) == ask_once_for_samples(cli, recording, *filter_flags) > 0

    label = " ".join(("perfsift-cli export", *filter_flags))
    arguments = ("export", "{input}", *filter_flags, "-o", "{output}")
    return Tool(label, "perfsift-cli", arguments, has_every_sample, is_export=True)


THREADS = Tool("perfsift-cli threads", "perfsift-cli", ("threads", "{input}"), output_matches(r"^ *[0-9.]+ ?%"))
THREADS_JSON = Tool(
    "perfsift-cli threads --json", "perfsift-cli", ("threads", "--json", "{input}"),
    lambda program, recording, output: count_samples(output.read_bytes()) > 0,
)
SPLIT = Tool(
    "perfsift-cli export --split-by process", "perfsift-cli",
    ("export", "{input}", "--split-by", "process", "-o", "{output}"),
    lambda cli, recording, output:
        sum(ask_for_samples(cli, part) for part in output.iterdir()) == ask_once_for_samples(cli, recording),
)
SQLITE = Tool(
    "perfsift-cli export --format sqlite", "perfsift-cli",
    ("export", "{input}", "--format", "sqlite", "-o", "{output}"),
    lambda cli, recording, output: count_rows(output) == ask_once_for_samples(cli, recording),
)
# Under a second spelling of its path, the recording is read twice.
DIFF = Tool("perfsift-cli diff", "perfsift-cli", ("diff", "{input}", "/.{input}"), output_matches(r"^ *0\.0 pp"))
PERF_DIFF = Tool("perf diff", "perf", ("diff", "{input}", "/.{input}"), output_matches(r"^ +[0-9.]+% "))
SQLITE_SCRIPT = next(glob.iglob("/usr/lib*/perf-core/scripts/python/export-to-sqlite.py"), "")
# In perf 6.1 the script fails without "calls", which adds no rows for sampled recordings. The Python inside
# perf takes its modules from beside the first python3 on PATH.
PERF_SQLITE = Tool(
    "perf's export-to-sqlite.py", "export-to-sqlite.py",
    ("script", "-i", "{input}", "-s", SQLITE_SCRIPT, "{output}", "all", "calls", "callchains"),
    lambda program, recording, output: count_rows(output) > 0,
    environment=(("QT_QPA_PLATFORM", "offscreen"), ("PATH", f"/usr/bin:{os.environ.get('PATH', '')}")),
    is_slow=True,
)
# The output's name does not end in .gz, so samply spends no time on compressing it. Given a recording
# made with -z it succeeds without reading a sample.
SAMPLY = Tool(
    "samply import", "samply", ("import", "--save-only", "-o", "{output}", "{input}"),
    output_matches(r'"samples":\{"length":[1-9]'),
)
PERF_SCRIPT = Tool(
    "perf script", "perf", ("script", "--no-inline", "-F", "comm,tid,ip,sym", "-i", "{input}"),
    output_matches(r"^\s+[0-9a-f]+ [a-z_]"),
)
PERF_INLINE = Tool(
    "perf script --inline", "perf", ("script", "--inline", "-i", "{input}"), output_matches(r"\(inlined\)$"),
    is_slow=True,
)
HOTSPOT = Tool(
    "hotspot-perfparser", "hotspot-perfparser",
    ("--input", "{input}", "--output", "{output}", "--max-frames", "1024"),
    output_matches("^QPERFSTREAM"), is_slow=True,
)
ZSTD = Tool("zstd -d of the payload", "zstd", ("-dc", "{input}"), None, prepare=extract_payload)
CAT = Tool("cat", "cat", ("{input}",), None)


def build_cli() -> str:
    return subprocess.check_output([SOURCE_DIR / "build-aux" / "build-cli"], text=True).rstrip("\n")


def find_samply(cache: Path) -> str | None:
    prefix = cache / "samply"
    found = shutil.which("samply") or shutil.which("samply", path=prefix / "bin")
    if found:
        return found
    if not shutil.which("micromamba"):
        print("There is no samply, nor micromamba to install it with. Name one with --samply.")
        return None

    print(f"Installing samply into {prefix} with micromamba.", flush=True)
    install = ["micromamba", "create", "--quiet", "--yes", "-p", str(prefix), "-c", "conda-forge", "samply"]
    subprocess.run(install, stdout=sys.stderr, check=False)
    return shutil.which("samply", path=prefix / "bin")


def find_hotspot_parser() -> str | None:
    name = "hotspot-perfparser"
    folders = ("/usr/libexec", "/usr/lib*/libexec", "/usr/lib/*/libexec")
    installed = (path for folder in folders for path in glob.glob(f"{folder}/{name}"))
    return shutil.which(name) or next(installed, None)


def find_programs(cli: Path | None, samply: Path | None, cache: Path) -> dict[str, Path]:
    """The path of each Tool.program that can be had."""
    paths = {
        "perfsift-cli": cli or build_cli(),
        "samply": samply or find_samply(cache),
        "hotspot-perfparser": find_hotspot_parser(),
        "perf": shutil.which("perf"),
        "export-to-sqlite.py": shutil.which("perf") if SQLITE_SCRIPT else None,
        "zstd": shutil.which("zstd"),
        "cat": shutil.which("cat"),
    }
    return {name: Path(path).absolute() for name, path in paths.items() if path}
