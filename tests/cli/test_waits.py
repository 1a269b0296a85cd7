"""Time off the CPU, and losses."""

import json
import os
import re
import subprocess
from collections import Counter

import pytest

from support import cli, perf, perfparser
from support import perfdata as pd
from support.perfdata import IN_USER, Builder, Event

OFF_CPU = ["-e", "cpu-clock/freq=999,name='cpu-clock'/", "-e", "sched:sched_switch", "--switch-events", "--sample-cpu"]
CLOCK, SWITCH, WAKING, WAKEUP = range(4)


def pair_up(switches):
    """(tid, start, end, is preempted) from perf's own listing."""
    since, found = {}, []
    for tid, time, is_out, is_preempted, _ in switches:
        if is_out:
            since[tid] = time, is_preempted
        elif tid in since:
            start, was_preempted = since.pop(tid)
            found.append((tid, start, time, was_preempted))
    return found


def listed_waits(recording, *flags):
    return [(wait["tid"], wait["time_ns"], wait["time_ns"] + wait["period"], wait["event"] == "off-cpu:preempted")
            for wait in cli.samples(recording, "--event", "off-cpu", *flags)]


@pytest.fixture(scope="module")
def own(gallery, tmp_path_factory):
    return perf.record(tmp_path_factory.mktemp("own") / "perf.data", [*OFF_CPU, "--call-graph", "dwarf,2048"],
                       [gallery, 0.5])


@pytest.fixture(scope="module")
def machine(gallery, tmp_path_factory):
    return perf.record(tmp_path_factory.mktemp("machine") / "perf.data",
                       [*OFF_CPU, "-e", "sched:sched_waking", "-g", "-a"], [gallery, 0.5])


def test_waits_are_the_switches_of_perf_script(own):
    expected = pair_up(perf.switches(own))
    assert sorted(listed_waits(own)) == sorted(expected)
    for kind, is_preempted in (("blocked", False), ("preempted", True)):
        totals = Counter()
        for tid, start, end, was_preempted in expected:
            totals[tid] += (end - start) * (was_preempted == is_preempted)
        assert cli.report(own, "tid", "--event", f"off-cpu:{kind}", cost="period") == +totals
    assert sum(thread["off_cpu_ns"] for thread in cli.ask("threads", own)["threads"]) == sum(
        end - start for _, start, end, _ in expected)


def test_system_wide_switches_give_the_same_for_a_process(machine):
    tids = {thread["tid"] for thread in cli.ask("threads", machine, "--process", "gallery")["threads"]} - {-1}
    pid = next(s.pid for s in perf.samples(machine) if s.comm == "albums")
    own_tids = {thread["tid"] for thread in cli.ask("threads", machine, "--pid", pid)["threads"]} & tids - {pid}
    assert len(own_tids) == 4
    found = [wait for wait in listed_waits(machine) if wait[0] in own_tids]
    assert sorted(found) == sorted(wait for wait in pair_up(perf.switches(machine)) if wait[0] in own_tids)


def test_a_wait_has_the_stack_that_it_began_in(own):
    waits = cli.samples(own, "--comms", "watchdog", "--event", "off-cpu:blocked")
    in_tick = sum(wait["period"] for wait in waits if "wait_for_tick()" in wait["stack"])
    assert in_tick > 0.4e9 and in_tick > 0.95 * sum(wait["period"] for wait in waits)


def test_tracepoint_fields_are_those_of_perf_script(machine):
    text = perf.run("script", "-i", machine, "-G", "-F", "trace:event,trace").decode(errors="replace")
    expected = re.findall(r"sched_switch: prev_comm=(.*) prev_pid=(\d+) .* next_comm=(.*) next_pid=(\d+)", text)
    fields = [sample["fields"] for sample in cli.samples(machine, "--event", "sched:sched_switch")]
    assert len(fields) > 100
    assert Counter((f["prev_comm"], str(f["prev_pid"]), f["next_comm"], str(f["next_pid"])) for f in fields) == Counter(
        expected)


