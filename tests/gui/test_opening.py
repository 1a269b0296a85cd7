import os
import re
import shutil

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

    (tmp_path / "run").mkdir()
    part.path.rename(tmp_path / "run/perf.data.perfparser")
    app.drop(tmp_path / "run", example)
    app.find(f"{len(part.samples)} of {len(part.samples)} samples")
    app.find(f"{len(samples)} of {len(samples)} samples")
    assert app.titles() == ["run", example.name]


def test_the_next_run_remembers_files_and_panes(launch, settings, example, samples, tmp_path):
    app = launch(env=settings.env)
    app.press("Try the Example")
    assert app.count_selected() == len(samples)
    app.focus()
    xdotool("windowsize", app.x_window("."), 1100, 700, "key", "F9")
    app.wait_until_gone("Search processes.*")
    xdotool("key", "ctrl+shift+o")
    app.choose_file("^Open Recording$", example)
    wait_for(lambda: app.titles() == [example.name] * 2, "a second window")
    app.process.terminate()
    app.finish()

    example.unlink()
    app = launch(env=settings.env)
    app.click(app.find(re.escape(str(example)), "list item"))
    app.find(".*example.perfparser”.*No such file.*")
    wait_for(lambda: str(example) not in settings.file.read_text(), "the missing file to be forgotten")
    assert abs(app.get_box(app.windows()[0]).width - 1100) <= 10
    app.open_menu("Recent Files")
    app.pick(".*/data/example.perfparser")
    assert app.count_selected() == len(samples)
    assert app.look("Search processes.*") is None
    app.focus()
    xdotool("key", "ctrl+f")
    app.find("Search processes.*")

    xdotool("key", "ctrl+question")
    app.find("Reload: F5")


def test_reload_keeps_filter_and_zoom_and_a_process_opens_without_the_file(launch, example, samples, tmp_path):
    fewer = cli.export(example, tmp_path, "--exclude-comms", "resize-1")
    app = launch(example, "--exclude-process", "backup")
    n_selected = app.count_selected()
    app.focus()
    whole = app.find("Ruler: .*").name
    xdotool("key", "ctrl+plus")
    zoomed = wait_for(lambda: (name := app.find("Ruler: .*").name) != whole and name, "the zoom")

    app.press("Reset Filter")
    app.find(f"{len(samples)} of {len(samples)} samples")
    xdotool("key", "ctrl+z")
    app.find(f"{n_selected} of {len(samples)} samples")
    shutil.move(fewer.path, example)
    xdotool("key", "F5")
    app.find(f"{n_selected - len(samples) + len(fewer.samples)} of {len(fewer.samples)} samples")
    assert app.find("Ruler: .*").name == zoomed
    xdotool("key", "ctrl+shift+z")
    app.find(f"{len(fewer.samples)} of {len(fewer.samples)} samples")
    xdotool("key", "ctrl+z")
    app.find("Remove Filter: not backup")

    example.unlink()
    app.choose_for_process("indexer", "Open in New Window")
    pid = next(sample.pid for sample in samples if sample.comm == "indexer")
    app.find(f"{sum(sample.pid == pid for sample in samples)} of {len(fewer.samples)} samples")
    assert len(app.windows()) == 2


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
    app.choose_file("^Open Recording$", example)
    assert app.count_selected() == len(samples)


def test_unwinding_can_be_stopped_and_resumed(launch, gates, dwarf_recording):
    gates.unwinding.touch()
    app = launch(dwarf_recording, "--process", "backup", env=gates.env)
    assert app.count_selected() > 0
    app.press("Cancel")
    app.find("No Call Stacks")
    gates.unwinding.unlink()
    app.press("Read Stacks")
    app.find_function("adler32")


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
        app.find_function("work")
        assert len(server.requests) == 1


def test_a_server_can_be_typed_in_the_preferences(launch, tmp_path):
    with debuginfod.Server(tmp_path / "downloads") as server:
        recording = plain.record(plain.build(tmp_path / "plain"), tmp_path)
        server.offer("debuginfo", tmp_path / "plain")
        sh("strip plain", tmp_path)
        address = server.settings["DEBUGINFOD_URLS"]
        app = launch(recording, env={**server.settings, "DEBUGINFOD_URLS": ""})
        app.find("1 notice")
        app.focus()
        xdotool("key", "ctrl+comma")
        app.focus("^Preferences$")
        xdotool("key", *["Tab"] * 5, "type", "--delay", 2, address.removeprefix("http://"))
        xdotool("key", "Return")
        app.find_in_dialog(".* is not an address .*")
        app.press("OK")
        wait_for(lambda: len(app.windows()) == 2, "the alert to close")
        assert not server.requests
        app.focus("^Preferences$")
        xdotool("key", "Home", "type", "--delay", 2, "http://")
        xdotool("key", "Return")
        wait_for(lambda: server.requests, "the server to be asked")
        xdotool("key", "Escape")
        wait_for(lambda: len(app.windows()) == 1, "the preferences to close")
        app.find_function("middle")
        app.open_export_dialog()
        app.find_in_dialog(f"DEBUGINFOD_URLS='{address}' perfsift-cli export .*")


def test_closing_while_unwinding_is_clean(launch, gates, dwarf_recording):
    gates.unwinding.touch()
    app = launch(dwarf_recording, env=gates.env)
    assert app.count_selected() > 0
    app.focus()
    xdotool("key", "ctrl+w")
    app.finish()
