"""Short forms of benchmarks/endurance.py."""

import pytest

from tests.rigs import character, clock, motion
from tests.sturdiness import far


@pytest.mark.parametrize("name", [*far.STAGES, *far.HUMANOIDS])
def test_ten_kilometres_out_it_moves_as_at_the_origin(name):
    # float32 would hold a place out there to only half a millimetre.
    assert far.difference(name, 1.5) < 1e-5


def test_after_an_hour_a_clip_is_on_time_and_in_place():
    actor = character([motion("walk", 1.1, speed=1.5)], {})
    actor.step(3600.0)
    assert (clock(actor, "walk"), actor.position[2]) == pytest.approx((0.8, 5400), abs=1e-3)
