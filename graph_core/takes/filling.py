"""The examples that the takes lack, warped from those that they have, so that all three variables work."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from graph_core.motion.analysis.takes import Rates
from graph_core.takes.choosing import SIDE_STEP, Choice
from graph_core.takes.examples import Example, Player

TURN = 90.0  # degrees a second
HURRIED = 1.15  # the fastest tempo; a joint's jolts grow with its square
_SIDES = (("left", 1), ("right", -1))
_WIDEST_GAP = 2.5  # between two gaits' speeds, as a ratio, that stride and tempo can span
_WIDEST_MIX = 5.0  # likewise, that a blend can
_LONGEST_STRETCH = 1.35  # of a stride


class Space(NamedTuple):
    examples: list[Example]
    notes: list[str]
    # Where it plays one gait at a time: each one's slowest and fastest example. A change of tempo spans the gaps.
    bands: Sequence[tuple[Example, Example]] = ()


def fill(choice: Choice, player: Player) -> Space:
    """All the cycles of the blend space: a ring of turns and side steps around the spot, and around the gaits.

    The rings are warped to be exactly alike. Points that are nearly in one plane make slivers of cells, across which
    the weights jump, and a gentler turn among sharp ones would be mixed with a backward gait to turn on the spot.
    """
    walk = choice.forward[0]
    if not player.has_knees:
        note = "The legs have no knees, so nothing is warped or locked, and it goes only as the takes do."
        return Space([*choice.forward, *choice.backward, *choice.sideways, *choice.turns], [note])
    bands = _bands(choice.forward) if player.is_animal else []
    forward = list(dict.fromkeys(gait for band in bands for gait in band)) or list(_bridged(choice.forward))
    # A gait that may be played slower must turn that much harder.
    slowed = [after.rates.speed / (HURRIED * before.rates.speed) for (_, before), (after, _) in pairwise(bands)]
    turn = math.ceil(TURN * max([1, *slowed]))
    aslant = [each for each in choice.sideways if not each.name.startswith("side_step")]
    examples = [*forward, *choice.backward, *aslant, walk.warped_to("step_in_place", Rates(0.0, 0.0, 0.0))]
    for side, sign in _SIDES:
        examples += [*_turns(choice, forward, side, sign * turn), *_side_steps(choice, forward, player, side, sign)]

    notes = []
    if bands:
        examples = [_marked_once(each) for each in examples]
        notes.append("Gaits of four legs don't mix, so one plays at a time, at the stride and tempo for the speed.")
    if not choice.turns:
        notes.append("No take gives a turn, so turning is the straight gaits warped round a circle.")
    if len(aslant) == len(choice.sideways):
        notes.append(f"No take gives a side step, so strafing is {walk.take.name} warped sideways.")
    if not choice.backward:
        notes.append("No take goes backward, so speed starts at 0.")
    return Space(examples, notes, bands)


def _bands(gaits: list[Example]) -> list[tuple[Example, Example]]:
    """A walk and a gallop put four feet down in different orders, so the gallop's stride is shortened to meet it."""
    gaps = [fast.rates.speed / slow.rates.speed for slow, fast in pairwise(gaits)]
    if not gaps or max(gaps) > _WIDEST_GAP:
        return []
    bands = [(gaits[0], gaits[0])]
    for (slow, fast), gap in zip(pairwise(gaits), gaps, strict=True):
        bands.append((_shortened(fast, slow) if math.sqrt(gap) > HURRIED else fast, fast))
    return bands


def _bridged(gaits: list[Example]) -> Iterator[Example]:
    """A little of a far faster gait drags a walk's feet, so it comes in with a shorter stride."""
    yield gaits[0]
    for slow, fast in pairwise(gaits):
        if fast.rates.speed > _WIDEST_MIX * slow.rates.speed:
            yield _shortened(fast, slow)
        yield fast


def _shortened(gait: Example, slower: Example) -> Example:
    speed = round(math.sqrt(gait.rates.forward * slower.rates.forward), 2)
    return gait.warped_to(f"short_{gait.name}", Rates(speed, 0.0, 0.0))


def _marked_once(cycle: Example) -> Example:
    """A gallop's hind feet land close together, and a walk that is lined up with both would be rushed between them."""
    name = "right_down" if cycle.mirror else "left_down"
    return replace(cycle, markers=tuple(marker for marker in cycle.markers if marker.name == name))


def _turns(choice: Choice, forward: list[Example], side: str, turn: float) -> Iterator[Example]:
    captured = {each.name: each for each in choice.turns}
    gaits = [(each.name, each, each.rates.forward) for each in (*forward, *choice.backward)]
    for name, gait, speed in [("spot", forward[0], 0.0), *gaits]:
        rates = Rates(speed, 0.0, turn)
        own = captured.get(f"{name}_turn_{side}")
        if own is None:
            yield gait.warped_to(f"{name}_turn_{side}", rates)
        elif speed > _LONGEST_STRETCH * own.rates.speed:
            yield own.warped_to(f"slow_{own.name}", rates._replace(forward=own.rates.speed))
            yield gait.warped_to(own.name, rates)
        else:
            yield own.warped_to(own.name, rates)


def _side_steps(choice: Choice, forward: list[Example], player: Player, side: str, sign: int) -> Iterator[Example]:
    walk = choice.forward[0]
    step = next((each for each in choice.sideways if each.name == f"side_step_{side}"), None)
    sideways = round(min(SIDE_STEP * player.size, walk.rates.forward), 2)
    if step and abs(step.rates.sideways) > _LONGEST_STRETCH * sideways:
        yield step
    else:
        sideways = round(abs(step.rates.sideways), 2) if step else sideways
        yield (step or walk).warped_to(f"side_step_{side}", Rates(0.0, sign * sideways, 0.0))
    for gait in forward:
        yield gait.warped_to(f"{gait.name}_veer_{side}", Rates(gait.rates.forward, sign * sideways, 0.0))
