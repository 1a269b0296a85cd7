"""Folded stacks and SVG flame graphs."""

import re
import shutil
import struct
import subprocess
from collections import Counter, namedtuple
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import cli, perf, perfdata, perfparser, plain
from support.browser import Browser

SVG, TREE = "{http://www.w3.org/2000/svg}", "{urn:x-perfsift:call-tree}"
LEFT, WIDTH = 16, 1168
# This thread of the example has `_start` from two binaries.
NAMESAKES = "exif-probe"
Box = namedtuple("Box", "left right kind tooltip caption")
ODD_NAMES = {
    "</title><script>alert(1)</script>": None, "\"/><g onload='alert(1)'/>": None, "]]><!-- &amp; %s $&": None,
    "drop<[u8; 32]>": None, "größe 関数": None, "bell\a\x1b[0m": "bell\\x07\\x1b[0m", "not \uffff xml": "not \ufffd xml"}


def export(recording, folder, suffix, *flags):
    cli.run("export", recording, "-o", folder / f"out{suffix}", *flags)
    return folder / f"out{suffix}"


def read_folded(path):
    lines = [line.rsplit(" ", 1) for line in path.read_bytes().decode().removesuffix("\n").split("\n")]
    stacks = {tuple(stack.split(";")): int(count) for stack, count in lines}
    assert len(stacks) == len(lines), "a stack has two lines"
    return stacks


def fold(recording, folder, *flags):
    return read_folded(export(recording, folder, ".folded", *flags))


def read_boxes(path):
    """{names from the root: Box}, going only by where the boxes lie. Each must be inside the one below it."""
    rows = {}
    for group in ElementTree.parse(path).find(f"{SVG}g[@id='boxes']"):
        x, y, width = (float(group.find(f"{SVG}rect").get(name)) for name in ("x", "y", "width"))
        rows.setdefault(y, []).append(Box(x, round(x + width, 2), group.get("class").split()[0],
                                          group.findtext(f"{SVG}title").split("\n"), group.findtext(f"{SVG}text", "")))
    boxes, below = {}, {(): Box(LEFT, LEFT + WIDTH, *[None] * 3)}
    for _, row in sorted(rows.items(), reverse=True):
        assert all(a.right <= b.left for a, b in zip(row, row[1:])), "boxes overlap"
        parents = [next(key for key, b in below.items() if b.left <= box.left and box.right <= b.right) for box in row]
        below = {(*parent, box.tooltip[0]): box for parent, box in zip(parents, row)}
        assert len(below) == len(row), "names do not tell these boxes apart"
        boxes.update(below)
    return boxes


def read_tree(path):
    """{names from the root: cost}, from the data that the script reads."""
    tree = ElementTree.parse(path).find(f"{SVG}metadata/{TREE}tree")
    names, costs, stack = [label.get("name") for label in tree.iter(f"{TREE}label")], Counter(), ()
    for line in "".join(nodes.text for nodes in tree.iter(f"{TREE}nodes")).splitlines():
        depth, label, _, cost, _ = map(int, line.split())
        stack = (*stack[:depth], names[label])
        costs[stack] += cost
    return costs


def add_up(stacks):
    totals = Counter()
    for stack, cost in stacks.items():
        totals.update({("all", *stack[:depth]): cost for depth in range(len(stack) + 1)})
    return totals


def build(folder, stacks, events=(perfdata.Event(),), comm="app"):
    """A recording of (names from the root, period), which are those of generated code, and the flags that it needs."""
    names = list(dict.fromkeys(name for stack, _ in stacks for name in stack))
    (folder / "perf-7.map").write_text("".join(f"{0x10000 + 16 * n:x} 10 {name}\n" for n, name in enumerate(names)))
    data = perfdata.Builder(events)
    data.comm(7, 7, comm)
    data.map(7, 0x10000, 0x100000, "//anon")
    for time, (stack, period) in enumerate(stacks, 1):
        chain = [0x10008 + 16 * names.index(name) for name in reversed(stack)]
        data.sample(7, 7, time, chain[0], [perfdata.IN_USER, *chain], period=period)
    return data.write(folder), "--appPath", folder


def draw(folder, stacks, suffix=".svg", **options):
    recording, *flags = build(folder, stacks, **options)
    return export(recording, folder, suffix, *flags)


