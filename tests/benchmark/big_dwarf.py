"""Recordings of a program with very large debug information: Debian's ceph-osd, which is unpacked, not installed."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

NAMES = ("big-plain", "big-compressed")
N_ROUNDS = 10
# It formats a store in a file, checks it and ends. It talks to no other process.
WORKLOAD = """
for round in $(seq "$2"); do
  mkdir "$3/$round"
  "$1" -c /dev/null --no-mon-config -i 0 --mkfs --osd-data "$3/$round" --log-file /dev/null --admin-socket '' \\
    --fsid 11111111-1111-1111-1111-111111111111 --bluestore-block-size 1073741824 2>/dev/null || exit
done
"""


def unpack(folder: Path) -> Path:
    root, partial = folder / "ceph", folder / "ceph.part"
    if root.exists():
        return root
    print(f"Unpacking ceph-osd, its debug information and its libraries into {root}", flush=True)
    plan = subprocess.check_output(["apt-get", "--simulate", "install", "--no-install-recommends", "ceph-osd"],
                                   text=True)
    partial.mkdir(parents=True, exist_ok=True)
    packages = ["ceph-osd", "ceph-osd-dbg", *re.findall(r"^Inst (lib\S+)", plan, re.MULTILINE)]
    subprocess.run(["apt-get", "--quiet", "download", *packages], cwd=partial, check=True)
    for package in list(partial.glob("*.deb")):
        subprocess.run(["dpkg", "--extract", package, partial], check=True)
        package.unlink()
    return partial.rename(root)


def copy_program(root: Path, folder: Path, keeps_compression: bool) -> Path:
    """A copy whose debug file lies beside it, where perf and Perfsift both look."""
    original, program, debug_file = root / "usr/bin/ceph-osd", folder / "ceph-osd", folder / "ceph-osd.debug"
    build_id = subprocess.check_output(["readelf", "--notes", original], text=True).split("Build ID: ")[1].split()[0]
    packaged = root / f"usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug"
    folder.mkdir(exist_ok=True)
    if keeps_compression:
        shutil.copy(packaged, debug_file)
    else:
        subprocess.run(["objcopy", "--decompress-debug-sections", packaged, debug_file], check=True)
    subprocess.run(["objcopy", "--remove-section=.gnu_debuglink", f"--add-gnu-debuglink={debug_file}", original,
                    program], check=True)
    return program


def record(folder: Path, name: str) -> None:
    root = unpack(folder)
    program = copy_program(root, folder / name, name == "big-compressed")
    libraries = ":".join(sorted({str(path.parent) for path in root.glob("**/lib/*/*.so*")}))
    partial = folder / f"{name}.data.part"
    with tempfile.TemporaryDirectory() as stores:
        subprocess.run(
            [*"perf record --quiet --no-buildid-cache -m 16M -e cpu-clock -F 4000 --call-graph dwarf -o".split(),
             partial, "env", f"LD_LIBRARY_PATH={libraries}", "sh", "-c", WORKLOAD, "sh", program, str(N_ROUNDS),
             stores], check=True, env={**os.environ, "DEBUGINFOD_URLS": ""})
    partial.rename(folder / f"{name}.data")
