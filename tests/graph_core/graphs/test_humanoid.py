import numpy as np
import pytest

import graph_core as kt
from tests.graph_core.graphs.recording import Recording


@pytest.mark.parametrize("speed", [0.1, 0.25, 0.5, 0.65, 0.9, 1.3, 2.1, 3, 4, 5])
def test_it_goes_at_the_speed_asked_for_with_its_joints_above_the_ground(speed):
    walker = kt.Character(kt.load("builtin:humanoid"))
    walker.set("speed", speed)
    walker.step(0)
    recording = Recording(walker)
    recording.run(4)
    assert np.linalg.norm(walker.position) / 4 == pytest.approx(speed, rel=0.02)
    assert recording.penetration() == 0
