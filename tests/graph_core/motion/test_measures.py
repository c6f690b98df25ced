import math

import numpy as np
import pytest

from graph_core.motion.measures import foot_skate, in_own_frame, penetration, pops


def test_foot_skate_is_the_slowest_planted_joint_over_the_frames_that_have_one():
    heel = [[0, 0.1, 0], [0.03, 0.11, 0.04], [0.03, 0.5, 0.05], [0, 0.5, 9]]
    toe = [[0, 0, 0], [0, 0.3, 1], [0, 0.3, 1], [0, 0, 1]]
    positions = np.stack([heel, toe], axis=1)
    assert foot_skate(positions, 0.5, [0, 1], [0.1, 0]) == pytest.approx((10 + 2) / 2)
    assert math.isnan(foot_skate(positions + 1, 0.5, [0, 1], [0.1, 0]))


def test_pop_is_over_each_joints_largest_in_the_clips_that_play_and_over_2_cm_at_least():
    positions = np.zeros((6, 2, 3))
    positions[:, :, 0] = np.arange(6)[:, None]  # steady motion is no pop
    positions[5] += (0, 0.06, 0.08)
    sources = np.array([[0.05, 0.001], [0.5, 0.5]])
    playing = np.array([[True, frame < 3] for frame in range(6)])
    assert pops(positions, sources, playing, 1.75) == pytest.approx(np.array([[0, 0]] * 3 + [[2, 5]]))
    assert pops(positions, sources, playing, 3.5)[-1] == pytest.approx([2, 2.5])
    playing[3, 1] = True
    assert pops(positions, sources, playing, 1.75)[-1] == pytest.approx([0.2, 0.2])


def test_own_frame_has_z_ahead_and_x_to_the_left():
    ahead_and_left = np.array([[[7.0, 1, 2], [5, 0, -1]]])
    seen = in_own_frame(ahead_and_left, np.array([[5.0, 0, 2]]), np.array([90.0]))
    assert seen == pytest.approx(np.array([[[0, 1, 2], [3, 0, 0]]]))


def test_penetration_is_the_depth_of_the_lowest_joint():
    assert penetration(np.array([[[0, 1, 0], [0, 0.2, -5]], [[0, -0.03, 0], [0, -0.01, 0]]])).tolist() == [0, 0.03]
