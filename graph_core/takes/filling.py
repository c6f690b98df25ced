"""The examples that the takes lack, warped from those that they have, so that all three variables work."""

from typing import NamedTuple

from graph_core.motion.analysis.takes import Rates
from graph_core.takes.choosing import Choice
from graph_core.takes.examples import Example, Player

SIDES = (("left", 1), ("right", -1))
_TURN = 90.0  # degrees a second
_SIDE_STEP = 0.55  # leg lengths a second
_AS_SHARP = 0.97  # a take that turns this share of the most needs no warped twin


class Space(NamedTuple):
    examples: list[Example]
    notes: list[str]


def fill(choice: Choice, player: Player) -> Space:
    """All the cycles of the blend space: a ring of turns and side steps around the spot, and around the gaits."""
    taken = [*choice.forward, *choice.backward, *choice.turns, *choice.sideways]
    walk, legs = choice.forward[0], player.rig.anatomy.legs
    if not legs or any(leg.knee is None for leg in legs):
        return Space(taken, ["The legs have no knees, so nothing is warped: it goes only as the takes do."])
    made = [walk.warped_to("step_in_place", Rates(0.0, 0.0, 0.0))]
    names = {each.name: each for each in taken}
    for side, sign in SIDES:
        for name, gait, speed in [
            ("spot", walk, 0.0),
            *((each.name, each, each.rates.forward) for each in choice.forward),
        ]:
            own = names.get(f"{name}_turn_{side}")
            if own is None or abs(own.rates.turn) < _AS_SHARP * _TURN or own.rates.forward < _AS_SHARP * speed:
                made.append(gait.warped_to(f"{name}_circle_{side}", Rates(speed, 0.0, sign * _TURN)))

        step = names.get(f"side_step_{side}")
        sideways = sign * min(_SIDE_STEP * player.size, abs(step.rates.sideways) if step else walk.rates.forward)
        if step is None:
            made.append(walk.warped_to(f"side_step_{side}", Rates(0.0, sideways, 0.0)))
        for gait in dict.fromkeys([walk, choice.forward[-1]]):
            made.append(gait.warped_to(f"{gait.name}_veer_{side}", Rates(gait.rates.forward, sideways, 0.0)))

    notes = []
    if not choice.turns:
        notes.append("No take gives a turn, so turning is the straight gaits warped round a circle.")
    if not any(name.startswith("side_step") for name in names):
        notes.append(f"No take gives a side step, so strafing is {walk.take.name} warped sideways.")
    if not choice.backward:
        notes.append("No take goes backward, so speed starts at 0.")
    return Space(taken + made, notes)
