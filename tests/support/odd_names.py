"""A recording whose threads, files, functions and event have names that are trouble wherever they are not text."""

from support.perfdata import IN_USER, Builder, Event

PID = 4194900  # above every real one
NAMES = [b"<b>&amp;</i>\"'", b"\x1b]0;x\x07\x1b[201~\x9b", b"a\nb\rc\td", b"../../up;down 1", b"\xff\xc3(\xed\xa0\x80",
         b"$(touch ran)`touch ran`", b"');drop table samples;--", b"%s%n{0}\\", b"]]></script>_x", b"-rf *",
         "\u202eab\u2028\uffff".encode()]


def write(folder):
    """Its functions are in perf maps, which --appPath finds in `folder`."""
    data = Builder([Event(b"".join(NAMES))])
    data.features[3] = data.string(b"".join(NAMES))
    data.features[11] = data.strings(NAMES)
    for pid, name in enumerate(NAMES, PID):
        (folder / f"perf-{pid}.map").write_bytes(b"1000 100 f" + name.replace(b"\n", b"") + b"\n")
        data.comm(pid, pid, name)
        data.map(pid, 0x1000, 0x1000, "//anon")
        data.map(pid, 0x2000, 0x1000, b"/none/" + name)
        data.fork(pid, pid + 100, pid, pid, time=1)
        for time in range(1, 11):
            data.sample(pid, pid + time % 2 * 100, time * 10**6, 0x1010, [IN_USER, 0x1010, 0x2010])
    return data.write(folder)
