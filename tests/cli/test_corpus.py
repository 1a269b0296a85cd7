"""Public recordings from many machines and years, against the answers in their manifest. No file is excused."""

import json
import re
import subprocess
from collections import Counter

import pytest

from support import cli, perf

CORPUS = cli.ROOT.parent / "shared/corpus"
MANIFEST = CORPUS / "perf-data/manifest.json"
RECORDINGS = json.loads(MANIFEST.read_text())["files"] if MANIFEST.exists() else [{"name": "all"}]
EXPORTS = sorted(CORPUS.glob("perfparser/*.perfparser")) or [CORPUS / "all"]
each_recording = pytest.mark.parametrize("entry", RECORDINGS, ids=lambda entry: entry["name"])


@pytest.fixture
def path(shared, entry):
    return CORPUS / "perf-data" / entry["name"]


def add_up(report, member):
    counts = Counter()
    for event in report["events"]:
        for row in event["rows"]:
            counts[row[member]] += row["samples"]
    return counts


def by_text(counts):
    return {str(key): count for key, count in counts.items()}


def check_events(report, expected):
    """Where a file stores no name, or perf does not find it, the manifest has one that perf made up."""
    found = sorted((event["samples"], event["period"], event["name"]) for event in report["events"])
    wanted = sorted((count, expected["period_per_event"][name], name)
                    for name, count in expected["samples_per_event"].items())
    assert [event[:2] for event in found] == [event[:2] for event in wanted]
    for (*_, ours), (*_, theirs) in zip(found, wanted):
        assert theirs in (ours, f"{ours}:H", f"{ours}:HG") or theirs.startswith(("raw 0x", "unknown tracepoint"))


@each_recording
def test_samples_are_attributed_as_perf_does(entry, path):
    expected = entry["expected"]
    report = cli.ask("report", path, "--sort", "pid,comm,cpu,socket,dso")
    check_events(report, expected)
    assert add_up(report, "pid").total() == expected["samples"]
    assert by_text(add_up(report, "pid")) == expected["samples_per_pid"]
    assert add_up(report, "comm") == expected["samples_per_comm"]
    on_no_cpu = by_text(+Counter({None: expected["samples"]}))
    assert by_text(add_up(report, "cpu")) == expected.get("samples_per_cpu", on_no_cpu)
    if "samples_per_socket" in expected:
        assert by_text(add_up(report, "socket")) == expected["samples_per_socket"]
    if "samples_per_sibling_list" in expected:
        assert [count for _, count in sorted(add_up(report, "socket").items())] == list(
            expected["samples_per_sibling_list"].values())

    binaries = {name or "[unknown]": count for name, count in add_up(report, "dso_path").items()}
    if entry["name"] == "lbr-call-stack-5.4.data":
        # The kernel hid its addresses, so there is no map of it, and perf gives its samples to no binary.
        binaries["[unknown]"] = binaries.pop("[kernel.kallsyms]")
    assert {name: binaries.get(name) for name in expected["top_dsos"]} == expected["top_dsos"]
    assert sorted(binaries.values(), reverse=True)[:10] == sorted(expected["top_dsos"].values(), reverse=True)
    if "branch_entries" in expected:
        assert add_up(cli.ask("report", path, "--sort", "dso_from"), "dso_from").total() == expected["branch_entries"]


@each_recording
def test_the_header_is_perfs_and_only_real_trouble_is_noticed(entry, path):
    info = cli.ask("info", path)
    assert {key: info.get(key) or None for key in entry["expected"]["header"]} == {
        key: value or None for key, value in entry["expected"]["header"].items()}

    types = entry["records_by_type"]
    causes = {"events-lost": {"2", "13"}, "throttled": {"5"}, "not-decoded": {"71"}}
    assert sorted(notice["cause"] for notice in info["diagnostics"]) == sorted(
        cause for cause, numbers in causes.items() if numbers & types.keys())


@each_recording
def test_its_export_is_valid_and_whole(entry, path, shared, tmp_path):
    if entry["expected"]["samples"] == 0:
        assert "holds no samples" in cli.refuse("export", path, "-o", tmp_path / "out")
        return
    profile = cli.export(path, tmp_path)
    assert Counter(s.comm for s in profile.samples for _ in s.costs) == entry["expected"]["samples_per_comm"]
    subprocess.run([shared / "tools/perfparser-dump", "--check", "--strict", profile.path], check=True)


def test_info_has_every_line_that_the_installed_perf_prints(shared):
    perf.require("-e", "cpu-clock:u")
    if b"version 6.1." not in perf.run("--version"):
        pytest.skip("the wording compared here is that of perf 6.1")
    n_compared = 0
    for entry in RECORDINGS:
        path = CORPUS / "perf-data" / entry["name"]
        theirs = subprocess.run(["perf", "report", "-f", "--header-only", "-I", "-i", path], capture_output=True)
        if theirs.returncode == 0 and "pipe" not in entry["kinds"]:
            n_compared += 1
            ours = cli.run("info", path).stdout
            lines = set(theirs.stdout.decode().splitlines()) - {"#"}
            # In one file perf overlooks the ids, which are there and agree with the lists of CPUs.
            if "Socket ID 1" in ours:
                lines.discard("# Core ID and Socket ID information is not available")
            assert lines - set(ours.splitlines()) == set(), entry["name"]
    assert n_compared > 30


def dump(shared, path, *flags):
    return subprocess.run([shared / "tools/perfparser-dump", *flags, path], capture_output=True, text=True,
                          check=True).stdout


@pytest.mark.parametrize("original", EXPORTS, ids=lambda path: path.stem)
def test_hotspots_exports_survive_being_exported_again(original, shared, tmp_path):
    again = cli.export(original, tmp_path)
    before, after = (json.loads(dump(shared, path, "--summary", "--comm=current")) for path in (original, again.path))
    # The export opens hotspot's column of waits with one of no length.
    before["off_cpu"]["intervals"] += before["off_cpu"]["intervals"] > 0
    for key in ("samples_per_tid", "samples_per_comm", "samples_per_event", "cost_per_event", "off_cpu", "lost_events",
                "first_sample_time", "last_sample_time"):
        assert after[key] == before[key], key
    assert after["events"].get("Lost") == before["events"].get("Lost") and after["warnings"] == {}
    assert after["features"]["cmdline"] == before["features"]["cmdline"]
    for flags in (["--comm=current"], ["--comm=final"], ["--cost", "--event", "off-CPU Time"]):
        stacks = [line for line in dump(shared, again.path, "--folded", *flags).splitlines() if line[-2:] != " 0"]
        assert stacks == dump(shared, original, "--folded", *flags).splitlines()
    assert cli.report(again.path, "srcline", "--event", again.events[0]) == cli.report(
        original, "srcline", "--event", again.events[0])


@pytest.mark.parametrize("dialect", ["1.3", "1.4", "1.5"])
def test_lines_are_read_from_every_dialect(dialect, shared):
    source = (shared / "workloads/myapp.cpp").read_text().splitlines()
    rows = cli.report(CORPUS / f"perfparser/dialect-{dialect}-dwarf.perfparser", "srcline")
    name, line = re.fullmatch(r"(.*):(\d+)", max(rows, key=rows.get)).groups()
    assert name == "myapp.cpp" and "2654435761u" in source[int(line) - 1]
