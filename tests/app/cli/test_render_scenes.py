import json
import sys

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from app.cli import app
from tests.app.cli.test_render import pixels, render
from viewport import colors
from viewport.scene import palette

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa's surfaceless EGL")


def share(picture, color):
    return (np.abs(picture - 255 * colors.srgb(color)).max(axis=-1) < 20).mean()


def test_a_picture_has_the_chosen_character_s_overlays(tmp_path):
    options = (
        "--character",
        "explorer",
        "--heatmap",
        "near finish",
        "--angle",
        "0,85",
        "--seconds",
        "1",
        "--size",
        "480x320",
    )
    done = render(tmp_path / "a.png", *options, file="builtin:maze")
    assert done.returncode == 0, done.stderr
    picture = pixels(tmp_path / "a.png")
    assert share(picture[:100, :160], palette.false_color(0)) > 0.05
    for color in (palette.PATH, palette.UNKNOWN, colors.WEIGHT_MAP[-1]):
        assert share(picture[:230, 180:], color) > 0.0005, color


def test_a_film_keeps_its_focus_in_the_middle(tmp_path):
    walker = {"color": "#ff0000", "goal": [12, 0, 0], "heading": 90}
    (tmp_path / "s.json").write_text(
        json.dumps({"format": "kinetree.scene", "version": 1, "characters": {"é": walker}})
    )
    options = "--focus", "e\N{COMBINING ACUTE ACCENT}", "--zoom", "2", "--show", "none", "--start", "1", "--fps", "2"
    done = render(tmp_path / "a.mp4", *options, file=tmp_path / "s.json")
    assert done.returncode == 0, done.stderr
    with av.open(tmp_path / "a.mp4") as film:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in film.decode()]
    assert len(frames) == 8
    for frame in frames:
        assert np.argwhere(frame[..., 0] - frame[..., 2] > 60).mean(axis=0) == pytest.approx([80, 120], abs=25)


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("museum", ["--character", "gide"], 'did you mean "guide"'),
        ("museum", ["--show", "path"], "guide, visitor"),
        ("museum", ["--set", "speed=1"], "--character"),
        ("maze", ["--show", "path,gosts"], 'did you mean "ghosts"'),
        ("maze", ["--heatmap", "near finnish"], "column 6"),
        ("maze", ["--heatmap", "1"], "it has no rules"),
        ("museum", ["--character", "guide", "--heatmap", "Rule 9"], "1, 2, 3"),
        ("maze", ["--focus", "explorr"], 'did you mean "explorer"'),
        ("maze", ["--ground", "hills"], "terrain"),
        ("maze", ["--angle", "30"], "like 30,45"),
        ("humanoid", ["--character", "guide"], "for scenes"),
    ],
)
def test_a_wrong_option_is_explained_and_nothing_is_written(tmp_path, file, options, cause):
    done = CliRunner().invoke(app, ["render", f"builtin:{file}", "-o", str(tmp_path / "a.png"), *options])
    assert done.exit_code
    assert cause in " ".join(f"{done.output} {done.exception}".replace("│", " ").split())
    assert not list(tmp_path.iterdir())
