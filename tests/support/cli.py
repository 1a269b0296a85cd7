"""Runs the perfsift-cli of the build in SIFT_BUILD_DIR."""

import json
import operator
import os
import subprocess
from pathlib import Path

from support import perfparser

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SIFT_BUILD_DIR", ROOT / "build")).resolve()
PROGRAM = BUILD / "src/cli/perfsift-cli"
EXAMPLE = ROOT / "data/example.perfparser"


def run(*arguments, status=0, **options):
    """Checks the exit status, and gives the result with its output as text."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    result = subprocess.run([PROGRAM, *map(str, arguments)], encoding="utf-8", **options)
    assert result.returncode == status, result.stderr
    return result


def ask(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def export(recording, folder, *flags, dialect=None, **options):
    """Exports into `folder`, and gives the file as the independent reader sees it, with `path` and `notices`."""
    path = folder / f"export-{len(list(folder.glob('export-*')))}.perfparser"
    flags += ("--hotspot-version", dialect) if dialect else ()
    lines = run("export", recording, "-o", path, "--verbose", *flags, **options).stderr.splitlines(keepends=True)
    notices = "".join(line for line in lines if not line.startswith("perfsift-cli: Names in "))
    profile = perfparser.read(path, dialect or "1.4")
    profile.path, profile.notices = path, notices
    return profile


def refuse(*arguments, status=1, **options):
    """Expects a failure with nothing but one sentence, which it gives."""
    result = run(*arguments, status=status, **options)
    assert not result.stdout
    (line,) = result.stderr.splitlines()
    assert line.startswith("perfsift-cli: ")
    return line


def report(recording, keys, *flags, cost="samples", **options):
    """The rows of the only event, as {value or tuple of values: cost}."""
    (event,) = ask("report", recording, "--sort", keys, *flags, **options)["events"]
    values = operator.itemgetter(*keys.split(","))
    return {values(row): row[cost] for row in event["rows"]}


def samples(recording, *flags, **options):
    return [json.loads(line) for line in run("samples", recording, "--json", *flags, **options).stdout.splitlines()]
