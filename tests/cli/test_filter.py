"""Each flag keeps exactly the samples that one would pick from `perf script`'s listing."""

import random

import pytest

from support import cli, perf, perfdata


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
    check(["--tid", f"{pid}\n{tid} {tid}"], lambda s: s.tid in (pid, tid))


def test_an_event_of_one_pmu_needs_no_modifiers(tmp_path):
    names = ["cpu_core/cycles:Pu/", "cpu_atom/cycles:Pu/", "cpu_core/instructions,period=9/k"]
    data = perfdata.Builder([perfdata.Event(name, type=0, config=n) for n, name in enumerate(names)])
    for n in range(len(names)):
        data.sample(7, 7, 1 + n, event=n)
    recording = data.write(tmp_path)
    for item, expected in (("cpu_core/cycles/", names[:1]), ("cpu_atom/cycles/Pu", names[1:2]), ("cycles", names[:2]),
                           ("cpu_core/instructions/", names[2:]), ("cpu_core/cycles/k", [])):
        assert [sample["event"] for sample in cli.samples(recording, "--event", item)] == expected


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


def test_children_of_a_real_process(check, listing):
    pid = first(listing, "albums").pid
    check(["--pid", pid, "--with-children", "--exclude-comms", "albums"], lambda s: s.comm != "albums")
    check(["--process", "indexer", "--with-children"], lambda s: s.comm in ("indexer", "face-scan"))


def test_children_are_those_forked_while_the_ancestor_matched_or_before_the_recording(tmp_path):
    data = perfdata.Builder()
    for pid, parent, name in [(1, 0, "init"), (2, 1, "sh"), (3, 1, "make"), (4, 3, "old"), (5, 4, "older")]:
        data.fork(pid, pid, parent, parent)
        data.comm(pid, pid, name)
    for time, pid, parent, name in [(10, 20, 2, "early"), (20, 2, None, "make"), (30, 21, 2, "cc"), (40, 22, 21, "as"),
                                    (50, 2, None, "after"), (60, 23, 2, "late"), (70, 24, 5, "young")]:
        if parent:
            data.fork(pid, pid, parent, parent, time)
        data.comm(pid, pid, name, time + 1, is_exec=True)
        data.sample(pid, pid, time + 2)
    for pid in range(1, 6):
        data.sample(pid, pid, 100)
    recording = data.write(tmp_path)

    def names(*flags):
        return set(cli.report(recording, "comm", "--with-children", *flags))

    assert names("--process", "make") == {"make", "cc", "as", "old", "older", "young"}
    assert names("--pid", 2) == {"make", "after", "early", "cc", "as", "late"}
    assert names("--process", "make", "--exclude-process", "cc,old") == {"make", "as", "older", "young"}
    assert names("--tid", 3) == {"make"}
    assert "does nothing without" in cli.run("report", recording, "--with-children", "--tid", 3).stderr


@pytest.mark.parametrize("text", [
    "--comms=resize-*,albums\n--exclude-comms=resize-2\n",
    "\ufeff# The workers\r\n\r\n  --comms=resize-* # both\r\n--comms=albums\t\r\n--exclude-comms=resize-2",
    "--comms 'resize-*, albums'\r'--exclude-comms=resize-2'\r",
    '--comms = "resize-1"\n# A path like C:\\\n--comms=file://names\n',
    "--filter-file=more\n",
], ids=["plain", "Windows", "pasted", "with a list", "nested"])
def test_a_filter_file_as_people_write_it(text, check, tmp_path):
    (tmp_path / "filter").write_bytes(text.encode())
    (tmp_path / "names").write_text("albums")
    (tmp_path / "more").write_text("--comms=resize-1,albums\n")
    check(["--filter-file", tmp_path / "filter"], lambda s: s.comm in ("resize-1", "albums"))


@pytest.mark.parametrize("text, words", [
    ("\n--comm=a", "filter:2: --comm is not a flag of a filter; the nearest is --comms"),
    ("myApp", "filter:1: “myApp” is not a flag"),
    ("--pid=1 --comms=a", "a line of its own"),
    ("--pid", "needs a value"),
    ("--with-children=no", "takes no value"),
    ("--cpu=3-1", "rising range"),
    ("--time=3,1", "ends before it starts"),
    ("--filter-file=filter", "in a circle"),
    ("--pid=file://filter", "filter:1: “--pid=file://filter” is not an id"),
])
def test_a_mistake_in_a_filter_file_is_named_with_its_line(text, words, tmp_path):
    (tmp_path / "filter").write_text(text)
    assert words in cli.refuse("threads", cli.EXAMPLE, "--filter-file", tmp_path / "filter", status=2)


def test_an_empty_filter_file_is_pointed_out(tmp_path):
    (tmp_path / "filter").touch()
    assert "drops nothing" in cli.run("threads", cli.EXAMPLE, "--filter-file", tmp_path / "filter").stderr


def test_a_long_list_of_ids_as_pgrep_writes_it(check, listing, tmp_path):
    pid = first(listing, "indexer").pid
    (tmp_path / "ids").write_text(" ".join(map(str, range(5000000, 5020000))) + f"\n1,{pid}\n")
    check(["--pid", f"file://{tmp_path}/ids"], lambda s: s.pid == pid)


@pytest.mark.parametrize("typed, nearest", [("--proces=a", "--process"), ("--exclude-symbol", "--exclude-symbols"),
                                            ("--dso", "--dsos"), ("--jsno", "--json"), ("--app-paths", "--app-path")])
def test_an_unknown_flag_gets_the_nearest(typed, nearest):
    assert f"the nearest is {nearest}," in cli.refuse("report", cli.EXAMPLE, typed, status=2)


@pytest.mark.parametrize("flag, typed, nearest", [("--process", "galery", "gallery"),
                                                  ("--dsos", "libc.so", "libc.so.6"),
                                                  ("--symbols", "rendr_page", "render_page"),
                                                  ("--stack-symbols", "*walk_albm*", "walk_album")])
def test_a_name_that_matches_nothing_gets_the_nearest(flag, typed, nearest):
    assert f"{flag} {typed}; the nearest are: {nearest}" in cli.refuse("export", cli.EXAMPLE, "-o", "-", flag, typed)
    for flags in ([flag, f"*,{typed}"], [flag.replace("--", "--exclude-"), typed]):
        notices = cli.ask("report", cli.EXAMPLE, *flags)["diagnostics"]
        assert [(notice["cause"], notice["subject"]) for notice in notices if nearest in notice["message"]] == [
            ("filter-unmatched", flags[0])]


def test_a_bad_time_gets_the_files_own_range(fp_recording, listing):
    whole = f"{seconds(listing[0].time).rstrip('0')} to {seconds(listing[-1].time).rstrip('0')}"
    for typed in ("5", "+2,+1", "noon,"):
        assert whole in cli.refuse("report", fp_recording, "--time", typed, status=2)
    assert whole in cli.refuse("export", fp_recording, "-o", "-", "--time", "0,0.5")
    assert whole in cli.run("threads", fp_recording, "--time", "+0,", "--time", "+99,").stderr
