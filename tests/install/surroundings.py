"""A wheel of the working tree, and the unkind places in which an installed Kinetree has to run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("app", "graph_core", "kinetree", "nodes", "viewport")
NEED_SYSTEM_LIBRARIES = ("PySide6", "shiboken6", "OpenGL", "glfw", "sounddevice")

HEADLESS = """
import graph_core as kt
hero = kt.Character(kt.load("builtin:humanoid"))
hero.set("speed", 3)
hero.step(2)
assert abs(hero.velocity[2] - 3) < 0.1, hero.velocity
assert kt.load_scene("builtin:museum").characters["guide"].schedule('<bml id="b"><head id="h" lexeme="NOD"/></bml>')
"""


def build_wheel(folder):
    """From a copy, as a `build` folder left in the checkout would put deleted files back in."""
    source = folder / "source"
    for name in (*PACKAGES, "examples"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    script = "import sys, setuptools.build_meta as backend; backend.build_wheel(sys.argv[1])"
    subprocess.run([sys.executable, "-P", "-c", script, folder], cwd=source, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def users_folder(folder, without_qt):
    """Fill it with modules that are named like ours, and return an environment that has it on the path.

    `without_qt`, whatever links to the system's graphics or sound fails to load, as on a bare server.
    """
    (folder / "viewport").mkdir(parents=True)
    for name in ("app.py", "nodes.py", "viewport/__init__.py"):
        (folder / name).write_text(f"raise SystemExit('the user\\'s own {name} was run')")
    for name in NEED_SYSTEM_LIBRARIES if without_qt else ():
        (folder / f"{name}.py").write_text("raise ImportError('libGL.so.1: cannot open shared object file')")
    return {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {"PYTHONPATH": str(folder)}
