"""The examples that draw through OpenGL, run as a user runs them."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(name, *arguments):
    done = subprocess.run([sys.executable, EXAMPLES / name, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_panda_skins_an_upright_figure_in_mid_stride(tmp_path):
    pytest.importorskip("panda3d")
    run("panda3d_game.py", "--frames", "20", "-o", tmp_path / "last.png")
    body = np.asarray(Image.open(tmp_path / "last.png").convert("RGB")).min(axis=-1) > 140
    rows, columns = np.nonzero(body)
    assert np.ptp(rows) > max(len(body) / 2, 2 * np.ptp(columns))  # in the bind pose, its arms would be spread
    assert 0 < rows.min() < rows.max() < len(body) - 1


def test_the_ninjas_are_photographed_and_run_in_a_window(tmp_path):
    run("thousand_ninjas.py", "--count", "30", "-o", tmp_path / "ninjas.png")
    assert (np.asarray(Image.open(tmp_path / "ninjas.png").convert("HSV"))[..., 1] > 110).mean() > 0.01
    run("thousand_ninjas.py", "--count", "5", "--frames", "2")


def test_the_samples_of_embedding_run():
    page = (EXAMPLES.parent / "docs/embedding.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["matrices"].shape[1:] == (4, 4)
