"""`info` and `threads` against perf."""

from collections import Counter

import pytest

from support import cli, perf

WAYS_TO_RECORD = {
    "plain": perf.DWARF,
    "compressed-with-clock": [*perf.CLOCK, "-z", "-k", "monotonic"],
    "group": ["-e", "{cpu-clock,page-faults:u}", "-e", "task-clock/period=100000/"],
}


def header_lines(text):
    return [line for line in text.splitlines() if line != "#"]


@pytest.mark.parametrize("way", WAYS_TO_RECORD)
def test_info_prints_perfs_header(way, tmp_path):
    recording = perf.record(tmp_path / "perf.data", WAYS_TO_RECORD[way], ["true"], watches_bpf=True)
    ours = header_lines(cli.run("info", recording).stdout)
    theirs = header_lines(perf.run("report", "--header-only", "-I", "-i", recording).decode())
    if b"version 6.1." in perf.run("--version"):
        assert ours == theirs
    # Later versions spell events differently and know more features.
    assert ours[:16] == theirs[:16]
    assert ours == header_lines(cli.run("report", "--header-only", cwd=tmp_path).stdout)


def test_info_as_json_has_the_same_values(fp_recording):
    lines = perf.run("report", "--header-only", "-i", fp_recording).decode().splitlines()
    theirs = {key.strip("# "): value.strip() for key, _, value in (line.partition(" : ") for line in lines)}
    info = cli.ask("info", fp_recording)
    for key in ("header version", "data offset", "data size", "feat offset", "nrcpus avail", "nrcpus online"):
        assert info[key.replace(" ", "_")] == int(theirs[key])
    for key in ("captured on", "hostname", "os release", "perf version", "arch"):
        assert info[key.replace(" ", "_")] == theirs[key]
    assert " ".join(info["cmdline"]) == theirs["cmdline"]
    assert (info["events"][0]["name"], info["samples"]) == ("cpu-clock", len(perf.samples(fp_recording)))


def test_threads_have_perfs_costs_and_all_their_names(fp_recording):
    threads = cli.ask("threads", fp_recording)["threads"]
    samples, periods = Counter(), Counter()
    for sample in perf.samples(fp_recording):
        samples[sample.pid, sample.tid] += 1
        periods[sample.pid, sample.tid] += sample.period
    assert {(t["pid"], t["tid"]): (t["samples"], t["period"]) for t in threads if t["samples"]} == {
        key: (samples[key], periods[key]) for key in samples}

    (resizer,) = [thread for thread in threads if thread["comm"] == "resize-1"]
    assert (resizer["process"], resizer["comms"]) == ("gallery", ["gallery", "starting", "resize-1"])
    assert "watchdog" in [thread["comm"] for thread in threads]


def test_threads_go_by_the_cost_of_their_process_and_then_their_own(fp_recording):
    threads = cli.ask("threads", fp_recording)["threads"]
    of_process = Counter()
    for thread in threads:
        of_process[thread["pid"]] += thread["period"]
    keys = [(-of_process[thread["pid"]], thread["pid"], -thread["period"]) for thread in threads]
    assert keys == sorted(keys)

    lines = cli.run("threads", fp_recording, "--process", "indexer").stdout.splitlines()
    assert lines[0].split()[:6] == ["Share", "cpu-clock", "Samples", "PID", "TID", "Name"]
    assert lines[1].startswith("100.0 %") and lines[1].endswith("indexer") and len(lines) == 4
