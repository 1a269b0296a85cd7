"""Notices, "Locate…" and the preferences."""

import re

from support import plain
from support.recorded import build_id, sh

from .desktop import wait_for, xdotool


def locate(app, notice, path):
    def is_listed():
        app.focus()
        xdotool("key", "ctrl+m")
        return app.look(notice, "label") is not None

    wait_for(is_listed, notice)
    app.press("Locate…")
    app.choose_file("^Locate plain", path)


def expect_refusal(app, reason):
    app.find(reason, "label")
    app.press("OK")
    wait_for(lambda: len(app.windows()) == 1, "the alert to close")


def test_a_binary_and_then_its_debug_file_are_located(launch, tmp_path):
    program = plain.build(tmp_path / "bin/plain")
    other = plain.build(tmp_path / "other/plain", "-O1")
    recording = plain.record(program, tmp_path, path="/gone/plain")
    sh("objcopy --only-keep-debug bin/plain any-name && strip bin/plain", tmp_path)
    app = launch(recording, "--process", "plain")

    locate(app, "/gone/plain was not found", other)
    expect_refusal(app, f".*its build id is {build_id(other)}, and that of plain is {build_id(program)}")
    locate(app, "Point --appPath.*", program)
    locate(app, "/gone/plain is stripped", program)
    expect_refusal(app, "“plain” has no more debug information than the plain that is in use")
    locate(app, "Install its debug symbols.*", tmp_path / "any-name")
    app.find_function("middle")
    app.wait_until_gone("1 notice")

    app.focus()
    xdotool("key", "F5")
    app.find("Remove Filter: .*plain")
    app.open_export_dialog()
    flags = re.findall(r"--(?:appPath|debugPaths)=\S+", app.find("perfsift-cli export .*").name)
    assert plain.look(recording, *flags).stack == plain.WHOLE


def test_preferences_name_the_frames_again_and_give_way_to_flags(launch, settings, tmp_path):
    recording = plain.record(plain.build(tmp_path / "root/gone/plain"), tmp_path, path="/gone/plain")
    (tmp_path / "empty").mkdir()
    app = launch(recording, "--process", "plain", env=settings.env)
    app.find("1 notice")
    app.focus()
    xdotool("key", "ctrl+comma")
    app.press("Choose Sysroot")
    app.choose_file("^Choose Sysroot$", tmp_path / "root")
    app.find_function("middle")
    app.find("Remove Filter: .*plain")
    app.process.terminate()
    app.finish()

    stored, given = launch(recording, env=settings.env), launch(recording, "--sysroot=empty", env=settings.env)
    stored.find_function("middle")
    given.find("1 notice")
    given.focus()
    xdotool("key", "ctrl+comma")
    given.find("Set by --sysroot for this run")
    stored.focus()
    xdotool("key", "ctrl+comma")
    stored.press("Remove .*/root")
    stored.find("1 notice")
