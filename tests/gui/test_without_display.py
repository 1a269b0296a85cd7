import os
import shutil
import subprocess

import pytest

from support import cli


@pytest.fixture
def run(program, tmp_path):
    env = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    env["XDG_RUNTIME_DIR"] = str(tmp_path)

    def run_program(*arguments, status=0):
        result = subprocess.run([program, *map(str, arguments)], env=env, cwd=tmp_path, capture_output=True,
                                text=True, timeout=60)
        assert result.returncode == status, result.stderr
        return result

    return run_program


def test_export_to_writes_what_the_command_line_does(run, tmp_path):
    flags = ["--process", "indexer", "--time", "20%-80%"]
    run("--exportTo", "out.perfparser", *flags, cli.EXAMPLE)
    expected = cli.export(cli.EXAMPLE, tmp_path, *flags)
    assert {sample.comm for sample in expected.samples} == {"indexer", "face-scan"}
    assert (tmp_path / "out.perfparser").read_bytes() == expected.path.read_bytes()


def test_export_to_reads_perf_data_unless_told_otherwise(run, tmp_path):
    assert "perf.data" in run("--exportTo", "out.perfparser", status=1).stderr
    shutil.copy(cli.EXAMPLE, tmp_path / "perf.data")
    run("--exportTo", "out.perfparser")
    assert (tmp_path / "out.perfparser").read_bytes() == cli.export(cli.EXAMPLE, tmp_path).path.read_bytes()


@pytest.mark.parametrize("mistake", [[cli.EXAMPLE], ["--pid", "gallery"], ["--no-such-flag"]])
def test_usage_errors_exit_2_and_write_nothing(run, tmp_path, mistake):
    result = run("--exportTo", "out.perfparser", cli.EXAMPLE, *mistake, status=2)
    assert result.stderr.startswith("perfsift: ")
    assert not list(tmp_path.iterdir())


def test_help_and_version(run):
    assert "--exportTo" in run("--help").stdout
    assert run("--version").stdout.startswith("perfsift ")


def test_a_window_says_that_it_needs_a_display(run):
    assert "no display" in run(cli.EXAMPLE, status=1).stderr
