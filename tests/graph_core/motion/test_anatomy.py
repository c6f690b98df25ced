from dataclasses import replace

import numpy as np
import pytest

from graph_core.motion.anatomy import find_anatomy
from graph_core.motion.bearing import follow
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Skeleton, Transforms
from tests.graph_core.motion.takes import built_in, chain, moved_rigidly, take, under_root_bone, yaw


def nameless(clip):
    return replace(clip, skeleton=replace(clip.skeleton, joints=tuple(map(str, range(len(clip.skeleton.joints))))))


def test_hips_feet_and_sides_agree_with_the_names_that_real_files_give_them(data):
    for path in data.glob("bvh/*/*.bvh"):
        if path.stem == "sinusoidal":
            continue
        clip = take(data, f"{path.parent.name}/{path.stem}")
        anatomy, names = find_anatomy(nameless(clip)), [name.lower() for name in clip.skeleton.joints]
        assert names[anatomy.hips].endswith("hips"), path.name
        assert [leg.side for leg in anatomy.legs] == ["left", "right"], path.name
        for leg in anatomy.legs:
            assert names[leg.ankle].endswith((f"{leg.side}foot", f"{leg.side}ankle")), path.name
            assert leg.toe is None if path.stem == "mocapbank" else f"{leg.side}toe" in names[leg.toe], path.name


def test_the_hips_are_found_under_a_root_bone():
    clip = under_root_bone(built_in("walk"))
    anatomy = find_anatomy(nameless(clip))
    assert clip.skeleton.joints[anatomy.hips] == "hips"
    assert [clip.skeleton.joints[leg.ankle] for leg in anatomy.legs] == ["left_foot", "right_foot"]


@pytest.mark.parametrize("degrees", [0, 70, 180, -120])
def test_the_facing_turns_with_the_take(degrees):
    clip = moved_rigidly(built_in("idle"), yaw(np.radians(degrees)))
    heading = follow(clip.skeleton, find_anatomy(clip), clip.frames).heading.mean()
    assert np.exp(1j * heading) == pytest.approx(np.exp(1j * np.radians(degrees)), abs=0.05)


def test_someone_lying_on_their_front_faces_the_way_their_head_points(data):
    clip = take(data, "accad/lie")
    x, _, z = np.subtract(*clip.positions(0)[[clip.skeleton.joints.index("Head"), 0]])
    assert follow(clip.skeleton, find_anatomy(clip), clip.frames).heading[0] == pytest.approx(np.arctan2(x, z), abs=0.2)


def test_a_dog_has_four_legs_and_faces_its_fore_legs():
    # It looks along -X, so its left is +Z.
    bones = [("hips", -1, [0, 0.5, 0]), ("chest", 0, [-0.6, 0, 0]), ("head", 1, [-0.2, 0.2, 0])]
    for name, fork, side in [("hind right", 0, -1), ("hind left", 0, 1), ("fore left", 1, 1), ("fore right", 1, -1)]:
        top = len(bones)
        bones += [(f"{name} top", fork, [0, 0, 0.1 * side]), (f"{name} knee", top, [0, -0.25, 0])]
        bones += [(name, top + 1, [0, -0.25, 0])]
    names, parents, offsets = zip(*bones, strict=True)
    rest = Transforms(np.array(offsets), np.tile([0.0, 0, 0, 1], (len(bones), 1)), np.ones((len(bones), 3)))
    dog = Clip("dog", Skeleton(names, np.array(parents), rest), 1, Transforms(*(track[None] for track in rest)))
    anatomy = find_anatomy(dog)
    assert [names[leg.ankle] for leg in anatomy.legs] == ["hind left", "hind right", "fore left", "fore right"]
    assert follow(dog.skeleton, anatomy, dog.frames).heading == pytest.approx([-np.pi / 2])


def test_things_that_are_not_creatures_have_no_legs(data):
    for clip in (chain(2), chain(1, names=["point"]), take(data, "dialects/sinusoidal")):
        assert (find_anatomy(clip).hips, find_anatomy(clip).legs) == (0, ())
