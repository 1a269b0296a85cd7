"""Completion, by typing into real shells on a terminal."""

import os
import pty
import re
import select
import shutil
import subprocess

import pytest

from support import cli

from . import interface

SCRIPTS = cli.ROOT / "data/completion"
# Ctrl+O inserts all matches. Ctrl+T prints the line between two marks, and empties it.
START_UP = {
    "bash": rf"""
        source '{SCRIPTS}/perfsift.bash'
        bind '"\C-o": insert-completions'
        bind -x '"\C-t": printf "\001%s\002" "$READLINE_LINE"; READLINE_LINE='
    """,
    "zsh": r"""
        fpath=(~/functions $fpath)
        autoload -U compinit && compinit -u -D
        bindkey -e
        zle -C all-matches complete-word _generic
        zstyle ':completion:all-matches::::' completer _all_matches _complete
        zstyle ':completion:all-matches:*' insert true
        bindkey '^O' all-matches
        show-line() { printf '\001%s\002' $BUFFER; BUFFER= }
        zle -N show-line
        bindkey '^T' show-line
    """,
}


class Shell:
    def __init__(self, terminal):
        self.terminal = terminal

    def read_marked(self):
        seen = b""
        while not (found := re.search(rb"\x01([^\x01]*)\x02", seen)):
            assert select.select([self.terminal], [], [], 60)[0], seen
            seen += os.read(self.terminal, 65536)
        return found[1].decode()

    def type(self, keys):
        """Gives the line as the keys leave it."""
        os.write(self.terminal, keys.encode() + b"\x14")
        return self.read_marked()

    def matches(self, line):
        """What the last word may become, less any "--flag=" before it."""
        words = self.type(line + "\x0f").replace("\\", "").split()[line.count(" "):]
        return {re.sub(r"^--[\w-]+=(?=.)", "", word).rstrip("=,") for word in words}


@pytest.fixture(scope="module", params=START_UP)
def shell(request, tmp_path_factory):
    interface.need(request.param)
    home = tmp_path_factory.mktemp("shell")
    for folder in ("functions", "work/rootfs", "work/libs"):
        (home / folder).mkdir(parents=True)
    for file in ("perf.data", "my run.data", "root.txt", "libs.txt"):
        (home / "work" / file).touch()
    shutil.copy(SCRIPTS / "perfsift.zsh", home / "functions/_perfsift")
    (home / "bin").symlink_to(cli.PROGRAM.parent)
    (home / "start").write_text(START_UP[request.param])

    terminal, other_end = pty.openpty()
    path = os.pathsep.join([str(cli.PROGRAM.parent), str(interface.WINDOW.parent), os.environ["PATH"]])
    command = {"bash": ["bash", "--norc", "-i"], "zsh": ["zsh", "-f", "-i"]}[request.param]
    process = subprocess.Popen(["setsid", "--ctty", *command], stdin=other_end, stdout=other_end, stderr=other_end,
                               cwd=home / "work",
                               env={**os.environ, "HOME": str(home), "PATH": path, "TERM": "vt100",
                                    "INPUTRC": os.devnull})
    os.close(other_end)
    try:
        # The terminal must not take Ctrl+O for itself.
        os.write(terminal, b"stty discard undef; source ~/start; printf '\\001ready\\002'\n")
        shell = Shell(terminal)
        assert shell.read_marked() == "ready"
        yield shell
    finally:
        process.kill()
        process.wait()
        os.close(terminal)


def test_commands(shell):
    assert shell.matches("perfsift-cli ") == {*interface.COMMANDS, "help", "--help", "--version"}


@pytest.mark.parametrize("command", [*interface.COMMANDS, "perfsift"])
def test_flags(command, shell):
    if command == "perfsift":
        interface.need(command)
    line = "perfsift --" if command == "perfsift" else f"perfsift-cli {command} --"
    assert shell.matches(line) == {flag for flag in interface.flags(command) if flag.startswith("--")}


@pytest.mark.parametrize("flag", interface.CHOICES)
@pytest.mark.parametrize("joint", ["=", " "])
def test_values(flag, joint, shell):
    assert shell.matches(f"perfsift-cli {interface.CHOICES[flag]} {flag}{joint}") == interface.values(flag)


# A | is the Tab key.
@pytest.mark.parametrize("typed, expected", [
    ("exp|", "export "),
    ("help ann|", "help annotate "),
    ("export --form|sv|", "export --format=svg "),
    ("export --anon|pe|", "export --anonymize perf.data "),
    ("export --split-by ti|2s", "export --split-by time:2s"),
    ("export --event off-cpu:blocked --time=+1,+2 --format fo|",
     "export --event off-cpu:blocked --time=+1,+2 --format folded "),
    ("export --format 'fo|", "export --format 'folded' "),
    ("report -s comm,srcl|", "report -s comm,srcline"),
    ("report --sort=comm,dso,srcf|", "report --sort=comm,dso,srcfile"),
    ("diff --before tim|+0,+1", "diff --before time=+0,+1"),
    ("diff --after=pr|app", "diff --after=process=app"),
    ("annotate -M i|", "annotate -M intel "),
    ("threads my|", r"threads my\ run.data "),
    ("threads -- pe|", "threads -- perf.data "),
    ("threads -- --js|", "threads -- --js"),
    ("threads -i pe|", "threads -i perf.data "),
    ("export -o my|", r"export -o my\ run.data "),
    ("threads --filter-file=root.|", "threads --filter-file=root.txt "),
    ("threads --buildid-dir root.|", "threads --buildid-dir root.txt "),
    ("threads --sysroot ro|", "threads --sysroot rootfs/"),
    ("threads --symfs=ro|", "threads --symfs=rootfs/"),
    ("threads --appPath=rootfs:li|", "threads --appPath=rootfs:libs/"),
    ("threads --debug-paths rootfs:li|", "threads --debug-paths rootfs:libs/"),
    ("threads --process pe|", "threads --process pe"),
    ("threads --pid=pe|", "threads --pid=pe"),
    ("threads --form|", "threads --form"),
    ("nonsense --js|", "nonsense --js"),
])
def test_lines(typed, expected, shell):
    line = shell.type("perfsift-cli " + typed.replace("|", "\t"))
    # After a key, zsh adds a comma that the next space removes.
    assert (line.rstrip(", ") if ",src" in typed else line) == "perfsift-cli " + expected


def test_a_program_that_is_named_by_its_path(shell):
    assert shell.type("~/bin/perfsift-cli report --hier\t") == "~/bin/perfsift-cli report --hierarchy "


def test_in_the_middle_of_a_line(shell):
    back = "\x02" * len(" -o x")
    assert shell.type(f"perfsift-cli export --format=sq -o x{back}\t").split()[2:] == ["--format=sqlite", "-o", "x"]


def test_the_window_takes_several_files(shell):
    interface.need("perfsift")
    line = shell.type("perfsift pe\t--arch=aa\tmy\t--exportT\troot.\t")
    assert line == r"perfsift perf.data --arch=aarch64 my\ run.data --exportTo=root.txt "
