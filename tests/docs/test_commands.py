"""Every `kinetree` line of the manual runs. Long jobs are cut short, and the editor opens its file with no window."""

import glob
import itertools
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from app.editor import launch
from app.editor.performing.sheet import is_script, read_draft
from app.editor.work import Work
from tests.app.cli.commands import kinetree
from tests.docs.pages import PAGES, commands

LINES = list(dict.fromkeys(line for page in PAGES for line in commands(page)))
SMALLER = {"--count": "2", "--crowd": "3", "--heights": "1.75", "--seconds": "0.2", "--settings": "4"}
ADDED = {
    "audit": ["--settings", "4"],
    "new": ["--force"],
    "render": ["--seconds", "0.2", "--size", "64x48", "--fps", "5"],
}
# `render` sets up an OpenGL of its own, so these share a process that has no other.
RENDERING = "import json, sys, app.cli\nfor each in json.loads(sys.argv[1]): app.cli.app(each, standalone_mode=False)"


def arguments(line):
    words = [each for word in shlex.split(line) for each in (sorted(glob.glob(word)) if "*" in word else [word])]
    if "--scheduler" in words:  # the address is a placeholder; tests/graph_core/jobs has a cluster
        del words[words.index("--scheduler") : words.index("--scheduler") + 2]
    words = [SMALLER.get(option, word) for option, word in zip(["", *words], words, strict=False)]
    return words + ADDED.get(line.partition(" ")[0], [])


def open_with_no_window(file, screenshot):
    if file and is_script(file):
        read_draft(Path(file))
    else:
        assert not Work.open(file or launch.FIRST_GRAPH).root.problems
    return 0


def written(words):
    return [Path(word) for option, word in itertools.pairwise(words) if option in ("-o", "--log")]


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("render")])
def test_a_command_runs(desk, capsys, monkeypatch, line):
    monkeypatch.setattr(launch, "run_editor", open_with_no_window)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    status, out, errors = kinetree(capsys, *(words := arguments(line)))
    has_findings = line.startswith("audit") and status == 1 and out and not errors
    assert status == 0 or has_findings, out + errors
    assert all(path.exists() for path in written(words))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa's surfaceless EGL")
def test_the_renders_run(desk):
    renders = [arguments(line) for line in LINES if line.startswith("render")]
    done = subprocess.run([sys.executable, "-c", RENDERING, json.dumps(renders)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(path.stat().st_size for words in renders for path in written(words))
