import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from graph_core.assets import read_asset
from graph_core.formats.bvh.writer import write_bvh
from graph_core.motion.skeleton import Skeleton, Transforms
from tests.graph_core.motion.takes import built_in, chain, take


@pytest.fixture
def round_trip(tmp_path):
    def round_trip(skeleton, frames):
        positions = skeleton.positions(frames)
        write_bvh(tmp_path / "out.bvh", skeleton, positions, skeleton.rotations(frames), 1 / 30)
        asset = read_asset(tmp_path / "out.bvh")
        order = [asset.joints.index(name) for name in skeleton.joints]
        assert asset.skeleton.positions(asset.clips["out"].frames)[:, order] == pytest.approx(positions, abs=1e-5)
        assert asset.clips["out"].duration == pytest.approx((len(positions) - 1) / 30)
        return asset

    return round_trip


@pytest.mark.parametrize("name", ["accad/lie", "accad/run", "other/run", "dialects/freebvh", "dialects/sinusoidal"])
def test_real_takes_read_back_with_no_settings(data, round_trip, name):
    clip = take(data, name)
    assert round_trip(clip.skeleton, clip.frames).scale == 0.01


@pytest.mark.parametrize("size", [0.02, 0.2, 0.4, 1, 3, 10])
def test_a_body_of_any_size_reads_back(round_trip, size):
    clip = built_in("run")
    frames = Transforms(*(track[::10] for track in clip.frames))
    round_trip(clip.skeleton, frames._replace(translations=frames.translations * size))


def test_gimbal_lock_loses_nothing(round_trip):
    clip = chain(8)
    middles = [90, -90, 90 - 1e-7, -90 + 1e-4, 89.9, 180, 0, 270]
    locked = Rotation.from_euler("ZXY", [[40, middle, -75] for middle in middles], degrees=True)
    asset = round_trip(clip.skeleton, clip.frames._replace(rotations=np.repeat(locked.as_quat()[:, None], 3, axis=1)))
    assert Rotation.from_quat(asset.clips["out"].frames.rotations[:, 2].copy()).approx_equal(locked, atol=1e-6).all()


def test_moving_translations_scales_rotated_rest_poses_and_any_joint_order(round_trip):
    random = np.random.default_rng(3)

    def pose(*shape):
        rotations = Rotation.random(int(np.prod(shape)), random).as_quat().reshape(*shape, 4)
        return Transforms(random.normal(size=(*shape, 3)), rotations, random.uniform(0.5, 2, (*shape, 3)))

    skeleton = Skeleton(("a", "b", "c d", "e:f", "g", "手"), np.array([-1, 0, 0, 1, -1, 2]), pose(6))
    round_trip(skeleton, pose(5, 6))
    round_trip(skeleton, pose(1, 6))
