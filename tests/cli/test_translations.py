"""Text for people follows the locale, and what programs read never does."""

import json
import os
import re
import shutil
import subprocess

import pytest

from support import cli

LANGUAGES = re.findall(r"(?m)^\w+$", (cli.ROOT / "po/LINGUAS").read_text())


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    if not shutil.which("localedef") or subprocess.run(
            ["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], capture_output=True).returncode != 0:
        pytest.skip("the sources of locales are not installed")
    return {**os.environ, "LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_catalogue_is_sound_and_says_who_made_it(language):
    path = cli.ROOT / f"po/{language}.po"
    subprocess.run(["msgfmt", "--check", "--check-accelerators=_", "-o", os.devnull, path], check=True)
    assert "Last-Translator: Machine-translated" in path.read_text()


def test_words_and_numbers_for_people_are_german(german):
    total = len(cli.samples(cli.EXAMPLE))
    assert f"{total // 1000}.{total % 1000:03}" in cli.run("export", cli.EXAMPLE, "-o", os.devnull, env=german).stdout
    assert re.search(r"\d,\d\s%", cli.run("threads", cli.EXAMPLE, env=german).stdout)
    assert "Aufzeichnung" in cli.run("--help", env=german).stdout


@pytest.mark.parametrize("command", [["info"], ["threads"], ["samples"], ["report", "--children"]], ids=" ".join)
def test_json_and_flags_are_the_same(command, german):
    def ask(**options):
        times = [] if command == ["info"] else ["--time=+0.5,+1.25"]
        text = cli.run(*command, cli.EXAMPLE, *times, "--json", **options).stdout
        # A diagnostic's message is for people. Its cause is for programs.
        return [json.loads(part, object_hook=lambda item: {key: item[key] for key in item if key != "message"})
                for part in (text.splitlines() if command == ["samples"] else [text])]

    assert ask(env=german) == ask()


@pytest.mark.parametrize("format_", ["perfparser", "perf-data", "folded", "pprof", "sqlite"])
def test_exports_are_the_same(format_, german, dwarf_recording, tmp_path):
    for name, env in (("de", german), ("c", None)):
        cli.run("export", dwarf_recording, "--format", format_, "-o", tmp_path / name, env=env)
    assert (tmp_path / "de").read_bytes() == (tmp_path / "c").read_bytes()


def test_the_geometry_of_an_svg_keeps_its_points(german):
    """Its legend moves with the length of the words."""
    def list_shapes(**options):
        svg = cli.run("export", cli.EXAMPLE, "--format", "svg", "-o", "-", **options).stdout
        return [re.sub(r"\d+", "0", value) for value in re.findall(r' (?:x|y|width|height|viewBox)="([^"]*)"', svg)]

    assert list_shapes(env=german) == list_shapes() and any("0.0" in shape for shape in list_shapes())