def build_deep(folder, depth):
    """One sample of `depth` frames, more than a perf.data record has room for."""
    def event(layout, *values):
        return struct.pack("<I", struct.calcsize(">" + layout)) + struct.pack(">" + layout, *values)

    (folder / "deep.perfparser").write_bytes(b"".join([
        b"QPERFSTREAM\0" + struct.pack("<I", 19), event("BiI4s", 5, 0, 4, b"down"),
        event("BiIQi?Q", 11, 0, 1, 0, 0, False, 0), event("BiQiIiii", 3, 0, 16, -1, 7, -1, -1, -1),
        event("Biiii?", 4, 0, 0, 0, 0, False),
        event(f"BiiQII{depth}iBIiQ", 13, 7, 7, 10, 0, depth, *[0] * depth, 0, 1, 0, 5)]))
    return folder / "deep.perfparser"


def name_frame(name, binary):
    binary = Path(binary).name or "[unknown]"
    return name or (binary if binary.startswith("[") else f"[{binary}]")


@pytest.fixture(scope="module")
def example_costs():
    costs = Counter()
    for sample in perfparser.read(cli.EXAMPLE).samples:
        if "cpu-clock" in sample.costs and sample.comm != NAMESAKES:
            names = [name_frame(frame.function, frame.binary) for frame in reversed(sample.frames)]
            costs[sample.comm, *names] += sample.costs["cpu-clock"]
    return add_up(costs)


def test_folded_stacks_are_those_of_perf_script(compile_program, tmp_path):
    program = compile_program(cli.ROOT / "tests/cli/flames.c", "flames", "-O0", "-g0", "-nostartfiles")
    recording = perf.record(tmp_path / "perf.data", ["-e", "cpu-clock:u", "-F", "4000", "-g"], [program])

    def cut(comm, *names):
        """Whatever the frame pointer held before the program started leads to garbage."""
        return comm, *names[names.index("_start"):]

    expected = Counter(cut(s.comm, *(frame.symbol for frame in reversed(s.frames)))
                       for s in perf.stacks(recording) if s.frames[0].symbol == "spin")
    assert len(expected) > 8 and {stack[0] for stack in expected} == {"flames", "second half"}
    assert Counter(cut(*stack) for stack in Counter(fold(recording, tmp_path, "--symbols=spin")).elements()) == expected


def test_folded_stacks_have_inlined_and_kernel_frames_and_every_sample(dwarf_recording, tmp_path):
    stacks = fold(dwarf_recording, tmp_path)
    assert stacks == Counter((s.comm, *(name_frame(f.function, f.binary) for f in reversed(s.frames)))
                             for s in cli.export(dwarf_recording, tmp_path).samples)
    assert {stack[1]: n for stack, n in add_up(stacks).items() if len(stack) == 2} == Counter(
        sample.comm for sample in perf.samples(dwarf_recording))
    assert any(stack[-2:] == ("render_page()", "escape_html()") for stack in stacks)
    assert list(stacks) == sorted(stacks, key=lambda stack: [n if n[0] != "[" or n == "[truncated]" else ""
                                                             for n in stack])


@pytest.mark.parametrize("suffix", [".folded", ".svg"])
def test_workers_and_standard_output_change_no_byte(suffix, dwarf_recording, tmp_path):
    text = export(dwarf_recording, tmp_path, suffix, "-j", 1).read_text()
    assert cli.run("export", dwarf_recording, "-o", "-", "--format", suffix[1:], "-j", 7).stdout == text
    with open("/dev/full", "w") as full:
        assert "No space left" in cli.refuse("export", cli.EXAMPLE, "-o", "-", "--format", suffix[1:], stdout=full)


def test_one_event_is_counted_by_samples_and_waits_by_time(tmp_path):
    data = perfdata.Builder([perfdata.Event(), perfdata.Event("page-faults", config=2),
                             perfdata.Event("sched:sched_switch", type=2)])
    data.comm(7, 7, "app")
    for start, name in enumerate(["/none/app", "/none/libx.so.1"], 1):
        data.map(7, start << 12, 0x1000, name)
    data.sample(7, 7, 10, 0x1000, period=500)
    data.sample(7, 7, 11, 0x1008, period=700)
    data.sample(7, 7, 12, 0x9000, period=3, event=1)
    data.sample(7, 7, 99, 0x2000, [perfdata.IN_USER, 0x2000, 0x1010], event=2)
    for time in (100, 1600, 2000, 2500):
        data.switch(7, 7, time, is_out=time in (100, 2000), is_preempted=time == 2000)
    recording = data.write(tmp_path)

    def tooltip(*flags):
        return read_boxes(export(recording, tmp_path, ".svg", *flags))["all", "app"].tooltip[-1]

    assert fold(recording, tmp_path) == {("app", "[app]"): 2}
    assert fold(recording, tmp_path, "--event", "page-faults") == {("app", "[unknown]"): 1}
    assert fold(recording, tmp_path, "--event", "off-cpu") == {("app", "[app]", "[libx.so.1]"): 1500, ("app",): 500}
    assert fold(recording, tmp_path, "--event", "off-cpu:preempted") == {("app",): 500}
    assert fold(recording, tmp_path, "--event=off-cpu", "--time=,0.0000003") == {("app", "[app]", "[libx.so.1]"): 200}
    assert tooltip() == "1.20 µs · 100.0 % · 2 samples"
    assert tooltip("--event", "page-faults") == "3 page-faults · 100.0 % · 1 sample"
    assert tooltip("--event", "off-cpu") == "2.00 µs · 100.0 % · 2 waits"


