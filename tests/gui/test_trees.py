"""Top Down, Bottom Up, Callers and Hierarchy."""

import time
from pathlib import Path

from support import cli, perf

from .desktop import wait_for, xdotool


def share(cost, total):
    return f"{100 * cost / total:.1f} %" if cost else None


def report(recording, keys, *flags):
    (event,) = cli.ask("report", recording, "--sort", keys, "--inline", "--children", *flags)["events"]
    return event["rows"], event["period"]


def costs_of(row):
    return tuple(row[title].split(" (")[0] if title in row else None for title in ("Self", "Inclusive"))


def name_of(row):
    return row["name"].removesuffix(" (inlined)")


def expect(view, table, check):
    """Waits for the rows in sight to pass the check."""
    wait_for(lambda: (rows := view.rows(table)) and check(rows), lambda: f"other rows than {view.rows(table)}")


def is_chosen(view, table, name):
    import pyatspi

    return any(row.name.startswith(name) and row.getState().contains(pyatspi.STATE_SELECTED)
               for row in view.children(view.find(table, "list", in_table=True), "list item"))


def agrees_with_report(recording, *flags):
    rows, total = report(recording, "symbol,dso", *flags)
    expected = {(row["symbol"] or f"[{row['dso']}]", row["dso"]):
                (share(row["period"], total), share(row["inclusive"], total)) for row in rows}
    return lambda shown: len(shown) > 5 and all(
        expected.get((name_of(row), row.get("Binary"))) == costs_of(row) for row in shown)


def test_bottom_up_and_callers_have_the_reports_numbers_under_any_filter(launch, example):
    app = launch(example, "--process", "gallery")
    table = "Functions and Their Callers"
    view = app.show_view("Bottom Up")
    expect(view, table, agrees_with_report(example, "--process", "gallery"))
    view.press("Sort by Inclusive")
    expect(view, table, lambda rows: "Self" not in rows[0])
    expect(view, table, agrees_with_report(example, "--process", "gallery"))

    app.focus()
    xdotool("key", "ctrl+shift+f", "type", "INVERSE")
    expect(view, table, lambda rows: [row["name"] for row in rows] == ["jpeg::inverse_dct()"])
    xdotool("key", "Return")
    wait_for(lambda: is_chosen(view, table, "jpeg::inverse_dct()"), "Enter to choose the match")
    xdotool("key", "Right")
    expect(view, table, lambda rows: [row["name"] for row in rows[1:]] == ["jpeg::decode()"])
    xdotool("key", "Down", "Menu")
    view.pick("Filter In By Symbol")
    app.find(r"Remove Filter: stack must have jpeg::decode\(\)")
    flags = ["--process", "gallery", "--stack-symbols", "jpeg::decode"]
    rows, total = report(example, "symbol", *flags)
    own = next(row["period"] for row in rows if row["symbol"] == "jpeg::inverse_dct()")
    # It is still unfolded, and its second row is still the chosen one.
    expect(view, table, lambda rows: len(rows) == 2 and costs_of(rows[1])[0] == share(own, total))
    xdotool("key", "Menu")
    view.find("View Callers", "menu item")
    # The menu gives the focus back to the row.
    xdotool("key", "Escape")
    view.wait_until_gone("View Callers", "menu item")
    xdotool("key", "Menu")
    view.pick("View Callers")

    view = app.show_view("Callers")
    expect(view, "All Functions", agrees_with_report(example, *flags))
    expect(view, "Its Callers", lambda rows: [costs_of(row)[1] for row in rows] == ["100.0 %"])
    expect(view, "Its Callees", lambda rows: rows[0]["name"] == "jpeg::inverse_dct()")
    expect(view, "Its Lines", lambda rows: rows[0]["name"].startswith("demo.cpp:"))
    view.point_at(view.children(view.find("Its Callees", "list"), "list item")[0])
    xdotool("click", "--repeat", 2, "--delay", 40, 1)
    expect(view, "Its Callers", lambda rows: rows[0]["name"] == "jpeg::decode()")
    xdotool("key", "alt+Left")
    expect(view, "Its Callees", lambda rows: rows[0]["name"] == "jpeg::inverse_dct()")
    view.press("Forward")
    expect(view, "Its Callers", lambda rows: rows[0]["name"] == "jpeg::decode()")

    view.point_at(view.children(view.find("All Functions", "list"), "list item")[0])
    xdotool("click", 3)
    view.find("View Source", "menu item")
    time.sleep(0.7)  # A tooltip comes after half a second.
    assert len(app.x_windows(".")) == 2, "a tooltip covers the menu"


