import re
from collections import Counter

from support import cli, perfparser

from .desktop import wait_for, xdotool


def count_samples(recording, *flags):
    return sum(thread["samples"] for thread in cli.ask("threads", recording, *flags)["threads"])


def expect_selected(app, recording, *flags):
    """Waits for the status line to count what the command line does for these flags."""
    app.find(f"{count_samples(recording, *flags)} of {count_samples(recording)} samples")


def test_a_command_line_filter_shows_and_can_be_changed(launch, dwarf_recording):
    app = launch(dwarf_recording, "--comms", "resize-*", "--time", "0%-95%")
    expect_selected(app, dwarf_recording, "--comms", "resize-*", "--time", "0%-95%")

    def shows_the_threads():  # Rows are filled in a later frame than the status line.
        boxes = app.boxes()
        return (boxes[:1] == [("gallery", "mixed")]
                and {name for name, tick in boxes[1:] if tick != "off"} == {"resize-1", "resize-2"})

    wait_for(shows_the_threads, lambda: f"other boxes than {app.boxes()}")
    app.find_function("inverse_dct")

    app.press("Remove Filter: threads named.*")
    expect_selected(app, dwarf_recording, "--time", "0%-95%")
    app.find_function("adler32")  # It had not been unwound.
    app.press("Reset Filter")
    expect_selected(app, dwarf_recording)


def test_a_filter_that_selects_nothing_is_explained(launch, example, samples, tmp_path):
    sentence = cli.refuse("export", example, "--process", "galery", "-o", tmp_path / "out")
    app = launch(example, "--process", "galery")
    app.find(re.escape(sentence.removeprefix("perfsift-cli: ")))
    assert app.count_selected() == 0
    app.press("Show Everything")
    app.find(f"{len(samples)} of {len(samples)} samples")


def test_a_click_or_escape_clears_the_range(launch, example, samples):
    app = launch(example)
    for clear in (lambda: app.click(app.find("Timeline")), lambda: xdotool("key", "Escape")):
        app.find(f"{len(samples)} of {len(samples)} samples")
        app.focus()
        app.drag_timeline(0.8, 0.4)
        wait_for(lambda: 0 < app.count_selected() < len(samples), "the drag to select a part")
        clear()
        app.wait_until_gone("Remove Filter.*")


def test_a_drag_that_starts_on_a_tooltip_reaches_the_timeline(launch, example, samples):
    app = launch(example)
    app.find(f"{len(samples)} of {len(samples)} samples")
    app.point_at(app.find("Timeline"), 0.6)
    tooltip = wait_for(lambda: app.x_windows(".")[1:], "a tooltip")[0]
    xdotool("mousemove", "--window", tooltip, 10, 10, "mousedown", 1)
    app.point_at(app.find("Timeline"), 0.8)
    app.point_at(app.find("Timeline"), 0.9)
    xdotool("mouseup", 1)
    app.find("Remove Filter: .* s")


def test_the_table_starts_with_the_hottest_function(launch, example, samples):
    hottest, n_samples = Counter(sample.frames[0].function for sample in samples).most_common(1)[0]
    app = launch(example)
    view = app.show_view("Callers")
    first = wait_for(lambda: view.rows("All Functions"), "the functions")[0]
    assert first["name"].startswith(hottest)
    assert first["Self"].startswith(f"{100 * n_samples / len(samples):.1f} %")


def test_a_filter_on_stacks_applies_once_they_are_there(launch, gates, dwarf_recording, tmp_path):
    flags = ["--stack-symbols", "run_resizer", "--exclude-symbol-filter", "jpeg"]
    expected = cli.export(dwarf_recording, tmp_path, *flags).samples
    gates.unwinding.touch()
    app = launch(dwarf_recording, *flags, env=gates.env)
    app.find(r"Up to \d+ of \d+ samples")
    gates.unwinding.unlink()
    assert app.count_selected() == len(expected)
    app.find_function("image::sharpen")
    app.find("Search in the View", in_table=True).queryEditableText().setTextContents("jpeg::")
    # They stay only as the callers of something else.
    wait_for(lambda: all("jpeg::" in row["name"] and "Self" not in row for row in app.rows("All Functions")),
             lambda: f"other rows than {app.rows('All Functions')}")
    app.open_export_dialog()
    app.export_as(str(tmp_path / "part.perfparser"))
    app.find("Wrote .*")
    assert perfparser.read(tmp_path / "part.perfparser").samples == expected
