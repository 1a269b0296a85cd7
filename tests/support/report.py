"""What a report should say, summed plainly from `perf script`'s listing.

perf and Perfsift may choose different aliases of a library's function, so only the demo's own functions and lines are
compared. Rows for others are left out on both sides, but they still count in the rows above them.
"""

import functools
import re
import shutil
import subprocess
from collections import defaultdict, namedtuple
from pathlib import Path

import pytest

from support import addresses, cli, perf

# `task` has the values of the keys that are not about code. A frame is a list of sites, the innermost first, each of
# which has the values of the other keys. A branch is two sites.
Item = namedtuple("Item", "event time period task frames branches")

PROGRAMS = ("gallery", "indexer", "backup", "exif-probe")
OTHER = "(not compared)"
NOWHERE = {"dso": None, "symbol": OTHER, "srcfile": OTHER, "srcline": OTHER}
HEAD = re.compile(r" *(.*?) +(-?\d+)/(-?\d+) +(?:\[(\d+)\] +)?(\d+)\.(\d{9}): +(\d+) +(\S+):(?: |$)")


def name_binary(path, address):
    """perf renames modules. And where an old kernel's map starts far too low, `perf script` puts user code in it."""
    if path == "[unknown]":
        return None
    if (address >= 2**63) != (path == "[kernel.kallsyms]"):
        return OTHER
    return Path(path).name


@functools.cache
def _sockets(recording):
    header = perf.run("report", "-f", "-i", recording, "--header-only", "-I").decode()
    return {int(cpu): int(socket) for cpu, socket in re.findall(r"CPU (\d+): Core ID \d+,.* Socket ID (\d+)", header)}


def _script(recording, fields, *flags):
    """Each sample as an Item without frames, with the rest of its text."""
    text = perf.run("script", "-f", "-i", recording, "--ns", "--no-inline", "--no-demangle", "--max-stack", 1024,
                    "-F", f"comm,pid,tid,time,period,event,{fields}", *flags).decode()
    samples = []
    for line in filter(None, text.splitlines()):
        if match := HEAD.match(line):
            comm, pid, tid, cpu, seconds, ns, period, event = match.groups()
            task = {"comm": comm, "pid": int(pid), "tid": int(tid), "cpu": cpu and int(cpu),
                    "socket": cpu and _sockets(recording)[int(cpu)]}
            samples.append((Item(event, int(seconds + ns), int(period), task, [], []), [line[match.end():]]))
        else:
            samples[-1][1].append(line)
    return samples


def corpus_items(recording, fields):
    """Its binaries are not here, so it has no functions."""
    items = []
    for item, (rest,) in _script(recording, f"ip,dso,{fields}", "-G"):
        sampled, *ends = ({"dso": name_binary(path, int(at, 16))} for at, path in re.findall(r"(\w+) ?\((.*?)\)", rest))
        items.append(item._replace(frames=[[sampled]], branches=list(zip(ends[::2], ends[1::2]))))
    return items


def _is_own(function):
    return function is not None and not re.search(r"^_|std::|@|^operator|keep<|lambda|_clones|_dummy", function)


def _name_sites(program, places):
    """{(address, symbol): frame}, with inlining and lines from llvm-symbolizer."""
    if not shutil.which("llvm-symbolizer"):
        pytest.skip("llvm-symbolizer is not installed")
    found = addresses.llvms(program, sorted({address for address, _ in places}))
    mangled = sorted({place.function for chain in found.values() for place in chain} | {name for _, name in places})
    names = dict(zip(mangled, subprocess.run(["c++filt", "-i"], input="\n".join(mangled) + "\n", capture_output=True,
                                             text=True, check=True).stdout.splitlines()))
    names["escape_html"] = "escape_html()"

    def make_site(function, place):
        in_demo = place.file.endswith("/demo.cpp")
        return {"symbol": names[function], "srcfile": "demo.cpp" if in_demo else OTHER,
                "srcline": f"demo.cpp:{place.line}" if in_demo and place.line else OTHER}

    return {(address, name): [*(make_site(place.function, place) for place in found[address][:-1]),
                              make_site(name, found[address][-1])] for address, name in places}


@functools.cache
def own_functions(program):
    text = subprocess.run(["nm", "-C", "--defined-only", program], capture_output=True, text=True, check=True).stdout
    return {"escape_html()", *filter(_is_own, re.findall(r"^\w+ [Tt] (.*)", text, flags=re.M))}