def test_top_down_is_grouped_and_the_hierarchy_has_the_levels_that_are_picked(launch, example):
    app = launch(example)
    table = "Functions and Their Callees"
    view = app.show_view("Top Down")
    view.open_menu("Not Grouped")
    view.pick("By Process")
    rows, total = report(example, "process")
    expect(view, table, lambda shown: [(row["name"], costs_of(row)[1]) for row in shown]
           == [(row["process"], share(row["period"], total)) for row in rows])
    app.focus()
    xdotool("key", "ctrl+d", "h")
    expect(view, table, lambda shown: any(row["name"].startswith("make_thumbnail") for row in shown))

    def expect_hierarchy(keys, spell):
        top, total = report(example, keys, "--hierarchy")
        expected = [(spell(row), share(row["period"], total), share(row["inclusive"], total)) for row in top]
        expect(view, "Levels", lambda shown: len(shown) > 3
               and [(row["name"], *costs_of(row)) for row in shown[:4]] == expected[:4])

    view = app.show_view("Hierarchy")
    expect_hierarchy("process,dso,symbol", lambda row: row["process"])
    view.open_menu("Level 2: Binary")
    view.pick("Move Up")
    expect_hierarchy("dso,process,symbol", lambda row: row["dso"])
    view.open_menu("Presets")
    view.find("By File", "menu item")
    assert view.look("By Branch") is None
    view.pick("By File")
    expect_hierarchy("srcfile,srcline", lambda row: row["srcfile"] or "[unknown]")


def test_a_recording_without_stacks_names_the_flag(launch, gallery, tmp_path):
    app = launch(perf.record(tmp_path / "perf.data", perf.CLOCK, [gallery, 0.1]))
    app.show_view("Top Down").find("These samples have no call stacks.*--call-graph dwarf.*")


def test_every_view_is_drawn_in_the_smallest_window(launch, settings, example):
    """A widget that gets no place is a fatal warning. The window grows only as far as each view makes it."""
    settings.write({"window-width": 1, "window-height": 1})
    # In large letters, more tables have to scroll sideways.
    (gtk_folder := Path(settings.env["XDG_CONFIG_HOME"], "gtk-4.0")).mkdir()
    (gtk_folder / "settings.ini").write_text("[Settings]\ngtk-font-name=Sans 14\n")
    app = launch(example, env=settings.env)
    app.part("Summary", "panel", in_table=True).find("Samples, .*")
    app.focus()

    def show(name, key):
        xdotool("key", key)
        return app.part(name, "panel", in_table=True)

    def choose_a_row(name, key, table):
        view = show(name, key)
        rows = view.part(table, "list", in_table=True)
        rows.find("(?s).+", "list item")
        xdotool("key", "Down")
        wait_for(lambda: is_chosen(rows, table, ""), f"a row of {name} to be chosen")
        return view

    # These choose no function, so Callers starts with empty tables, which then get more columns than fit.
    choose_a_row("Hierarchy", "ctrl+b", "Levels")
    choose_a_row("Samples", "ctrl+p", "Selected Samples")
    show("Flame Graph", "ctrl+g")
    view = choose_a_row("Callers", "ctrl+l", "All Functions")
    expect(view, "Its Lines", bool)
    view.find("Search in the View").queryEditableText().setTextContents("no such function " * 5)
    excuse, table = view.find("Nothing matches .*", "label"), view.find("All Functions", "list")
    wait_for(lambda: 0 < view.get_box(excuse).height <= view.get_box(table).height, "the excuse to fit its table")
    show("Source", "ctrl+i")
    choose_a_row("Top Down", "ctrl+d", "Functions and Their Callees")
    choose_a_row("Bottom Up", "ctrl+u", "Functions and Their Callers")
