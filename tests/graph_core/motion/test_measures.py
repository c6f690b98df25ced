import math

import numpy as np
import pytest

from graph_core.motion.measures import foot_skate


def test_foot_skate_is_the_slowest_planted_joint_over_the_frames_that_have_one():
    heel = [[0, 0.1, 0], [0.03, 0.11, 0.04], [0.03, 0.5, 0.05], [0, 0.5, 9]]
    toe = [[0, 0, 0], [0, 0.3, 1], [0, 0.3, 1], [0, 0, 1]]
    positions = np.stack([heel, toe], axis=1)
    assert foot_skate(positions, 0.5, [0, 1], [0.1, 0]) == pytest.approx((10 + 2) / 2)
    assert math.isnan(foot_skate(positions + 1, 0.5, [0, 1], [0.1, 0]))
