"""Names any addresses of a binary, with Perfsift and with llvm-symbolizer. No program has to run for it."""

import json
import re
import subprocess
from collections import namedtuple

from support import cli, perfdata

Place = namedtuple("Place", "function file line")
Symbol = namedtuple("Symbol", "start size")

LOAD_BIAS = 0x7000_0000_0000


def _ask(*command, **options):
    return subprocess.run(command, capture_output=True, check=True, text=True, **options).stdout


def _code_segments(binary):
    pattern = r"LOAD +(0x\w+) (0x\w+) 0x\w+ (0x\w+) 0x\w+ R.E"
    return [[int(n, 16) for n in row] for row in re.findall(pattern, _ask("readelf", "-lW", binary))]


def symbols(binary):
    """The code symbols, by mangled name."""
    rows = re.findall(r"^(\w+) (?:(\w+) )?[TtWi] (.*)", _ask("nm", "-S", binary), flags=re.M)
    return {name: Symbol(int(start, 16), int(size or "0", 16)) for start, size, name in rows}


def in_functions(binary, step=1):
    """Every `step`th address of each function."""
    return sorted({at for start, size in symbols(binary).values() for at in range(start, start + size, step)})


def ours(binary, addresses, folder, *flags):
    """{address: its places, the innermost first}, from a made-up recording with a sample at each."""
    data = perfdata.Builder()
    data.comm(1, 1, "program", time=1)
    for offset, start, size in _code_segments(binary):
        data.map(1, LOAD_BIAS + start, size, str(binary), time=2, offset=offset)
    for number, address in enumerate(addresses):
        data.sample(1, 1, time=10 + number, ip=LOAD_BIAS + address)
    profile = cli.export(data.write(folder), folder, "--sysroot", "/", *flags)
    return {address: [Place(frame.function, frame.file, max(frame.line, 0)) for frame in sample.frames]
            for address, sample in zip(addresses, profile.samples, strict=True)}


def llvms(binary, addresses):
    """The same from llvm-symbolizer, with mangled names."""
    text = _ask("llvm-symbolizer", "--output-style=JSON", "--no-demangle", f"--obj={binary}",
                input="".join(f"{address:#x}\n" for address in addresses))
    return {address: [Place(row["FunctionName"], row["FileName"], row["Line"]) for row in json.loads(line)["Symbol"]]
            for address, line in zip(addresses, text.splitlines(), strict=True)}