@functools.cache
def demo_items(recording, program, fields="ip"):
    """The samples of a recording of the demo with -g."""
    samples = []
    for item, (_, *lines) in _script(recording, f"ip,sym,dso,{fields}"):
        frames, is_caller = [], False
        for at, name, path in (perf.FRAME_LINE.match(line).groups() for line in lines):
            # The first address in user code is where it was interrupted. Those after it are return addresses.
            frames.append((int(at, 16) - is_caller, name, name_binary(path, int(at, 16))))
            is_caller = int(at, 16) < 2**63
        samples.append((item, frames))
    sites = _name_sites(program, {(at, name) for _, frames in samples for at, name, dso in frames if dso in PROGRAMS})
    last_name = {item.task["tid"]: item.task["comm"] for item, _ in samples}
    for item, frames in samples:
        task = item.task
        task["process"] = task["comm"] if task["pid"] == task["tid"] else last_name[task["pid"]]
        for at, name, dso in frames:
            item.frames.append([{**site, "dso": dso} for site in (sites[at, name] if dso in PROGRAMS else [NOWHERE])])
    return [item for item, _ in samples]


def waits(recording, items):
    """Each has the task and the stack of the sched:sched_switch sample that it began with."""
    switches = [(time, 1, tid, way) for tid, time, *way, _ in perf.switches(recording)]
    samples = [(item.time, 0, item.task["tid"], item) for item in items if item.event == "sched:sched_switch"]
    latest, waiting, found = {}, {}, []
    for time, is_switch, tid, what in sorted(switches + samples, key=lambda entry: entry[:3]):
        if not is_switch:
            latest[tid] = what
        elif what[0]:
            event = "off-cpu:preempted" if what[1] else "off-cpu:blocked"
            waiting[tid] = latest.pop(tid)._replace(event=event, time=time)
        elif wait := waiting.pop(tid, None):
            found.append(wait._replace(period=time - wait.time))
    return found


def show(frame, inline):
    """The values that a frame has in a report, the first of which takes its self cost."""
    return frame if inline else [{**frame[0], "symbol": frame[-1].get("symbol")}]


def is_compared(key, value, functions):
    if key == "symbol":
        return value in functions
    return value != OTHER and (key not in ("srcfile", "srcline") or (value or "").startswith("demo.cpp"))


def expect(items, keys, flags=(), functions=()):
    """{event: {path of values: [samples, period, inclusive]}}. The event's own path is empty."""
    lengths = range(len(keys) + 1) if "--hierarchy" in flags else (0, len(keys))
    events = defaultdict(lambda: defaultdict(lambda: [0, 0, 0]))
    for item in items:
        sites = [site for frame in item.frames or [[NOWHERE]] for site in show(frame, "--inline" in flags)]
        paths = [tuple({**item.task, **site}[key] for key in keys) for site in sites]
        for length in lengths:
            events[item.event][paths[0][:length]][0] += 1
            events[item.event][paths[0][:length]][1] += item.period
            for path in {path[:length] for path in paths} if "--children" in flags and length else ():
                events[item.event][path][2] += item.period
    return {event: _prune(rows, keys, functions) for event, rows in events.items()}


def _prune(rows, keys, functions):
    return {path: costs for path, costs in rows.items()
            if all(is_compared(key, value, functions) for key, value in zip(keys, path))}


def _rank(row, keys):
    members = [member for key in keys for member in (key, f"{key}_path") if member in row]
    values = [row[member] for member in members]
    if "srcline" in keys and row["srcline"]:
        at = members.index("srcline")
        file, line = row["srcline"].rsplit(":", 1)
        values[at:at + 2] = file, (row["srcline_path"], int(line))
    return -row["period"], [(value is None, value or 0) for value in values]


def _flatten(parent, rows, keys, flags, path=()):
    """It checks their members, order and sums on the way."""
    own = keys[:1] if "--hierarchy" in flags else keys
    rest = keys[len(own):]
    members = {*own, "samples", "period", *["inclusive"] * ("--children" in flags), *["children"] * bool(rest)}
    assert rows and all({name for name in row if not name.endswith("_path")} == members for row in rows)
    assert all(_rank(a, own) < _rank(b, own) for a, b in zip(rows, rows[1:]))
    for cost in ("samples", "period"):
        assert sum(row[cost] for row in rows) == parent[cost]
    for row in rows:
        below = path + tuple(row[key] for key in own)
        assert row["period"] <= row.get("inclusive", row["period"]) <= parent.get("inclusive", parent["period"])
        yield below, [row["samples"], row["period"], row.get("inclusive", 0)]
        if rest:
            yield from _flatten(row, row["children"], rest, flags, below)


def ask(recording, keys, flags=(), functions=()):
    """Perfsift's answer, in the shape of expect()'s."""
    return {event["name"]: _prune({(): [event["samples"], event["period"], 0],
                                   **dict(_flatten(event, event["rows"], keys, flags))}, keys, functions)
            for event in cli.ask("report", recording, "--sort", ",".join(keys), *flags)["events"]}