def test_a_waker_is_the_thread_or_the_interrupt_that_woke(tmp_path):
    perf.require("-e", "sched:sched_waking", "-a")
    recording = perf.record(tmp_path / "perf.data", [*OFF_CPU, "-e", "sched:sched_waking", "-a"],
                            ["sh", "-c", "(sleep 0.3; exec echo hello) | cat"])
    longest = {comm: max(cli.samples(recording, "--event", "off-cpu", "--comms", comm, "--process", comm),
                         key=lambda wait: wait["period"] if "woken_by" in wait else 0) for comm in ("cat", "sleep")}
    assert longest["cat"]["woken_by"]["comm"] == "echo"
    assert longest["sleep"]["woken_by"]["interrupt"]


def test_an_export_carries_the_waits(own, tmp_path):
    profile = cli.export(own, tmp_path)
    assert sorted(perfparser.waits(profile)) == sorted(wait[:3] for wait in pair_up(perf.switches(own)))
    assert len(profile.samples) == len(perf.samples(own))
    again = cli.export(profile.path, tmp_path)
    assert (again.samples, again.switches) == (profile.samples, profile.switches)
    assert not cli.export(own, tmp_path, "--event", "cpu-clock").switches


def test_the_sleepers_waits_are_charged_to_wait_for_work(shared, tmp_path):
    perf.require("-e", "sched:sched_switch")
    subprocess.run([shared / "workloads/record", tmp_path, "app-offcpu"], check=True)
    recording = tmp_path / "app-offcpu.data"
    switches = perf.switches(recording)
    tid = next(tid for tid, *_, comm in switches if comm == "sleeper")
    # A last switch-out has no partner if perf left the end of the file unwritten.
    last = max(end for other, _, end, _ in pair_up(switches) if other == tid)
    expected = sum(end - start for other, start, end, _ in pair_up(switches) if other == tid)
    flags = ["--tid", tid, "--time", f",{last // 10**9}.{last % 10**9:09}"]
    assert cli.report(recording, "tid", "--event", "off-cpu", *flags, cost="period") == {tid: expected}

    def dump(*arguments):
        return subprocess.run([shared / "tools/perfparser-dump", "--strict", *arguments], capture_output=True,
                              text=True, check=True).stdout

    path = cli.export(recording, tmp_path, *flags).path
    assert json.loads(dump("--summary", path))["off_cpu"]["total_ns"] == expected
    lines = dump("--folded", "--cost", "--event", "off-CPU Time", path).splitlines()
    assert sum(int(line.split()[-1]) for line in lines if "wait_for_work" in line) > 0.98 * expected


def build(order="<"):
    traced = {"type": 2, "fields": pd.USUAL_FIELDS | pd.RAW}
    data = Builder([Event(), Event("sched:sched_switch", config=1, **traced),
                    Event("sched:sched_waking", config=2, **traced),
                    Event("sched:sched_wakeup", config=3, **traced)], order=order)
    data.describe_tracepoints({"sched:sched_switch": (1, ["long prev_state;\toffset:8;\tsize:8;\tsigned:1;"]),
                               "sched:sched_waking": (2, ["pid_t pid;\toffset:8;\tsize:4;\tsigned:1;"]),
                               "sched:sched_wakeup": (3, ["pid_t pid;\toffset:8;\tsize:4;\tsigned:1;"])})
    data.map(7, 0x1000, 0x1000, "/none/app")
    for tid, name in ((7, "app"), (8, "worker"), (9, "other")):
        data.comm(7, tid, name)
    return data


def leave(data, tid, time, ip=None, state=1, **options):
    if ip:
        data.sample(7, tid, time - 1, ip, [IN_USER, ip], event=SWITCH, raw=data.pack("HBxiq", 1, 0, tid, state))
    data.switch(7, tid, time, True, **options)


def wake(data, event, waker, tid, time, flags=0):
    data.sample(7, waker, time, event=event, raw=data.pack("HBxii", event, flags, waker, tid))


