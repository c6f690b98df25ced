from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.motion.retarget.mirroring import mirror_clip
from graph_core.motion.retarget.rig import rig_of
from tests.graph_core.motion.retarget import rigs
from tests.graph_core.motion.retarget.rigs import asset, first_clip, places, playing, record, renamed
from tests.graph_core.motion.takes import built_in, chain, with_track

ACROSS = [-1, 1, 1]


def twins(joints, left, right):
    names = [name.replace(left, "\0").replace(right, left).replace("\0", right) for name in joints]
    return [joints.index(name) for name in names]


@pytest.mark.parametrize("alter", [lambda clip: clip, renamed, lambda clip: renamed(rigs.with_other_axes(clip))])
def test_every_joint_goes_to_the_image_of_its_twin(alter):
    clip = built_in("run")
    order, clip = twins(list(clip.skeleton.joints), "left", "right"), alter(clip)
    assert places(mirror_clip(clip, rig_of(clip))) == pytest.approx(places(clip)[:, order] * ACROSS, abs=1e-6)


def test_an_animal_is_mirrored_by_its_shape(data):
    clip = asset(data, "fox").clips["Run"]
    order = twins([name.rpartition("_0")[0] or name for name in clip.skeleton.joints], "Left", "Right")
    clip = renamed(clip)
    assert places(mirror_clip(clip, rig_of(clip))) == pytest.approx(places(clip)[:, order] * ACROSS, abs=1e-3)


def test_a_thing_with_no_sides_leans_the_other_way():
    clip = with_track(chain(2), 1, rotations=Rotation.from_euler("z", 90, True).as_quat())
    assert places(mirror_clip(clip, rig_of(clip)))[0, 2] == pytest.approx([1, 2, 0])


@pytest.mark.parametrize("name", ["walk", "cmu", "other", "knight", "robot", "cesium", "kenney", "fox"])
def test_mirroring_twice_gives_the_original_and_once_keeps_the_bones(data, name):
    clip, rig = first_clip(asset(data, name)), rig_of(asset(data, name))
    once = mirror_clip(clip, rig)
    assert places(mirror_clip(once, rig)) == pytest.approx(places(clip), abs=1e-6)
    assert np.abs(places(once) - places(clip)).max() > 0.01
    knee = rig.roles["left_lower_leg"]
    assert once.frames.translations[:, knee] == pytest.approx(clip.frames.translations[:, knee], abs=1e-3)


def test_steps_go_with_their_tracks():
    clip = built_in("walk")
    stepped = np.outer(np.array(clip.skeleton.joints) == "left_hand", [False, True, False])
    mirrored = mirror_clip(replace(clip, stepped=stepped, stepped_curves=frozenset({"left_x"})), rig_of(clip))
    assert np.argwhere(mirrored.stepped).tolist() == [[clip.skeleton.joints.index("right_hand"), 1]]
    assert mirrored.stepped_curves == {"right_x"}


@pytest.mark.parametrize(
    ("character", "source", "fields"),
    [
        ("cesium", "walk_turn_left_90", {"loop": False}),
        ("walk", "walk_turn_left_90", {"loop": False}),
        ("knight", "knight", {"clip": "Running_Strafe_Left"}),
        ("cesium", "knight", {"clip": "Running_Strafe_Left"}),
        ("mannequin", "mannequin", {"clip": "walk", "velocity": [1, 0, 1]}),
    ],
)
def test_root_motion_is_mirrored(data, character, source, fields):
    plain, mirrored = (record(playing(data, character, source, **fields, mirror=flag), 8)[1] for flag in (False, True))
    assert plain.position[0] > 0.1
    assert mirrored.position == pytest.approx(plain.position * ACROSS, abs=0.05 * np.linalg.norm(plain.position))
    assert mirrored.heading == pytest.approx(-plain.heading, abs=2)


def test_events_and_curves_change_sides():
    events = [{"name": "left_step", "time": 0.1}, {"name": "breath", "time": 0.15}]
    graphs = [
        playing(None, "mannequin", "mannequin", clip="walk", events=events, mirror=flag) for flag in (False, True)
    ]
    plain, mirrored = map(kt.Character, graphs)
    plain.step(0.25)
    assert [event.name for event in mirrored.step(0.25)] == ["right_step", "breath"]
    assert mirrored.curves["right_foot_contact"] == plain.curves["left_foot_contact"] == 1
    assert mirrored.curves["left_foot_contact"] == 0


def test_markers_change_sides_so_that_a_walk_blends_in_step_with_its_image():
    graph = playing(None, "mannequin", "mannequin", clip="walk")
    walk, _ = record(graph, 2)
    graph.add_node("clip", "image", asset="source", clip="walk", mirror=True)
    graph.connect(graph.add_node("blend", "both", a={"node": "clip"}, b={"node": "image"}, sync="markers"))
    assert np.abs(record(graph, 2)[0] - walk).max() < 0.02
