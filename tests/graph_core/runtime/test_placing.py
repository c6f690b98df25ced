"""The short cuts in posing and placing, against scipy."""

import math
import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import graph_core as kt
from graph_core.runtime.kernels.angles import sine_and_cosine
from tests import rigs

TICK = rigs.TICK


def tangle(joints, stretched=(), name="tangle"):
    """A random tree whose joints all turn. The `stretched` ones also slide and swell."""
    random = np.random.default_rng(joints)
    parents = {f"j{n}": f"j{random.integers(n)}" if n else None for n in range(joints)}
    rotations = Rotation.random(3 * joints, random).as_quat().reshape(3, joints, 4)
    translations, scales = np.tile(random.uniform(-0.3, 0.3, (joints, 3)), (3, 1, 1)), np.ones((3, joints, 3))
    translations[:, 0] = 0, 1, 0
    for joint in stretched:
        translations[1:, joint] += 0.2, 0.1, -0.3
        scales[1:, joint] = 1.5, 0.7, -1.2
    return kt.make_clip(parents, rotations, translations, scales, fps=1, name=name)


def expected_positions(actor):
    matrices = []
    for parent, *local in zip(
        actor.parents, actor.local_translations, actor.local_rotations, actor.local_scales, strict=True
    ):
        body = matrix(actor.position, rigs.turn("y", actor.heading), 1)
        matrices.append((body if parent < 0 else matrices[parent]) @ matrix(*local))
    return np.array(matrices)[:, :3, 3]


def matrix(translation, rotation, scale):
    whole = np.eye(4)
    whole[:3, :3], whole[:3, 3] = Rotation.from_quat(rotation.copy()).as_matrix() * scale, translation
    return whole


@pytest.mark.parametrize(("joints", "stretched"), [(2, [1]), (8, [7]), (9, [8]), (41, [3, 30]), (600, [511, 590])])
def test_a_joint_in_any_block_may_slide_and_swell_and_carries_its_children(joints, stretched):
    clip = tangle(joints, stretched)
    actor = rigs.character([clip], {"tangle": rigs.clip("tangle", loop=False)})
    actor.place([10_000, 0, -7], 123)
    actor.step(0.5)
    halfway = [(part[0] + part[1])[1:] / 2 for part in (clip.frames.translations, clip.frames.scales)]
    assert actor.local_translations[1:] == pytest.approx(halfway[0], abs=1e-6)
    assert actor.local_scales[1:] == pytest.approx(halfway[1], abs=1e-6)
    assert actor.positions == pytest.approx(expected_positions(actor), abs=1e-5)


def test_a_slide_in_one_clip_of_a_blend_shows_by_its_weight():
    clips = [tangle(20, name="plain"), tangle(20, [17], "slid")]
    blend = {"type": "blend", "a": rigs.wire("plain"), "b": rigs.wire("slid"), "weight": 0.25, "sync": "none"}
    actor = rigs.character(clips, {"blend": blend})
    actor.step(1.0)
    slide = actor.local_translations[17] - clips[0].frames.translations[0, 17]
    assert slide == pytest.approx([0.05, 0.025, -0.075], abs=1e-6)


@pytest.mark.parametrize("threads", [1, 2])
def test_positions_are_the_same_whether_or_not_they_were_read_on_every_tick(threads):
    graph = rigs.build([tangle(30, [12])], {})
    watched, unwatched = kt.Crowd(graph, 301, threads=threads), kt.Crowd(graph, 301)
    seen = []
    for crowd in (watched, unwatched):
        crowd.place(np.arange(903.0).reshape(-1, 3), np.arange(301.0))
    for _ in range(4):
        watched.step(2.5 * TICK)
        unwatched.step(2.5 * TICK)
        seen.append((watched.positions, watched.positions.copy()))
    assert np.array_equal(watched.positions, unwatched.positions)
    assert all(np.array_equal(*pair) and not pair[0].flags.writeable for pair in seen)
    for crowd in (watched, unwatched):
        crowd.step(TICK, rows=[5, 7])
    assert np.array_equal(watched.positions, unwatched.positions)
    watched.step(0.0)
    watched.place([0, 0, 0], 0)
    assert np.abs(watched.positions).max() < 5


def test_a_large_crowd_reuses_the_memory_of_positions_only_when_no_view_of_them_is_left():
    crowd = kt.Crowd(rigs.build([tangle(100)], {}), 2000)
    addresses, views = [], []
    for tick in range(9):
        crowd.step(TICK)
        addresses.append(crowd.positions.ctypes.data)
        if tick in (2, 3, 4):
            view = (crowd.positions[7].T[1:], memoryview(crowd.positions[7]), crowd.positions)[tick - 2]
            views.append((view, np.array(view)))
    assert all(np.array_equal(*pair) for pair in views)
    assert addresses[7] == addresses[8] and len(set(addresses[2:6])) == 4


def test_a_crowd_unpickled_from_read_only_buffers_steps_without_writing_to_them():
    crowd, buffers = kt.Crowd(rigs.build([rigs.motion("walk", speed=1)], {}), 3), []
    data = pickle.dumps(crowd, protocol=5, buffer_callback=buffers.append)
    held = [bytes(buffer.raw()) for buffer in buffers]
    copy = pickle.loads(data, buffers=held)
    copy.step(0.5)
    assert copy.position[:, 2] == pytest.approx(0.5)
    assert held == [bytes(buffer.raw()) for buffer in buffers]


def test_sines_and_cosines_are_right_to_rounding():
    from numba import njit

    compiled = njit(lambda angle: sine_and_cosine(angle))
    random = np.random.default_rng(0)
    angles = [0.0, 1e-300, 1e5, -1e18, *np.arange(-9, 10) * math.pi / 4, *random.normal(size=999)]
    for angle in [*angles, *random.uniform(-1e5, 1e5, 999)]:
        assert compiled(angle) == pytest.approx((math.sin(angle), math.cos(angle)), abs=4e-16, rel=0)
