"""A strict reader of .perfparser files that shares no code with Perfsift.

    profile = perfparser.read(path, dialect="1.4")
    profile.samples[0].comm, profile.samples[0].functions, profile.renames[pid, tid]

It raises AssertionError on whatever would mislead hotspot, and on any definition that nothing uses.
"""

import struct
from collections import defaultdict, namedtuple
from pathlib import Path

Frame = namedtuple("Frame", "function binary file line address is_inlined is_kernel")
Location = namedtuple("Location", "address file line parent")
Symbol = namedtuple("Symbol", "name binary path is_kernel start size found_path")
Switch = namedtuple("Switch", "pid tid time cpu is_out")
Loss = namedtuple("Loss", "pid tid time count")


class Sample(namedtuple("Sample", "pid tid time cpu comm frames costs")):
    """`comm` is the thread's name at the time, `frames` go leaf first, and `costs` are by event name."""

    @property
    def functions(self):
        """Root first, with "??" for a frame without a name."""
        return [frame.function or "??" for frame in reversed(self.frames)]


class Fields:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, layout):
        values = struct.unpack_from(">" + layout, self.data, self.at)
        self.at += struct.calcsize(">" + layout)
        return values if len(values) != 1 else values[0]

    def blob(self):
        return self.take(f"{self.take('I')}s")

    def text(self):
        return self.blob().decode()

    def each(self, read):
        return [read() for _ in range(self.take("I"))]


