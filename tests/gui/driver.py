"""Uses the real program as a person would: it reads through AT-SPI, and points and types through xdotool."""

import contextlib
import copy
import fnmatch
import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from gi.repository import GLib

from .desktop import PATIENCE, wait_for, xdotool

VIEWS = ("Summary", "Flame Graph", "Top Down", "Bottom Up", "Callers", "Hierarchy", "Samples", "Source")


def _atspi():
    import pyatspi  # Importing it connects to the desktop, which has to exist first.

    return pyatspi


def _get_name(node):
    """GTK 4.8 calls a button with a mnemonic "_Export Export"."""
    name = node.name or ""
    doubled = re.fullmatch(r"(.+) \1", name.replace("_", "", 1))
    return doubled[1] if doubled else name


class Perfsift:
    reads_all = False

    def __init__(self, program, *arguments, cwd=None, env=None):
        self._log = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen(
            [program, *map(str, arguments)], cwd=cwd, stderr=self._log,
            env={**os.environ, "G_DEBUG": "fatal-warnings", **(env or {})})

    def log(self):
        self._log.seek(0)
        return self._log.read()

    def finish(self):
        """Waits for the program to end, which it must do cleanly."""
        try:
            assert self.process.wait(PATIENCE) == 0, self.log()
        finally:
            self.process.kill()

    # Reading

    def _walk(self, node, skip, order=iter):
        try:
            states = node.getState()
            if not states.contains(_atspi().STATE_VISIBLE):
                return
            if node.name in skip and node.getRoleName() not in ("toggle button", "push button", "label"):
                return
            yield node
            if node.getRoleName() == "check box":
                return
            for child in order(node):
                if child is not None:
                    yield from self._walk(child, skip, order)
        except (GLib.Error, LookupError):
            return  # It went away meanwhile.

    def windows(self):
        assert self.process.poll() is None, f"perfsift ended with {self.process.returncode}:\n{self.log()}"
        while GLib.MainContext.default().iteration(False):
            pass
        for application in _atspi().Registry.getDesktop(0):
            try:
                if application is not None and application.get_process_id() == self.process.pid:
                    return [window for window in application if window is not None]
            except GLib.Error:
                continue
        return []

    def titles(self):
        while True:
            with contextlib.suppress(GLib.Error):  # A window closed while it was read.
                return [window.name for window in self.windows()]

    def part(self, pattern, role=None, in_table=False):
        """A driver that reads only the widget of that name and what is in it, which is much quicker."""
        node, part = self.find(pattern, role, in_table), copy.copy(self)

        def windows():
            while GLib.MainContext.default().iteration(False):
                pass
            return [node]

        part.windows, part.reads_all = windows, in_table or self.reads_all
        return part

    def nodes(self, in_table=False):
        """All that is shown, newest window first. The views and the timeline are large, so they must be asked for."""
        skip = () if in_table or self.reads_all else (*VIEWS, "Rows of the Timeline", "Legend")
        for window in reversed(self.windows()):
            yield from self._walk(window, skip)

    def look(self, pattern, role=None, in_table=False):
        """The first widget whose whole name matches, or None."""
        for node in self.nodes(in_table):
            with contextlib.suppress(GLib.Error):
                if re.fullmatch(pattern, _get_name(node)) and (role is None or role in node.getRoleName()):
                    return node
        return None

    def find(self, pattern, role=None, in_table=False):
        return wait_for(lambda: [node] if (node := self.look(pattern, role, in_table)) is not None else None,
                        lambda: f"{pattern!r} among {[node.name for node in self.nodes() if node.name]}")[0]

    def find_in_dialog(self, pattern, role="label"):
        """Like find(), but it does not walk through the windows behind the newest while it waits."""
        def look():
            with contextlib.suppress(GLib.Error):
                nodes = self._walk(self.windows()[-1], ())
                return next(([node] for node in nodes
                             if re.fullmatch(pattern, _get_name(node)) and role in node.getRoleName()), None)

        return wait_for(look, lambda: f"{pattern!r} among {[node.name for node in self.nodes() if node.name]}")[0]

    @contextlib.contextmanager
    def expect_toast(self, text, title):
        """A toast can be gone before find() gets there, so this reads only the end of the window called `title`."""
        window = self.windows()[self.titles().index(title)]

        def is_shown():
            with contextlib.suppress(GLib.Error):
                nodes = self._walk(window, (), lambda children: reversed(list(children)))
                return any(node.name == text for node in itertools.islice(nodes, 20))

        yield
        wait_for(is_shown, f"the toast {text!r}")

    def children(self, node, role):
        """All that is shown inside `node` with this role."""
        return [child for child in self._walk(node, ()) if child.getRoleName() == role]

    def get_box(self, node):
        """From the window's own corner, which is not at (0, 0) in GTK 4.18."""
        window = node
        while window.parent.getRoleName() != "application":
            window = window.parent
        box, corner = (each.queryComponent().getExtents(_atspi().WINDOW_COORDS) for each in (node, window))
        box.x, box.y = box.x - corner.x, box.y - corner.y
        return box

    def wait_until_gone(self, pattern, role=None):
        wait_for(lambda: self.look(pattern, role) is None, f"{pattern!r} to go")

    def count_selected(self):
        return int(self.find(r"\d+ of \d+ samples?").name.split()[0])

    def boxes(self):
        """The sidebar from the top, as (name without the id, "on", "off" or "mixed")."""
        def tick(states):
            if states.contains(_atspi().STATE_INDETERMINATE):
                return "mixed"
            return "on" if states.contains(_atspi().STATE_CHECKED) else "off"

        while True:
            with contextlib.suppress(GLib.Error):  # A row went away while it was read.
                return [(re.sub(r" \([\d@]+\)$", "", node.name), tick(node.getState()))
                        for node in self.nodes() if node.getRoleName() == "check box"]

    # Acting

    def x_windows(self, title):
        """Tooltips and menus come after their window."""
        terms = ["--all", "--onlyvisible", "--pid", str(self.process.pid), "--name", title]
        found = subprocess.run(["xdotool", "search", *terms], capture_output=True, text=True)
        return sorted(found.stdout.split(), key=int)

    def x_window(self, title):
        return wait_for(lambda: self.x_windows(title), f"a window called {title!r}")[0]

    def focus(self, title="."):
        """With no window manager, nothing else gives a window the keyboard."""
        window = self.x_window(title)
        xdotool("windowraise", window, "windowfocus", "--sync", window)

    def press(self, pattern):
        button = self.find(pattern, "button")
        wait_for(lambda: button.getState().contains(_atspi().STATE_SENSITIVE), f"{pattern!r} to be enabled")
        button.queryAction().doAction(0)

    def point_at(self, node, across=0.5):
        def get_box():
            box = self.get_box(node)
            return box if box.width > 0 else None

        box = wait_for(get_box, f"{node.name!r} to be laid out")
        xdotool("mousemove", "--window", self.x_window("."), int(box.x + box.width * across),
                box.y + box.height // 2)

    def click(self, node, across=0.5):
        self.point_at(node, across)
        xdotool("click", 1)

    def show_view(self, name):
        """Returns a driver that reads only that result view."""
        self.press(name)
        return self.part(name, "panel", in_table=True)

    def rows(self, table):
        """The rows in sight of the table of that name, from the top, as {"name": first cell, title: cell, ...}."""
        while True:
            with contextlib.suppress(GLib.Error):  # A row went away while it was read.
                rows = self.children(self.find(table, "list", in_table=True), "list item")
                lines = [row.name.split("\n") for row in sorted(rows, key=lambda row: self.get_box(row).y)]
                return [{"name": name, **dict(cell.split(": ", 1) for cell in cells)} for name, *cells in lines]

    def find_function(self, pattern):
        """Waits for the list of all functions to have one whose name holds `pattern`, which has wildcards."""
        view = self.show_view("Callers")
        view.find("Search in the View", in_table=True).queryEditableText().setTextContents(pattern)
        wait_for(lambda: any(fnmatch.fnmatch(row["name"], f"*{pattern}*") for row in view.rows("All Functions")),
                 f"{pattern!r} among the functions")

    def tick(self, name):
        self.click(self.find(rf"{re.escape(name)}( \(\d+\))?", "check box"))

    def drag_timeline(self, start, end, release=True):
        """The ends are fractions of the timeline's width, of which its labels take about a fifth."""
        timeline = self.find("Timeline")
        self.point_at(timeline, start)
        xdotool("mousedown", 1)
        self.point_at(timeline, (start + end) / 2)
        self.point_at(timeline, end)
        if release:
            xdotool("mouseup", 1)

    def drop(self, *paths):
        """Drags files from another program's window into the middle of ours."""
        window = self.x_window(".")
        with subprocess.Popen([sys.executable, Path(__file__).with_name("drag_source.py"), *paths],
                              stdout=subprocess.PIPE, text=True) as source:
            try:
                origin = source.stdout.readline().strip()
                assert origin, "the drag source did not start"
                xdotool("windowmove", "--sync", origin, 1600, 100, "mousemove", "--window", origin, 50, 50,
                        "mousedown", 1, "mousemove_relative", 20, 20, "mousemove_relative", 20, 20)
                wiggle = iter(range(10_000))

                def is_welcome():
                    xdotool("mousemove", "--window", window, 500 + next(wiggle) % 2, 300)
                    return self.look("Drop to Open") is not None

                wait_for(is_welcome, "the window to offer to take the file")
                # Releasing before the source has heard the answer would cancel the drag.
                assert source.stdout.readline() == "accepted\n"
                xdotool("mouseup", 1)
                source.wait(PATIENCE)
            finally:
                xdotool("mouseup", 1)
                source.kill()

    def open_menu(self, name):
        """It is the inner of two buttons that acts. GTK 4.22 tells a wrong place for a split button's arrow."""
        buttons = [node for node in self.part(name).nodes() if node.name == name and "button" in node.getRoleName()]
        buttons[-1].queryAction().doAction(0)

    def pick(self, label):
        """In a menu that is open, or about to be."""
        self.find(label, "menu item").queryAction().doAction(0)

    def choose_in_menu(self, node, label):
        self.point_at(node, 0.6)
        xdotool("click", 3)
        self.pick(label)

    def choose_for_process(self, name, label):
        """Picks `label` in the menu of the process's row in the timeline."""
        timeline = self.find("Timeline")

        def find_row():
            rows = [row for row in self.children(timeline, "tree item") if row.name.startswith(name + " (#")]
            return sorted(rows, key=lambda row: self.get_box(row).y)

        def is_whole():
            box, view = self.get_box(wait_for(find_row, f"the row of {name}")[0]), self.get_box(timeline)
            return box.height > 0 and box.y + box.height <= view.y + view.height

        if not is_whole():
            self.point_at(timeline)
            xdotool("click", 5)
            wait_for(is_whole, f"the row of {name} to scroll into sight")
        self.choose_in_menu(find_row()[0], label)

    def choose_file(self, title, path, buttons=("Open|Select",)):
        """In a file chooser that is open, or about to be."""
        def find_entry():
            return [node for node in self._walk(self.windows()[-1], ()) if node.getRoleName() in ("text", "entry")
                    and node.getState().contains(_atspi().STATE_EDITABLE)]

        self.focus(title)
        xdotool("key", "ctrl+l")
        # All at once, because the chooser completes what is typed, and later keys would land amid that.
        wait_for(find_entry, "the chooser's entry")[0].queryEditableText().setTextContents(str(path))
        for button in buttons:
            self.press(button)
        wait_for(lambda: not any(re.search(title, name) for name in self.titles()), "the chooser to close")

    def open_export_dialog(self):
        self.focus()
        xdotool("key", "ctrl+e")
        self.focus("^Export$")
        wait_for(lambda: len(self.windows()) > 1, "the dialog")
        self.find_in_dialog(r".*\d of \d.*")

    def name_export(self, name):
        """In the export dialog, whose name entry has the focus."""
        self.focus("^Export$")
        xdotool("key", "ctrl+a", "type", "--delay", 2, name)

    def export_as(self, name):
        self.name_export(name)
        xdotool("key", "Return")