@pytest.mark.parametrize("other", [None, (1, 1)], ids=["per-thread", "system-wide"])
@pytest.mark.parametrize("order", "<>")
def test_a_wait_that_is_open_at_either_end_counts_up_to_it(order, other, tmp_path):
    data = build(order)
    data.sample(7, 9, 100)
    data.switch(7, 7, 130, False, other=other)
    data.fork(7, 10, 7, 7, time=140)
    data.switch(7, 10, 150, False, other=other)
    leave(data, 7, 160, is_preempted=True, other=other)
    data.exit(7, 10, 170)
    leave(data, 10, 171, other=other)
    data.switch(0, 0, 180, True, other=other)
    data.sample(7, 9, 200)
    assert listed_waits(data.write(tmp_path)) == [(7, 100, 130, False), (7, 160, 200, True)]
    assert perfparser.waits(cli.export(data.write(tmp_path), tmp_path)) == [(7, 100, 130), (7, 160, 200)]


def test_an_old_kernel_tells_preemption_only_by_the_tracepoint(tmp_path):
    data = build()
    for time, state in ((10, 0), (30, 1), (50, 0x1000), (70, 2)):
        leave(data, 7, time, 0x1100, state)
        data.switch(7, 7, time + 5, False)
    assert [wait[3] for wait in listed_waits(data.write(tmp_path))] == [True, False, True, False]


def test_the_waker_is_the_first_to_wake_during_the_wait(tmp_path):
    data = build()
    data.sample(7, 7, 1)
    wake(data, WAKING, 9, 7, 5)
    leave(data, 7, 10)
    wake(data, WAKING, 8, 7, 15)
    wake(data, WAKEUP, 9, 7, 16)
    data.switch(7, 7, 20, False)
    leave(data, 7, 30)
    wake(data, WAKEUP, 9, 7, 35, flags=8)
    data.switch(7, 7, 40, False)
    leave(data, 7, 50)
    data.switch(7, 7, 60, False)
    assert [wait.get("woken_by") for wait in cli.samples(data.write(tmp_path), "--event", "off-cpu")] == [
        {"time_ns": 15, "interrupt": False, "pid": 7, "tid": 8, "comm": "worker"}, {"time_ns": 35, "interrupt": True},
        None]


def test_a_clipped_wait_brings_its_stack_into_the_export(tmp_path):
    data = build()
    leave(data, 8, 100, 0x1100)
    data.sample(7, 7, 150)
    data.switch(7, 8, 300, False)
    flags = ["--time", "0.000000120,0.000000200", "--time", "0.000000250,"]
    profile = cli.export(data.write(tmp_path), tmp_path, *flags)
    assert perfparser.waits(profile) == [(8, 120, 200), (8, 250, 300)]
    assert [(s.time, s.tid, s.frames[0].address, *s.costs) for s in profile.samples] == [
        (120, 8, 0x100, "sched:sched_switch"), (150, 7, 0, "cpu-clock"), (250, 8, 0x100, "sched:sched_switch")]
    assert cli.report(profile.path, "dso", "--event", "off-cpu", cost="period") == {"app": 130}
    assert cli.report(data.write(tmp_path), "comm,dso", "--event", "off-cpu", *flags, cost="period") == {
        ("worker", "app"): 130}


def test_a_wait_without_a_stack_is_never_charged_to_anothers(tmp_path):
    data = build()
    for time, ip in ((10, None), (30, 0x1100), (50, None)):
        leave(data, 7, time, ip)
        data.switch(7, 7, time + 5, False)
    profile = cli.export(data.write(tmp_path), tmp_path)
    assert perfparser.waits(profile) == [(7, 10, 15), (7, 30, 35)]
    assert "2 waits have no stack" in profile.notices
    assert "1 wait without a stack is left out" in cli.run("export", data.write(tmp_path), "-o", "/dev/null").stdout
    assert cli.report(data.write(tmp_path), "dso", "--event", "off-cpu", cost="period") == {None: 10, "app": 5}


def test_the_text_listing_has_times_fields_wakers_and_stacks(tmp_path):
    data = build()
    leave(data, 7, 2_000_000_010, 0x1100)
    wake(data, WAKING, 8, 7, 2_000_000_015, flags=8)
    data.switch(7, 7, 2_000_000_020, False)
    assert cli.run("samples", data.write(tmp_path), "--tid", 7).stdout.splitlines() == [
        '2.000000009 7/7 app  sched:sched_switch 1  fields {"prev_state":1}', "    [unknown]",
        '2.000000010 7/7 app  off-cpu:blocked 10  woken_by {"time_ns":2000000015,"interrupt":true}', "    [unknown]"]


