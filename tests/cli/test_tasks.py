"""What happens to processes, names and maps, in recordings that are built to show it."""

import random

from support import cli
from support.perfdata import IN_KERNEL, IN_USER, KERNEL, SAMPLE_ID_ALL, Builder, Event

KERNEL_TEXT = 0xFFFFFFFF81000000


def names(profile):
    return [sample.comm for sample in profile.samples]


def leaves(profile):
    return [sample.frames[0].binary for sample in profile.samples]


def test_records_take_effect_in_time_order_whatever_the_files(tmp_path):
    data = Builder()
    data.comm(7, 7, "shell", time=5)
    data.map(7, 0x1000, 0x1000, "/none/shell", time=6)
    data.sample(7, 7, 10)
    data.fork(8, 8, 7, 7, time=20)
    data.sample(8, 8, 30)
    data.comm(8, 8, "tool", time=40, is_exec=True)
    data.map(8, 0x1000, 0x1000, "/none/tool", time=50)
    data.sample(8, 8, 60)
    data.sample(7, 7, 70)
    data.exit(8, 8, 80)
    for seed in range(10):
        random.Random(seed).shuffle(data.records)
        profile = cli.export(data.write(tmp_path), tmp_path)
        assert names(profile) == ["shell", "shell", "tool", "shell"]
        assert leaves(profile) == ["/none/shell", "/none/shell", "/none/tool", "/none/shell"]
        assert profile.lifetimes == [[7, 7, 7, 5, None], [8, 8, 7, 20, 80]]


def test_equal_times_keep_the_files_order(tmp_path):
    data = Builder()
    for name in ("one", "two", "three"):
        data.comm(7, 7, name, time=10)
        data.sample(7, 7, 10)
    assert names(cli.export(data.write(tmp_path), tmp_path)) == ["one", "two", "three"]


def test_without_times_on_other_records_the_files_order_counts(tmp_path):
    data = Builder([Event(flags=())])
    data.comm(7, 7, "early")
    data.sample(7, 7, 20)
    data.comm(7, 7, "late")
    data.sample(7, 7, 30)
    assert names(cli.export(data.write(tmp_path), tmp_path)) == ["early", "late"]


def test_a_new_map_cuts_the_old_one_and_a_fork_keeps_its_copy(tmp_path):
    data = Builder()
    data.map(7, 0x1000, 0x3000, "/none/old", offset=0x10000)
    data.fork(8, 8, 7, 7, time=5)
    data.map(7, 0x2000, 0x1000, "/none/new", time=10)
    for time, (pid, ip) in enumerate([(7, 0x1800), (7, 0x2800), (7, 0x3800), (8, 0x2800), (7, 0x4000)], 20):
        data.sample(pid, pid, time, ip)
    assert [(s.frames[0].binary, s.frames[0].address) for s in cli.export(data.write(tmp_path), tmp_path).samples] == [
        ("/none/old", 0x10800), ("/none/new", 0x800), ("/none/old", 0x12800), ("/none/old", 0x11800), ("", 0)]


def test_data_that_is_mapped_over_code_ends_it(tmp_path):
    data = Builder()
    data.map(7, 0x2000, 0x4000, "/none/old")
    data.fork(8, 8, 7, 7, time=5)
    for start, size in ((0x1000, 0x2000), (0x4000, 0x800), (0x6000, 0x1000)):
        data.map(8, start, size, "/none/data", time=10, protection=3)
    for time, ip in enumerate([0x2800, 0x3000, 0x4400, 0x5FFF, 0x6000], 20):
        data.sample(8, 8, time, ip)
    assert leaves(cli.export(data.write(tmp_path), tmp_path)) == ["", "/none/old", "", "/none/old", ""]


def test_the_old_programs_maps_last_only_while_exec_runs(tmp_path):
    data = Builder()
    data.map(-1, KERNEL_TEXT, 0x1000, "[kernel.kallsyms]_text", mode=KERNEL)
    data.map(7, 0x1000, 0x1000, "/none/shell")
    data.comm(7, 7, "tool", time=10, is_exec=True)
    data.map(7, 0x5000, 0x1000, "/none/tool", time=11)
    data.sample(7, 7, 20, KERNEL_TEXT, [IN_KERNEL, KERNEL_TEXT, IN_USER, 0x1800], mode=KERNEL)
    data.sample(7, 7, 30, 0x5000, [IN_USER, 0x5000, 0x1800])
    assert [[frame.binary for frame in s.frames] for s in cli.export(data.write(tmp_path), tmp_path).samples] == [
        ["[kernel.kallsyms]", "/none/shell"], ["/none/tool", ""]]


def test_time_and_not_the_files_order_tells_which_file_replaced_which(tmp_path):
    data = Builder()
    for pid, time, n_samples in ((8, 50, 1), (7, 10, 3)):
        data.map(pid, 0x1000, 0x1000, "/none/app", time=time, inode=pid)
        for _ in range(n_samples):
            data.sample(pid, pid, time + 1)
    notices = cli.ask("report", data.write(tmp_path))["diagnostics"]
    assert [(notice["cause"], notice["samples"]) for notice in notices] == [("binary-changed", 3),
                                                                            ("binary-not-found", 1)]


