"""The folders of src depend on each other as docs/architecture.md says."""

import graphlib
import re
from collections import defaultdict

from support import cli

SOURCE = cli.ROOT / "src"
ORDER = "util source perfdata perfparser symbols unwind model import analysis annotate export record cli app".split()


def list_includes():
    """(file, included file) for all of src."""
    found = [(path.relative_to(SOURCE).as_posix(), name) for path in SOURCE.rglob("*.[ch]")
             for name in re.findall(r'(?m)^#include ["<](.+)[">]', path.read_text())]
    assert ("cli/sift-cli.c", "cli/sift-cli.h") in found
    return found


def test_a_folder_includes_only_those_below_it():
    rank = {name: number for number, name in enumerate(ORDER)}
    assert [(file, name) for file, name in list_includes()
            if (SOURCE / name).exists() and rank[name.split("/")[0]] > rank[file.split("/")[0]]] == []


def test_the_folders_of_the_window_form_no_cycle():
    needs = defaultdict(set)
    for file, name in list_includes():
        ours, theirs = file.rpartition("/")[0], name.rpartition("/")[0]
        if name.startswith("app/") and ours != theirs:
            needs[ours].add(theirs)
    assert list(graphlib.TopologicalSorter(needs).static_order())[-1] == "app"


def test_only_the_window_includes_gtk():
    users = {file.split("/")[0] for file, name in list_includes() if re.match("gtk|gdk|adwaita", name)}
    assert users == {"app"}
