"""The window survives bad files and any order of actions, keeps names as text, and gives its memory back."""

import os
import random
import re
import subprocess
import tempfile
import time
import unicodedata
from pathlib import Path

import pytest

from support import cli, odd_names, seeds
from support.perfdata import Builder

from . import desktop as desktop_module
from .desktop import PATIENCE, wait_for

VIEWS = ("summary", "flame-graph", "top-down", "bottom-up", "callers", "hierarchy", "samples", "source")
ACTIONS = ["win.reload", "win.cancel", "win.export", "export.start", "win.notices", "win.show-sidebar", "win.search",
           "win.search-view", "win.focus-timeline", "win.export-process(uint32 0)", "session.undo", "session.redo",
           "session.reset-filter", "session.zoom-in", "session.zoom-out", "session.zoom-in-on-selection",
           "session.only-process(uint32 0)", "session.exclude-thread(uint32 0)", "session.event(uint32 1)",
           "session.only-cpu(uint32 1)", "win.record", "win.record-again", "record.start", "win.swap-sides",
           "session.use-as-baseline", "session.stop-comparing", "session.measure::costs", "session.ignore-binaries",
           *(f"win.view::{view}" for view in VIEWS)]
KEYS = ("Up Down Down Left Right shift+Right Return Return space Escape Tab Delete BackSpace End Menu alt+Left ctrl+s "
        "ctrl+z h n f i w z period asterisk 1").split()
# SIFT_TEST_SEEDS=100-199 makes a long run of it.
FIRST_SEED, LAST_SEED = map(int, os.environ.get("SIFT_TEST_SEEDS", "1-2").split("-"))


def xdotool(*arguments):
    print(*arguments)  # A failure then shows the steps that led to it.
    desktop_module.xdotool(*arguments)


