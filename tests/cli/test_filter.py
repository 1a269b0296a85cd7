"""Each flag keeps exactly the samples that one would pick from `perf script`'s listing."""

import random

import pytest

from support import cli, perf


@pytest.fixture(scope="module")
def listing(fp_recording):
    return perf.samples(fp_recording)


@pytest.fixture
def check(fp_recording, listing, tmp_path):
    def compare(flags, keeps):
        expected = [(sample.time, sample.tid) for sample in listing if keeps(sample)]
        assert 0 < len(expected) < len(listing)
        found = cli.export(fp_recording, tmp_path, *flags).samples
        assert sorted((sample.time, sample.tid) for sample in found) == sorted(expected)

    return compare


def first(listing, comm):
    return next(sample for sample in listing if sample.comm == comm)


def seconds(ns):
    return f"{ns // 10**9}.{ns % 10**9:09}"


def test_ids(check, listing):
    pid, tid = first(listing, "indexer").pid, first(listing, "albums").tid
    check(["--pid", pid], lambda s: s.pid == pid)
    check(["--tid", tid], lambda s: s.tid == tid)
    check(["--exclude-pid", pid], lambda s: s.pid != pid)
    check(["--exclude-tid", f"{tid}@1"], lambda s: s.tid != tid)


def test_pid_tid_and_process_are_alternatives(check, listing):
    pid, tid = first(listing, "indexer").pid, first(listing, "albums").tid
    check(["--pid", pid, "--tid", tid, "--process", "backup"],
          lambda s: s.pid == pid or s.tid == tid or s.comm == "backup")


def test_a_process_keeps_all_its_threads_from_its_exec_on(check):
    check(["--process", "indexer"], lambda s: s.comm in ("indexer", "face-scan"))
    check(["--exclude-process", "*dex?r, backup"], lambda s: s.comm not in ("indexer", "face-scan", "backup"))


def test_a_thread_name_counts_at_the_time_of_the_sample(check):
    check(["--comms", "starting"], lambda s: s.comm == "starting")
    check(["--comms", "resize-1", "--comms", "albums"], lambda s: s.comm in ("resize-1", "albums"))
    check(["--exclude-comms", "resize-*"], lambda s: not s.comm.startswith("resize-"))


def test_other_flags_must_all_hold_and_exclusions_win(check, listing):
    pid = first(listing, "albums").pid
    check(["--pid", pid, "--comms", "resize-?,indexer", "--exclude-comms", "resize-2"],
          lambda s: s.comm == "resize-1")


def test_both_ends_of_a_time_range_count_to_the_nanosecond(check, listing):
    start, end = listing[50].time, listing[150].time
    check(["--time", f"{seconds(start)},{seconds(end)}"], lambda s: start <= s.time <= end)
    check(["--time", f"{seconds(start + 1)},{seconds(end - 1)}"], lambda s: start < s.time < end)
    check(["--exclude-time", f"{seconds(start)},{seconds(end)}"], lambda s: not start <= s.time <= end)
    check(["--time", f",{seconds(start)}", "--time", f"{seconds(end)},"], lambda s: not start < s.time < end)


def test_relative_times_go_by_the_whole_file(check, listing):
    start, length = listing[0].time, listing[-1].time - listing[0].time
    check(["--time", "+0.25,+.9", "--comms", "resize-1"],
          lambda s: s.comm == "resize-1" and 250_000_000 <= s.time - start <= 900_000_000)
    check(["--time", "50%-100%"], lambda s: s.time - start >= length // 2)


def test_an_export_stays_inside_its_time_range(fp_recording, listing, tmp_path):
    start, end = listing[len(listing) // 2].time, listing[-20].time
    profile = cli.export(fp_recording, tmp_path, "--time", f"{seconds(start)},{seconds(end)}")
    assert start <= min(profile.times) and max(profile.times) <= end
    assert profile.times == sorted(profile.times)


def test_a_thread_alone_still_names_its_process(fp_recording, listing, tmp_path):
    sample = first(listing, "face-scan")
    profile = cli.export(fp_recording, tmp_path, "--comms", "face-scan")
    assert profile.renames == {(sample.pid, sample.pid): ["indexer"], (sample.pid, sample.tid): ["face-scan"]}


def test_a_list_file_reads_as_windows_saves_it(check, tmp_path):
    (tmp_path / "names").write_bytes("\ufeffalbums\r\n\r\n resize-1 \r\n".encode())
    check(["--comms", f"file://{tmp_path}/names"], lambda s: s.comm in ("albums", "resize-1"))
    (tmp_path / "names").write_text("albums\n", encoding="utf-16")
    assert "not UTF-8" in cli.refuse("threads", "--comms", f"file://{tmp_path}/names", status=2)


@pytest.mark.parametrize("seed", range(5))
def test_a_filter_and_its_opposite_part_the_whole(seed, fp_recording, listing):
    chance = random.Random(seed)
    picked = chance.sample(listing, 2)
    for flag, value in (("pid", f"{picked[0].pid},{picked[1].pid}"), ("tid", picked[0].tid), ("comms", picked[1].comm),
                        ("process", "*e*r"), ("time", ",".join(seconds(t) for t in sorted(s.time for s in picked)))):
        counts = [sum(thread["samples"] for thread in cli.ask("threads", fp_recording, f"--{sense}{flag}={value}")
                      ["threads"]) for sense in ("", "exclude-")]
        assert counts[0] > 0 and sum(counts) == len(listing)
