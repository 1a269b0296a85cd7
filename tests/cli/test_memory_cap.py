"""With 2 GiB of address space, ordinary files open, and no size in a file is believed before the bytes are there."""

import re
import resource
import subprocess

import pytest

from support import cli, seeds


@pytest.fixture(scope="module")
def capped():
    """Options that give the program 2 GiB of address space."""
    if re.search(rb"__[at]san_init", cli.PROGRAM.read_bytes()):
        pytest.skip("a sanitizer needs terabytes of address space; the optimised build runs this")
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31)), "timeout": 120}


@pytest.mark.parametrize("n_jobs", [1, 256])
def test_an_ordinary_recording_opens_under_a_cap_on_memory(n_jobs, capped, dwarf_recording, tmp_path):
    assert (cli.export(dwarf_recording, tmp_path, "--jobs", n_jobs, **capped).path.read_bytes()
            == cli.export(dwarf_recording, tmp_path).path.read_bytes())


def test_no_size_is_believed(capped, tmp_path):
    seeds.write(tmp_path)
    (tmp_path / "huge").mkdir()
    for target, name in (("perf-data", "with_chains-file"), ("perf-data", "with_waits-pipe"),
                         ("perfparser", "with_chains-file-1.4"), ("jit", "jitdump-0")):
        whole = (tmp_path / target / name).read_bytes()
        paths = [tmp_path / f"huge/{at}" for at in range(8, len(whole), 4)]
        for path in paths:
            path.write_bytes(whole[:int(path.name)] + b"\x7f\xff\xff\x7f" + whole[int(path.name) + 4:])
        result = subprocess.run([cli.BUILD / "tests/fuzz/fuzz", *paths], env=seeds.get_environment(tmp_path, target),
                                capture_output=True, text=True, **capped)
        assert result.returncode == 0 and len(result.stdout.splitlines()) == len(paths), result.stderr
