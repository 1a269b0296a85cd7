"""What "meson install" puts in place is complete, and works from there."""

import os
from pathlib import Path

import pytest

from support import cli, perfparser

from . import interface

APP_ID = "io.github.perfsift.Perfsift"
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder that stands for /, and those of bindir, datadir, localedir and mandir under it."""
    interface.need("meson")
    root = tmp_path_factory.mktemp("installed")
    interface.output_of("meson", "install", "-C", cli.BUILD, "--no-rebuild", "--destdir", root)
    options = {option["name"]: option["value"] for option in interface.introspect("buildoptions")}
    return {"root": root, **{name: root / Path(options["prefix"], options[name + "dir"]).relative_to("/")
                             for name in ("bin", "data", "locale", "man")}}


def test_the_files(installed):
    data = installed["data"]
    (zsh,) = data.glob("zsh/*/_perfsift")
    expected = {zsh, data / "perfsift/example.perfparser"}
    for program in ["perfsift-cli", "perfsift"] if interface.has_window() else ["perfsift-cli"]:
        expected |= {installed["bin"] / program, installed["man"] / f"man1/{program}.1",
                     data / "bash-completion/completions" / program}
    if interface.has_window():
        expected |= {data / name for name in (
            f"applications/{APP_ID}.desktop", f"glib-2.0/schemas/{APP_ID}.gschema.xml",
            f"icons/hicolor/scalable/apps/{APP_ID}.svg", f"icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg",
            f"metainfo/{APP_ID}.metainfo.xml", f"mime/packages/{APP_ID}.mime.xml")}
    for line in (cli.ROOT / "po/LINGUAS").read_text().splitlines():
        expected |= {installed["locale"] / name / "LC_MESSAGES/perfsift.mo" for name in line.partition("#")[0].split()}
    assert {path for path in installed["root"].rglob("*") if not path.is_dir()} == expected


@pytest.mark.parametrize("program, flags", [("perfsift-cli", ["export", "-o"]), ("perfsift", ["--exportTo"])])
def test_one_process_of_the_example_is_exported(program, flags, installed, tmp_path):
    if program == "perfsift":
        interface.need(program)
    example, output = installed["data"] / "perfsift/example.perfparser", tmp_path / "indexer.perfparser"
    interface.output_of(installed["bin"] / program, *flags, output, example, "--process", "indexer", cwd=tmp_path)

    (pid,) = {row["pid"] for row in cli.ask("threads", example)["threads"] if row["process"] == "indexer"}
    kept = [(sample.pid, sample.tid, sample.time) for sample in perfparser.read(output, "1.4").samples]
    whole = [(sample.pid, sample.tid, sample.time) for sample in perfparser.read(example, "1.4").samples]
    assert kept and sorted(kept) == sorted(sample for sample in whole if sample[0] == pid)


def test_bash_completion_finds_the_script(installed):
    if not BASH_COMPLETION.exists():
        pytest.skip("bash-completion is not installed")
    script = f"source {BASH_COMPLETION}; _completion_loader perfsift-cli; complete -p perfsift-cli"
    environment = {**os.environ, "XDG_DATA_DIRS": str(installed["data"])}
    assert "-F _perfsift " in interface.output_of("bash", "-c", script, env=environment)


def test_zsh_finds_the_function(installed):
    interface.need("zsh")
    (folder,) = installed["data"].glob("zsh/*")
    script = "fpath=($1 $fpath); autoload -U compinit; compinit -u -D; echo $_comps[perfsift] $_comps[perfsift-cli]"
    assert interface.output_of("zsh", "-fc", script, "zsh", folder).split() == ["_perfsift"] * 2
