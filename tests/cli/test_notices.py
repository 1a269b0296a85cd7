"""How trouble is told: a line for each cause and subject, the costliest first."""

import pytest

from support import cli, perfdata, plain


@pytest.fixture
def many(tmp_path):
    """Binary N is missing, is mapped by two processes, and has N samples in each, twice in each stack."""
    data = perfdata.Builder()
    for pid in (7, 8):
        for n in range(1, 15):
            data.map(pid, n << 16, 0x1000, f"/opt/lib{n}.so", build_id=bytes([pid, n] * 10))
            for _ in range(n):
                data.sample(pid, pid, 10, n << 16, chain=[perfdata.IN_USER, n << 16, (n << 16) + 9])
    return data.write(tmp_path)


def test_ten_lines_have_the_costliest_and_verbose_and_json_have_all(many):
    *lines, rest = cli.run("report", many).stderr.splitlines()
    assert len(lines) == 9 and "5 more notices; --verbose" in rest
    for line, n in zip(lines, range(14, 0, -1)):
        assert f"/opt/lib{n}.so was not found; point --appPath" in line and line.endswith(f"({2 * n} samples)")

    assert cli.run("report", many, "--verbose").stderr.count("was not found") == 14
    assert [(notice["cause"], notice["subject"], notice["samples"])
            for notice in cli.ask("report", many, "--pid", 7)["diagnostics"]] == [
        ("binary-not-found", f"/opt/lib{n}.so", n) for n in range(14, 0, -1)]


def test_unmapped_addresses_are_explained(tmp_path):
    data = perfdata.Builder()
    data.sample(7, 7, 1, 0x10)
    data.sample(7, 7, 2, plain.BASE + 0x1000, chain=[perfdata.IN_USER, plain.BASE + 0x1000, 0x20, 0x30])
    data.sample(7, 7, 3, plain.BASE + 0x1000, chain=[perfdata.IN_USER, plain.BASE + 0x1000, 0x20])
    recording = plain.record(plain.build(tmp_path / "plain"), tmp_path, data=data)
    assert [(notice["message"].split()[0], notice["samples"]) for notice in cli.ask("report", recording)["diagnostics"]
            if notice["cause"] == "address-unmapped"] == [("Callers", 2), ("Sampled", 1)]


def test_the_exec_that_perf_starts_with_is_not_blamed_on_frame_pointers(tmp_path):
    """Its caller is perf's own child, whose maps are in no recording."""
    data, in_kernel = perfdata.Builder(), 0xffffffff81000100
    data.sample(7, 7, 1, in_kernel, mode=perfdata.KERNEL, chain=[perfdata.IN_KERNEL, in_kernel, perfdata.IN_USER, 0x20])
    causes = [notice["cause"] for notice in cli.ask("report", data.write(tmp_path))["diagnostics"]]
    assert causes == ["kernel-hidden"]


def test_unmapped_addresses_point_to_lost_events(tmp_path):
    data = perfdata.Builder()
    data.lost(7, 7, 1, 5)
    data.sample(7, 7, 2, 0x10, chain=[perfdata.IN_USER, 0x10])
    (notice,) = [notice for notice in cli.ask("report", data.write(tmp_path))["diagnostics"]
                 if notice["cause"] == "address-unmapped"]
    assert "among the lost events" in notice["message"]


def test_verbose_says_which_file_gave_the_names(tmp_path):
    program = plain.build(tmp_path / "plain")
    recording = plain.record(program, tmp_path, "/opt/plain")
    assert cli.run("report", recording, "--appPath", tmp_path).stderr == ""
    assert cli.run("report", recording, "--appPath", tmp_path, "-v").stderr == (
        f"perfsift-cli: Names in /opt/plain come from {program}\n")
    assert "binaries" not in cli.ask("report", recording)
