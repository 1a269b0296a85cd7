"""A small program, a real recording of it, and what Perfsift makes of that."""

import os
import subprocess

from support import cli, perf


def sh(script, folder):
    return subprocess.run(["sh", "-ec", script], cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_id(path):
    return sh(f"eu-readelf -n '{path}'", "/").split("Build ID: ")[1].split()[0]


def place_by_id(folder, path, suffix=".debug"):
    """Moves the file to where its build id says, in `folder`."""
    digits = build_id(path)
    (folder / ".build-id" / digits[:2]).mkdir(parents=True, exist_ok=True)
    return path.rename(folder / ".build-id" / digits[:2] / f"{digits[2:]}{suffix}")


class Recorded:
    """A program and a recording of it, with a build-id cache of their own."""

    def __init__(self, program, folder, *flags, command=None):
        self.program, self.folder, self.cache = program, folder, folder / ".debug"
        self.environment = {**os.environ, "HOME": str(folder)}
        self.recording = perf.record(folder / "perf.data", [*perf.DWARF, perf.NO_BPF, *flags], command or [program],
                                     env=self.environment)

    def export(self, *flags):
        return cli.export(self.recording, self.folder, *flags, env=self.environment)

    def functions(self, profile):
        return {f.function for s in profile.samples for f in s.frames if f.binary == str(self.program)}