def test_equal_names_in_two_binaries_are_one_line_but_two_boxes(tmp_path):
    data = perfdata.Builder()
    for pid, name in enumerate(["app", "libx.so"], 7):
        recording = plain.record(plain.build(tmp_path / name), tmp_path, data=data, pid=pid)
    assert fold(recording, tmp_path) == {("plain", "outer", "middle", "work"): 2}
    titles = [title.text.split("\n") for title in ElementTree.parse(export(recording, tmp_path, ".svg")).iter(
        f"{SVG}title")]
    assert [title[1] for title in titles if title[0] == "middle"] == ["inlined in app", "inlined in libx.so"]


def test_widths_are_the_costs(example_costs, tmp_path):
    path = export(cli.EXAMPLE, tmp_path, ".svg", "--exclude-comms", NAMESAKES)
    boxes, total = read_boxes(path), example_costs["all",]
    assert read_tree(path) == example_costs
    assert boxes.keys() == {stack for stack, cost in example_costs.items() if cost * WIDTH >= total}
    for stack, box in boxes.items():
        assert box.right - box.left == pytest.approx(example_costs[stack] * WIDTH / total, abs=0.011)
        assert f" · {100 * example_costs[stack] / total:.1f} % · " in box.tooltip[-1]
        assert 6.6 * len(box.caption) <= box.right - box.left


def test_the_legend_has_the_colours_of_the_boxes(tmp_path):
    path = export(cli.EXAMPLE, tmp_path, ".svg", "--exclude-comms", NAMESAKES)
    elements = list(ElementTree.parse(path).getroot())
    legend = {swatch.get("class").split()[0]: text.text for swatch, text in zip(elements, elements[1:])
              if text.get("class") == "legend"}
    kinds = {(stack[-1], legend[box.kind]) for stack, box in read_boxes(path).items()}
    assert {("serve()", "Program"), ("start_thread", "Library"), ("do_syscall_64", "Kernel"),
            ("escape_html", "Inlined"), ("resize-1", "Thread or unknown")} <= kinds


def test_a_box_has_the_short_name_and_its_tooltip_the_whole(tmp_path):
    name = "std::vector<int> ns::f<int>(int, char) const"
    box = read_boxes(draw(tmp_path, [([name], 1)]))["all", "app", name]
    assert (box.caption, box.tooltip[0]) == ("ns::f<int>", name)


@pytest.mark.parametrize("period, share", [(0, "2 samples · 66.7 %"), (2**63, "s · 100.0 %")])
def test_periods_that_cannot_be_added_still_give_a_graph(period, share, tmp_path):
    boxes = read_boxes(draw(tmp_path, [(["a"], period), (["a"], period), (["b"], period)]))
    assert share in boxes["all", "app", "a"].tooltip[-1]


def test_no_name_breaks_a_line_or_becomes_markup(tmp_path):
    stacks, options = [([name], 1) for name in ODD_NAMES], {"comm": "a;b\n<c>", "events": [perfdata.Event("<e>\n", 0)]}
    assert read_folded(draw(tmp_path, stacks, ".folded", **options)) == {
        ("a:b\\x0a<c>", name.replace(";", ":").replace("\a\x1b", "\\x07\\x1b")): 1 for name in ODD_NAMES}

    recording, *flags = build(tmp_path, stacks, **options)
    path = export(recording.rename(tmp_path / "<b>&'\".data"), tmp_path, ".svg", *flags)
    subprocess.run(["xmllint", "--noout", path], check=True)
    expected = add_up({("a;b\\x0a<c>", shown or name): 1 for name, shown in ODD_NAMES.items()})
    assert read_tree(path) == expected and read_boxes(path).keys() == expected.keys()
    graph = ElementTree.parse(path)
    assert graph.findtext(f"{SVG}title") == "<b>&'\".data"
    assert [script.text.strip() for script in graph.iter(f"{SVG}script")] == [
        (cli.ROOT / "src/export/sift-svg.js").read_text().strip()]
    assert not [name for element in graph.iter() for name in element.attrib if re.match("on(?!e$)|href", name)]


