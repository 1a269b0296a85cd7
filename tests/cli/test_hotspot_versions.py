"""Each dialect of .perfparser, in the independent readers, in hotspot, and read back."""

import json
import shutil
import subprocess

import pytest

from support import cli, perf, perfdata, perfparser

DIALECTS = ["1.3", "1.4", "1.5"]
each_dialect = pytest.mark.parametrize("dialect", DIALECTS)


@pytest.fixture(scope="module")
def exports(dwarf_recording, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dialects")
    return {dialect: cli.export(dwarf_recording, folder, dialect=dialect) for dialect in DIALECTS}


@pytest.fixture
def lossy(tmp_path):
    data = perfdata.Builder()
    data.map(7, 0x1000, 0x1000, "/none/app")
    data.sample(7, 7, 10)
    data.switch(7, 7, 20, is_out=True)
    data.switch(7, 7, 30, is_out=False)
    data.lost(7, 7, 40, count=5)
    data.sample(7, 7, 50)
    return data.write(tmp_path)


@each_dialect
def test_it_holds_the_same_samples(dialect, exports, dwarf_recording):
    profile = exports[dialect]
    assert sorted((s.time, s.tid) for s in profile.samples) == sorted(
        (s.time, s.tid) for s in perf.samples(dwarf_recording))
    assert profile.samples == exports["1.4"].samples and profile.features == exports["1.4"].features
    assert any(frame.is_inlined for sample in profile.samples for frame in sample.frames)


def test_the_default_is_1_4(exports, dwarf_recording, tmp_path):
    assert cli.export(dwarf_recording, tmp_path).path.read_bytes() == exports["1.4"].path.read_bytes()


def test_a_later_hotspot_finds_no_wrong_path_in_1_3(exports):
    assert {symbol.found_path for symbol in exports["1.3"].symbols.values()} == {""}


@each_dialect
def test_waits_and_losses(dialect, lossy, tmp_path):
    profile = cli.export(lossy, tmp_path, dialect=dialect)
    assert perfparser.waits(profile) == [(7, 20, 30)]
    assert profile.losses == [(7, 7, 40, None if dialect == "1.3" else 5)]
    assert cli.export(profile.path, tmp_path, dialect=dialect).losses == profile.losses


@each_dialect
def test_it_reads_back_packed_or_not(dialect, exports, dwarf_recording, tmp_path):
    packed = tmp_path / "packed"
    cli.run("export", dwarf_recording, "-o", packed, "--hotspot-version", dialect, "--compress")
    assert subprocess.check_output(["zstd", "-dc", packed]) == exports[dialect].path.read_bytes()
    for path in (exports[dialect].path, packed):
        assert cli.export(path, tmp_path).samples == exports["1.4"].samples


@each_dialect
def test_parts_have_it_too(dialect, tmp_path):
    cli.run("export", cli.EXAMPLE, "-o", tmp_path, "--split-by", "process", "--hotspot-version", dialect)
    assert sum(len(perfparser.read(path, dialect).samples) for path in tmp_path.iterdir()) == sum(
        cli.report(cli.EXAMPLE, "pid").values())


@each_dialect
def test_the_independent_checker_accepts_it(dialect, shared, exports, lossy, tmp_path):
    for profile in (exports[dialect], cli.export(lossy, tmp_path, dialect=dialect)):
        summary = subprocess.check_output(
            [shared / "tools/perfparser-dump", "--summary", "--strict", "--dialect", dialect, profile.path])
        assert sum(json.loads(summary)["samples_per_tid"].values()) == len(profile.samples)


def test_hotspot_1_3_opens_its_dialect_untrimmed(shared, exports):
    if not all(map(shutil.which, ("hotspot", "Xvfb", "xdotool", "compare"))):
        pytest.skip("hotspot, Xvfb, xdotool or ImageMagick is not installed")
    profile = exports["1.3"]
    subprocess.run([shared / "tools/hotspot-opens", "--samples", str(len(profile.samples)), profile.path], check=True)
