import numpy as np
import pytest
from pytest import approx

from tests.rigs import TICK, arm_angle, build, causes, character, clip, clock, motion, run, said, var, wire

WALK, RUN, WAVE = motion("walk", 1.2, speed=1.5), motion("run", 0.6, speed=4), motion("wave", 2)


def mix(a="walk", b="run", weight=0.5, **fields):
    return {"type": "blend", "a": wire(a), "b": wire(b), "weight": weight, **fields}


def marked(asset, *markers, **fields):
    return clip(asset, markers=[{"name": name, "time": time} for name, time in markers], **fields)


def test_without_sync_each_clip_keeps_its_own_clock():
    actor = character([WALK, RUN], {"mix": mix(sync="none")})
    actor.step(0.8)
    assert (clock(actor, "walk"), clock(actor, "run")) == approx((0.8, 0.2), abs=1e-5)


def test_phase_advances_by_weighted_speed_over_weighted_duration():
    actor = character([WALK, RUN], {"run": clip("run", speed=2), "mix": mix(weight=0.25)})
    actor.step(0.5)
    phase = 0.5 * (0.75 + 0.25 * 2) / (0.75 * 1.2 + 0.25 * 0.6)
    assert (clock(actor, "walk"), clock(actor, "run")) == approx((1.2 * phase, 0.6 * phase), abs=1e-5)


def test_nested_synced_blends_are_one_group():
    actor = character([WALK, RUN, WAVE], {"inner": mix(), "outer": mix("inner", "wave")})
    actor.step(0.5)
    phase = 0.5 / (0.25 * 1.2 + 0.25 * 0.6 + 0.5 * 2)
    assert [clock(actor, name) for name in ("walk", "run", "wave")] == approx(phase * np.array([1.2, 0.6, 2]), abs=1e-5)


@pytest.mark.parametrize("fields", [{"sync": False}, {"loop": False}])
def test_a_clip_that_does_not_sync_is_left_out_of_the_sums(fields):
    actor = character([WALK, WAVE], {"wave": clip("wave", **fields), "mix": mix(b="wave")})
    actor.step(0.5)
    assert (clock(actor, "walk"), clock(actor, "wave")) == approx((0.5, 0.5), abs=1e-5)


def test_silent_clocks_hold_and_synced_clips_come_back_in_step():
    for sync, expected in [("none", TICK), ("phase", 0.6 * (0.3 / 1.2 + TICK / 0.6))]:
        actor = character([WALK, RUN], {"mix": mix(weight=var("w"), sync=sync)}, {"w": "float"})
        actor.step(0.3)
        actor.set("w", 1)
        actor.step(TICK)
        assert clock(actor, "run") == approx(expected, abs=1e-5)
        assert actor.velocity[2] == approx(4)


def test_markers_align_by_name_and_segments_last_the_weighted_mean():
    nodes = {
        "walk": marked("walk", ("left", 0), ("right", 0.8)),
        "run": marked("run", ("right", 0.1), ("left", 0.5)),
        "mix": mix(sync="markers"),
    }
    actor = character([WALK, RUN], nodes)
    assert (clock(actor, "walk"), clock(actor, "run")) == approx((0, 0.5), abs=1e-5)
    actor.step((0.8 + 0.2) / 2)
    assert (clock(actor, "walk"), clock(actor, "run")) == approx((0.8, 0.1), abs=1e-5)
    actor.step(0.2)
    assert (clock(actor, "walk"), clock(actor, "run")) == approx((1.0, 0.3), abs=1e-5)


def test_a_clip_of_two_cycles_plays_both():
    nodes = {
        "run": marked("run", ("left", 0), ("right", 0.3)),
        "wave": marked("wave", ("left", 0), ("right", 0.5), ("left", 1), ("right", 1.5), ("left", 2)),
        "mix": mix("run", "wave", sync="markers"),
    }
    actor = character([RUN, WAVE], nodes)
    actor.step(2.5 * 0.4)
    assert (clock(actor, "run"), clock(actor, "wave")) == approx((0.15, 1.25), abs=1e-5)


def test_under_markers_a_clip_with_none_follows_the_phase():
    actor = character([WALK, RUN], {"walk": marked("walk", ("left", 0.1), ("right", 0.9)), "mix": mix(sync="markers")})
    for _ in range(7):
        actor.step(0.17)
        assert clock(actor, "run") / 0.6 == approx(clock(actor, "walk") / 1.2, abs=1e-5)