def test_a_stack_100000_deep(tmp_path):
    recording = build_deep(tmp_path, 100000)
    ((stack, count),) = fold(recording, tmp_path).items()
    assert (stack[1:], count) == (("down",) * 100000, 1)
    path = export(recording, tmp_path, ".svg")
    assert len(read_boxes(path)) == 1000 and "99002 more rows" in path.read_text()


def test_it_is_drawn_without_script(tmp_path):
    if not shutil.which("rsvg-convert"):
        pytest.skip("rsvg-convert is not installed")
    path = draw(tmp_path, [(["a"], 1)])
    drawing = subprocess.check_output(["rsvg-convert", "-f", "svg", path], text=True)
    fills = {"#%02x%02x%02x" % tuple(round(float(percent) * 2.55) for percent in color)
             for color in re.findall(r"fill[:=]\"?rgb\(([\d.]+)%, ?([\d.]+)%, ?([\d.]+)%", drawing)}
    # The light page, and the legend's five colours.
    assert {"#fcfcfd", *re.findall(r"\.s2\{fill:(#\w+)", path.read_text())[:5]} <= fills and "#000000" not in fills


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.close()
    assert browser.troubles == []


def find_box(name):
    return f"[...document.querySelectorAll('#boxes g')].find((g) => g.textContent.startsWith('{name}\\n'))"


def look(browser):
    """{name: (share of the width, is faint)}."""
    boxes = browser.ask("[...document.querySelectorAll('#boxes g')].map((g) => [g.textContent.split('\\n')[0], "
                        "g.querySelector('rect').getBBox().width, g.matches('.faint')])")
    return {name: (round(width / boxes[0][1], 3), is_faint) for name, width, is_faint in boxes}


def test_a_browser_widens_searches_and_resets(browser, tmp_path):
    def search(text):
        browser.press("f", with_control=True)
        browser.type(text)
        return browser.ask("document.querySelector('#matched').textContent")

    browser.open(draw(tmp_path, [(["big", "Parse", "parse_more"], 30000), (["big"], 69000), (["small"], 990),
                                 (["small", "parse_tiny"], 10)]))
    whole = look(browser)
    assert whole["big"] == (0.99, False) and "parse_tiny" not in whole
    assert search("parse") == "Matched: 30.0 µs · 30.0 % · 2 samples"
    assert [name for name, (_, is_faint) in look(browser).items() if not is_faint] == ["Parse", "parse_more"]
    assert search("/^(s|parse_m)/") == "Matched: 31.0 µs · 31.0 % · 3 samples"
    assert search("/(/") == "That is not a regular expression"
    browser.press("Escape")
    assert look(browser) == whole

    browser.click(find_box("small"))
    assert look(browser) == {"all": (1, True), "app": (1, True), "small": (1, False), "parse_tiny": (0.01, False)}
    assert search("tiny") == "Matched: 10 ns · 0.01 % · 1 sample · 1.0 % of the widened box"
    browser.click("document.querySelector('button')")
    assert look(browser) == whole


def test_a_browser_draws_what_the_picture_has_and_follows_the_theme(browser, tmp_path):
    path = draw(tmp_path, [([name], 1234567 * n) for n, name in enumerate(ODD_NAMES, 1)])
    browser.open(path)
    drawn = browser.ask("[...document.querySelectorAll('#live #boxes title')].map((t) => t.textContent.split('\\n'))")
    assert drawn == [box.tooltip for box in read_boxes(path).values()]
    fills = []
    for theme in ("dark", "light"):
        browser.set_theme(theme)
        fills.append([browser.ask(f"getComputedStyle(document.querySelector('{part}')).fill")
                      for part in ("#page", "#boxes rect")])
    assert all(dark != light for dark, light in zip(*fills))


def test_a_browser_shows_all_of_a_deep_stack_from_its_root(browser, tmp_path):
    browser.open(export(build_deep(tmp_path, 10000), tmp_path, ".svg"))
    assert browser.ask("document.querySelectorAll('#boxes g').length") == 10002
    assert 600 < browser.ask(f"{find_box('all')}.getBoundingClientRect().bottom") < 700
