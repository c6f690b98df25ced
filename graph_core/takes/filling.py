"""The examples that the takes lack, warped from those that they have, so that all three variables work."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from graph_core.motion.analysis.takes import Rates
from graph_core.takes.choosing import Choice
from graph_core.takes.examples import Example, Player

TURN = 90.0  # degrees a second
_SIDES = (("left", 1), ("right", -1))
_SIDE_STEP = 0.55  # leg lengths a second
_WIDEST_GAP = 2.5  # between two gaits' speeds, as a ratio, that a change of tempo can span
_LONGEST_STRETCH = 1.35  # of a stride


class Space(NamedTuple):
    examples: list[Example]
    notes: list[str]


def fill(choice: Choice, player: Player) -> Space:
    """All the cycles of the blend space: a ring of turns and side steps around the spot, and around the gaits.

    The rings are warped to be exactly alike. Points that are nearly in one plane make slivers of cells, across which
    the weights jump, and a gentler turn among sharp ones would be mixed with a backward gait to turn on the spot.
    """
    walk, straight = choice.forward[0], [*choice.forward, *choice.backward]
    aslant = [each for each in choice.sideways if not each.name.startswith("side_step")]
    if not player.has_knees:
        note = "The legs have no knees, so nothing is warped or locked, and it goes only as the takes do."
        return Space([*straight, *choice.sideways, *choice.turns], [note])
    examples = [*straight, *aslant, walk.warped_to("step_in_place", Rates(0.0, 0.0, 0.0))]
    for side, sign in _SIDES:
        examples += [*_turns(choice, player, side, sign), *_side_steps(choice, player, side, sign)]

    notes = []
    if changes_gait(choice, player):
        notes.append("Gaits of four legs don't mix, so the nearest is played faster or slower to give the speed.")
    if not choice.turns:
        notes.append("No take gives a turn, so turning is the straight gaits warped round a circle.")
    if len(aslant) == len(choice.sideways):
        notes.append(f"No take gives a side step, so strafing is {walk.take.name} warped sideways.")
    if not choice.backward:
        notes.append("No take goes backward, so speed starts at 0.")
    return Space(examples, notes)


def changes_gait(choice: Choice, player: Player) -> bool:
    """Whether it plays one gait at a time. A walk and a gallop put four feet down in different orders."""
    return player.is_animal and 1 < _widest_gap(choice) <= _WIDEST_GAP


def _widest_gap(choice: Choice) -> float:
    return max((fast.rates.speed / slow.rates.speed for slow, fast in pairwise(choice.forward)), default=1.0)


def _turns(choice: Choice, player: Player, side: str, sign: int) -> Iterator[Example]:
    captured = {each.name: each for each in choice.turns}
    # A gait that may be played slower must turn that much harder.
    turn = math.ceil(TURN * math.sqrt(_widest_gap(choice))) if changes_gait(choice, player) else TURN
    walk = choice.forward[0]
    gaits = [(each.name, each, each.rates.forward) for each in (*choice.forward, *choice.backward[:1])]
    for name, gait, speed in [("spot", walk, 0.0), *gaits]:
        rates = Rates(speed, 0.0, sign * turn)
        own = captured.get(f"{name}_turn_{side}")
        if own is None:
            yield gait.warped_to(f"{name}_turn_{side}", rates)
        elif speed > _LONGEST_STRETCH * own.rates.speed:
            yield own.warped_to(f"slow_{own.name}", rates._replace(forward=own.rates.speed))
            yield gait.warped_to(own.name, rates)
        else:
            yield own.warped_to(own.name, rates)


def _side_steps(choice: Choice, player: Player, side: str, sign: int) -> Iterator[Example]:
    walk = choice.forward[0]
    step = next((each for each in choice.sideways if each.name == f"side_step_{side}"), None)
    sideways = round(min(_SIDE_STEP * player.size, walk.rates.forward), 2)
    if step and abs(step.rates.sideways) > _LONGEST_STRETCH * sideways:
        yield step
    else:
        sideways = round(abs(step.rates.sideways), 2) if step else sideways
        yield (step or walk).warped_to(f"side_step_{side}", Rates(0.0, sign * sideways, 0.0))
    for gait in dict.fromkeys([walk, choice.forward[-1]]):
        yield gait.warped_to(f"{gait.name}_veer_{side}", Rates(gait.rates.forward, sign * sideways, 0.0))