def test_the_leaf_is_the_sampled_address_when_the_interrupt_came_later(tmp_path):
    data = Builder([Event(precise=2)])
    data.map(-1, KERNEL_TEXT, 0x1000, "[kernel.kallsyms]_text", mode=KERNEL)
    data.map(7, 0x1000, 0x1000, "/none/app")
    data.sample(7, 7, 10, 0x1100, [IN_USER, 0x1108, 0x1501])
    data.sample(7, 7, 20, 0x1100, [IN_KERNEL, KERNEL_TEXT, IN_USER, 0x1108, 0x1501])
    for sample in cli.export(data.write(tmp_path), tmp_path).samples:
        assert [frame.address for frame in sample.frames] == [0x100, 0x500]


def test_a_reused_id_has_lifetimes(tmp_path):
    data = Builder()
    data.comm(1, 1, "init")
    for start, name in ((10, "first"), (50, "second")):
        data.fork(7, 7, 1, 1, time=start)
        data.comm(7, 7, name, time=start + 1, is_exec=True)
        data.sample(7, 7, start + 10)
    path = data.write(tmp_path)
    threads = cli.ask("threads", path, "--pid=7")["threads"]
    assert [(t["comms"], t["pid_lifetime"], t["parent_pid"]) for t in threads] == [
        (["init", "first"], 1, 1), (["init", "second"], 2, 1)]
    assert names(cli.export(path, tmp_path, "--pid", "7@2")) == ["second"]
    assert cli.export(path, tmp_path).lifetimes == [[7, 7, 1, 10, 20], [7, 7, 1, 50, None]]
    assert "7@2" in cli.run("threads", path).stdout


def test_a_long_program_name_matches_from_its_exec_on(tmp_path):
    for event in (Event(), Event(flags=(SAMPLE_ID_ALL,))):
        data = Builder([event])
        data.comm(7, 7, "shell")
        data.map(7, 0x1000, 0x1000, "/none/shell")
        data.sample(7, 7, 5)
        data.comm(7, 7, "a-very-long-pro", time=10, is_exec=event == Event())
        data.sample(7, 7, 15)
        data.map(7, 0x1000, 0x1000, "/none/a-very-long-program-name", time=20)
        data.map(7, 0x3000, 0x1000, "/none/library.so", time=21)
        data.comm(7, 7, "renamed", time=25)
        data.map(7, 0x5000, 0x1000, "/none/plugin.so", time=26)
        data.sample(7, 7, 30)
        path = data.write(tmp_path)
        for name, times in (("a-very-long-program-name", [15, 30]), ("renamed", [30]), ("shell", [5])):
            assert [sample.time for sample in cli.export(path, tmp_path, "--process", name).samples] == times
        cli.refuse("export", path, "--process", "*.so", "-o", tmp_path / "out")


def test_a_rename_is_written_even_if_no_sample_has_it(tmp_path):
    data = Builder()
    data.comm(7, 7, "app")
    data.fork(7, 8, 7, 7, time=10)
    data.comm(7, 8, "starting", time=20)
    data.comm(7, 8, "worker", time=30)
    data.sample(7, 8, 40)
    data.comm(7, 8, "stopping", time=50)
    path = data.write(tmp_path)
    assert cli.export(path, tmp_path).renames == {(7, 7): ["app"], (7, 8): ["starting", "worker", "stopping"]}
    assert cli.export(path, tmp_path, "--comms", "worker").renames == {(7, 7): ["app"], (7, 8): ["worker"]}


def test_nameless_threads_and_samples_after_an_exit_are_as_perf_has_them(tmp_path):
    data = Builder()
    data.sample(0, 0, 10)
    data.sample(7, 9, 20)
    data.comm(7, 9, "named", time=30)
    data.exit(7, 9, 40)
    data.sample(7, 9, 50)
    data.sample(7, -1, 60)
    assert names(cli.export(data.write(tmp_path), tmp_path)) == ["swapper", ":9", "named", ":-1"]


def test_a_thread_far_into_its_exit_lives_only_while_it_is_sampled(tmp_path):
    data = Builder()
    for tid, time in (7, 10), (-1, 60), (-1, 70), (7, 90):
        data.sample(7, tid, time)
    threads = cli.ask("threads", data.write(tmp_path))["threads"]
    assert {row["tid"]: (row["start_ns"], row["end_ns"]) for row in threads} == {7: (None, None), -1: (60, 70)}


def test_a_single_sample_still_spans_some_time(tmp_path):
    data = Builder()
    data.sample(7, 7, 10)
    assert cli.export(data.write(tmp_path), tmp_path).lifetimes == [[7, 7, 7, 10, 11]]


def test_odd_names_stay_text(tmp_path):
    data = Builder()
    for tid, name in enumerate([b"a,b*", b"\x1b[2J\x1f\n\"", b"caf\xc3", "é[1]".encode()], 7):
        data.comm(tid, tid, name)
        data.sample(tid, tid, tid)
    path = data.write(tmp_path)
    assert [t["comm"] for t in cli.ask("threads", path)["threads"]] == ["a,b*", "\x1b[2J\x1f\n\"", "caf\ufffd", "é[1]"]
    assert "\\x1b[2J\\x1f\\x0a" in cli.run("threads", path).stdout
    assert names(cli.export(path, tmp_path, "--comms", r"a\,b\*,?[1]", env={"LC_ALL": "C"})) == ["a,b*", "é[1]"]
    assert names(cli.export(path, tmp_path, "--comms", "é*", env={"LC_ALL": "C"})) == ["é[1]"]
