import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from graph_core.assets import read_asset
from graph_core.formats.bvh.conventions import find_scale, find_up
from graph_core.motion.skeleton import Skeleton
from tests.graph_core.motion.takes import built_in, moved_rigidly, take, under_root_bone

Y_UP_TO_Z_UP = Rotation.from_euler("x", 90, degrees=True)


def test_every_real_file_is_y_up_in_its_known_unit(data):
    for path in data.glob("bvh/*/*.bvh"):
        asset = read_asset(path)
        assert (asset.scale, asset.up) == (0.0254 / 0.45 if "cmu" in path.name else 0.01, "y"), path.name


@pytest.mark.parametrize("unit", [1, 0.0254 / 0.45, 0.0254, 0.01, 0.001])
@pytest.mark.parametrize("size", [0.7, 1, 1.15])
def test_the_unit_follows_from_a_persons_size(unit, size):
    clip = under_root_bone(moved_rigidly(built_in("walk"), shift=[40, 0, 0]))
    assert find_scale(clip.skeleton.parents, clip.frames.translations * size / unit) == unit


@pytest.mark.parametrize("name", ["walk", "run", "idle", "lie", "crawl", "crouch"])
def test_real_takes_turned_to_z_up_are_found_to_be(data, name):
    clip = moved_rigidly(take(data, f"accad/{name}"), Y_UP_TO_Z_UP)
    assert find_up(clip.skeleton, clip.frames) == "z"


@pytest.mark.parametrize("height", [0, -0.95, 5])
def test_a_standing_body_is_y_up_with_or_without_a_floor(height):
    clip = moved_rigidly(built_in("idle"), shift=[0, height, 0])
    assert find_up(clip.skeleton, clip.frames) == "y"


@pytest.mark.parametrize("name", ["idle", "walk"])
def test_a_z_up_body_on_the_floor_is_found_to_be(name):
    clip = moved_rigidly(built_in(name), Y_UP_TO_Z_UP)
    assert find_up(clip.skeleton, clip.frames) == "z"


def test_a_chain_along_z_is_no_evidence_of_z_up():
    clip = built_in("idle")
    chain = Skeleton(clip.skeleton.joints, np.arange(len(clip.skeleton.joints)) - 1, clip.skeleton.rest)
    assert find_up(chain, moved_rigidly(clip, Y_UP_TO_Z_UP).frames) == "y"