def test_a_lost_switch_in_makes_no_wait(tmp_path):
    data = build()
    leave(data, 7, 10, 0x1100)
    leave(data, 7, 50)
    data.switch(7, 7, 60, False)
    assert [(w["time_ns"], w["stack"]) for w in cli.samples(data.write(tmp_path), "--event", "off-cpu")] == [(50, [])]


def test_a_thread_that_is_seen_running_does_not_wait(tmp_path):
    data = build()
    for tid, sampled_at in ((7, 5_000_000), (8, 9_999_000)):
        leave(data, tid, 1_000_000)
        data.sample(7, tid, sampled_at)
        data.switch(7, tid, 10_000_000, False)
    assert listed_waits(data.write(tmp_path)) == [(8, 1_000_000, 10_000_000, False)]


def test_switches_of_only_some_cpus_get_a_notice(machine, tmp_path):
    if os.cpu_count() < 2:
        pytest.skip("there is only one CPU")
    partial = perf.record(tmp_path / "perf.data", [*OFF_CPU, "-C", "0"], ["taskset", "1", "sleep", "0.05"])
    # perf 6.12 follows the switches of all CPUs even so.
    (watcher,) = [line for line in perf.run("report", "--header-only", "-i", partial).decode().splitlines()
                  if "context_switch = 1" in line]
    has_one_cpu = bool(re.search(r"id = \{ \d+ \}", watcher))
    for recording, expected in ((partial, has_one_cpu), (machine, False)):
        assert ("cpus-unwatched" in [n["cause"] for n in cli.ask("info", recording)["diagnostics"]]) == expected


def test_a_clipped_wait_brings_back_no_old_name(tmp_path):
    data = build()
    leave(data, 8, 100, 0x1100)
    data.comm(7, 7, "renamed", time=150)
    data.switch(7, 8, 300, False)
    assert cli.export(data.write(tmp_path), tmp_path, "--time", "0.0000002,").renames[7, 7] == ["renamed"]


def test_reports_have_waits_only_when_asked(own, fp_recording):
    def names(*flags):
        return [event["name"] for event in cli.ask("report", own, "--sort", "pid", *flags)["events"]]

    assert names() == ["cpu-clock", "sched:sched_switch"]
    assert names("--event", "off-cpu,cpu-clock") == ["cpu-clock", "off-cpu"]
    assert names("--event", "off-cpu:*") == ["off-cpu:blocked", "off-cpu:preempted"]
    assert "--switch-events" in cli.run("report", fp_recording, "--event", "off-cpu").stderr


def test_losses_are_exported_in_their_time_and_counted_once(tmp_path):
    data = build()
    data.comm(20, 20, "noise")
    for time in (10, 30, 50):
        data.sample(7, 8, time)
    data.lost(20, 20, 20, 100)
    data.lost(7, 8, 40, 11)
    data.side_band(13, data.pack("Q", 111), 0, 0, 0)
    path = data.write(tmp_path)
    profile = cli.export(path, tmp_path)
    assert [(loss.pid, loss.time, loss.count) for loss in profile.losses] == [(7, 20, 100), (7, 40, 11)]
    assert profile.losses[1].tid == 8 and "111 events were lost" in profile.notices
    assert "11 events were lost" in cli.export(path, tmp_path, "--time", "0.000000030,").notices
    assert cli.export(profile.path, tmp_path).losses == profile.losses


def test_real_losses_add_up_as_in_perf(gallery, tmp_path):
    perf.require()
    recording = tmp_path / "perf.data"
    perf.run("record", "-q", "-m", "8", "-o", recording, "-e", "cpu-clock", "-F", "20000", "--call-graph", "dwarf",
             gallery, 0.3)
    text = perf.run("script", "-i", recording, "-G", "--show-lost-events", "-F", "time").decode()
    expected = [int(count) for count in re.findall(r"PERF_RECORD_LOST lost (\d+)", text)]
    if not expected:
        pytest.skip("perf kept up even with a tiny buffer")
    assert sorted(loss.count for loss in cli.export(recording, tmp_path).losses) == sorted(expected)
