"""Where binaries and their debug files are found, and what is said when they are not."""

import os
import shutil

import pytest

from support import cli, perfdata, plain
from support.plain import NAMELESS, REAL, WHOLE, look
from support.recorded import place_by_id, sh

ELSEWHERE = "/opt/vendor/bin/plain"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return plain.build(tmp_path_factory.mktemp("plain") / "plain")


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """Another program, with the very same layout."""
    return plain.build(tmp_path_factory.mktemp("plain") / "plain", "-DWORK=wrong")


@pytest.fixture
def program(original, tmp_path):
    return put(original, tmp_path / "bin/plain")


def put(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)
    return target


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        pytest.skip(f"{missing[0]} is not installed")


@pytest.mark.parametrize("has_id", [True, False], ids=["build id", "no build id"])
@pytest.mark.parametrize("flag", ["--appPath", "--app-path", "--extraLibPaths", "--extra-lib-paths"])
def test_a_binary_is_found_by_name_below_a_folder(flag, has_id, program, tmp_path):
    recording = plain.record(program, tmp_path, ELSEWHERE, has_id, inode=12345)
    assert look(recording)[:2] == (NAMELESS, ["binary-not-found"])
    (tmp_path / "empty").mkdir()
    result = look(recording, flag, f"{tmp_path}/empty::{tmp_path}")
    assert result[:2] == (WHOLE, [])
    assert result.origin == {"path": ELSEWHERE, "code_file": str(program), "names_file": str(program)}
    assert look(recording, flag, "bin", flag, "empty", cwd=tmp_path) == result


def test_of_several_namesakes_the_build_id_picks_one(program, other, tmp_path):
    recording = plain.record(program, tmp_path, ELSEWHERE)
    put(other, tmp_path / "a/plain")
    assert look(recording, "--appPath", tmp_path)[:2] == (WHOLE, [])
    result = look(recording, "--appPath", tmp_path / "a")
    assert result[:2] == (NAMELESS, ["binary-changed"]) and f"{tmp_path}/a/plain" in result.messages


def test_without_a_build_id_the_most_similar_path_wins_and_a_tie_is_refused(program, other, tmp_path):
    put(other, tmp_path / "a/plain")
    recording = plain.record(program, tmp_path, ELSEWHERE, has_id=False, inode=12345)
    assert look(recording, "--appPath", tmp_path).stack == WHOLE
    put(other, tmp_path / "a/bin/plain")
    result = look(recording, "--appPath", tmp_path)
    assert result.stack == NAMELESS and "Several files could be" in result.messages


@pytest.mark.parametrize("flag", ["--appPath", "--sysroot"])
def test_a_copy_that_nothing_can_check_is_doubted_if_newer_and_refused_if_of_another_size(flag, program, tmp_path):
    recording = plain.record(program, tmp_path, ELSEWHERE, has_id=False, inode=12345)
    copy = put(program, tmp_path / f"root{ELSEWHERE}")
    os.utime(copy, (0, recording.stat().st_mtime + 60))
    result = look(recording, flag, tmp_path / "root")
    assert result[:2] == (WHOLE, ["binary-unverified"]) and "newer than the recording" in result.messages

    plain.build(copy, "-DWORK=wrong -falign-functions=4096")
    result = look(recording, flag, tmp_path / "root")
    assert result[:2] == (NAMELESS, ["binary-changed"]) and "another size" in result.messages


@pytest.mark.parametrize("has_id", [True, False], ids=["build id", "inode"])
def test_a_renamed_binary_is_found_if_the_flag_names_the_file_itself(has_id, program, other, tmp_path):
    recording = plain.record(program, tmp_path, has_id=has_id, inode=program.stat().st_ino)
    kept = program.rename(tmp_path / "kept")
    assert look(recording, "--appPath", put(other, tmp_path / "other"))[:2] == (NAMELESS, ["binary-not-found"])
    assert look(recording, "--appPath", kept)[:2] == (WHOLE, [])