class Profile:
    def __init__(self, dialect):
        self.dialect = dialect
        self.samples, self.switches, self.losses = [], [], []
        self.strings, self.locations, self.events = [], [], []
        self.symbols = {}
        self.features = None
        self.renames = defaultdict(list)  # (pid, tid) -> every name that was written, in order
        self.lifetimes = []  # [pid, tid, parent pid, start, end or None]
        self.times = []  # of every record
        self._living, self._chains = {}, {}
        self._used_strings, self._used_locations = set(), set()

    def _string(self, number):
        assert -1 <= number < len(self.strings), f"string {number} is not defined"
        self._used_strings.add(number)
        return self.strings[number] if number >= 0 else ""

    def _stamp(self, fields):
        pid, tid, time, cpu = fields.take("iiQI")
        self.times.append(time)
        return pid, tid, time, cpu

    def _expand(self, number):
        frames = []
        while number != -1:
            assert 0 <= number < len(self.locations), f"location {number} is not defined"
            assert number not in self.symbols, "a place has a symbol of its own"
            place = self.locations[number]
            self._used_locations.update((number, place.parent))
            if place.parent == -1:
                return frames + [Frame("", "", place.file, place.line, place.address, False, False)]
            symbol, number = self.symbols[place.parent], self.locations[place.parent].parent
            frames.append(
                Frame(symbol.name, symbol.path, place.file, place.line, place.address, number != -1,
                      symbol.is_kernel))
        return frames

    def _on_0_thread_start(self, fields):
        pid, tid, time, _ = self._stamp(fields)
        assert (pid, tid) not in self._living, "a running thread starts again"
        self._living[pid, tid] = [pid, tid, fields.take("i"), time, None]
        self.lifetimes.append(self._living[pid, tid])

    def _on_1_thread_end(self, fields):
        pid, tid, time, _ = self._stamp(fields)
        self._living.pop((pid, tid))[4] = time

    def _on_2_command(self, fields):
        pid, tid, _, _ = self._stamp(fields)
        self.renames[pid, tid].append(self._string(fields.take("i")))

    def _on_3_location(self, fields):
        number, address, file, _, line, _, parent = fields.take("iQiIiii")
        assert self.dialect == "1.3" or fields.take("Q") == address
        assert number == len(self.locations) and -1 <= parent < number
        self.locations.append(Location(address, self._string(file), line, parent))

    def _on_4_symbol(self, fields):
        number, name, binary, path, is_kernel = fields.take("iiii?")
        # Later readers take the fields that 1.3 lacks to be 0.
        start, size, found_path = fields.take("QQi") if self.dialect != "1.3" else (0, 0, 0)
        assert 0 <= number < len(self.locations) and number not in self.symbols
        assert self.dialect != "1.5" or fields.take("?") == (self.locations[number].parent != -1)
        name, binary, path, found_path = map(self._string, (name, binary, path, found_path))
        self.symbols[number] = Symbol(name, binary, path, is_kernel, start, size, found_path)

    def _on_5_string(self, fields):
        assert fields.take("i") == len(self.strings)
        self.strings.append(fields.text())

    def _on_6_lost(self, fields):
        pid, tid, time, _ = self._stamp(fields)
        assert self.losses or not self.samples, "the first loss comes after a sample"
        self.losses.append(Loss(pid, tid, time, fields.take("Q") if self.dialect != "1.3" else None))

    def _on_7_features(self, fields):
        assert not self.samples, "the features come after a sample"
        text, each, take = fields.text, fields.each, fields.take
        self.features = dict(
            hostname=text(), os_release=text(), perf_version=text(), arch=text(), online=take("I"),
            available=take("I"), cpudesc=text(), cpuid=text(), memory=take("Q"), cmdline=each(text),
            build_ids={path: bytes_.hex() for _, bytes_, path in each(lambda: (take("I"), fields.blob(), text()))},
            sockets=each(text), threads=each(text), numa=each(lambda: (take("IQQ"), text())),
            pmus=each(lambda: (take("I"), text())), groups=each(lambda: (text(), take("II"))))

    def _on_11_attribute(self, fields):
        number, _, _, name, _, _ = fields.take("iIQi?Q")
        assert number == len(self.events) and self._string(name) not in self.events + [""]
        self.events.append(self._string(name))

    def _on_12_switch(self, fields):
        assert len(self.switches) > 1 or not self.samples, "the first wait ends after a sample"
        self.switches.append(Switch(*self._stamp(fields), fields.take("?")))
        assert self.switches[-1][:2] in self._living, "a switch of a thread that is not running"

    def _on_13_sample(self, fields):
        pid, tid, time, cpu = self._stamp(fields)
        assert (pid, tid) in self._living, "a sample of a thread that is not running"
        assert not self.samples or self.samples[-1].time <= time, "samples are out of order"
        chain = fields.take(f"{4 * fields.take('I')}s")
        if chain not in self._chains:
            self._chains[chain] = [frame for (number,) in struct.iter_unpack(">i", chain)
                                   for frame in self._expand(number)]
        assert fields.take("B") == 0
        costs = {self.events[event]: cost for event, cost in fields.each(lambda: fields.take("iQ"))}
        self.samples.append(Sample(pid, tid, time, cpu, self.renames[pid, tid][-1], self._chains[chain], costs))


def waits(profile):
    """(tid, start, end) of each wait that has a length."""
    since, found = {}, []
    for switch in profile.switches:
        assert switch.is_out == (switch.tid not in since), "switches do not alternate"
        if switch.is_out:
            since[switch.tid] = switch.time
        elif (start := since.pop(switch.tid)) < switch.time:
            found.append((switch.tid, start, switch.time))
    assert not since, "a wait never ends"
    return found


def read(path, dialect="1.4"):
    data = Path(path).read_bytes()
    assert data[:16] == b"QPERFSTREAM\0" + struct.pack("<I", 19)
    profile = Profile(dialect)
    handlers = {int(name.split("_")[2]): getattr(profile, name) for name in dir(profile) if name[:4] == "_on_"}

    at = 16
    while at < len(data):
        (size,) = struct.unpack_from("<I", data, at)
        fields = Fields(data[at + 4:at + 4 + size])
        handlers[fields.take("B")](fields)
        assert fields.at == size, f"the event at {at} has {size - fields.at} bytes too many"
        at += 4 + size

    assert profile._used_strings - {-1} == set(range(len(profile.strings))), "a string is never used"
    assert profile._used_locations - {-1} == set(range(len(profile.locations))), "a location is never used"
    assert min(profile.times) < max(profile.times), "the timeline spans no time"
    return profile