def test_markers_that_share_no_name_are_a_warning():
    nodes = {"walk": marked("walk", ("left", 0)), "run": marked("run", ("down", 0)), "mix": mix(sync="markers")}
    assert 'node "run": markers: they don\'t follow those of "walk"' in causes(build([WALK, RUN], nodes), "warning")


@pytest.mark.parametrize(("follower", "duration"), [(True, 0.9), (False, (0.6 + 0.3 + 2) / 2)])
def test_a_named_group_joins_a_layer_to_a_blend(follower, duration):
    nodes = {
        "walk": clip("walk", sync_group="gait"),
        "wave": clip("wave", sync_group="gait", follower=follower),
        "mix": mix(),
        "arms": {
            "type": "layer",
            "base": wire("mix"),
            "over": wire("wave"),
            "mask": {"arm": 1, "wave": 1, "wave.t": 1},
        },
    }
    actor = character([WALK, RUN, WAVE], nodes)
    actor.step(0.3)
    phases = [clock(actor, name) / length for name, length in [("walk", 1.2), ("run", 0.6), ("wave", 2)]]
    assert phases == approx([0.3 / duration] * 3, abs=1e-5)


def test_a_phase_variable_syncs_clips_across_branches_and_moves_them():
    nodes = {"walk": clip("walk", phase=var("p")), "run": clip("run", phase=var("p")), "mix": mix(sync="none")}
    actor = character([WALK, RUN], nodes, {"p": {"type": "phase", "rate": 0.5}})
    actor.step(2.5)
    assert (clock(actor, "walk"), clock(actor, "run")) == approx((0.3, 0.15), abs=1e-5)
    assert actor.position[2] == approx(1.25 * (1.8 + 2.4) / 2)


@pytest.mark.parametrize("synced", [False, True])
@pytest.mark.parametrize(("speed", "time"), [(0, 0), (-1, 0.9), (-5, 0.9), (2, 0.6)])
def test_speed_may_be_zero_or_negative(speed, time, synced):
    actor = character([WALK], {"walk": clip("walk", speed=speed), **({"mix": mix(b="walk")} if synced else {})})
    actor.step(0.3)
    assert (clock(actor, "walk"), actor.position[2]) == approx((time, 1.5 * 0.3 * speed), abs=1e-5)


def test_a_node_with_two_consumers_advances_once_as_its_heaviest_path_asks():
    nodes = {
        "fast": {"type": "time_scale", "pose": wire("wave"), "scale": 3},
        "mix": mix("wave", "fast", var("w"), sync="none"),
    }
    for weight, time in [(0.4, 0.5), (0.6, 1.5)]:
        actor = character([WAVE], nodes, {"w": {"type": "float", "default": weight}})
        actor.step(0.5)
        assert clock(actor, "wave") == approx(time, abs=1e-5)


def test_a_clip_that_does_not_loop_holds_its_end_and_says_so_once():
    actor = character([WALK], {"walk": clip("walk", loop=False, start=0.2, end=0.7)})
    (event,) = actor.step(2)
    assert event == ("finished", "walk", "walk", 0, approx(0.5))
    assert (clock(actor, "walk"), actor.position[2], actor.velocity[2]) == approx((0.7, 0.75, 0), abs=1e-5)


def test_seek_jumps_without_travel_or_events():
    nodes = {
        "walk": clip("walk", events=[{"name": "step", "time": 0.5}]),
        "mix": mix(b="walk"),
        "seek": {"type": "seek", "pose": wire("mix"), "trigger": var("go"), "time": 0.9},
    }
    actor = character([WALK], nodes, {"go": "trigger"})
    actor.step(0.1)
    actor.set("go", True)
    assert actor.step(0.1) == []
    assert (clock(actor, "walk"), actor.position[2]) == approx((1.0, 0.3), abs=1e-5)


