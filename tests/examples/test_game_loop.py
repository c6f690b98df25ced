import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

SCRIPT = Path(__file__).parents[2] / "examples/game_loop.py"


def silhouette(folder, frames):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    subprocess.run([sys.executable, SCRIPT, "--frames", str(frames), "-o", folder / "last.png"], check=True, env=bare)
    pixels = np.asarray(Image.open(folder / "last.png"))
    return (pixels != pixels[0, 0]).any(axis=-1)


def test_it_draws_a_whole_upright_figure_that_moves_with_no_display(tmp_path):
    first, later = silhouette(tmp_path, 1), silhouette(tmp_path, 9)
    rows, columns = np.nonzero(later)
    assert 0 < rows.min() < rows.max() < len(later) - 1
    assert np.ptp(rows) > max(len(later) / 2, 1.5 * np.ptp(columns))
    assert 0.1 < (first ^ later).sum() / later.sum() < 1


def test_it_runs_in_a_window():
    offscreen = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run([sys.executable, SCRIPT, "--frames", "2"], env=offscreen, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
