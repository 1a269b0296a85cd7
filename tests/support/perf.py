"""Makes recordings with the installed perf, and gets perf's own answers about them."""

import functools
import re
import shutil
import subprocess
from collections import namedtuple

import pytest

Sample = namedtuple("Sample", "comm pid tid time period event frames")
Frame = namedtuple("Frame", "address symbol binary")

SAMPLE_LINE = re.compile(r" *(.*?) +(-?\d+)/(-?\d+) +(\d+)\.(\d{9}): +(\d+) +(\S.*?):(?: +[0-9a-f]+ .*| *)$")
FRAME_LINE = re.compile(r"\s+([0-9a-f]+) (.*) \((.*)\)$")
CLOCK = ["-e", "cpu-clock", "-F", "999"]
DWARF = [*CLOCK, "--call-graph", "dwarf"]
NO_BPF = "--no-bpf-event"  # perf otherwise waits up to a second for the thread that watches BPF programs


def run(*arguments, **options):
    return subprocess.run(["perf", *map(str, arguments)], capture_output=True, check=True, **options).stdout


@functools.cache
def _refusal(flags):
    if not shutil.which("perf"):
        return "perf is not installed"
    trial = subprocess.run(["perf", "record", "-N", NO_BPF, "-o", "-", *flags, "true"], capture_output=True)
    return trial.returncode != 0 and f"perf may not record with {' '.join(flags)} here"


def require(*flags):
    """Skips the test unless perf may record with these flags, by default kernel and user time of a command."""
    if reason := _refusal(flags or ("-e", "cpu-clock:k")):
        pytest.skip(reason)


def record(path, flags, command, watches_bpf=False, **options):
    require()
    if "sched:sched_switch" in flags:
        require("-e", "sched:sched_switch")
    if "-a" in flags:
        require("-e", "cpu-clock", "-a")
    elif not watches_bpf and NO_BPF not in flags:
        flags = [NO_BPF, *flags]
    run("record", "-q", "-m", "16M", "-o", path, *flags, "--", *command, **options)
    return path


def _listing(path, fields, *flags):
    text = run("script", "-f", "-i", path, "--ns", "--no-inline", "-F", fields, *flags).decode(errors="replace")
    samples = []
    for line in text.splitlines():
        if match := SAMPLE_LINE.match(line):
            comm, pid, tid, seconds, ns, period, event = match.groups()
            samples.append(Sample(comm, int(pid), int(tid), int(seconds + ns), int(period), event, []))
        elif line:
            address, symbol, binary = FRAME_LINE.match(line).groups()
            samples[-1].frames.append(Frame(int(address, 16), symbol, binary))
    return samples


@functools.cache
def samples(path):
    """`perf script`'s listing, without stacks."""
    return _listing(path, "comm,pid,tid,time,period,event", "--hide-call-graph")


@functools.cache
def stacks(path):
    """The same with machine frames, leaf first, and names as the symbol table has them."""
    return _listing(path, "comm,pid,tid,time,period,event,ip,sym,dso", "--max-stack", "1024", "--no-demangle")


def demangle(names):
    """{name: as perf 6.1 prints it}, without parameters or a return type. Debian 13's perf prints those too."""
    names = list(set(names))
    short = subprocess.check_output(["c++filt", "--no-params"], input="\n".join(names), text=True)
    return dict(zip(names, short.split("\n")))


def switches(path):
    """(tid, time, is out, is preempted, comm) of each context switch."""
    text = run("script", "-f", "-i", path, "--ns", "-G", "--show-switch-events", "-F", "comm,tid,time").decode()
    pattern = r"^ *(.*?) +(-?\d+) +(\d+)\.(\d{9}): PERF_RECORD_SWITCH\w* (IN|OUT) *(preempt)?"
    return [(int(tid), int(seconds + ns), way == "OUT", bool(preempt), comm)
            for comm, tid, seconds, ns, way, preempt in re.findall(pattern, text, flags=re.M)]