def test_inertialize_hides_a_jump_and_keeps_the_old_velocity():
    nodes = {
        "mix": mix("swing", "still", var("w"), sync="none"),
        "smooth": {"type": "inertialize", "pose": wire("mix"), "watch": var("w"), "duration": 0.5},
    }
    actor = character([motion("swing", 2, arm=lambda t: 60 * t), motion("still", arm=-30)], nodes, {"w": "float"})
    angles = []
    for tick in range(70):
        actor.set("w", float(tick >= 30))
        actor.step(TICK)
        angles.append(arm_angle(actor))
    assert angles[30] == approx(31, abs=0.01)
    # A cubic over 30 ticks, from an offset of 61 degrees that grows by 1 a tick, starts at 6 * 61 / 900 + 4 / 30.
    assert np.abs(np.diff(angles, 2)).max() < 0.6
    assert angles[62:] == approx([-30] * 8, abs=1e-3)


def events_of(seconds, ticks=None, **fields):
    actor = character([motion("a")], {"a": clip("a", **fields)})
    events = actor.step(seconds) if ticks is None else [e for _ in range(ticks) for e in actor.step(seconds / ticks)]
    return [(event.name, round(event.time, 6)) for event in events]


def at(*moments):
    return [dict(zip(("name", "time", "end"), moment, strict=False)) for moment in moments]


@pytest.mark.parametrize("ticks", [None, 7, 120, 333])
def test_events_fire_once_a_crossing_however_time_is_cut(ticks):
    assert events_of(2, ticks, events=at(("start", 0), ("half", 0.5), ("end", 1))) == [
        *[("start", 0), ("half", 0.5), ("end", 1), ("start", 1)],
        *[("half", 1.5), ("end", 2), ("start", 2)],
    ]


def test_events_fire_backwards_and_for_each_loop_in_a_tick():
    assert events_of(2, events=at(("e", 0.25)), speed=-1) == [("e", 0.75), ("e", 1.75)]
    assert events_of(TICK, events=at(("e", 0.5)), speed=180) == [("e", round(t / 180, 6)) for t in (0.5, 1.5, 2.5)]
    assert events_of(3, events=at(("e", 0.25)), speed=-1, loop=False) == [("e", 0.75), ("a", 1)]


def test_an_event_at_a_ticks_end_belongs_to_that_tick():
    actor = character([motion("a")], {"a": clip("a", events=at(("e", 0.1 + 5e-10)))})
    assert [len(actor.step(0.05)) for _ in range(3)] == [0, 1, 0]


def test_event_times_are_in_the_source_clip():
    assert events_of(1, start=0.4, end=0.9, events=at(("e", 0.5))) == [("e", 0.1), ("e", 0.6)]
    assert "outside the cut" in causes(
        build([WALK], {"walk": clip("walk", start=0.4, events=at(("e", 0.1)))}), "warning"
    )


@pytest.mark.parametrize(
    ("sync", "weight", "heard"), [("phase", 0.4, "w"), ("phase", 0.6, "r"), ("none", 0.4, "rw"), ("none", 0, "w")]
)
def test_of_synced_clips_only_the_heaviest_fires(sync, weight, heard):
    nodes = {
        "walk": clip("walk", events=at(("w", 0.2))),
        "run": clip("run", events=at(("r", 0.1))),
        "mix": mix(weight=weight, sync=sync),
    }
    assert "".join(said(run(character([WALK, RUN], nodes), 0.5), "clip")) == heard


def test_a_window_opens_and_closes_in_either_direction():
    window = at(("hit", 0.2, 0.6))
    assert events_of(1.3, events=window) == [("hit", 0.2), ("hit:end", 0.6), ("hit", 1.2)]
    assert events_of(1, events=window, speed=-1) == [("hit", 0.4), ("hit:end", 0.8)]
    assert [name for name, _ in events_of(0.05, events=window, speed=150)] == ["hit", "hit:end"] * 7 + ["hit"]


def test_a_windows_end_is_sent_when_its_clip_is_cut_short():
    actor = character(
        [WALK, RUN], {"walk": clip("walk", events=at(("hit", 0.2, 0.6))), "mix": mix(weight=var("w"))}, {"w": "float"}
    )
    assert said(actor.step(0.3), "clip") == ["hit"]
    actor.set("w", 1)
    assert said(actor.step(2), "clip") == ["hit:end"]


def test_markers_that_all_miss_the_cut_are_a_warning():
    assert "all outside the cut" in causes(build([WALK], {"walk": marked("walk", ("left", 0), start=0.5)}), "warning")
