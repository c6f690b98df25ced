from dataclasses import replace

import numpy as np
import pytest

from graph_core.assets import cached_asset
from graph_core.motion.analysis.verdict import analyse
from graph_core.motion.clip import Clip
from graph_core.motion.skeleton import Transforms
from tests.graph_core.motion.takes import built_in, chain, moved_rigidly, on_the_spot, take, yaw

KINDS = {
    "idle": ["idle", "sway", "look_around"],
    "gait": ["walk", "run", "walk_backwards", "run_backwards", "side_step_left", "side_step_right"],
    "turn": ["walk_turn_left_45", "walk_turn_right_135", "run_turn_left_90", "run_turn_right_45"],
    "start": ["stand_to_walk", "stand_to_run"],
    "stop": ["walk_to_stand", "run_to_stand"],
    "other": ["crouch", "crouch_to_lie", "walk_to_crouch", "pick_up_box", "walk_to_run", "run_to_walk"],
}


@pytest.mark.parametrize(("kind", "names"), KINDS.items())
def test_a_take_is_known_by_its_motion_whatever_it_is_called(data, kind, names):
    found = {name: analyse(replace(take(data, f"accad/{name}"), name="idle_run_stop")).kind for name in names}
    assert found == dict.fromkeys(names, kind)


def at_rate(clip, fps):
    times = np.arange(int(clip.duration * fps) + 1) / fps
    return Clip(clip.name, clip.skeleton, 1 / fps, clip.sample(times))


ALTERATIONS = {
    "as captured": lambda clip: clip,
    "elsewhere": lambda clip: moved_rigidly(clip, yaw(2.5), [40, 0, -7]),
    "on the spot": on_the_spot,
    "24 fps": lambda clip: at_rate(clip, 24),
    "120 fps": lambda clip: at_rate(clip, 120),
}


@pytest.mark.parametrize("alter", ALTERATIONS.values(), ids=ALTERATIONS)
@pytest.mark.parametrize(("name", "seconds", "speed"), [("walk", 1.13, 1.30), ("run", 0.63, 4.95)])
def test_a_cycle_has_the_captured_length_and_speed(data, name, seconds, speed, alter):
    clip = alter(take(data, f"accad/{name}"))
    analysis = analyse(clip)
    assert analysis.kind == "gait"
    assert analysis.cycle.duration == pytest.approx(seconds, abs=max(0.05 * seconds, clip.frame_time))
    assert analysis.cycle.rates == pytest.approx((speed, 0, 0), rel=0.05, abs=0.01)


def test_a_walk_lands_where_each_ankle_is_furthest_ahead_and_always_has_a_foot_down(data):
    analysis = analyse(take(data, "accad/walk"))
    for name, strikes in {"left_down": [13, 47, 80, 114, 148], "right_down": [30, 64, 97, 131, 165]}.items():
        frames = [30 * time for each, time in analysis.footfalls if each == name and 10 < 30 * time < 170]
        assert frames == pytest.approx(strikes, abs=2.1)
    spans = [span for foot in analysis.contacts.values() for span in foot]
    assert all(any(first <= time <= last for first, last in spans) for time in np.arange(0.5, 5.5, 0.05))


@pytest.mark.parametrize(
    ("name", "rates"),
    [
        ("walk_backwards", (-0.8, 0, 0)),
        ("side_step_right", (0, -0.55, 0)),
        ("walk_turn_right", (1.3, 0, -50)),
        ("run_circle_left", (5, 0, 90)),
        ("turn_left", (0, 0, 90)),
    ],
)
def test_an_authored_loop_has_the_rates_that_it_was_written_with(name, rates):
    assert analyse(built_in(name)).best.rates == pytest.approx(rates, rel=0.03, abs=0.02)


@pytest.mark.parametrize(("name", "degrees"), [("walk_turn_left_45", 45), ("walk_turn_right_90", -90)])
def test_a_corner_gives_the_stride_that_holds_most_of_it(data, name, degrees):
    analysis = analyse(take(data, f"accad/{name}"))
    assert analysis.turned == pytest.approx(degrees, abs=15)
    assert 0.75 < analysis.turn.rates.turn * analysis.turn.duration / degrees < 1.25


@pytest.mark.parametrize("name", ["stand_to_walk", "stand_to_run", "walk_to_stand", "run_to_stand"])
def test_a_start_or_a_stop_is_cut_between_a_stand_and_a_fair_pace(data, name):
    clip = take(data, f"accad/{name}")
    part = analyse(clip).best
    ends = [part.start, part.end - 0.1]
    slow, fast = sorted(np.linalg.norm((clip.positions(at + 0.1) - clip.positions(at))[0, ::2]) / 0.1 for at in ends)
    assert not part.loop and part.duration < 2.2
    assert slow < 0.3 and fast > (2 if "run" in name else 0.7)


def test_a_fox_has_four_feet_that_each_land_once_in_a_stride(data):
    fox = cached_asset(data / "gltf" / "Fox.glb", 0.01)
    assert [analyse(clip, fox).kind for clip in fox.clips.values()] == ["idle", "gait", "gait"]
    landed = sorted(name for name, _ in analyse(fox.clips["Walk"], fox).footfalls)
    assert landed == ["left_down", "left_fore_down", "right_down", "right_fore_down"]


@pytest.mark.parametrize("frames", [1, 2, 3, 4, 9])
def test_a_few_frames_are_no_gait(frames):
    walk = built_in("walk")
    scrap = replace(walk, frames=Transforms(*(track[:frames] for track in walk.frames)), curves={}, markers=())
    assert analyse(scrap).cycle is None


def test_a_thing_with_no_legs_says_so():
    assert (analyse(chain(10)).kind, analyse(chain(10)).remark) == ("other", "no legs were found")
