"""The commands, flags and values as the programs tell them, for checking what has to keep up with them."""

import functools
import json
import re
import shutil
import subprocess

import pytest

from support import cli

WINDOW = cli.BUILD / "src/app/perfsift"
COMMANDS = ["info", "threads", "report", "diff", "annotate", "samples", "export"]
# The flags that take one of a few words, and a command that has each.
CHOICES = {"--arch": "threads", "--disassembler-style": "annotate", "--format": "export", "--hotspot-version": "export",
           "--percentage": "report", "--sort": "report", "--split-by": "export"}


def introspect(topic):
    return json.loads((cli.BUILD / f"meson-info/intro-{topic}.json").read_text())


def has_window():
    return str(WINDOW) in introspect("installed")


def need(tool):
    if tool == "perfsift":
        if not has_window():
            pytest.skip("this build has no window")
    elif not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@functools.cache
def flags(command):
    """All spellings in the help of a command, or of the window if that is "perfsift"."""
    text = output_of(WINDOW, "--help") if command == "perfsift" else cli.run(command, "--help").stdout
    found = set(re.findall(r"(?:^  |\(also )(--?[\w-]+)", text, re.M))
    found |= set(re.findall(r"^  -., (--[\w-]+)", text, re.M))
    assert {"-j", "--jobs", "--process", "--symfs"} <= found
    return found


@functools.cache
def values(flag):
    """Those that the refusal of another lists."""
    command = CHOICES[flag]
    needed = {"annotate": ["main"], "export": ["-o", "out"]}.get(command, [])
    refusal = cli.refuse(command, *needed, f"{flag}=?", status=2)
    listed = re.search(rf"(?:out of|it knows|{flag} is) (.*?)(?:, not |$)", refusal)[1]
    return set(re.split(", | or ", listed.replace("DURATION", "")))
