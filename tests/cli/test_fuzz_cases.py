"""The fuzz targets, on their seeds and on each input that once broke something."""

import subprocess

import pytest

from support import cli, seeds


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("seeds")
    seeds.write(path)
    return path


@pytest.mark.parametrize("target", seeds.TARGETS)
def test_a_target_survives_its_cases(target, folder):
    cases = sorted([*(folder / target).iterdir(), *(cli.ROOT / "tests/fuzz/cases" / target).glob("*")])
    if not cases:
        pytest.skip("clang and lld are needed for the seeds")
    result = subprocess.run([cli.BUILD / "tests/fuzz/fuzz", *cases], env=seeds.get_environment(folder, target),
                            capture_output=True, text=True, errors="replace", timeout=120)
    assert result.returncode == 0, result.stdout[-200:] + result.stderr
    assert result.stdout.splitlines() == list(map(str, cases))


def test_the_seeds_are_sound_recordings(folder):
    for path in [*(folder / "perf-data").iterdir(), *(folder / "perfparser").iterdir()]:
        assert cli.ask("threads", path, "--strict")["threads"]
