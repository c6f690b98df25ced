"""Install Kinetree as a user would, and run it from elsewhere: `make test-install`. It takes minutes, and downloads.

The wheel is of the working tree, and the git URL gives the last commit. Each has a new environment.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tests.install.surroundings import HEADLESS, ROOT, build_wheel, users_folder

EXAMPLES = """
from kinetree.__main__ import find_ours_first
find_ours_first()
from app.editor.examples import example_files, example_scripts
print(*example_files(), *example_files("scenes"), sep="\\n")
assert len(example_scripts()) > 1
"""
SCRIPT = '<bml id="b"><head id="h" lexeme="NOD"/></bml>'


def run(*command, folder, environment=None):
    print("  ", *(str(word).strip().partition("\n")[0] for word in command[:8]), flush=True)
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}\nThat failed, with status {done.returncode}.")
    return done.stdout


def install(python, source, folder):
    run(python, "-m", "venv", "venv", folder=folder)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", "install", "-q", "-c", ROOT / "constraints.txt", source, folder=folder)
    return programs


def check_headless(programs, folder):
    place = {"folder": folder, "environment": users_folder(folder, without_qt=True)}
    run(programs / "python", "-c", HEADLESS, **place)
    (folder / "nod.xml").write_text(SCRIPT)
    for command in (
        "check builtin:humanoid builtin:ninja builtin:museum builtin:maze builtin:espresso",
        "info builtin:mannequin",
        "bake builtin:humanoid -o walk.bvh --seconds 1 --fps 30",
        "perform builtin:museum nod.xml --character guide",
    ):
        run(programs / "kinetree", *command.split(), **place)


def check_drawing(programs, folder):
    place = {"folder": folder, "environment": users_folder(folder, without_qt=False)}
    examples = run(programs / "python", "-c", EXAMPLES, **place).splitlines()
    assert len(examples) == len([*ROOT.glob("examples/*.json"), *ROOT.glob("examples/scenes/*.json")])
    assert not any(Path(file).is_relative_to(ROOT) for file in examples)
    run(programs / "kinetree", "check", *examples, **place)
    run(programs / "kinetree", "--screenshot", "editor.png", **place)
    run(programs / "kinetree", "render", "builtin:humanoid", "--crowd", "20", "-o", "crowd.png", **place)
    for picture in ("editor.png", "crowd.png"):
        assert len(Image.open(folder / picture).getcolors(1 << 24)) > 1000, f"{picture} is blank"


def check_read_only(programs, folder):
    """Root ignores permissions, so the home is put where nobody can make one, and the installation is watched."""

    def contents():
        return {path: path.lstat().st_mtime_ns for path in programs.parent.rglob("*")}

    folder.mkdir()
    run("chmod", "-R", "a-w", programs.parent, folder, folder=folder)
    before, environment = contents(), {"HOME": f"{os.devnull}/home", "PATH": os.defpath}
    run(programs / "python", "-B", "-c", HEADLESS, folder=folder, environment=environment)
    assert contents() == before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable, help="the interpreter to install for")
    parser.add_argument("--only", choices=["wheel", "git"])
    options = parser.parse_args()
    python = os.path.abspath(options.python)
    for way in [options.only] if options.only else ["wheel", "git"]:
        with tempfile.TemporaryDirectory(prefix="kinetree-") as scratch:
            print(f"From the {way}:" if way == "wheel" else "From a git URL:", flush=True)
            folder = Path(scratch)
            programs = install(python, build_wheel(folder) if way == "wheel" else f"git+{ROOT.as_uri()}", folder)
            check_headless(programs, folder / "server")
            check_drawing(programs, folder / "desk")
            if os.name == "posix":
                check_read_only(programs, folder / "sealed")
    print("All is well.")


if __name__ == "__main__":
    main()
