"""The Source view and the editor, judged by perfsift-cli annotate."""

import re
import shutil

from support import cli
from support.recorded import Recorded

from .desktop import wait_for, xdotool

SOURCE = cli.ROOT / "tests/cli/annotated.c"


def annotate(recording, symbol):
    (event,) = cli.ask("annotate", recording, symbol)["events"]
    (function,) = event["functions"]
    for item in function["files"][0]["lines"] + function["instructions"]:
        item["costs"] = r"{:.1f} % \(.*\) inclusive, {:.1f} % \(.*\) self.*".format(
            item["inclusive"] / event["period"] * 100, item["period"] / event["period"] * 100)
    return function


def by_heat(items):
    return sorted(items, key=lambda item: (-item["inclusive"], -item["period"]))


def read(view, name):
    text = view.find(name).queryText()
    whole = text.getText(0, -1)
    return whole, whole.split("\n")[whole[:text.caretOffset].count("\n")]


def pick(view, name):
    view.click(view.find("Source Lines"))
    xdotool("key", "f")
    view.find("Search Functions").queryEditableText().setTextContents(name)
    view.find(f"{name}, .*", "list item")
    xdotool("key", "Return")
    view.find(f"Function: {name}")


def test_a_hot_line_is_found_followed_and_opened(launch, settings, compile_program, tmp_path):
    source = shutil.copy(SOURCE, tmp_path / "a b;c.c")
    recording = Recorded(compile_program(source, "annotated"), tmp_path).recording
    (tmp_path / "edit").write_text(f'#!/bin/sh\ncd {tmp_path}\nprintf "%s\\n" "$@" > new\nmv new told\n')
    (tmp_path / "edit").chmod(0o755)
    settings.write({"editor-command": repr(f"{tmp_path}/edit '+%l 100%%' $HOME")})

    def expect_editor(line):
        wait_for((tmp_path / "told").exists, "the editor")
        assert (tmp_path / "told").read_text().splitlines() == [f"+{line} 100%", "$HOME", str(source)]
        (tmp_path / "told").unlink()

    app = launch(recording, env=settings.env)
    app.focus()
    view = app.show_view("Source")
    view.find("Function: (stir|grind)")
    pick(view, "main")

    main = annotate(recording, "main")
    first, second = by_heat(main["files"][0]["lines"])[:2]
    view.find(f"Line {first['line']}: {first['costs']}")
    assert read(view, "Source Lines") == (SOURCE.read_text().rstrip("\n"), first["text"])
    xdotool("key", "n")
    view.find(f"Line {second['line']}: {second['costs']}")
    xdotool("key", "e")
    expect_editor(second["line"])

    # Each pane leads the other.
    view.find("Search in the View").queryEditableText().setTextContents("<descend>")
    (call,) = [i for i in main["instructions"] if i["target_symbol"] == "descend"]
    view.find(f"Address {call['address'][2:]}: {call['costs']}")
    assert "MAIN_DESCENDS" in read(view, "Source Lines")[1]
    view.find("Search in the View").queryEditableText().setTextContents("main_descends")
    view.find(f"Line {call['line']}: .*")
    assert re.fullmatch(r"call\w* +0x\w+ <descend>", read(view, "Machine Code")[1])
    xdotool("key", "Return")
    view.find("Function: descend")
    xdotool("key", "alt+Left")
    view.find("Function: main")

    app.find_function("split")
    callers = app.show_view("Callers")
    wait_for(lambda: len(callers.rows("All Functions")) == 2, "the search to leave split and split.cold")
    callers.choose_in_menu(callers.find(r"(?s)split\n.*", "list item"), "Open in Editor")
    expect_editor(annotate(recording, "split")["files"][0]["lines"][0]["line"])


def test_without_a_command_a_source_opens_in_the_editor_whatever_its_type(launch, compile_program, tmp_path):
    """A recording can name any file as its source, and some kinds are run when they are opened."""
    source = shutil.copy(SOURCE, tmp_path / "source.jar")
    program = compile_program(SOURCE, "annotated", f"-ffile-prefix-map={SOURCE}={source}")
    recording = Recorded(program, tmp_path).recording
    kinds = {"editor": "text/x-csrc", "runner": "application/x-java-archive"}
    (tmp_path / "applications").mkdir()
    for name, kind in kinds.items():
        (tmp_path / f"applications/{name}.desktop").write_text(
            f"[Desktop Entry]\nType=Application\nName={name}\nMimeType={kind};\nExec=ln -s %f {tmp_path}/{name}\n")
    (tmp_path / "applications/mimeapps.list").write_text(
        "[Default Applications]\n" + "".join(f"{kind}={name}.desktop\n" for name, kind in kinds.items()))
    app = launch(recording, env={"XDG_DATA_HOME": str(tmp_path)})
    app.focus()
    pick(app.show_view("Source"), "main")
    xdotool("key", "e")
    wait_for(lambda: any((tmp_path / name).exists() for name in kinds), "a program to start")
    assert (tmp_path / "editor").resolve() == source and not (tmp_path / "runner").exists()


def test_a_missing_source_is_explained_until_its_folder_is_added(launch, settings, example, tmp_path):
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources/demo.cpp").write_text("".join(f"// line {n}\n" for n in range(1, 1000)))
    app = launch(example, env=settings.env)
    app.focus()
    view = app.show_view("Source")
    pick(view, "main")
    view.find(".* was not found; point --sourcePaths .*")
    view.find(".*open the perf.data that it was made from.*")
    xdotool("key", "ctrl+comma")
    app.press("Add Source Path")
    app.choose_file("^Add Source Path$", tmp_path / "sources")
    view.find(".*/demo.cpp is newer than the binary.*")
    number = view.find(r"Line \d+: .*").name.split()[1].rstrip(":")
    assert read(view, "Source Lines")[1] == f"// line {number}"
