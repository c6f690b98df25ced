import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.measures import foot_skate, second_differences
from graph_core.motion.prepared import Warp
from tests.graph_core.motion.takes import built_in, play, prepare

SKELETON = built_in("walk").skeleton
FEET = [SKELETON.joints.index(f"{side}_{part}") for side in ("left", "right") for part in ("foot", "toes")]
STANDING = SKELETON.positions(SKELETON.rest)[FEET, 1]


@pytest.mark.parametrize(
    ("sideways", "forward", "turn"), [(0, 1.3, 90), (0, 0, -90), (0.5, 0, 0), (-0.5, 1.3, 0), (0, 0.6, 40), (0, 0, 0)]
)
def test_a_warped_walk_follows_its_arc_with_its_feet_planted(sideways, forward, turn):
    warped = prepare(built_in("walk"), warp=Warp((sideways, forward), turn))
    seconds, spin = warped.duration, np.radians(turn) or 1e-9
    end = complex(forward, sideways) * (np.exp(1j * spin * seconds) - 1) / (1j * spin)
    assert warped.path[-1] == pytest.approx([end.imag, 0, end.real, spin * seconds], abs=1e-6)

    positions, straight = play(warped, SKELETON, 3), play(prepare(built_in("walk")), SKELETON, 3)
    assert foot_skate(positions, seconds / (len(warped.path) - 1), FEET, STANDING) < 3
    assert positions[:, FEET, 1].min() > 0.01
    assert np.linalg.norm(positions[:, FEET[0]] - positions[:, FEET[2]], axis=1).min() > 0.1
    assert second_differences(positions).max() < 1.3 * second_differences(straight).max()


def test_a_walk_warped_to_its_own_course_keeps_its_feet():
    own, warped = (play(prepare(built_in("walk"), warp=warp), SKELETON) for warp in (None, Warp(turn=0)))
    assert warped[:, FEET] == pytest.approx(own[:, FEET], abs=0.005)


def test_a_lift_raises_a_foot_only_while_it_swings():
    run = prepare(built_in("run"))
    own, lifted = (play(prepare(built_in("run"), warp=warp), SKELETON) for warp in (None, Warp(lift=0.04)))
    rise = (lifted - own)[:, FEET[0], 1]
    assert rise.max() == pytest.approx(0.04, abs=0.002)
    assert np.abs(rise[run.curves["left_foot_contact"] == 1]).max() < 0.004


def graph_of(**fields):
    graph = kt.Graph()
    graph.connect(graph.add_node("clip", asset=graph.add_asset("builtin:mannequin"), **fields))
    return graph


def test_a_mirror_turns_a_warp_the_other_way():
    walker = kt.Character(graph_of(clip="walk", warp_turn=60, warp_velocity=[0.3, 0, 1], mirror=True))
    walker.step(1 / 60)
    (sideways, _, forward), turned = walker.root_delta
    assert 60 * np.array([sideways, forward, turned]) == pytest.approx([-0.3, 1, -60], abs=0.02)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"clip": "idle"}, "takes none"),
        ({"clip": "walk", "end": 0}, "takes none"),
        ({"clip": "walk", "loop": False}, "only a clip that loops"),
        ({"clip": "walk", "root_motion": ["travel"]}, "only a clip that loops"),
    ],
)
def test_what_cannot_be_warped_is_a_problem(fields, cause):
    (problem,) = graph_of(warp_turn=30, **fields).problems
    assert cause in problem.cause
