"""Builds tests/cli/plain.c, and makes recordings of it without perf, which leaves nothing to chance."""

from collections import namedtuple

from support import cli, perfdata
from support.recorded import build_id, sh

SOURCE = cli.ROOT / "tests/cli/plain.c"
BASE = 0x7f0000000000
WHOLE, REAL, NAMELESS = ["work", "middle", "outer"], ["work", "outer"], [None, None]
Result = namedtuple("Result", "stack causes messages origin")


def build(path, flags=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    sh(f"gcc -O2 -g -fPIE -pie {SOURCE} -o '{path}' {flags}", path.parent)
    return path


def record(program, folder, path=None, has_id=True, inode=0, data=None, pid=7):
    """One sample in `work`, called from `outer`. The program must still have its symbols."""
    listing = sh(f"objdump -d '{program}'", folder)
    work = int(listing.split(" <work>:")[0].split()[-1], 16)
    after_call = int(listing.split("<work>\n")[1].split(":")[0], 16)
    offset, _, _, size = (int(word, 16) for word in next(
        line for line in sh(f"eu-readelf -l '{program}'", folder).splitlines() if " R E " in line).split()[1:5])
    data = data or perfdata.Builder()
    data.comm(pid, pid, "plain")
    data.map(pid, BASE + offset, -(-size // 4096) * 4096, str(path or program), offset=offset, inode=inode,
             build_id=bytes.fromhex(build_id(program)) if has_id else b"")
    data.sample(pid, pid, 10, BASE + work, chain=[perfdata.IN_USER, BASE + work, BASE + after_call])
    return data.write(folder)


def look(recording, *flags, **options):
    """The only sample's stack, the notices, and the files that its binary was read from."""
    report = cli.ask("report", recording, "--verbose", *flags, **options)
    (sample,) = cli.samples(recording, *flags, **options)
    (origin,) = report["binaries"]
    return Result(sample["stack"], [notice["cause"] for notice in report["diagnostics"]],
                  " ".join(notice["message"] for notice in report["diagnostics"]), origin)
