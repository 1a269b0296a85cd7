import re
import struct
from xml.etree import ElementTree

from benchmark.deep import write_deep
from support import cli

from .desktop import wait_for, xdotool

SVG = "{http://www.w3.org/2000/svg}"


class Graph:
    def __init__(self, app):
        self.app, self.view = app, app.show_view("Flame Graph")
        self.frames = self.find("Frames")
        app.focus()
        xdotool("key", "ctrl+g")

    def find(self, pattern, role=None):
        return self.view.find(pattern, role, in_table=True)

    def wait_for(self, *lines):
        """Until the chosen frame's description has these lines, which are patterns."""
        def has_them():
            self.view.windows()
            return all(re.search(f"^{line}$", self.frames.description, re.M) for line in lines)

        wait_for(has_them, lambda: f"{lines} in {self.frames.description!r}")

    def pick(self, menu, label):
        buttons = [node for node in self.view.nodes(True) if "button" in node.getRoleName()]
        [node for node in buttons if node.name.startswith(menu)][-1].queryAction().doAction(0)
        self.find(label, "menu item").queryAction().doAction(0)

    def save(self, kind, path, *buttons):
        self.pick("Save the Flame Graph", f"Save as {kind}…")
        self.app.choose_file("Export To", path, ("Export", *buttons))


def get_shares(recording, symbol, *flags):
    """Its inclusive and its self cost in a report, as patterns."""
    event = cli.ask("report", recording, "--sort", "symbol", "--inline", "--children", *flags)["events"][0]
    (row,) = [row for row in event["rows"] if row["symbol"] == symbol]
    return [f"{100 * row[cost] / event['period']:.1f}.%" for cost in ("inclusive", "period")]


def test_it_has_the_numbers_of_a_report_and_saves_what_it_shows(launch, example, tmp_path):
    app = launch(example)
    graph = Graph(app)
    graph.wait_for("all")
    xdotool("key", "ctrl+shift+f", "type", "JPEG::dec")
    inclusive, own = get_shares(example, "jpeg::decode()")
    graph.find(f"Matched: .* · {inclusive}")
    xdotool("key", "Return")
    graph.wait_for(r"jpeg::decode\(\)", f".* · {inclusive} · .*", f"Self: .* · {own}")
    xdotool("key", "Return", "key", "Up")
    graph.wait_for(r"jpeg::inverse_dct\(\)", ".* of the widened box")

    app.tick("gallery")
    inclusive, _ = get_shares(example, "jpeg::inverse_dct()", "--pid", 22760)
    graph.wait_for(f".* · {inclusive} · .*", ".* of the widened box")
    graph.save("SVG", tmp_path / "shown.svg")
    wait_for((tmp_path / "shown.svg").exists, "the SVG file")
    *callers, widened, callee = ElementTree.parse(tmp_path / "shown.svg").find(f"{SVG}g[@id='boxes']")[:8]
    assert [box.findtext(f"{SVG}text") for box in (widened, callee)] == ["jpeg::decode", "jpeg::inverse_dct"]
    assert widened.find(f"{SVG}rect").get("width") == callers[0].find(f"{SVG}rect").get("width")
    assert ["faint" in box.get("class") for box in (widened, callee)] == [False, True]

    app.focus()
    xdotool("key", "ctrl+g", "key", "alt+Left")
    graph.wait_for("all")
    graph.pick("Shape", "Bottom Up")
    graph.find(".* · bottom up")
    xdotool("key", "ctrl+g", "key", "n")
    graph.wait_for(r"jpeg::decode\(\)")
    xdotool("key", "Menu")
    graph.find("Filter Out By Symbol", "menu item").queryAction().doAction(0)
    graph.find("No match")


def test_stacks_10000_deep(launch, tmp_path):
    recording = write_deep(tmp_path, 10_000)
    app = launch(recording)
    graph = Graph(app)
    box = app.get_box(graph.frames)
    xdotool("mousemove", "--window", app.x_window("."), box.x + 50, box.y + box.height - 25, "click", 1)
    graph.wait_for("down_00", ".* 100 samples")
    xdotool("key", "h", "key", "Return")
    graph.wait_for("Self: 1.00.µs · 1.0.%")
    graph.save("PNG", tmp_path / "deep.png")
    wait_for((tmp_path / "deep.png").exists, "the PNG file")
    width, height = struct.unpack(">16xII", (tmp_path / "deep.png").read_bytes()[:24])
    assert box.width <= width < box.width + 50 and 15_000 < height < 17_000

    graph.save("SVG", recording, "Replace")
    app.find_in_dialog("Cannot Save the Flame Graph")
    assert recording.read_bytes().startswith(b"QPERFSTREAM")
