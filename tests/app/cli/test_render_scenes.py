import json
import sys

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from app.cli import app
from tests.app.cli.test_render import render
from viewport import colors
from viewport.scene import palette

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa's surfaceless EGL")


def share(picture, color):
    return (np.abs(picture - 255 * colors.srgb(color)).max(axis=-1) < 20).mean()


def test_a_film_has_its_overlays_and_keeps_its_focus_in_the_middle_of_what_they_leave(tmp_path):
    walker = {"color": "#ff0000", "goal": [12, 0, 0], "heading": 90}
    (tmp_path / "s.json").write_text(
        json.dumps({"format": "kinetree.scene", "version": 1, "characters": {"é": walker}})
    )
    name = "e\N{COMBINING ACUTE ACCENT}"
    overlays = "--character", name, "--show", "Vision, path", "--heatmap", "very near *me"
    camera = "--focus", name, "--zoom", "2", "--angle", "0,30", "--size", "480x280"
    timing = "--start", "1", "--seconds", "2", "--fps", "2"
    done = render(tmp_path / "a.mp4", *overlays, *camera, *timing, file=tmp_path / "s.json")
    assert done.returncode == 0, done.stderr
    with av.open(tmp_path / "a.mp4") as film:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in film.decode()]
    assert len(frames) == 4
    for frame in frames:
        assert np.argwhere(frame[..., 0] - frame[..., 1] > 100).mean(axis=0) == pytest.approx([140, 323], abs=25)
        assert share(frame[40:160, 20:150], palette.false_color(0)) > 0.9
        for color in (palette.PATH, colors.WEIGHT_MAP[-1]):
            assert share(frame[:, 230:], color) > 0.0005, color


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
