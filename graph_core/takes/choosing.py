"""Which of the takes make the best small set of examples, and why each of the others is left out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from graph_core.motion import quaternions
from graph_core.motion.analysis.stretches import is_even
from graph_core.motion.analysis.takes import Stretch
from graph_core.motion.analysis.verdict import Kind
from graph_core.motion.arrays import Floats
from graph_core.takes.examples import Example, Player
from graph_core.takes.gathering import Take

_UPRIGHT = 0.86  # of the tallest gait's height of the hips, or of the walk's for the other examples
_UPRIGHT_BRIDGE = 0.93
_LEAPING = 0.9  # of a run's height, which counts toward the tallest
_STOOP_AT_SPEED = 0.03  # less, for each leg length a second
# Speeds within this ratio are one gait. A stride out of a take of something else must differ by more.
_SAME_GAIT, _NEW_GAIT = 1.4, 1.8
_LEAST_GAP = 0.4  # leg lengths a second; a glide would flick from one gait to another that is any nearer
_MOST_FORWARD, _MOST_BACKWARD, _MOST_BRIDGES = 4, 2, 2
_CHOPPED = 0.7  # of the straight gait's stride time
_RUNNING = 0.5  # the Froude number at which people and animals break into a run
_LIFT = 0.05  # leg lengths
_FIDGET = 0.1  # leg lengths, as which a radian a second counts against an idle
SIDE_STEP = 0.55  # leg lengths a second, at which the walk is warped sideways if no take goes so
_WIDEST_DIAGONAL = 3.0  # times a side step's speed
_GRAVITY = 9.81
_SIDEWAYS = math.radians(20)


@dataclass
class Choice:
    """Lists go from slow to fast."""

    forward: list[Example] = field(default_factory=list)
    backward: list[Example] = field(default_factory=list)
    sideways: list[Example] = field(default_factory=list)
    turns: list[Example] = field(default_factory=list)
    idle: Example | None = None
    starts: list[Example] = field(default_factory=list)
    stops: list[Example] = field(default_factory=list)
    reasons: dict[Take, str] = field(default_factory=dict)  # that count if nothing of a take is used


def choose(takes: Sequence[Take], player: Player) -> Choice:
    """With no forward gait among `takes`, it holds only reasons."""
    return _Chooser(takes, player).choice


def _bearing(example: Example) -> float:
    return math.atan2(example.rates.sideways, example.rates.forward)


def _eighth(example: Example) -> int:
    """Its direction, from 1 to 3 eighths of a circle, and negative to the right."""
    bearing = _bearing(example)
    return int(math.copysign(min(max(round(abs(bearing) / (math.pi / 4)), 1), 3), bearing))


class _Chooser:
    def __init__(self, takes: Sequence[Take], player: Player) -> None:
        self._takes, self._player, self.choice = takes, player, Choice()
        cycles = self._offers(lambda take: take.analysis.cycle)
        ahead = [each for each in cycles if abs(_bearing(each)) < _SIDEWAYS]
        if not ahead:
            for each in cycles:
                self._refuse(each, "it doesn't go forward")
            return
        self._height = max(each.stretch.height * (_LEAPING if self._runs(each) else 1) for each in ahead)
        cycles = self._upright(cycles)
        self.choice.forward = self._gaits([each for each in cycles if each in ahead], _MOST_FORWARD)
        self._walk = self.choice.forward[0]
        self._height = self._walk.stretch.height
        behind = [each for each in cycles if abs(_bearing(each)) > math.pi - _SIDEWAYS]
        self.choice.backward = [each.named(f"{each.name}_back") for each in self._gaits(behind, _MOST_BACKWARD)]
        self.choice.sideways = self._sideways([each for each in cycles if each not in ahead and each not in behind])
        self.choice.turns = self._turns()
        self.choice.idle = self._idle()
        self.choice.starts = self._bridges(Kind.START, lambda take: take.analysis.start)
        self.choice.stops = self._bridges(Kind.STOP, lambda take: take.analysis.stop)

    def _offers(self, part: Callable[[Take], Stretch | None]) -> list[Example]:
        return [self._player.example(take, stretch) for take in self._takes if (stretch := part(take))]

    def _refuse(self, example: Example, reason: str) -> None:
        """What befell the part that a take was made for matters most."""
        analysis = example.take.analysis
        if example.stretch is analysis.best and analysis.kind is not Kind.OTHER:
            self.choice.reasons[example.take] = reason
        elif example.stretch is analysis.best:
            part = "stride" if analysis.cycle else "stand"
            self.choice.reasons[example.take] = f"{analysis.remark}; as for the {part} within it, {reason}"

    def _upright(self, examples: list[Example], least: float = _UPRIGHT) -> list[Example]:
        kept = []
        for each in examples:
            pace = each.rates.speed / self._player.size
            if each.stretch.height >= (least - _STOOP_AT_SPEED * min(pace, 4)) * self._height:
                kept.append(each)
            else:
                self._refuse(each, "it is crouched, seated or lying, and the walk is not")
        return kept

    def _runs(self, example: Example) -> bool:
        return example.rates.speed**2 > _RUNNING * _GRAVITY * example.stretch.height * self._player.size

    def _gaits(self, cycles: list[Example], most: int) -> list[Example]:
        """The cleanest at each speed. A take of nothing but a gait comes before a stride out of any other."""
        kept: list[Example] = []
        for each in sorted(cycles, key=lambda each: (each.take.analysis.kind is not Kind.GAIT, self._flaws(each))):
            apart = _SAME_GAIT if each.take.analysis.kind is Kind.GAIT else _NEW_GAIT
            if twin := next(
                (other for other in kept if self._is_near(each.rates.speed, other.rates.speed, apart)), None
            ):
                self._refuse(each, f"{twin.take.name} gives a cleaner cycle at about that speed")
            else:
                kept.append(each)
        kept.sort(key=lambda each: each.rates.speed)
        while len(kept) > most:
            spans = [after.rates.speed / before.rates.speed for before, after in zip(kept, kept[2:], strict=False)]
            dropped = kept.pop(int(np.argmin(spans)) + 1)
            self._refuse(dropped, "its speed lies between those of gaits that are used")
        names = ["run" if self._runs(each) else "walk" for each in kept]
        for index, (own, following) in enumerate(pairwise(names)):
            if own == following:
                slower = {"walk": "stroll", "run": "jog"}[own]
                names[index] = "slow_" * (names[index + 1 :].count(own) - 1) + slower
        return [self._lifted(each.named(own)) for each, own in zip(kept, names, strict=True)]

    def _is_near(self, speed: float, other: float, ratio: float) -> bool:
        return _ratio(speed, other) < ratio or abs(speed - other) < _LEAST_GAP * self._player.size

    def _lifted(self, gait: Example) -> Example:
        """Mixed with a walk, a run's swinging foot would skim the ground. An animal's paws are raised already."""
        skims = self._runs(gait) and self._player.has_knees and not self._player.is_animal
        return replace(gait, lift=round(_LIFT * self._player.size, 3)) if skims else gait

    def _flaws(self, example: Example) -> float:
        """A gap at the seam, a stoop, a limp and a lopsided carriage, each in leg lengths or the like."""
        stretch = example.stretch
        first, second = (marker.time for marker in stretch.markers[:2])
        limp = abs(abs(second - first) / stretch.duration - 0.5)
        pose = self._carriage(example)
        lopsided = abs(pose[:, 0].mean()) / self._player.size
        return stretch.seam / 2 + max(self._height - stretch.height, 0) + limp + 2 * lopsided

    def _carriage(self, example: Example) -> Floats:
        """(J, 3) metres: where the body's joints are on average, about the hips."""
        skeleton, hips = self._player.rig.skeleton, self._player.rig.anatomy.hips
        places = skeleton.positions(self._player.play(example.take, example.stretch).frames)
        return np.mean(places[:, hips:] - places[:, [hips]], axis=0)

    def _sideways(self, cycles: list[Example]) -> list[Example]:
        """The cleanest for each of the six directions, with a twin from the mirror where there is none."""
        kept: dict[int, Example] = {}
        size, steps = self._player.size, [each.rates.speed for each in cycles if abs(_eighth(each)) == 2]
        for each in sorted(cycles, key=lambda each: each.stretch.seam):
            eighth = _eighth(each)
            if abs(eighth) != 2 and abs(each.rates.sideways) > _WIDEST_DIAGONAL * max([SIDE_STEP * size, *steps]):
                self._refuse(each, "it goes aslant so much faster than any side step that it would jerk in a turn")
            elif (twin := kept.setdefault(eighth, each)) is not each:
                self._refuse(each, f"{twin.take.name} gives a cleaner cycle in that direction")
        kept = {-eighth: each.mirrored() for eighth, each in kept.items()} | kept
        ways = {1: "veer_{}", 2: "side_step_{}", 3: "back_{}"}
        return [kept[at].named(ways[abs(at)].format("left" if at > 0 else "right")) for at in sorted(kept)]

    def _turns(self) -> list[Example]:
        """The cleanest to each side for each gait, and on the spot."""
        kept: dict[tuple[str, bool], Example] = {}
        offers = self._upright(self._offers(lambda take: take.analysis.turn))
        for each in sorted(offers, key=self._turning_flaws):
            gait = min(self.choice.forward, key=lambda gait: _ratio(gait.rates.speed, each.rates.speed))
            on_the_spot = each.rates.speed < self._walk.rates.speed / 4
            markers = [marker.time for marker in each.stretch.markers]
            if not on_the_spot and abs(_bearing(each)) > 2 * _SIDEWAYS:
                self._refuse(each, "it doesn't go forward as it turns")
            elif not on_the_spot and (
                each.stretch.duration < _CHOPPED * gait.stretch.duration
                or not is_even(markers[0], markers[1], markers[0] + each.stretch.duration)
            ):
                self._refuse(each, "its steps through the corner are too short or uneven to repeat")
            elif (
                twin := kept.setdefault(("spot" if on_the_spot else gait.name, each.rates.turn > 0), each)
            ) is not each:
                self._refuse(each, f"{twin.take.name} gives a cleaner turn to that side")
        kept = {(gait, not left): each.mirrored() for (gait, left), each in kept.items()} | kept
        return [each.named(f"{gait}_turn_{'left' if left else 'right'}") for (gait, left), each in sorted(kept.items())]

    def _turning_flaws(self, turn: Example) -> float:
        """A gap at the seam, a skid, a loss of speed, and too gentle a curve."""
        slowed = min(_ratio(gait.rates.speed, turn.rates.speed) for gait in self.choice.forward)
        skid = abs(turn.rates.sideways) / self._player.size
        return turn.stretch.seam + skid + min(slowed - 1, 1) / 2 + max(1 - abs(turn.rates.turn) / 90, 0) / 4

    def _idle(self) -> Example | None:
        """The calmest, carried most as the walk is. Failing an idle, a stand within some other take."""
        idles = [take for take in self._takes if take.analysis.kind is Kind.IDLE]
        offers = self._upright(self._offers(lambda take: take.analysis.still if take in idles else None))
        offers = offers or self._upright(self._offers(lambda take: take.analysis.still))
        if not offers:
            return None
        walk, skeleton = self._carriage(self._walk), self._player.rig.skeleton

        def unfit(each: Example) -> float:
            frames = self._player.play(each.take, each.stretch).frames
            places = skeleton.positions(frames)
            # A head that shakes moves no joint but by turning it, and it turns further in a second than one that looks.
            turned = quaternions.angle(frames.rotations[1:], frames.rotations[:-1]).sum(axis=0)
            fidgets = turned.max() / each.stretch.duration
            strange = np.linalg.norm(self._carriage(each) - walk, axis=-1).mean()
            restless = np.linalg.norm(np.ptp(places, axis=0), axis=-1).mean()
            return float(strange + restless / 2) / self._player.size + each.stretch.seam + _FIDGET * float(fidgets)

        best = min(offers, key=unfit)
        for each in offers:
            self._refuse(each, f"it is an idle, but {best.take.name} is calmer or carried more like the walk")
        return best.named("idle")

    def _bridges(self, kind: Kind, part: Callable[[Take], Stretch | None]) -> list[Example]:
        """Starts or stops: one for each pace."""
        kept: list[Example] = []
        offers = self._upright(self._offers(part), _UPRIGHT_BRIDGE)
        for each in sorted(offers, key=lambda each: (each.take.analysis.kind is not kind, each.stretch.duration)):
            twin = next((other for other in kept if _ratio(each.stretch.pace, other.stretch.pace) < _NEW_GAIT), None)
            if each.rates.forward <= 0 or abs(_bearing(each)) > _SIDEWAYS or abs(each.rates.turn) > 30:
                self._refuse(each, "it doesn't go straight ahead")
            elif twin or len(kept) == _MOST_BRIDGES:
                self._refuse(each, f"{(twin or kept[0]).take.name} is the {kind} that is used")
            else:
                kept.append(each)
        kept.sort(key=lambda each: each.stretch.pace)
        return [each.named(f"{kind}_fast" if index else str(kind)) for index, each in enumerate(kept)]


def _ratio(a: float, b: float) -> float:
    return max(a, b) / max(min(a, b), 1e-9)
