import json
import sys

import av
import numpy as np
import pytest
from scipy.signal import correlate

from graph_core.behaviour.speech import synthesise
from tests.app.cli.commands import kinetree
from tests.app.cli.test_render import render
from viewport.film import write_mp4

BLOCK = """<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" id="b" characterId="bo">
  <speech id="s" start="0.73"><text>A map.</text></speech>
  <gaze id="g" target="nobody"/>
</bml>"""


@pytest.fixture
def scene(tmp_path):
    characters = {"ann": {}, "bo": {"position": [9, 0, 0], "color": "#ff0000"}}
    (tmp_path / "s.json").write_text(json.dumps({"format": "kinetree.scene", "version": 1, "characters": characters}))
    (tmp_path / "b.xml").write_text(BLOCK)
    return tmp_path / "s.json"


@pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa's surfaceless EGL")
def test_a_performance_is_filmed_closely_to_its_end_with_its_sound_in_place(scene, tmp_path):
    options = "--perform", tmp_path / "b.xml", "--frame", "bo/chest", "--angle", "0,0", "--start", "0.2", "--fps", "7"
    done = render(tmp_path / "a.mp4", *options, file=scene)
    assert done.returncode == 0 and done.stderr.count("NO_SUCH_TARGET") == 1, done.stderr
    said = synthesise("A map.")
    with av.open(tmp_path / "a.mp4") as film:
        frames = list(film.decode(video=0, audio=0))
    pictures = [each.to_ndarray(format="rgb24").astype(int) for each in frames if isinstance(each, av.VideoFrame)]
    sound = [each for each in frames if isinstance(each, av.AudioFrame)]
    assert len(pictures) / 7 == pytest.approx(0.53 + said.duration + 0.5, abs=0.2)
    assert (pictures[0][..., 0] - pictures[0][..., 1] > 40).mean() > 0.3
    heard, spoken = np.concatenate([each.to_ndarray()[0] for each in sound]), said.sound.samples.astype(float)
    lag = correlate(heard, spoken, "valid").argmax()
    assert sound[0].time + lag / 48000 == pytest.approx(0.53, abs=0.001)
    assert np.corrcoef(heard[lag : lag + len(spoken)], spoken)[0, 1] > 0.98


def test_a_silent_film_has_no_sound_track(tmp_path):
    write_mp4(tmp_path / "a.mp4", [(np.zeros((16, 16, 3), np.uint8), None)] * 3, 30, (16, 16))
    with av.open(tmp_path / "a.mp4") as film:
        assert [stream.type for stream in film.streams] == ["video"]


@pytest.mark.parametrize(
    "options, cause",
    [
        (("--perform", "gone.xml"), "gone.xml: "),
        (("--frame", "bo/haed"), 'did you mean "head"'),
        (("--frame", "bo", "--focus", "ann"), "--focus"),
    ],
)
def test_a_bad_script_or_subject_is_refused_and_nothing_is_written(capsys, scene, tmp_path, options, cause):
    status, _, errors = kinetree(capsys, "render", scene, "-o", tmp_path / "a.png", *options)
    assert status and cause in errors and not (tmp_path / "a.png").exists()
