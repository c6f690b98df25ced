import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

import graph_core as kt
from tests.rigs import build, motion

HEIGHTS = np.random.default_rng(0).random((6, 9))
FIELD = kt.HeightField(HEIGHTS, spacing=0.5, origin=(-2, -1))
TRUTH = RegularGridInterpolator((np.arange(9) / 2 - 2, np.arange(6) / 2 - 1), HEIGHTS.T)


def walkers(count):
    return kt.Crowd(build([motion("go", speed=1)], {}), count)


@pytest.mark.parametrize("ground", [FIELD, lambda points: FIELD(points)], ids=["field", "callback"])
def test_characters_keep_to_the_ground_which_is_level_beyond_its_edges(ground):
    crowd, rng = walkers(1500), np.random.default_rng(1)
    crowd.ground = ground
    crowd.place(rng.uniform(-3, 3, (1500, 3)), rng.uniform(-180, 180, 1500))
    for seconds in (0, 0.3):
        crowd.step(seconds)
        assert crowd.position[:, 1] == pytest.approx(TRUTH(np.clip(crowd.position[:, ::2], [-2, -1], [2, 1.5])))
    crowd.ground = None
    assert crowd.position[:, 1] == pytest.approx(0)


def test_a_program_that_moves_the_character_itself_keeps_its_height():
    crowd = walkers(1)
    crowd.apply_root_motion, crowd.ground = False, FIELD
    crowd.place([0, 7, 0])
    crowd.step(0.5)
    assert crowd.position.tolist() == [[0, 7, 0]]


@pytest.mark.parametrize(
    ("beyond", "cause"),
    [(lambda: np.nan, r"a height of nan at \(0, 0.5"), (lambda: [1, 2, 3], "a height for each of 2 points")],
)
def test_a_ground_that_fails_is_named_and_changes_nothing(beyond, cause):
    crowd = walkers(2)
    crowd.ground = lambda points: beyond() if points[0, 1] > 0.49 else 0.25
    with pytest.raises(kt.KinetreeError, match=cause):
        crowd.step(1)
    crowd.step(0.25)
    assert crowd.position[0] == pytest.approx([0, 0.25, 0.25])


@pytest.mark.parametrize(
    "arguments", [([],), ([1, 2],), ([[1], [2, 3]],), ([[np.nan]],), ([[0]], 0), ([[0]], "a"), ([[0]], 1, (1, 2, 3))]
)
def test_a_bad_height_field_is_refused(arguments):
    with pytest.raises(kt.KinetreeError, match="a height field's"):
        kt.HeightField(*arguments)
