"""Recordings as people send them, and the other things that they drop by mistake."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import subprocess
import tarfile
import zipfile

import pytest

from support import cli, perf
from support.perfdata import Builder


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def tar(files, mode="w"):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(content), 2**32
            archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def zip_of(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build(n_samples=5):
    data = Builder()
    data.comm(7, 7, "app")
    for number in range(n_samples):
        data.sample(7, 7, 10 + number, ip=number * 2654435761 % 2**40)
    return data


PACKERS = {
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "bzip2": bz2.compress,
    "zstd": zstd,
    "tar": lambda data: tar({"notes.txt": b"BZh is how bzip2 starts", "run/capture.bin": data}),
    "tar.gz": lambda data: tar({"./perf.data": data}, "w:gz"),
    "zip": lambda data: zip_of({"__MACOSX/._perf.data": b"\0\5\26\7", "größe/perf.data": data}),
    "zip-of-xz": lambda data: zip_of({"perf.data.old": build(1).as_file(), "perf.data.xz": lzma.compress(data)}),
    "paths-that-lead-out": lambda data: tar({"../../escaped": data, "/tmp/../data.0": b"", "../data.1": b""}),
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Whatever happens, no temporary file stays."""
    folder = tmp_path / "deep/scratch"
    folder.mkdir(parents=True)
    monkeypatch.setenv("TMPDIR", str(folder))
    yield
    assert os.listdir(folder) == [] and os.listdir(folder.parent) == ["scratch"]


def save(folder, content):
    (folder / "dropped").write_bytes(content)
    return folder / "dropped"


@pytest.mark.parametrize("packer", PACKERS)
def test_any_recording_in_any_packing_is_known_by_its_content(packer, tmp_path):
    for content in (build().as_file(), build().as_pipe(), cli.EXAMPLE.read_bytes()):
        expected = cli.report(save(tmp_path, content), "comm")
        path = save(tmp_path, PACKERS[packer](content))
        assert cli.report(path, "comm", "--strict") == expected
        with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
            assert cli.report("-", "comm", stdin=cat.stdout) == expected


def test_a_packed_recording_has_its_stacks(dwarf_recording, tmp_path):
    packed = save(tmp_path, zstd(dwarf_recording.read_bytes()))
    assert cli.export(packed, tmp_path).path.read_bytes() == cli.export(dwarf_recording, tmp_path).path.read_bytes()
    assert "is the recording itself" in cli.refuse("export", packed, "-o", packed)


def test_a_packed_folder_of_parts(tmp_path):
    data = build()
    part, data.records, data.features[24] = b"".join(data.records[1:]), data.records[:1], data.pack("Q", 1)
    files = {"x/perf.data/data.0": part, "x/perf.data/data": data.as_file(), "other/data.1": part}
    assert cli.report(save(tmp_path, tar(files, "w:xz")), "comm", "--strict") == {"app": 5}


def test_the_output_of_perf_archive_brings_the_binaries(gallery, tmp_path, monkeypatch):
    program = shutil.copy(gallery, tmp_path)
    environment = {**os.environ, "HOME": str(tmp_path)}
    recording = perf.record(tmp_path / "perf.data", [*perf.CLOCK, "-g"], [program, 0.3], env=environment)
    expected = cli.report(recording, "dso,symbol")
    if subprocess.run(["perf", "archive"], cwd=tmp_path, env=environment, capture_output=True).returncode != 0:
        pytest.skip("this perf has no archive command")
    binaries = (tmp_path / "perf.data.tar.bz2").read_bytes()
    # The cache's copy is a hard link to the program, so tar stores it as one.
    subprocess.run(["tar", "cf", "linked.tar", "gallery", ".debug", "perf.data"], cwd=tmp_path, check=True)
    for name in ("gallery", "indexer", "backup", "exif-probe"):
        (tmp_path / name).unlink()
    monkeypatch.setenv("HOME", str(tmp_path / "another-machine"))

    assert cli.report(recording, "dso,symbol") == expected
    recording = recording.rename(tmp_path / "alone.data")
    assert cli.report(recording, "dso,symbol", "--buildid-dir", tmp_path / "perf.data.tar.bz2") == expected
    assert ("gallery", "render_page()") in expected.keys() - cli.report(recording, "dso,symbol").keys()
    nested = save(tmp_path, zip_of({"perf.data": recording.read_bytes(), "perf.data.tar.bz2": binaries}))
    assert cli.report(nested, "dso,symbol") == expected
    assert cli.report(tmp_path / "linked.tar", "dso,symbol") == expected
    assert "output of “perf archive”" in cli.refuse("report", tmp_path / "perf.data.tar.bz2")


