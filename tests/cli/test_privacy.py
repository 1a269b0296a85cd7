"""What must not be in an export of any format, by a search of its bytes."""

import gzip
import socket
import subprocess
from pathlib import Path

import pytest

from support import cli, perfdata, plain
from support.recorded import sh

SUFFIXES = [".perfparser", ".data", ".folded", ".pb.gz", ".svg", ".db"]


def export(recording, folder, suffix, *flags):
    path = folder / f"out{suffix}"
    cli.run("export", recording, "-o", path, *flags)
    return gzip.decompress(path.read_bytes()) if suffix == ".pb.gz" else path.read_bytes()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_other_processes_threads_and_functions_are_left_out(suffix, fp_recording, tmp_path):
    others = [b"indexer", b"exif-probe", b"backup", b"face-scan", b"resize-1", b"starting", b"watchdog"]
    functions = [] if suffix == ".data" else [b"render_page", b"inverse_dct", b"read_exif_tags"]
    whole = export(fp_recording, tmp_path, suffix)
    assert all(word in whole for word in others[:-1] + functions)
    for flags in (["--comms", "albums"], ["--symbols", "count_photos"]):
        part = export(fp_recording, tmp_path, suffix, *flags)
        assert b"albums" in part and [word for word in others + functions if word in part] == []


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix != ".data"])
def test_anonymize_leaves_no_host_name_command_line_or_folder(suffix, tmp_path):
    folder = tmp_path / "secret dir"
    folder.mkdir()
    (folder / "perf-7.map").write_text("10000 10 JS:*work /home/secret user/app.js:1\n10010 10 A operator/(A, A)\n"
                                       "10020 10 run<(lambda at secret/a.cpp:3:5)>\n10030 10 py file:///secret/b.py\n")
    data = perfdata.Builder()
    data.features[3], data.features[11] = data.string("secret-host"), data.strings(["perf", "--secret-flag"])
    data.map(7, 0x10000, 0x1000, "//anon")
    for n in range(4):
        data.sample(7, 7, n + 1, 0x10000 + 16 * n)
    (folder / "plain.c").write_bytes(plain.SOURCE.read_bytes())
    sh("gcc -O2 -g -fPIE -pie plain.c -o plain", folder)
    recording = plain.record(folder / "plain", folder, data=data)

    assert b"secret" in export(recording, tmp_path, suffix, "--appPath", folder)
    content = export(recording, tmp_path, suffix, "--appPath", folder, "--anonymize")
    assert b"secret" not in content and b"/tmp/" not in content
    assert all(name in content for name in (b"JS:*work app.js:1", b"operator/", b"lambda at a.cpp", b"b.py", b"outer"))


def test_anonymize_changes_nothing_else(fp_recording, tmp_path):
    def outline(profile):
        return [(s.time, s.comm, [(f.function, Path(f.binary).name, Path(f.file).name, f.line) for f in s.frames])
                for s in profile.samples]

    whole, anonymous = cli.export(fp_recording, tmp_path), cli.export(fp_recording, tmp_path, "--anonymize")
    assert outline(anonymous) == outline(whole)
    assert not any("/" in f.binary + f.file for s in anonymous.samples for f in s.frames)
    assert cli.ask("info", whole.path)["hostname"] == socket.gethostname()
    assert not {"hostname", "cmdline"} & {key for key, value in cli.ask("info", anonymous.path).items() if value}
    assert "stack dumps" in cli.refuse("export", fp_recording, "-o", tmp_path / "x.data", "--anonymize", status=2)


@pytest.mark.parametrize("suffix", [".perfparser", ".folded"])
def test_compression_changes_nothing_but_the_size(suffix, dwarf_recording, tmp_path):
    whole = export(dwarf_recording, tmp_path, suffix)
    packed = export(dwarf_recording, tmp_path, suffix + ".zst")
    assert len(packed) < len(whole) / 2 and export(dwarf_recording, tmp_path, suffix, "--compress") == packed
    assert subprocess.run(["zstd", "-dc"], input=packed, capture_output=True, check=True).stdout == whole


@pytest.mark.parametrize("flags, words", [
    (["-o", "x.svg.zst"], "can be compressed"), (["-o", "x.db", "--compress"], "can be compressed"),
    (["-o", "x", "--format", "sqlit"], "the nearest is sqlite"),
    (["-o", "x", "--hotspot-version", "2"], "1.3, 1.4 or 1.5"),
    (["-o", "x.svg", "--hotspot-version", "1.3"], "is for perfparser")])
def test_options_that_do_not_go_together(flags, words, tmp_path):
    assert words in cli.refuse("export", cli.EXAMPLE, *flags, status=2, cwd=tmp_path)
    assert not list(tmp_path.iterdir())
