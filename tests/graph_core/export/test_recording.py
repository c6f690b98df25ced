import numpy as np
import pytest

import graph_core as kt
from graph_core.export.baking import write_recording
from graph_core.export.recording import Recording
from tests import rigs


def recorded(steps, capacity=1000):
    character = rigs.character([rigs.motion("go", seconds=4, speed=2, arm=lambda times: 20 * times)], {})
    character.place(heading=90)
    recording = Recording(character, 60, capacity)
    for dt in steps:
        character.step(dt)
        recording.follow(character, dt)
    return recording


def test_uneven_steps_give_even_frames(tmp_path):
    steps = [0, *np.random.default_rng(0).uniform(0, 0.06, 50).tolist(), 0]
    write_recording(recorded(steps), tmp_path / "take.npz")
    with np.load(tmp_path / "take.npz") as take:
        times, (root, _, arm, hand, _) = take["times"], take["positions"].transpose(1, 0, 2)
    assert times == pytest.approx(np.arange(int(sum(steps) * 60) + 1) / 60)
    assert root[:, 0] == pytest.approx(2 * times, abs=1e-5)
    assert (hand - arm)[:, 1] == pytest.approx(0.25 * np.sin(np.radians(20 * times)), abs=1e-5)


def test_a_full_recording_takes_no_more():
    recording = recorded([0.1] * 20, capacity=31)
    assert recording.full and recording.clip("take").duration == pytest.approx(0.5)


def test_another_skeleton_does_not_fit():
    recording = recorded([])
    assert recording.fits(rigs.character([rigs.motion("other")], {}))
    assert not recording.fits(kt.Character(kt.load("builtin:humanoid")))
