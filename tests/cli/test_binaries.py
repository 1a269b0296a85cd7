"""Finding the right binaries, refusing wrong ones, and unwinding through the awkward parts of them."""

import ctypes
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import cli, perf
from support.recorded import Recorded

TRICKY = Path(__file__).with_name("tricky.c")
IN_OPEN = 0x20


def rebuild(program):
    program.unlink()
    subprocess.run(["gcc", "-O1", "-g", TRICKY, "-o", program], check=True)


@pytest.fixture(scope="module")
def original(compile_program):
    return compile_program(TRICKY, "tricky", "-fno-builtin", "-fomit-frame-pointer")


@pytest.fixture
def program(original, tmp_path):
    return Path(shutil.copy(original, tmp_path))


@pytest.fixture(scope="module")
def tricky(original, tmp_path_factory):
    """On some CPUs, only one in a hundred of the loop's samples lands in its PLT stub."""
    return Recorded(original, tmp_path_factory.mktemp("tricky"), "-F", "9999").export()


def user_frames(sample):
    return [frame for frame in reversed(sample.frames) if not frame.is_kernel]


def own_functions(sample):
    return [frame.function for frame in user_frames(sample) if frame.binary.endswith("/tricky")]


def test_unwinds_out_of_the_vdso(tricky):
    inside = [sample for sample in tricky.samples if sample.frames[0].binary == "[vdso]"]
    if not inside:
        pytest.skip("this machine's clock does not run in the vdso")
    assert all(own_functions(sample) == ["_start", "main", "in_library"] for sample in inside)
    assert "vdso" not in tricky.notices


def test_names_plt_stubs_and_unwinds_out_of_them(tricky):
    inside = [sample for sample in tricky.samples if sample.frames[0].function == "labs@plt"]
    assert inside
    assert all(own_functions(sample) == ["_start", "main", "in_stubs", "labs@plt"] for sample in inside)


def test_unwinds_realigned_stacks_and_signal_frames(tricky):
    stacks = {tuple(own_functions(sample)) for sample in tricky.samples if "spin" in sample.functions}
    assert stacks == {("_start", "main", "realigned", "spin"), ("_start", "main", "interrupted", "on_alarm", "spin")}


@pytest.mark.parametrize("flags", [["-no-pie"], ["-static"], ["-gdwarf-4", "-gz"], ["-gsplit-dwarf"],
                                   ["-fno-asynchronous-unwind-tables"]], ids=" ".join)
def test_other_ways_to_build_give_the_same_stacks_and_lines(flags, compile_program, tmp_path):
    profile = Recorded(compile_program(TRICKY, "tricky", "-fomit-frame-pointer", *flags), tmp_path).export()
    inside = [sample for sample in profile.samples if sample.functions[-2:] == ["realigned", "spin"]]
    lines = TRICKY.read_text().splitlines()
    assert len(inside) > 5
    for sample in inside:
        assert (own_functions(sample)[0], sample.frames[2].function) == ("_start", "main")
        assert sample.frames[2].file == str(TRICKY) and lines[sample.frames[2].line - 1] == "  realigned ();"


def test_a_deleted_binary_comes_from_the_build_id_cache(program, tmp_path):
    recorded = Recorded(program, tmp_path)
    before = recorded.export()
    program.unlink()
    after = recorded.export()
    assert "spin" in recorded.functions(after) and after.samples == before.samples
    assert str(program) not in after.notices

    recorded.cache.rename(tmp_path / "elsewhere")
    assert recorded.export("--buildid-dir", tmp_path / "elsewhere").samples == before.samples


def test_a_missing_binary_is_named_once_with_its_samples(program, tmp_path):
    recorded = Recorded(program, tmp_path, "--no-buildid-cache")
    (tmp_path / f"root{tmp_path}").mkdir(parents=True)
    program.rename(tmp_path / f"root{program}")
    profile = recorded.export()
    n_touched = sum(any(f.binary == str(program) for f in sample.frames) for sample in profile.samples)
    (notice,) = [line for line in profile.notices.splitlines() if str(program) in line]
    assert "not found" in notice and f"({n_touched} samples)" in notice
    assert recorded.functions(profile) == {""}
    assert "spin" in recorded.functions(recorded.export("--sysroot", tmp_path / "root"))


def test_a_rebuilt_binary_gives_way_to_the_cached_one(program, tmp_path):
    recorded = Recorded(program, tmp_path)
    before = recorded.export()
    rebuild(program)
    assert recorded.export().samples == before.samples


@pytest.mark.parametrize("flag, reason", [("--no-buildid-cache", "build id differs"),
                                          ("--no-buildid", "newer than the recording")])
def test_a_rebuilt_binary_is_not_used(flag, reason, program, tmp_path):
    recorded = Recorded(program, tmp_path, flag)
    assert "spin" in recorded.functions(recorded.export())
    rebuild(program)
    profile = recorded.export()
    assert recorded.functions(profile) == {""}
    assert any(str(program) in line and reason in line for line in profile.notices.splitlines())