def test_a_file_that_was_overwritten_with_an_old_date_is_doubted_or_refused(program, other, tmp_path):
    recording = plain.record(program, tmp_path, has_id=False, inode=program.stat().st_ino)
    assert look(recording)[:2] == (WHOLE, [])
    while put(other, program).stat().st_ctime_ns <= recording.stat().st_mtime_ns:
        pass
    assert look(recording).causes == ["binary-unverified"]
    shutil.copy(plain.build(tmp_path / "large", "-falign-functions=4096"), program)
    shutil.copystat(other, program)
    assert look(recording)[:2] == (NAMELESS, ["binary-changed"])


def test_an_absolute_link_in_a_sysroot_stays_inside_it(program, other, tmp_path):
    put(program, tmp_path / f"root{other}")
    (tmp_path / "root/opt/vendor").mkdir(parents=True)
    (tmp_path / "root/opt/vendor/bin").symlink_to(other.parent)
    recording = plain.record(program, tmp_path, ELSEWHERE, has_id=False)
    assert look(recording, "--symfs", tmp_path / "root").stack == WHOLE


def test_a_deleted_binary_is_found_only_by_its_build_id(program, other, tmp_path):
    assert look(plain.record(program, tmp_path, f"{program} (deleted)"))[:2] == (WHOLE, [])
    recording = plain.record(program, tmp_path, f"{program} (deleted)", has_id=False, inode=program.stat().st_ino)
    for flags in ([], ["--sysroot", "/"], ["--appPath", tmp_path]):
        assert look(recording, *flags)[:2] == (NAMELESS, ["binary-changed"])


def test_a_binary_is_found_by_build_id_in_a_debug_folder(program, tmp_path):
    recording = plain.record(program, tmp_path)
    place_by_id(tmp_path / "debug", program, suffix="")
    assert look(recording, "--debugPaths", tmp_path / "debug")[:2] == (WHOLE, [])


@pytest.mark.parametrize("split", ["objcopy --only-keep-debug plain symbols", "eu-strip -f symbols plain"])
def test_a_debug_file_alone_gives_the_names(split, program, tmp_path):
    recording = plain.record(program, tmp_path)
    sh(f"{split}; rm plain", program.parent)
    found = place_by_id(tmp_path / "debug", program.with_name("symbols"))
    result = look(recording, "--debug-paths", tmp_path / "debug")
    assert result[:2] == (WHOLE, ["binary-not-found"]) and "Only the debug file" in result.messages
    assert (result.origin["code_file"], result.origin["names_file"]) == (None, str(found))


PLACES = {
    "beside": ("bin/symbols.dbg", None),
    "in .debug": ("bin/.debug/symbols.dbg", None),
    "in a debug folder": ("debug/symbols.dbg", "--debugPaths"),
    "deep in a debug folder": ("debug/a/b/symbols.dbg", "--debugPaths"),
    "among the binaries": ("debug/symbols.dbg", "--extraLibPaths"),
}


@pytest.mark.parametrize("has_id", [True, False], ids=["build id", "checksum"])
@pytest.mark.parametrize("place", PLACES)
def test_a_debug_link_is_followed_and_checked(place, has_id, other, tmp_path):
    program = plain.build(tmp_path / "bin/plain", "" if has_id else "-Wl,--build-id=none")
    whole = put(program, tmp_path / "whole")
    sh("objcopy --only-keep-debug plain symbols.dbg; strip plain; objcopy --add-gnu-debuglink=symbols.dbg plain",
       program.parent)
    recording = plain.record(whole, tmp_path, program, has_id, inode=program.stat().st_ino)
    target, flag = PLACES[place]
    (tmp_path / target).parent.mkdir(parents=True, exist_ok=True)
    program.with_name("symbols.dbg").rename(tmp_path / target)
    flags = [flag, tmp_path / "debug"] if flag else []

    result = look(recording, *flags)
    assert result[:2] == (WHOLE, []) and result.origin["names_file"] == str(tmp_path / target)
    shutil.copy(other, tmp_path / target)
    result = look(recording, *flags)
    assert result[:2] == (NAMELESS, ["no-symbols"]) and f"{tmp_path / target} is of another build" in result.messages


