import pytest

from graph_core.motion.cycles import is_still, propose_cut
from tests.graph_core.motion.takes import built_in, chain, on_the_spot, prepare, take, velocity, with_track

# The frames at which each ankle is furthest ahead of the hips.
STRIKES = {"walk": ([13, 47, 80, 114, 148], [30, 64, 97, 131, 165]), "run": ([17, 37], [7, 26])}


@pytest.mark.parametrize(("name", "seconds"), [("walk", 1.13), ("run", 0.63)])
@pytest.mark.parametrize("alter", [lambda clip: clip, on_the_spot], ids=["as captured", "on the spot"])
def test_a_gait_is_cut_from_one_left_strike_to_the_next(data, name, seconds, alter):
    proposal = propose_cut(alter(take(data, f"accad/{name}")))
    assert not proposal.still
    assert proposal.end - proposal.start == pytest.approx(seconds, abs=0.04)
    assert proposal.markers[0] == ("left_down", proposal.start)
    assert proposal.markers[1].name == "right_down" and proposal.start < proposal.markers[1].time < proposal.end
    for marker, strikes in zip(proposal.markers, STRIKES[name], strict=True):
        assert round(marker.time * 30) in strikes


@pytest.mark.parametrize(("name", "sign"), [("walk_backwards", -1), ("crawl", 1), ("walk_turn_left_90", 1)])
def test_other_takes_give_a_straight_cycle(data, name, sign):
    clip = take(data, f"accad/{name}")
    proposal = propose_cut(clip)
    prepared = prepare(clip, round(proposal.start * 30), round(proposal.end * 30))
    assert sign * velocity(prepared)[2] > 0.4 and prepared.path[-1, 3] == 0


def test_a_take_that_mostly_stands_gives_a_still_stretch(data):
    clip = take(data, "accad/idle")
    proposal = propose_cut(clip)
    assert proposal.still and not proposal.markers
    assert proposal.start + 2 <= proposal.end <= 5.3
    assert is_still(clip, proposal.start, proposal.end)
    assert not is_still(clip, 0, clip.duration)


@pytest.mark.parametrize("name", ["idle", "walk", "run"])
def test_a_clip_made_to_loop_is_proposed_whole(name):
    clip = built_in(name)
    proposal = propose_cut(clip)
    assert (proposal.start, proposal.end) == pytest.approx((0, clip.duration))
    assert proposal.still == is_still(clip, 0, clip.duration) == (name == "idle")


def test_a_thing_with_no_legs_has_no_cycle_and_is_still_only_if_nothing_moves():
    assert propose_cut(chain(20)) is None
    assert is_still(chain(2), 0, 0.1)
    assert not is_still(with_track(chain(2), 2, translations=[[0, 1, 0], [1, 0, 0]]), 0, 0.1)
