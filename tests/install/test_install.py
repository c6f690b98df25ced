"""What can be checked with no network. `make test-install` really installs."""

import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions

import numpy as np
import pytest
from packaging.requirements import Requirement
from PIL import Image

from tests.app.cli.commands import SLIDE
from tests.install.surroundings import HEADLESS, PACKAGES, ROOT, build_wheel, users_folder

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def files_in(*folders, pattern="*"):
    found = (path for folder in folders for path in (ROOT / folder).rglob(pattern) if path.is_file())
    return {path.relative_to(ROOT).as_posix() for path in found if "__pycache__" not in path.parts}


def test_the_wheel_has_every_file_of_the_packages_and_the_examples(tmp_path):
    with zipfile.ZipFile(build_wheel(tmp_path)) as wheel:
        names = {re.sub(r".*\.data/data/share/kinetree/", "", name) for name in wheel.namelist()}
    plug_ins = {name for name in files_in("examples") if (ROOT / name).with_name("pyproject.toml").exists()}
    assert {name for name in names if ".dist-info/" not in name} == files_in(*PACKAGES, "examples") - plug_ins
    assert {"graph_core/py.typed", "graph_core/schemas/graph.schema.json"} <= names


def test_the_dependencies_are_what_the_code_imports():
    imported = set()
    for name in files_in(*PACKAGES, pattern="*.py"):
        source = (ROOT / name).read_text("utf-8")
        imported |= set(
            re.findall(r"^\s*(?:from (?=[\w.]+ import )|import (?=[\w.]+(?: as \w+)?(?:$|  #)))(\w+)", source, re.M)
        )
    providers = packages_distributions()
    used = {name: {each.lower().replace("_", "-") for each in providers.get(name, [name])} for name in imported}
    used = {name: each for name, each in used.items() if name not in {*sys.stdlib_module_names, *PACKAGES}}
    needed = {Requirement(line).name.lower() for line in PROJECT["dependencies"]}
    extras = {
        Requirement(line).name
        for extra in ("cluster", "speech", "mujoco")
        for line in PROJECT["optional-dependencies"][extra]
    }
    assert needed - set().union(*used.values()) == {"setuptools"}  # which NodeGraphQt needs, and doesn't ask for
    assert {name for name, each in used.items() if not each & (needed | extras)} == {"llvmlite"}  # numba's own


def test_nothing_says_to_install_it_by_a_name_that_is_not_ours():
    pages = ["README.md", *files_in("docs", pattern="*.md"), *files_in(*PACKAGES, "examples", pattern="*.py")]
    assert [
        page for page in pages if re.search(r"pip install\W+kinetree(?!\S* @)", (ROOT / page).read_text("utf-8"))
    ] == []


@pytest.mark.parametrize(
    "arguments",
    [
        ("-c", HEADLESS),
        ("-m", "kinetree", "bake", "builtin:ninja", "-o", "ninja.glb", "--seconds", "0.1", "--fps", "10"),
    ],
    ids=["api", "command"],
)
def test_it_runs_headless_with_no_qt_beside_a_users_modules_of_our_names(arguments, tmp_path):
    environment = users_folder(tmp_path, without_qt=True)
    done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("display", [True, False])
def test_the_hidden_window_of_windows_and_macos_draws_or_says_why_not(display, tmp_path, monkeypatch):
    script = """
import sys
from viewport import headless
headless.context = headless.hidden_window
from kinetree.__main__ import main
main()
"""
    if not display:
        if sys.platform != "linux":
            pytest.skip("its desktop can't be taken away")
        monkeypatch.delenv("DISPLAY", raising=False)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        monkeypatch.setenv("XDG_SESSION_TYPE", "x11")
    command = [sys.executable, "-c", script, "render", "builtin:ninja", "-o", tmp_path / "out.png", "--size", "96x96"]
    done = subprocess.run(command, capture_output=True, text=True)
    if display:
        assert done.returncode == 0, done.stderr
        assert 100 < (np.asarray(Image.open(tmp_path / "out.png")).min(axis=-1) > 120).sum() < 96 * 96 / 3
    else:
        assert (done.returncode, "needs OpenGL 3.3" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_piped_output_is_utf_8_under_a_windows_code_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (tmp_path / "take.bvh").write_text(SLIDE.replace("base", "腰"), "utf-8")
    assert "腰".encode() in subprocess.check_output([sys.executable, "-m", "kinetree", "info", tmp_path / "take.bvh"])