def test_a_cut_archive_gives_what_it_has_and_says_so(tmp_path):
    packed = gzip.compress(build(50000).as_pipe())
    path = save(tmp_path, packed[:len(packed) // 2])
    report = cli.ask("report", path, "--sort", "comm")
    assert 20000 < report["events"][0]["samples"] < 30000
    assert "does not unpack cleanly" in report["diagnostics"][0]["message"]
    assert "is damaged" in cli.refuse("report", path, "--strict")


@pytest.mark.parametrize("wrap", [bytes, lambda data: tar({"perf.data": data})], ids=["plain", "tar"])
def test_a_flipped_bit_in_gzip_is_damage(wrap, tmp_path):
    packed = bytearray(gzip.compress(wrap(build(5000).as_pipe()), compresslevel=0))
    packed[packed.index(b"app\0")] ^= 1
    assert "incorrect data check" in cli.refuse("report", save(tmp_path, packed), "--strict")


def test_gzip_members_follow_one_another(tmp_path):
    content = build().as_file()
    assert cli.report(save(tmp_path, gzip.compress(content[:99]) + gzip.compress(content[99:])), "comm") == {"app": 5}


def test_a_folder_is_searched(tmp_path):
    assert "holds no perf.data" in cli.refuse("threads", tmp_path)
    for name in ("one/run", "two"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "one/run/perf.data.gz").write_bytes(gzip.compress(build(2).as_file()))
    assert cli.report(tmp_path, "comm") == {"app": 2}
    build().write(tmp_path / "two", "perf.data")
    assert "several recordings" in cli.refuse("threads", tmp_path)
    shutil.copy(cli.EXAMPLE, tmp_path / "perf.data.perfparser")
    assert "gallery" in cli.report(tmp_path, "comm")
    build().write(tmp_path, "perf.data")
    assert cli.report(tmp_path, "comm") == {"app": 5}


def nest(data, depth):
    return nest(zip_of({"inner.zip": data}), depth - 1) if depth else data


REFUSED = {
    "is an ELF file": lambda: cli.PROGRAM.read_bytes()[:9000],
    "is a Sysprof capture": lambda: b"\x5e\x97\xca\xfd\x01" + bytes(300),
    "is a Git LFS pointer": lambda: b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n",
    "is a web page": lambda: b"\n<!DOCTYPE html><html>",
    "is JSON": lambda: gzip.compress(b'{"meta": {"interval": 1}}'),
    "holds folded stacks": lambda: b"app;main;work 12\r\napp;main 3\r\n",
    "holds several recordings (one, two)": lambda: tar({"one": build().as_file(), "two": build().as_pipe()}),
    "holds no perf.data": lambda: zip_of({"a.txt": b"a", "b.txt": b"b"}),
    "is damaged": lambda: b"\x1f\x8b\x08\0" + bytes(6) + b"\xff" * 50,
    "packed more than": lambda: nest(build().as_file(), 6),
}


@pytest.mark.parametrize("words", REFUSED)
def test_other_things_are_refused_by_name(words, tmp_path):
    assert words in cli.refuse("report", save(tmp_path, REFUSED[words]()))


@pytest.mark.parametrize("command", [["script"], ["script", "-G"], ["script", "--header"], ["report", "--stdio"]],
                         ids=" ".join)
def test_perfs_text_is_refused_by_name(command, fp_recording, tmp_path):
    text = perf.run(*command, "-i", fp_recording)
    for content in (text, gzip.compress(text)):
        assert f"text of “perf {command[0]}”; open the perf.data" in cli.refuse("report", save(tmp_path, content))


def test_counts_of_perf_stat_are_told_from_samples(tmp_path):
    perf.require()
    perf.run("stat", "record", "-e", "task-clock", "-o", tmp_path / "stat.data", "true")
    assert "perf stat report" in cli.refuse("export", tmp_path / "stat.data", "-o", tmp_path / "out")