def test_a_debug_file_of_any_name_is_found_if_the_flag_names_the_file_itself(program, other, tmp_path):
    recording = plain.record(program, tmp_path)
    sh("objcopy --only-keep-debug bin/plain symbols; strip bin/plain", tmp_path)
    assert look(recording, "--debugPaths", tmp_path / "symbols")[:2] == (WHOLE, [])
    assert "is stripped; install" in look(recording, "--debugPaths", put(other, tmp_path / "unrelated")).messages


@pytest.mark.parametrize("damage, words", [("strip -x -g plain", "--debugPaths"),
                                           ("truncate -s 9000 plain", "is cut short")])
def test_a_binary_that_lost_symbols_gets_a_true_reason_and_a_remedy(damage, words, program, tmp_path):
    sh("objcopy -L work plain", program.parent)
    recording = plain.record(program, tmp_path)
    sh(damage, program.parent)
    result = look(recording)
    assert (result.stack[0], result.causes) == (None, ["no-symbols"]) and words in result.messages


def test_the_sysroots_debug_folder_is_searched_by_the_recorded_path(program, tmp_path):
    recording = plain.record(program, tmp_path, ELSEWHERE)
    put(program, tmp_path / f"root/usr/lib/debug{ELSEWHERE}.debug")
    sh(f"strip {put(program, tmp_path / f'root{ELSEWHERE}')}", tmp_path)
    assert look(recording, "--sysroot", tmp_path / "root")[:2] == (WHOLE, [])


def test_an_unstripped_copy_serves_a_stripped_binary(program, tmp_path):
    recording = plain.record(program, tmp_path)
    put(program, tmp_path / "build/plain")
    sh("strip plain", program.parent)
    assert look(recording, "--appPath", tmp_path / "build")[:2] == (WHOLE, [])


def test_minidebuginfo_names_functions(program, tmp_path):
    need("xz")
    recording = plain.record(program, tmp_path)
    sh("objcopy --only-keep-debug plain mini; objcopy -S -K work -K outer mini; xz mini; strip plain", program.parent)
    assert look(recording).stack == NAMELESS
    sh("objcopy --add-section .gnu_debugdata=mini.xz plain", program.parent)
    assert look(recording)[:2] == (REAL, [])

    packed = program.with_name("mini.xz").read_bytes()
    program.with_name("mini.xz").write_bytes(packed[:60])
    sh("objcopy --update-section .gnu_debugdata=mini.xz plain", program.parent)
    assert look(recording)[:2] == (NAMELESS, ["no-symbols"])


@pytest.mark.parametrize("flags", ["", "--relative", "--dwarf-5"])
def test_the_shared_file_of_dwz_is_found_and_checked(flags, program, other, tmp_path):
    need("dwz")
    recording = plain.record(program, tmp_path)
    common = tmp_path / "shared/common.debug"
    common.parent.mkdir()
    sh(f"cp plain twin; dwz {flags} -m {common} plain twin", program.parent)
    assert b"middle" not in program.read_bytes()
    assert look(recording)[:2] == (WHOLE, [])

    put(common, tmp_path / "debug/.dwz/common.debug")
    sh(f"cp {other} a; cp {other} b; dwz {flags} -m {common} a b", tmp_path)
    result = look(recording)
    assert result[:2] == (REAL, ["debug-info-missing"]) and "common.debug" in result.messages
    renamed = put(tmp_path / "debug/.dwz/common.debug", tmp_path / "renamed")
    assert look(recording, "--debugPaths", renamed)[:2] == (WHOLE, [])
    assert look(recording, "--debugPaths", tmp_path / "debug")[:2] == (WHOLE, [])


@pytest.mark.parametrize("method", ["zlib", "zstd"])
@pytest.mark.parametrize("field, value", [(0, 99), (8, 1), (8, 2**32 - 1), (12, 2**31), (24, 0)],
                         ids=["method", "small size", "large size", "absurd size", "content"])
