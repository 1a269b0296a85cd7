"""Exports of real recordings, against perf's answers and the way that the demo is written."""

import re
import subprocess
from collections import Counter

import pytest

from support import cli, perf

SOURCE = cli.ROOT / "tests/demo/demo.cpp"
LAYOUTS = {
    "compressed": [*perf.DWARF, "-z"],
    "two-events": ["-e", "cpu-clock", "-e", "page-faults", "-F", "999", "-g"],
    "fixed-period": ["-e", "task-clock", "-c", "1000000"],
    "leader-sampling": ["-e", "{cpu-clock,page-faults}:S", "-F", "999", "-g"],
    "build-ids-in-maps": [*perf.DWARF, "--buildid-mmap"],
}


def rows(profile):
    return Counter((s.comm, s.pid, s.tid, s.time, cost, event) for s in profile.samples
                   for event, cost in s.costs.items())


def perf_rows(recording):
    return Counter(sample[:6] for sample in perf.samples(recording))


def user_functions(sample):
    return [frame.function for frame in reversed(sample.frames) if not frame.is_kernel]


def stacks_through(profile, function):
    found = [sample for sample in profile.samples if function in sample.functions]
    assert found, f"no sample is in {function}"
    return found


@pytest.fixture(scope="module", params=["dwarf_recording", "fp_recording"])
def recording(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def whole(recording, tmp_path_factory):
    return cli.export(recording, tmp_path_factory.mktemp("whole"))


def test_has_the_samples_periods_and_names_of_perf_script(recording, whole):
    assert len(whole.samples) > 200
    assert rows(whole) == perf_rows(recording)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_other_ways_to_record_give_perfs_samples_too(layout, gallery, tmp_path):
    recording = perf.record(tmp_path / "perf.data", LAYOUTS[layout], [gallery, 0.3])
    profile = cli.export(recording, tmp_path)
    assert rows(profile) == perf_rows(recording)
    assert stacks_through(profile, "render_page()")


def test_a_pipe_reads_the_same_from_a_file_and_from_standard_input(gallery, tmp_path):
    perf.require()
    recording = tmp_path / "pipe.data"
    recording.write_bytes(perf.run("record", "-q", perf.NO_BPF, "-o", "-", *perf.DWARF, gallery, 0.3))
    from_file = cli.export(recording, tmp_path)
    with subprocess.Popen(["cat", recording], stdout=subprocess.PIPE) as cat:
        from_input = cli.export("-", tmp_path, stdin=cat.stdout)
    assert rows(from_file) == perf_rows(recording)
    assert stacks_through(from_file, "run_resizer(int)")
    assert from_input.path.read_bytes() == from_file.path.read_bytes()


def test_stacks_are_those_that_the_demo_is_written_with(whole):
    for chain in (["main", "serve()", "handle_request()", "http::parse_headers()"],
                  ["main", "serve()", "handle_request()", "render_page()", "escape_html()"],
                  ["run_resizer(int)", "build_gamma_table()"],
                  ["main", "run_exif_probe()", "read_exif_tags()"]):
        counts = Counter(tuple(user_functions(s)[-len(chain):]) for s in stacks_through(whole, chain[-1]))
        # A frame pointer is not set up in a function's first and last instructions.
        assert counts[tuple(chain)] >= counts.total() - 1


def test_dwarf_stacks_reach_the_root_200_frames_deep(dwarf_recording, tmp_path):
    profile = cli.export(dwarf_recording, tmp_path, "--comms", "albums")
    for sample in stacks_through(profile, "count_photos()"):
        assert user_functions(sample)[-202:] == ["run_albums(int)", *["walk_album(int)"] * 200, "count_photos()"]
        assert "libc.so" in sample.frames[-1].binary
    assert "cut short" not in profile.notices


def test_a_stack_that_outgrows_its_dump_is_reported(gallery, tmp_path):
    recording = perf.record(tmp_path / "perf.data", [*perf.CLOCK, "--call-graph", "dwarf,1024"], [gallery, 0.3, 200])
    profile = cli.export(recording, tmp_path, "--comms", "albums")
    n_cut = int(re.search(r"cut short by the 1024 bytes.*dwarf,4096 \((\d+) samples\)", profile.notices)[1])
    assert len(stacks_through(profile, "count_photos()")) <= n_cut <= len(profile.samples)


def test_machine_frames_are_perfs(recording, whole):
    """Kernel frames by name, and user frames by binary: perf names aliases and PLT stubs in its own way."""
    ours = {(sample.tid, sample.time): sample for sample in whole.samples}
    n_equal = 0
    for theirs in perf.stacks(recording):
        expected = [f.symbol if f.binary == "[kernel.kallsyms]" else f.binary for f in theirs.frames]
        found = [f.function if f.is_kernel else f.binary or "[unknown]"
                 for f in ours[theirs.tid, theirs.time].frames if not f.is_inlined]
        # perf ends an unwound stack with a frame at address -1, and garbage may point into data.
        while expected and (expected[-1].startswith(("[unknown]", "[stack]", "[heap]", "//anon"))):
            expected.pop()
        n_equal += found[:len(expected)] == expected
    assert n_equal >= 0.97 * len(whole.samples)


def test_kernel_frames_come_before_user_frames(whole):
    in_write = [s for s in stacks_through(whole, "write_archive(int)") if s.frames[0].is_kernel]
    in_write += [s for s in whole.samples if s.comm == "backup" and s.frames[0].is_kernel]
    assert any("sys_write" in frame.function for sample in in_write for frame in sample.frames)
    for sample in whole.samples:
        kinds = [frame.is_kernel for frame in sample.frames if frame.binary]
        assert kinds == sorted(kinds, reverse=True)


def test_inlined_frames_files_and_lines_are_those_of_addr2line(whole):
    chains = {}
    for sample in whole.samples:
        chain = []
        for frame in sample.frames:
            chain.append(frame)
            if not frame.is_inlined:
                if frame.binary.endswith(("/gallery", "/indexer")) and chain[0].file:
                    chains[frame.binary, chain[0].address] = chain
                chain = []
    assert sum(len(chain) > 1 for chain in chains.values()) > 5

    for binary in {binary for binary, _ in chains}:
        addresses = [address for path, address in chains if path == binary]
        answer = subprocess.run(["eu-addr2line", "-a", "-i", "-e", binary, *map(hex, addresses)],
                                capture_output=True, text=True, check=True).stdout
        for address, block in zip(addresses, re.split(r"^0x[0-9a-f]+\n", answer, flags=re.M)[1:], strict=True):
            expected = [tuple(line.split(":")[:2]) for line in block.splitlines()]
            ours = [(f.file, str(max(f.line, 0))) for f in chains[binary, address]]
            if len(expected) < len(ours):
                # At a few addresses elfutils misses a frame that binutils and LLVM see. binutils can err in files.
                other = subprocess.check_output(["addr2line", "-i", "-e", binary, hex(address)], text=True)
                assert [line for _, line in ours] == re.findall(r":(\d+)", other)
                ours = ours[:len(expected)]
            assert ours == expected


def test_an_inlined_function_has_its_own_line_and_its_callers(whole):
    lines = SOURCE.read_text().splitlines()
    frames = [f for f in stacks_through(whole, "escape_html()")[0].frames if not f.is_kernel]
    assert (frames[0].file, frames[0].is_inlined, frames[1].is_inlined) == (str(SOURCE), True, False)
    assert "void escape_html()" in lines[frames[0].line - 1]
    assert lines[frames[1].line - 1].strip() == "escape_html();"


def test_every_rename_is_written(whole):
    histories = [[name for name in names if name != "gallery"] for names in whole.renames.values()]
    assert ["starting", "resize-1"] in histories and ["starting", "resize-2"] in histories
    assert {s.comm for s in stacks_through(whole, "build_gamma_table()")} == {"starting"}


def test_one_process_leaves_nothing_of_the_others(recording, whole, tmp_path):
    profile = cli.export(recording, tmp_path, "--process", "indexer")
    assert {sample.comm for sample in profile.samples} == {"indexer", "face-scan"}
    assert len({pid for pid, *_ in profile.lifetimes}) == 1
    for word in (b"exif", b"backup", b"resize-1", b"walk_album", b"albums"):
        assert word in whole.path.read_bytes() and word not in profile.path.read_bytes()
    binaries = {frame.binary for sample in profile.samples for frame in sample.frames}
    assert any(path.endswith("/indexer") for path in profile.features["build_ids"])
    assert set(profile.features["build_ids"]) <= binaries


def test_build_ids_are_the_recorded_ones(recording, whole):
    listed = dict(reversed(line.split(maxsplit=1)) for line in perf.run("buildid-list", "-i", recording)
                  .decode().splitlines())
    assert len(whole.features["build_ids"]) > 3
    assert whole.features["build_ids"].items() <= listed.items()


def test_the_number_of_workers_changes_no_byte(recording, whole, tmp_path):
    for n_jobs in (1, 2, 7):
        assert cli.export(recording, tmp_path, "--jobs", n_jobs).path.read_bytes() == whole.path.read_bytes()


def test_an_export_reads_back_whole(whole, tmp_path):
    again = cli.export(whole.path, tmp_path)
    assert again.samples == whole.samples
    assert again.renames == whole.renames
    assert again.features == whole.features
    assert [lifetime[:2] for lifetime in again.lifetimes] == [lifetime[:2] for lifetime in whole.lifetimes]


def test_filtering_an_export_equals_filtering_the_recording(recording, whole, tmp_path):
    flags = ["--comms", "resize-*,starting", "--time", "10%-70%"]
    assert cli.export(whole.path, tmp_path, *flags).samples == cli.export(recording, tmp_path, *flags).samples


def test_standard_output_gets_just_the_export(recording, whole, tmp_path):
    with open(tmp_path / "out", "wb") as out:
        assert "Wrote" in cli.run("export", "-o", "-", "-i", recording, stdout=out).stderr
    assert (tmp_path / "out").read_bytes() == whole.path.read_bytes()


def test_the_last_line_says_what_was_written(recording, tmp_path):
    n_samples = sum(sample.comm == "exif-probe" for sample in perf.samples(recording))
    n_processes = len({sample.pid for sample in perf.samples(recording) if sample.comm == "exif-probe"})
    result = cli.run("export", "--process=exif-probe", "-o", tmp_path / "out", cwd=recording.parent)
    assert result.stdout.startswith(f"Wrote {n_samples} samples of {n_processes} processes to “{tmp_path}/out”")


def test_the_example_needs_no_binaries(tmp_path):
    profile = cli.export(cli.EXAMPLE, tmp_path, "--process", "gallery")
    assert {"gallery", "starting", "resize-1", "resize-2", "albums"} <= {s.comm for s in profile.samples}
    assert stacks_through(profile, "escape_html")
    assert profile.notices == ""