def test_a_binary_that_was_replaced_during_the_recording_does_not_lend_its_names(program, compile_program, tmp_path):
    newer = compile_program(TRICKY, "newer", "-O1", "-Dspin=new_spin")
    recording = perf.record(tmp_path / "perf.data", [*perf.CLOCK, perf.NO_BPF],
                            ["sh", "-c", f"{program}; cp {newer} {program}.new; mv {program}.new {program}; {program}"])
    report = cli.ask("report", recording, "--comms", "tricky", "--sort", "pid,dso,symbol")
    rows = [row for row in report["events"][0]["rows"] if row["dso"] == "tricky"]
    first, second = sorted({row["pid"] for row in rows})
    assert {row["symbol"] for row in rows if row["pid"] == first} == {None}
    assert "new_spin" in {row["symbol"] for row in rows if row["pid"] == second}
    assert any("replaced during the recording" in notice["message"] for notice in report["diagnostics"])


def test_without_build_ids_an_older_file_in_its_place_is_known_by_its_inode(program, original, tmp_path):
    other = Path(shutil.copy(original, tmp_path / "other"))
    recorded = Recorded(program, tmp_path, "--no-buildid")
    other.rename(program)
    profile = recorded.export()
    assert recorded.functions(profile) == {""} and "inode differs" in profile.notices


def test_a_program_that_was_overwritten_before_its_recording_was_copied_is_not_used(program, tmp_path):
    recorded = Recorded(program, tmp_path, "--no-buildid")
    program.write_bytes(program.read_bytes())
    os.utime(recorded.recording, ns=(0, program.stat().st_mtime_ns))
    assert "(it was replaced after it was loaded)" in recorded.export().notices


def test_a_debug_file_is_found_by_build_id(program, tmp_path):
    subprocess.run(["objcopy", "--only-keep-debug", program, tmp_path / "symbols"], check=True)
    subprocess.run(["strip", program], check=True)
    recorded = Recorded(program, tmp_path)
    stripped = recorded.export()
    assert "spin" not in recorded.functions(stripped) and f"{program} is stripped" in stripped.notices

    build_id = stripped.features["build_ids"][str(program)]
    (tmp_path / "debug/.build-id" / build_id[:2]).mkdir(parents=True)
    (tmp_path / "symbols").rename(tmp_path / "debug/.build-id" / build_id[:2] / f"{build_id[2:]}.debug")
    profile = recorded.export("--debugPaths", tmp_path / "debug")
    assert any(s.frames[0].function == "spin" and s.frames[0].file == str(TRICKY) for s in profile.samples)
    assert str(program) not in profile.notices


def test_the_systems_debug_files_are_used(tricky):
    build_id = next(value for path, value in tricky.features["build_ids"].items() if "/libc.so" in path)
    if not Path(f"/usr/lib/debug/.build-id/{build_id[:2]}/{build_id[2:]}.debug").exists():
        pytest.skip("the C library's debug file is not installed")
    callers = {user_frames(sample)[2][:3] for sample in tricky.samples if "spin" in sample.functions}
    assert [(name, Path(file).name) for name, _, file in callers] == [
        ("__libc_start_call_main", "libc_start_call_main.h")]


def test_the_kernel_is_relocated_to_the_given_symbols(fp_recording, tmp_path):
    lines = [line.split(maxsplit=1) for line in Path("/proc/kallsyms").read_text().splitlines()]
    if not any(int(address, 16) for address, _ in lines):
        pytest.skip("the kernel hides its addresses")
    (tmp_path / "moved").write_text("".join(f"{int(at, 16) - 0x200000:x} {rest}\r\n" for at, rest in lines
                                            if int(at, 16) > 0x200000))
    (tmp_path / "hidden").write_text("".join(f"{0:016x} {rest}\n" for _, rest in lines))

    def kernel_names(profile):
        return [f.function for s in profile.samples for f in s.frames if f.binary == "[kernel.kallsyms]"]

    expected = kernel_names(cli.export(fp_recording, tmp_path))
    assert "do_syscall_64" in expected
    assert kernel_names(cli.export(fp_recording, tmp_path, "--kallsyms", tmp_path / "moved")) == expected
    hidden = cli.export(fp_recording, tmp_path, "--kallsyms", tmp_path / "hidden")
    assert set(kernel_names(hidden)) == {""} and "holds no kernel addresses" in hidden.notices


def test_a_dropped_process_opens_no_binary(dwarf_recording, tmp_path):
    backup = next(f.binary for s in perf.stacks(dwarf_recording) for f in s.frames if f.binary.endswith("/backup"))
    libc = ctypes.CDLL(None)

    def opens_backup(*arguments):
        with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
            assert libc.inotify_add_watch(events.fileno(), os.path.dirname(backup).encode(), IN_OPEN) >= 0
            cli.run(*arguments, dwarf_recording)
            return b"backup" in (events.read(65536) or b"")

    assert opens_backup("export", "-o", tmp_path / "all")
    assert not opens_backup("export", "-o", tmp_path / "some", "--exclude-process", "backup")
    assert not opens_backup("threads")
