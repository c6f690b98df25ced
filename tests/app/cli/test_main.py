import subprocess
import sys
import types
from importlib.metadata import version
from pathlib import Path

import pytest

from app.cli import main


@pytest.fixture
def kinetree(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, in an empty folder, and gives its status, output and errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kinetree", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


def test_help_shows_the_editor_and_every_command(kinetree):
    status, out, _ = kinetree("--help")
    assert status == 0
    assert "[FILE] [--screenshot OUT.png]" in out
    listed = {line.split()[0] for line in out.partition("Commands:")[2].strip().splitlines()}
    assert listed >= {"check", "info", "bake", "render"}


def test_version_is_the_packages(kinetree):
    assert kinetree("--version") == (0, f"kinetree {version('kinetree')}\n", "")


@pytest.mark.parametrize(
    ("arguments", "opened"),
    [
        ([], (None, None)),
        (["ninja.json"], ("ninja.json", None)),
        (["builtin:humanoid", "--screenshot", "a.png"], ("builtin:humanoid", Path("a.png"))),
        (["--screenshot", "a.png", "render"], ("render", Path("a.png"))),
        (["--", "-odd.json"], ("-odd.json", None)),
        (["bare"], ("bare", None)),
    ],
)
def test_anything_but_a_command_goes_to_the_editor(kinetree, monkeypatch, arguments, opened):
    calls = []
    launch = types.SimpleNamespace(run_editor=lambda *given: calls.append(given) or 7)
    monkeypatch.setitem(sys.modules, "app.editor.launch", launch)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    Path("bare").touch()
    assert kinetree(*arguments)[0] == 7
    assert calls == [opened]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("rendr x.json", "render"),
        ("--bogus", "--bogus"),
        ("a.json b.json", "b.json"),
        ("render x.json", "--output"),
        ("render x.json -o x.avi", ".png, .gif or .mp4"),
        ("render x.json -o x.png --seconds -1", "--seconds"),
        ("render x.json -o x.png --seconds nan", "--seconds"),
        ("render x.json -o x.png --size 640", "960x540"),
        ("render x.json -o x.png --size 99999x100", "4096"),
        ("render x.json -o x.mp4 --size 641x480", "even"),
        ("render x.json -o x.gif --fps 60", "at most 50"),
        ("render x.json -o x.png --set speed", "NAME=VALUE"),
    ],
)
def test_wrong_usage_exits_with_2_and_says_what(kinetree, arguments, told):
    status, out, err = kinetree(*arguments.split())
    assert (status, out) == (2, "")
    assert told in err


def test_bad_input_exits_with_1_and_plain_text(kinetree):
    assert kinetree("render", "[bold]gone.json", "-o", "x.png") == (1, "", "[bold]gone.json: no such file\n")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(("arguments", "told"), [([], "needs a display"), (["--screenshot", "a.png"], "install xvfb")])
def test_with_no_display_and_no_xvfb_it_says_so(kinetree, no_display, monkeypatch, arguments, told):
    monkeypatch.setenv("PATH", "")
    status, _, err = kinetree(*arguments)
    assert status == 1
    assert told in err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_screenshot_needs_no_display(kinetree, no_display):
    Path("app.py").write_text("raise SystemExit('a file of the user was run')")
    assert kinetree("builtin:humanoid", "--screenshot", "the window.png")[0] == 0
    assert Path("the window.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_line_loads_neither_qt_nor_opengl():
    script = "import sys, app.cli; print(*{'PySide6', 'OpenGL', 'av'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"
