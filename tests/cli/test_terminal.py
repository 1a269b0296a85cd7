"""The text of `report`, through a pipe and on a real terminal, whose screen pyte works out."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

import pytest

from support import cli, perfdata

pyte = pytest.importorskip("pyte")

THREADS = ["plain", "日本語の糸", "e\u0301e\u0301e\u0301", "\x1b[2Jworker-12"]
LIBRARY = "/opt/libQt5WebEngineWidgets.so.5.15.8"
TEMPLATE = "void ns::Table<std::pair<int, long>, std::less<int> >::insert<char>(char const*, unsigned long) const"
FUNCTIONS = [TEMPLATE, "日本語::" * 8 + "関数", "e\u0301" * 60, "short"]


def build(folder, functions=FUNCTIONS):
    """Thread N is in function N, which a perf map names, or else in the library."""
    data = perfdata.Builder()
    data.map(7, 0x10000, 0x1000, "//anon")
    data.map(7, 0x20000, 0x1000, LIBRARY)
    for number, name in enumerate(THREADS):
        data.comm(7, 7 + number, name)
    for number in range(len(functions)):
        data.sample(7, 7 + number % 4, 10 + number, 0x10000 + 16 * number, period=4_000_000 >> number)
    data.sample(7, 7, 99, 0x20000, period=1000)
    (folder / "tmp").mkdir()
    lines = [f"{0x10000 + 16 * number:x} 10 {name}\n" for number, name in enumerate(functions)]
    (folder / "tmp/perf-7.map").write_text("".join(lines))
    return [data.write(folder), "--sysroot", folder]


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return build(tmp_path_factory.mktemp("terminal"))


def on_terminal(width, *arguments, **variables):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "NO_COLOR")}
    output = b""
    with subprocess.Popen([cli.PROGRAM, "report", *arguments], stdout=theirs, stderr=subprocess.DEVNULL,
                          env={**environment, "TERM": "xterm", **variables}) as process:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal, pytest.raises(OSError, match="Input/output"):
            while chunk := terminal.read(65536):
                output += chunk
    assert process.returncode == 0
    return output.decode().replace("\r\n", "\n")


def draw(text):
    """Each line as a list of cells, on a screen so wide that nothing wraps."""
    screen = pyte.Screen(300, text.count("\n") + 1)
    pyte.Stream(screen).feed(text.replace("\n", "\r\n"))
    lines = [[screen.buffer[y][x] for x in range(300)] for y in range(screen.lines - 1)]
    return [line[:max((x + 1 for x, cell in enumerate(line) if cell.data != " "), default=0)] for line in lines]


def find_fields(line):
    """The first cell of each column's text, and the one after its last."""
    return [match.span() for match in re.finditer(r"x+( x+)*", "".join(" " if c.data == " " else "x" for c in line))]


def uncoloured(text):
    return re.sub(r"\x1b\[\d+m", "", text)


@pytest.mark.parametrize("width", [34, 41, 60, 80, 101, 250])
@pytest.mark.parametrize("flags", [[], ["--children"]], ids=["self", "children"])
def test_columns_are_aligned_and_fit(width, flags, recording):
    width += 11 * len(flags)
    lines = draw(on_terminal(width, *recording, *flags))
    assert max(map(len, lines)) <= width
    titles, *rows = map(find_fields, lines[-6:])
    for row in rows:
        assert [end for _, end in row[:-3]] == [end for _, end in titles[:-3]]
        assert [start for start, _ in row[-3:]] == [start for start, _ in titles[-3:]]


def test_a_pipe_gets_whole_names_and_no_colour(recording):
    text = cli.run("report", *recording, env={**os.environ, "COLUMNS": "40", "TERM": "xterm"}).stdout
    assert all(name in text for name in FUNCTIONS) and "\x1b" not in text and "\\x1b[2Jworker-12" in text
    assert not any(line.endswith(" ") for line in text.splitlines())
    assert uncoloured(on_terminal(250, *recording)) == text


def test_one_huge_name_does_not_pad_every_line_of_a_pipe(tmp_path):
    lines = cli.run("report", *build(tmp_path, ["x" * 5000, "short"]), "-s", "symbol,dso").stdout.splitlines()
    assert [len(line) > 200 for line in lines[-3:]] == [True, False, False] and "x" * 5000 + "  " in lines[-3]


def test_colour_and_width_follow_the_environment(recording):
    coloured = on_terminal(80, *recording)
    heading, titles, hot, *_, cold = draw(coloured)
    assert heading[0].bold and titles[1].bold and (hot[0].fg, hot[-1].fg, cold[1].fg) == ("red", "default", "default")
    assert on_terminal(80, *recording, NO_COLOR="1") == on_terminal(80, *recording, TERM="dumb") == uncoloured(coloured)
    assert on_terminal(80, *recording, NO_COLOR="") == on_terminal(0, *recording) == coloured
    assert on_terminal(200, *recording, COLUMNS="80") == on_terminal(80, *recording, COLUMNS="wide") == coloured
    assert on_terminal(40, *recording, "--json") == cli.run("report", *recording, "--json").stdout


def test_counts_make_way_for_names(recording):
    def titles(width):
        return uncoloured(on_terminal(width, *recording)).splitlines()[1].split()[:-3]

    assert [titles(width) for width in (100, 70, 50)] == [["Share", "Cost", "Samples"], ["Share", "Cost"], ["Share"]]
    assert len(on_terminal(1, *recording).splitlines()) == 8


