"""The man pages are well formed and keep up with the programs, and their examples work."""

import re
import shlex
import subprocess

import pytest

from support import cli

from . import interface

PROGRAMS = ["perfsift-cli", "perfsift"]


def find_page(program):
    if program == "perfsift":
        interface.need(program)
    return cli.BUILD / f"data/man/{program}.1"


def read_page(program):
    return re.sub(r"\\f[BIR]", "", find_page(program).read_text()).replace("\\-", "-")


def flags_in(text):
    """Those that have an entry, not just a mention."""
    return {flag for tag in re.findall(r"^\.TP\n(-.*)", text, re.M) for flag in re.findall(r"(?:^|, )(-[\w-]+)", tag)}


def split_page():
    """perfsift-cli's page as what it says of each command, and of all."""
    before, commands, after = re.split(r"^\.SH (?:COMMANDS|FILTER)\n", read_page("perfsift-cli"), flags=re.M)
    return dict(part.split("\n", 1) for part in commands.split(".SS ")[1:]), before + after


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("checker", [["mandoc", "-T", "lint", "-W", "style"], ["man", "--warnings=w", "-l"]],
                         ids=["mandoc", "man"])
def test_pages_are_well_formed(program, checker):
    interface.need(checker[0])
    page = find_page(program)
    result = subprocess.run([*checker, page], capture_output=True, encoding="utf-8", timeout=60)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert not re.search(r"@\w+@", page.read_text())


def test_every_command_has_a_section():
    listed = re.findall(r"^  ([a-z]+)  ", cli.run("--help").stdout, re.M)
    assert list(split_page()[0]) == listed == interface.COMMANDS


@pytest.mark.parametrize("command", interface.COMMANDS)
def test_a_commands_flags_are_those_of_its_help(command):
    own, shared = split_page()
    assert flags_in(own[command]) | flags_in(shared) == interface.flags(command) | {"--version"}


def test_the_windows_flags_are_those_of_its_help():
    assert flags_in(read_page("perfsift")) == interface.flags("perfsift") | {"--export-to"}


@pytest.mark.parametrize("flag", interface.CHOICES)
def test_an_entry_names_every_value(flag):
    entry = re.search(rf"^(?:-. \w+, )?{flag}=.*?(?=^\.TP\n-|^\.S[HS])", read_page("perfsift-cli"), re.M | re.S)[0]
    assert interface.values(flag) <= set(re.findall(r"^\.(?:B[RI]?|RB \() (\S+)", entry, re.M))


@pytest.mark.parametrize("program", PROGRAMS)
def test_examples_work(program, tmp_path):
    (tmp_path / "perf.data").symlink_to(cli.EXAMPLE)
    (tmp_path / "rootfs").mkdir()
    (tmp_path / "src").mkdir()
    text = read_page(program).partition(".SH EXAMPLES")[2].replace("\\e\n", "").replace("\\(aq", "'")
    examples = re.findall(rf"^ *{program} (.*)", text.replace("myApp", "gallery").replace("worker-", "resize-"), re.M)
    assert len(examples) >= 4
    for arguments in map(shlex.split, examples):
        if program == "perfsift" and "--exportTo" not in arguments:
            arguments.append("--exportTo=instead-of-a-window.perfparser")
        with cli.EXAMPLE.open("rb") as recording:
            path = interface.WINDOW if program == "perfsift" else cli.PROGRAM
            output = interface.output_of(path, *arguments, cwd=tmp_path, stdin=recording)
        # The example has no waits.
        assert output or "off-cpu:blocked" in arguments, arguments