def test_a_section_that_cannot_be_inflated_is_missed_aloud(method, field, value, program, tmp_path):
    if method not in sh("objcopy --help", tmp_path):
        pytest.skip(f"this objcopy lacks {method}")
    recording = plain.record(program, tmp_path)
    sh(f"objcopy --compress-debug-sections={method} plain", program.parent)
    assert look(recording)[:2] == (WHOLE, [])
    start = int(sh("readelf -SW plain", program.parent).split(".debug_abbrev")[1].split()[2], 16)
    with open(program, "r+b") as file:
        file.seek(start + field)
        file.write(value.to_bytes(4, "little"))
    assert look(recording)[:2] == (REAL, ["debug-info-missing"])


@pytest.mark.parametrize("version", [4, 5])
def test_split_units_are_found_beside_a_moved_binary_or_missed_aloud(version, tmp_path):
    program = plain.build(tmp_path / "build/plain", f"-gdwarf-{version} -gsplit-dwarf -dumpdir ./")
    recording = plain.record(program, tmp_path)
    (tmp_path / "build").rename(tmp_path / "moved")
    assert look(recording, "--appPath", tmp_path / "moved")[:2] == (WHOLE, [])
    sh("rm moved/*.dwo", tmp_path)
    assert look(recording, "--appPath", tmp_path / "moved")[:2] == (REAL, ["debug-info-missing"])


def test_source_paths_say_where_the_sources_are_now(tmp_path):
    program = plain.build(tmp_path / "plain", f"-ffile-prefix-map={cli.ROOT}=/build/x")
    recording = plain.record(program, tmp_path)
    put(plain.SOURCE, tmp_path / "src/plain.c")
    moved = put(plain.SOURCE, tmp_path / "src/cli/plain.c")
    assert {f.file for f in cli.export(recording, tmp_path).samples[0].frames} == {"/build/x/tests/cli/plain.c"}
    for flag in ("--sourcePaths", "--source-paths"):
        (sample,) = cli.export(recording, tmp_path, flag, tmp_path / "src").samples
        assert {f.file for f in sample.frames} == {str(moved)}


def test_a_broken_archive_beside_the_recording_is_named(program, tmp_path):
    recording = plain.record(program, tmp_path, ELSEWHERE)
    sh(f"tar cjf whole {program} 2>/dev/null; head -c 500 whole > {recording}.tar.bz2", tmp_path)
    assert f"{recording}.tar.bz2 could not be unpacked" in look(recording).messages
    assert "holds no build-id cache" in look(recording, "--buildid-dir", tmp_path / "whole").messages


def test_mistyped_paths_are_pointed_out(program, tmp_path):
    recording = plain.record(program, tmp_path)
    for flag in ("--sysroot", "--buildid-dir", "--kallsyms", "--vmlinux"):
        assert "“nowhere” does not exist" in cli.refuse("report", recording, flag, "nowhere", status=2)
    assert "is not a folder" in cli.refuse("report", recording, "--sysroot", program, status=2)
    assert "--appPath: “nowhere” does not exist" in cli.run("report", recording, "--appPath", "/usr:nowhere").stderr


def test_the_body_behind_a_vdso_entry_gets_its_name(tmp_path):
    (tmp_path / "vdso.c").write_text("""
        static volatile int sink;
        __attribute__ ((noipa)) static int body (int x) { return sink * x; }
        __attribute__ ((noipa)) static int helper (int x) { return sink + x; }
        int __vdso_clock_gettime (int x) { return body (x); }
        int __vdso_time (int x) { return helper (x) + 1; }""")
    symbols = sh("gcc -O2 -fno-toplevel-reorder -shared -fPIC -nostdlib vdso.c -o vdso; nm vdso; strip vdso", tmp_path)
    place = {name: int(address, 16) for address, _, name in map(str.split, symbols.splitlines())}
    data = perfdata.Builder()
    data.map(7, plain.BASE, 0x2000, "[vdso]", build_id=bytes.fromhex(plain.build_id(tmp_path / "vdso")))
    data.sample(7, 7, 1, plain.BASE + place["body"] + 2)
    data.sample(7, 7, 2, plain.BASE + place["helper"] + 2)
    place_by_id(tmp_path / "cache", tmp_path / "vdso", suffix="")
    assert [sample["stack"] for sample in cli.samples(data.write(tmp_path), "--buildid-dir", tmp_path / "cache")] == [
        ["__vdso_clock_gettime"], [None]]