class Puppet:
    def __init__(self, folder, *arguments):
        self._log = tempfile.TemporaryFile("w+", errors="replace")
        # With no PATH, no editor, hotspot or perf starts. GTK and fontconfig do not free all when a program ends.
        self.process = subprocess.Popen(
            [cli.BUILD / "tests/puppet", "--no-debuginfod", *arguments], cwd=folder, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=self._log,
            env={**os.environ, "G_DEBUG": "fatal-warnings", "PATH": str(folder / "none"), "GTK_A11Y": "none",
                 "G_SLICE": "always-malloc", "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"})

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        try:
            self.process.terminate()
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
            self._log.seek(0)
        assert self.process.returncode == 0, self._log.read()

    def ask(self, command):
        print(command)
        print(command, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, f"it ended at {command!r}"
        return answer.split()

    def open(self, path):
        self.ask("do win.open-path(b'" + "".join(f"\\{byte:03o}" for byte in os.fsencode(path)) + "')")

    def settle(self):
        wait_for(lambda: self.ask("busy") == ["0"], "the work to end")

    def read(self):
        return {bytes.fromhex(text).decode() for text in self.ask("texts")}

    def find(self, pattern):
        wait_for(lambda: any(re.search(pattern, text) for text in self.read()), lambda: f"{pattern!r} in {self.read()}")


@pytest.fixture
def files(program, desktop, example, dwarf_recording, tmp_path):
    whole = dwarf_recording.read_bytes()
    contents = {"whole": whole, "cut": whole[:len(whole) // 2], "head": whole[:60], "empty": b"", "text": b"<b>no\n",
                "no-samples": seeds.add_tasks(Builder()).as_pipe(), "waits": seeds.with_waits("<").as_file(),
                "events": seeds.with_chains("<").as_file()}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    odd = odd_names.write(tmp_path).rename(tmp_path / os.fsdecode(b"<i>&\n\x1b\xff_x.data"))
    return {**{name: tmp_path / name for name in (*contents, "missing")}, "odd": odd, "example": example}


def act(puppet, chance, files):
    def point(top=10):
        """Not on the window's frame, and for a drag not on its title: there is no window manager to move it."""
        spots = [tuple(map(int, spot.split(","))) for spot in puppet.ask("spots")]
        spots = [(x, y) for x, y in spots if x > 10 and y > top] or [(200, 200)]
        x, y = chance.choice(spots)
        return ["mousemove", x + chance.choice([0, 0, chance.randrange(-100, 100) * (x > 110 and y > 60)]), y]

    def crowd():
        """Nothing that these start has time to end."""
        for _ in range(4):
            chance.choice([open_any, compare, do, do, do])()

    def drag():
        button = chance.choice([1, 1, 2])
        xdotool(*point(60), "mousedown", button, *point(), "sleep", 0.02)
        try:
            chance.choice([open_any, do, point, point])()
        finally:
            xdotool("mousemove_relative", 40, 5, "mouseup", button)

    def open_any():
        puppet.open(files[chance.choice([*files, "whole", "example", "example", "odd"])])

    def compare():
        puppet.ask(f"compare {files[chance.choice(['whole', 'example', 'example', 'cut', 'waits', 'text'])]}")

    def do():
        puppet.ask("do " + chance.choice(ACTIONS))

    weights = {
        open_any: 3, compare: 2, do: 12, crowd: 2, drag: 3,
        lambda: puppet.ask("close"): 1.5,
        lambda: puppet.ask("do win.open-process(uint32 0)"): 0.3,
        lambda: xdotool(*point(), "click", "--delay", 1, "--repeat", chance.choice([1, 1, 1, 2]), 1): 12,
        lambda: xdotool(*point(), "click", "--delay", 1, 3, "key", *["Down"] * chance.randrange(6), "Return"): 4,
        lambda: xdotool(*point(), "keydown", "ctrl", "click", "--delay", 1, chance.choice([4, 5]), "keyup", "ctrl"): 2,
        lambda: xdotool("key", *chance.choices(KEYS, k=3)): 10,
        lambda: time.sleep(0.1): 3}
    chance.choices(list(weights), weights.values())[0]()


@pytest.mark.parametrize("seed", range(FIRST_SEED, LAST_SEED + 1))
def test_it_survives_random_actions(seed, files, home, tmp_path):
    chance = random.Random(seed)
    before = {path: path.read_bytes() for path in (files["whole"], files["odd"], files["example"])}
    with Puppet(tmp_path, "--appPath", tmp_path, files[("example", "whole", "odd")[seed % 3]]) as puppet:
        for _ in range(200):
            act(puppet, chance, files)
        time.sleep(0.3)  # The last click may yet open a dialog, which would be newer than the window below.
        puppet.settle()
        puppet.ask("new")
        puppet.open(files["example"])
        puppet.find(r"(\d+) of \1 samples")
    assert all(path.read_bytes() == content for path, content in before.items())
    assert not list(tmp_path.glob("**/.perfsift-*")), "an export has left its temporary file"
    assert not list(home.glob("perf-recordings")), "a recording was started"


def test_each_bad_file_gets_the_message_of_the_command_line(files, tmp_path):
    with Puppet(tmp_path) as puppet:
        for name in ("head", "empty", "text", "missing"):
            puppet.open(files[name])
            puppet.find(re.escape(cli.refuse("threads", files[name]).strip().removeprefix("perfsift-cli: ")))
        puppet.open(files["cut"])
        puppet.find(f"^{len(cli.samples(files['cut']))} of")
        puppet.settle()
        wait_for(lambda: puppet.ask("do win.notices") or any("is cut short at byte" in text for text in puppet.read()),
                 "the notice")


def test_names_stay_text_in_labels_and_tooltips(files, tmp_path):
    """The first name is broken markup, which would be a warning."""
    name = odd_names.NAMES[0].decode()
    texts = set()
    with Puppet(tmp_path, "--appPath", tmp_path, "--exclude-comms=a\nb*", "--exclude-symbols=<b>&\x1b",
                files["odd"]) as puppet:
        for action in (*(f"win.view::{view}" for view in VIEWS), "win.notices", "win.export"):
            puppet.settle()
            puppet.ask("do " + action)
            puppet.settle()
            time.sleep(0.1)  # For a frame, in which rows get their places.
            texts |= puppet.read()
        puppet.ask("do export.start")
        puppet.find("^Wrote")
        texts |= puppet.read()
    assert any("f" + name in text for text in texts) and any("/none/" + name in text for text in texts)
    assert not [text for text in texts if "a\nb" in text or "&\n" in text or any(
        unicodedata.category(character) in ("Cc", "Zl", "Zp") or unicodedata.bidirectional(character) == "RLO"
        for character in text.replace("\n", ""))]
    assert not (tmp_path / "ran").exists()


def test_opening_and_closing_fifty_times_keeps_only_what_gtk_does(files, tmp_path):
    """GTK keeps about 20 kB of each window, such as the sections of its menus. A recording takes megabytes."""
    def measure():
        puppet.open(files["example"])
        puppet.settle()
        time.sleep(0.5)  # What is closed is freed when the main loop is idle.
        return int(puppet.ask("heap")[0]), len(list(Path(f"/proc/{puppet.process.pid}/fd").iterdir()))

    def use(times):
        for turn in range(times):
            puppet.open(files["whole"])
            puppet.settle()
            if turn % 5 == 0:
                puppet.ask(f"compare {files['example']}" if turn % 2 else "do session.use-as-baseline")
            puppet.ask(f"do win.view::{'source' if turn % 2 else VIEWS[turn // 2 % len(VIEWS)]}")
            puppet.settle()
            if turn % 3:
                puppet.ask("close")
                puppet.ask("new")

    with Puppet(tmp_path) as puppet:
        if puppet.ask("heap") == ["0"]:
            pytest.skip("it takes ASan to count the heap exactly; the sanitized build runs this")
        use(2 * len(VIEWS))
        heap, n_files = measure()
        use(50)
        later_heap, later_n_files = measure()
    assert later_heap - heap < 50 * 32_000 and later_n_files <= n_files
