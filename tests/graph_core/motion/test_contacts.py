import numpy as np
import pytest

import graph_core as kt
from graph_core.motion.contacts import find_contacts
from graph_core.motion.preparation import prepare_clip
from graph_core.motion.prepared import Cut
from graph_core.motion.retarget.rig import rig_of
from graph_core.motion.soles import stance_of


def contacts_of(file, name, loop=True):
    asset = kt.read_asset(file)
    clip = asset.clips[name]
    prepared = prepare_clip(clip, Cut(0, clip.duration, loop), asset.skeleton)
    return find_contacts(prepared, asset.skeleton, stance_of(rig_of(asset)))


def landings(contacts):
    return np.flatnonzero(contacts.down[1:] & ~contacts.down[:-1]) + 1


def test_a_captured_walk_lands_just_after_each_ankle_is_furthest_ahead(data):
    found = contacts_of(data / "bvh" / "accad" / "walk.bvh", "walk", loop=False)
    for foot, strikes in [("left_foot", [13, 47, 80, 114, 148]), ("right_foot", [30, 64, 97, 131, 165])]:
        assert landings(found[foot])[-5:] - strikes == pytest.approx([1.5] * 5, abs=1.6)


def test_a_walk_always_has_a_foot_down_a_run_has_flight_and_an_idle_has_both():
    walk, run, idle = (contacts_of("builtin:mannequin", name) for name in ("walk", "run", "idle"))
    assert (walk["left_foot"].down | walk["right_foot"].down).all()
    assert 0.55 < walk["left_foot"].down.mean() < 0.7
    assert 0.1 < run["left_foot"].down.mean() < 0.35
    assert all(foot.weight.min() == 1 and not foot.to_go.any() for foot in idle.values())


def test_a_loop_ends_as_it_starts_and_a_foot_has_a_stride_to_go():
    stride = 1.3 * kt.read_asset("builtin:mannequin").clips["walk"].duration
    for foot in contacts_of("builtin:mannequin", "walk").values():
        assert (foot.weight[0], foot.to_go[0]) == pytest.approx((foot.weight[-1], foot.to_go[-1]), abs=0.01)
        assert foot.to_go.max() == pytest.approx(stride, abs=0.06)


def test_each_of_four_paws_lands_once_in_a_cycle(data):
    found = contacts_of(data / "gltf" / "Fox.glb", "Walk")
    assert list(found) == ["left_foot", "right_foot", "left_fore_foot", "right_fore_foot"]
    assert [len(landings(foot)) for foot in found.values()] == [1] * 4