@pytest.mark.parametrize("name, room, shown", [
    (TEMPLATE, 90, "ns::Table<std::pair<…>, std::less<…> >::insert<char>(char const*, unsigned long) const"),
    (TEMPLATE, 62, "ns::Table<std::pair<…>, std::less<…> >::insert<char>(…) const"),
    (TEMPLATE, 24, "ns::Table<…>::insert<…>"),
    (TEMPLATE, 14, "…::insert<…>"),
    ("(anonymous namespace)::Parser::parse(int, int)", 40, "(anonymous namespace)::Parser::parse(…)"),
    ("std::ostream& std::operator<< <std::char_traits<char> >(std::ostream&, char const*)", 24,
     "std::operator<< <…>(…)"),
    ("app::net::Server::run()::{lambda(int)#1}::operator()(int) const", 38, "…::run()::{lambda(…)#1}::operator()"),
    ("github.com/someone/project/http.(*Server).Serve", 24, "…/http.(*Server).Serve"),
    ("<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", 52,
     "<alloc::vec::Vec<…> as core::ops::drop::Drop>::drop"),
    ("<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", 16, "…::Vec<…>::drop"),
    ("JS:<anonymous> application.js:12", 24, "JS:<anonymous> a…n.js:12"),
    ("a_long_function_of_plain_c_v12345678", 20, "a_long_fun…v12345678"),
    ("unbalanced<<<((((((((((((((((((((end", 16, "unbalanced…((end"),
    ("日本語の関数の名前", 12, "日本語の…前"),
    ("e\u0301" * 20, 10, "e\u0301" * 6 + "…" + "e\u0301" * 3),
], ids=range(15))
def test_a_function_keeps_its_telling_part(name, room, shown, tmp_path):
    width = room + len("100.0 %  " if room <= 24 else "100.0 %  4.00 ms  Samples  ")
    text = on_terminal(width, *build(tmp_path, [name]), "-s", "symbol", "--symbols", "*", NO_COLOR="1")
    assert text.splitlines()[-1].split("  ")[-1] == shown


@pytest.mark.parametrize("name, shown", [
    ("libstdc++.so.6.0.30", "libstdc++…"), ("libssl.so.1.1.1", "libssl.so…"),
    ("libQt5WebEngineCore.so", "libQt5We…ore"), ("kworker-u4-1234567", "kwo…-1234567"),
    ("/a/long/way/to/libx.so", "…/to/libx.so"),
])
def test_other_names_keep_their_telling_parts(name, shown, tmp_path):
    data = perfdata.Builder()
    for number, path in enumerate([os.path.join("/opt", name), "/libx.so"], 1):
        data.map(7, number * 0x1000, 0x1000, path)
        data.sample(7, 7, number, number * 0x1000, period=3 - number)
    text = on_terminal(len("66.7 %  ") + 12, data.write(tmp_path), "-s", "dso", NO_COLOR="1")
    assert text.splitlines()[-2] == f"66.7 %  {shown}"


def build_namesakes(folder, event):
    data = perfdata.Builder([event])
    data.comm(7, 7, "app")
    data.comm(7, 8, "worker")
    for number, path in enumerate(["/opt/app", "/old/libx.so", "/new/libx.so"], 1):
        data.map(7, number * 0x1000, 0x1000, path)
    for time, (tid, ip, period) in enumerate([(7, 0x2000, 5000), (7, 0x3000, 2000), (8, 0x2000, 3000)], 1):
        data.sample(7, tid, time, ip, [perfdata.IN_USER, ip, 0x1100], period=period)
    return data.write(folder)


def test_a_hierarchy_is_indented_and_ranked_by_inclusive_cost(tmp_path):
    recording = build_namesakes(tmp_path, perfdata.Event())
    assert cli.run("report", recording, "-s", "tid,dso", "--hierarchy", "--children").stdout.splitlines() == [
        "cpu-clock: 10.0 µs (Samples: 3)",
        "Inclusive     Cost    Self     Cost  Samples  TID / Binary",
        "   70.0 %  7.00 µs  70.0 %  7.00 µs        2  TID 7",
        "   70.0 %  7.00 µs   0.0 %     0 ns        0    app",
        "   50.0 %  5.00 µs  50.0 %  5.00 µs        1    /old/libx.so",
        "   20.0 %  2.00 µs  20.0 %  2.00 µs        1    /new/libx.so",
        "   30.0 %  3.00 µs  30.0 %  3.00 µs        1  TID 8",
        "   30.0 %  3.00 µs  30.0 %  3.00 µs        1    /old/libx.so",
        "   30.0 %  3.00 µs   0.0 %     0 ns        0    app"]


def test_counts_say_what_they_count(tmp_path):
    recording = build_namesakes(tmp_path, perfdata.Event("cycles", type=0))
    assert cli.run("report", recording, "-s", "dso", "--tid", 8, "--percentage", "absolute").stdout.splitlines() == [
        "cycles: 3000 of 10000 events (Samples: 1)",
        " Share  Events  Samples  Binary",
        "30.0 %    3000        1  libx.so"]


@pytest.mark.parametrize("width", [40, 80])
def test_a_real_hierarchy_fits(width, fp_recording):
    flags = [fp_recording, "--hierarchy", "--children", "--inline", "--sort", "process,symbol,srcline"]
    lines = uncoloured(on_terminal(width, *flags)).splitlines()
    assert max(map(len, lines)) <= width and len(lines) == len(cli.run("report", *flags).stdout.splitlines())
