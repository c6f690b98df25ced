"""Each render runs in a process of its own, as it sets up its own OpenGL."""

import os
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa's surfaceless EGL")

RUNNING = ("--set", "speed=4")


def render(out, *options, file="builtin:humanoid", **environment):
    kept = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    command = [sys.executable, "-m", "app", "render", file, "-o", out, "--size", "240x160", *options]
    return subprocess.run(command, env=kept | environment, capture_output=True, text=True, timeout=300)


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"), dtype=int)


@pytest.fixture(scope="module")
def still(tmp_path_factory):
    """The runner after 0.4 s."""
    out = tmp_path_factory.mktemp("render") / "still.PNG"
    done = render(out, *RUNNING, "--seconds", "0.4", "--fps", "20")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return pixels(out)


def test_a_picture_shows_the_character_and_its_trail(still):
    assert still.shape == (160, 240, 3)
    lit = np.argwhere(still.min(axis=-1) > 130)
    assert np.ptp(lit[:, 0]) > 90
    assert lit.mean(axis=0) == pytest.approx([80, 120], abs=25)
    assert (still[..., 0] - still[..., 2] > 70).sum() > 10


def test_a_display_that_is_named_but_unusable_changes_nothing(still, tmp_path):
    done = render(tmp_path / "a.png", *RUNNING, "--seconds", "0.4", "--fps", "20", DISPLAY="not a display")
    assert done.returncode == 0, done.stderr
    assert np.array_equal(pixels(tmp_path / "a.png"), still)


def test_a_gif_loops_lasts_as_long_as_asked_and_keeps_the_colours(still, tmp_path):
    assert render(tmp_path / "a.gif", *RUNNING, "--seconds", "0.6", "--fps", "20").returncode == 0
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.n_frames, gif.info["loop"], gif.info["duration"]) == (12, 0, 50)
        gif.seek(8)
        assert np.abs(np.array(gif.convert("RGB")) - still).mean() < 1


def test_an_mp4_is_playable_anywhere_and_keeps_the_colours(still, tmp_path):
    assert render(tmp_path / "a.mp4", *RUNNING, "--seconds", "0.6", "--fps", "20").returncode == 0
    with av.open(tmp_path / "a.mp4") as film:
        codec = film.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, film.duration) == ("h264", "yuv420p", 600_000)
        frames = [frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]
    errors = [np.abs(frame - still).mean() for frame in frames]
    assert (len(frames), np.argmin(errors)) == (12, 8)
    assert errors[8] < 2.5


def test_a_motion_file_is_drawn_as_bones(data, tmp_path):
    assert render(tmp_path / "a.png", file=data / "bvh/accad/walk.bvh").returncode == 0
    red, _, blue = np.moveaxis(pixels(tmp_path / "a.png"), -1, 0)
    assert (blue - red > 80).sum() > 30
    assert (red - blue > 80).sum() > 30


@pytest.mark.parametrize(
    ("options", "environment", "told"),
    [
        (["--set", "sped=1"], {}, 'did you mean "speed"'),
        ([], {"__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}, "libegl1"),
    ],
)
def test_a_failure_says_why_and_leaves_the_old_file(tmp_path, options, environment, told):
    out = tmp_path / "a.mp4"
    out.write_text("old")
    done = render(out, *options, **environment)
    assert done.returncode == 1
    assert told in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
