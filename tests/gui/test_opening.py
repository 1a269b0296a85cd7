import os
import re

from support import cli, debuginfod, plain
from support.recorded import sh

from .desktop import wait_for, xdotool


def test_bad_files_give_the_engines_sentence(launch, tmp_path):
    (tmp_path / "empty.data").touch()
    (tmp_path / "<b>a&b.data").write_text("This is some other kind of file.\n")
    names = ["missing.data", "empty.data", "<b>a&b.data", "."]
    app = launch(*names)
    for name in names:
        sentence = cli.refuse("info", name, cwd=tmp_path).removeprefix("perfsift-cli: ")
        assert app.find(re.escape(sentence), "label").name == sentence
    assert len(app.windows()) == len(names)


def test_a_bad_drop_keeps_the_recording_and_a_good_one_replaces_it(launch, example, samples, tmp_path):
    (tmp_path / "notes.txt").write_text("This is some other kind of file.\n")
    part = cli.export(example, tmp_path, "--process", "indexer")
    app = launch(example, "--process", "backup")
    n_selected = app.count_selected()

    app.drop(tmp_path / "notes.txt")
    app.find(".*notes.txt” is .*", "label")
    app.press("OK")
    app.wait_until_gone("OK")
    assert app.count_selected() == n_selected < len(samples)

    app.drop(part.path)
    app.find(f"{len(part.samples)} of {len(part.samples)} samples")


def test_loading_can_be_cancelled_and_another_file_opened(launch, example, samples, tmp_path):
    os.mkfifo(tmp_path / "slow.data")
    writer = os.open(tmp_path / "slow.data", os.O_RDWR)
    try:
        os.write(writer, example.read_bytes()[:4096])
        app = launch("slow.data")
        app.find("Opening “slow.data”")
        app.press("Cancel")
        app.find("Drop a Recording Here")
    finally:
        os.close(writer)

    app.focus()
    xdotool("key", "ctrl+o")
    app.focus("^Open Recording$")
    xdotool("key", "ctrl+l", "type", "--delay", 2, example)

    def accept():
        # The chooser ignores Return until it has looked at the folder.
        xdotool("key", "Return")
        return len(app.windows()) == 1

    wait_for(accept, "the chooser to close")
    assert app.count_selected() == len(samples)


def test_unwinding_can_be_stopped_and_resumed(launch, gates, dwarf_recording):
    gates.unwinding.touch()
    app = launch(dwarf_recording, "--process", "backup", env=gates.env)
    assert app.count_selected() > 0
    app.press("Cancel")
    app.find("No Call Stacks")
    gates.unwinding.unlink()
    app.press("Read Stacks")
    app.find(".*adler32.*", in_table=True)


def test_a_download_can_be_cancelled_and_done_without(launch, tmp_path):
    with debuginfod.Server(tmp_path / "downloads") as server:
        recording = plain.record(plain.build(tmp_path / "plain"), tmp_path)
        server.offer("debuginfo", tmp_path / "plain")
        server.may_finish.clear()
        sh("strip --strip-debug plain", tmp_path)
        app = launch(recording, env=server.settings)
        app.find("Downloading debug information")
        app.press("Cancel")
        app.press("Read Without Downloads")
        app.find("work", in_table=True)
        assert len(server.requests) == 1


def test_closing_while_unwinding_is_clean(launch, gates, dwarf_recording):
    gates.unwinding.touch()
    app = launch(dwarf_recording, env=gates.env)
    assert app.count_selected() > 0
    app.focus()
    xdotool("key", "ctrl+w")
    app.finish()
