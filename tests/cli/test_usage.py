"""A command line that cannot do what it seems to ask for says so."""

import re

import pytest

from support import cli, perfdata


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """One sample, and waits of 30 ns and 10 ns in two threads."""
    data = perfdata.Builder([perfdata.Event(flags=(*perfdata.Event.flags, perfdata.CONTEXT_SWITCH))])
    data.map(7, 0x1000, 0x1000, "/opt/missing")
    data.sample(7, 7, 10)
    for tid, time, is_out in ((7, 20, True), (8, 30, True), (8, 40, False), (7, 50, False)):
        data.switch(7, tid, time, is_out)
    return data.write(tmp_path_factory.mktemp("usage"))


@pytest.mark.parametrize("arguments, words", [
    (["report", "--children=no"], "--children takes no value"),
    (["report", "--pid=7", "--with-children=false"], "--with-children takes no value"),
    (["threads", "--verbose=0"], "--verbose takes no value"),
    (["report", "-i", "a", "-i", "b"], "one file too many"),
    (["export", "-o", "x", "--split-by=pid", "--split-by=cpu"], "takes one key"),
    (["-v", "report"], "Name a command"),
])
def test_mistakes(arguments, words, tmp_path):
    assert words in cli.refuse(*arguments, status=2, cwd=tmp_path)


def test_perfs_way_to_ask_for_the_header(recording):
    assert cli.run("report", "--header-only", "--stdio", "-i", recording).stdout == cli.run("info", recording).stdout


@pytest.mark.parametrize("flags, words", [
    (["x.json"], "suggests no format"), (["x.perfparser", "--compress"], "ends in .zst"),
    (["x"], None), (["a.b/x"], None), (["x.perfparser.zst"], None), (["x.json", "--format=perfparser"], None),
])
def test_a_name_that_misleads_gets_a_hint(flags, words, recording, tmp_path):
    (tmp_path / "a.b").mkdir()
    lines = cli.run("export", recording, "-o", *flags, cwd=tmp_path).stderr.splitlines()
    assert [words in line for line in lines if "hotspot" in line] == ([True] if words else [])


def test_waits_that_were_asked_for_and_do_not_fit_the_format_are_counted(recording, tmp_path):
    def export(*flags):
        return cli.run("export", recording, "-o", tmp_path / "x.folded", *flags).stdout

    assert "2 waits are left out" in export("--event", "off-cpu,cpu-clock")
    assert "left out" not in export() + export("--event", "off-cpu")


def test_shares_of_threads_are_of_their_waits_if_no_sample_is_selected(recording):
    lines = cli.run("threads", recording, "--event", "off-cpu").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == ["100.0", "75.0", "25.0"]


@pytest.mark.parametrize("command", ["report", "threads"])
def test_json_says_why_nothing_is_selected(command, recording):
    (notice,) = cli.ask(command, recording, "--pid", 9)["diagnostics"]
    assert (notice["cause"], notice["subject"]) == ("filter-unmatched", "--pid")


def test_a_filter_file_may_be_pasted_from_a_shell(recording, tmp_path):
    (tmp_path / "flags").write_text("--event off-cpu \\\n--pid=7 \\\n  --exclude-tid 7\n")
    assert cli.report(recording, "tid", "--filter-file", tmp_path / "flags", cost="period") == {8: 10}


@pytest.mark.parametrize("command", ["info", "threads", "report", "annotate", "samples", "export"])
def test_help_puts_flags_after_the_command(command):
    text = cli.run(command, "--help").stdout
    assert re.fullmatch(rf"  perfsift-cli {command} \[FILE\].* \[OPTION…\]", text.splitlines()[1])
    assert text.count("[OPTION…]") == 1 and "-h, --help" in text
    assert cli.run("help", command).stdout == cli.run(command, "-vh").stdout == text


def test_help_names_the_version_flag():
    assert "--version" in cli.run("help").stdout


def test_help_for_a_mistyped_command_names_the_nearest():
    assert "the nearest is export" in cli.refuse("help", "exprot", status=2)
