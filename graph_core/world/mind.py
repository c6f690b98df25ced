"""What a character decides, ten times a second, and asks of its graph on every tick."""

import copy
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graph_core.behaviour.activity import Agenda
from graph_core.motion.arrays import Floats
from graph_core.world import vague
from graph_core.world.navigation import footprints as f
from graph_core.world.navigation.follower import Follower, Pose
from graph_core.world.navigation.itinerary import Errand, Itinerary, Point
from graph_core.world.navigation.limits import Limits
from graph_core.world.navigation.navigator import Course, Navigator
from graph_core.world.reasoning import FACE_HEIGHT, Cooldowns, Knowledge, rule_settings
from graph_core.world.scene.conduct import Cue
from graph_core.world.scene.cued import Cued
from graph_core.world.scene.entries import Arrival
from graph_core.world.scene.setup import Part
from graph_core.world.sight import things as t
from graph_core.world.sight.senses import Senses
from graph_core.world.stage import Stage
from graph_core.world.vague.syntax import ME

RATE = 10.0  # decisions a second

_SETTLED = 0.3  # metres that a rule's target must be from someone who stands, for them to walk again
_SAME_TARGET = 0.1
_WIDEST_NUDGE = math.radians(40)
_SLOWING = 3.0  # metres from the goal, within which a nudge fades
_RETREAT = math.radians(135)  # a place further round than this is gone to, whatever the goal
_SEARCH = math.radians(60)  # how far ahead of its heading it aims while it turns to find something
_FACING = math.cos(math.radians(5))  # the follower turns for no less

Notice = tuple[str, str]  # an event's kind and name


class Lead(NamedTuple):
    """What a behaviour asks of the feet. It comes before the goal, the waypoints and the rules."""

    point: Point | None  # None once it is there
    facing: float | None  # radians
    pace: float
    deadline: float | None = None
    tentative: bool = False


class Mind:
    def __init__(self, name: str, number: int, part: Part, height: float) -> None:
        self.name, self.id, self.part, self.height = name, number, part, height
        self.senses = Senses(part.entry.vision, part.entry.forgetting)
        self.itinerary, self.navigator, self.follower = Itinerary(), Navigator(), Follower()
        self.cooldowns, self.agenda = Cooldowns(), Agenda()
        self.cued: Cued | None = None  # a script that a trigger has just called for
        self.lead: Lead | None = None
        self.evaluation: vague.Evaluation | None = None  # of its rules, at the last decision
        self.facing: float | None = None  # radians; where to turn while it stands
        self.due = 0.0
        self._sidestep: Errand | None = None  # the last errand to a place beside *me
        self._search = 1.0  # the side on which it last knew of what it watches

    def copy(self) -> "Mind":
        other = copy.copy(self)
        for name in ("senses", "itinerary", "navigator", "follower", "cooldowns"):
            setattr(other, name, copy.copy(getattr(self, name)))
        other.agenda = self.agenda.copy()
        return other

    @property
    def is_walking(self) -> bool:
        """Not while it waits on a path, or turns on the spot."""
        return self.navigator.path is not None and self.follower.speed > 0

    def is_turning(self, pose: Pose) -> bool:
        """Or still coming to rest."""
        return self.follower.driving or (self.facing is not None and math.cos(self.facing - pose.heading) < _FACING)

    def follow(self, lead: Lead | None, now: float) -> None:
        """A behaviour may give the same lead on every tick."""
        if lead == self.lead:
            return
        if lead is None or self.lead is None or lead.point != self.lead.point:
            self.due = now
            if lead is None or lead.point is None or self.navigator.unreachable:
                self.navigator.stop()
        self.lead, self.facing = lead, lead and lead.facing

    def knowledge(self, stage: Stage) -> Knowledge:
        rows = self.senses.memory.rows
        return Knowledge(
            np.concatenate([rows, stage.regions]) if len(stage.regions) else rows, stage.catalogue, self.height
        )

    def me(self, pose: Pose, base: float) -> vague.Thing:
        entry, place, heading = self.part.entry, (pose.x, pose.z), math.degrees(pose.heading)
        kind, height = vague.Kind.CHARACTER, base + FACE_HEIGHT * self.height
        return vague.Thing(self.id, self.name, place, heading, kind=kind, near=entry.near, far=entry.far, height=height)

    def settings(self, stage: Stage, now: float) -> vague.Settings:
        return rule_settings(
            self.part.entry.repairs, self.footprints(stage, now), self.senses.memory.rows, stage.bounds
        )

    def footprints(self, stage: Stage, now: float) -> Floats:
        senses = self.senses
        self.navigator.update_map(senses.memory, senses.forgetfulness, now, self.height, stage.catalogue.bank)
        return self.navigator.footprints

    def decide(self, stage: Stage, pose: Pose, base: float, limits: Limits | None, now: float) -> list[Notice]:
        """`limits` is None for a graph that can't be steered."""
        notices = self._fire(self._reason(stage, pose, base, now))
        if limits is None:
            self.navigator.stop()
            return notices
        here, navigator, orders = (pose.x, pose.z), self.navigator, self.evaluation.orders if self.evaluation else {}
        if lead := self.lead:
            errand = None if lead.point is None else Errand(Arrival.WALK_TO, lead.point, lead.pace, lead.deadline)
            nudge = None
        else:
            errand, nudge = self._errand(orders.get("move_to"), stage, pose, base, now)
            self.facing = self._facing(stage, pose, orders.get("face"))
        if errand is None:
            navigator.stop()
            return notices
        self.footprints(stage, now)
        rows = self.senses.memory.rows
        # A behaviour that leads the feet may try another place, and tells of it itself if none will do.
        if navigator.route(errand, here, rows, stage.bounds, now) and not (self.lead and self.lead.tentative):
            notices.append(("warning", "unreachable"))
        if navigator.path is not None:
            direction, _, left, speed, _ = self.follower.survey(navigator, errand, pose, limits, now)
            wanted = Course(self._nudged(direction, nudge, here, left) if nudge else direction, speed)
            swerve = navigator.avoid(wanted, left, here, self.id, rows, stage.bounds, now)
            navigator.course = swerve or (wanted if wanted.direction != direction else None)
        elif not lead and errand.deadline is not None and now >= errand.deadline:
            self.itinerary.finish(errand.kind)
        return notices

    def drive(self, pose: Pose, limits: Limits, now: float, dt: float) -> list[Notice]:
        """Leave the speed and turn for this tick in `follower`."""
        errand = self.navigator.errand
        if errand is None or self.navigator.path is None:
            self.follower.stand(self.facing, pose, limits, dt)
            return []
        if not self.follower.follow(self.navigator, errand, pose, limits, now, dt):
            return []
        self.navigator.stop()
        self.due = now
        if self.lead:
            self.lead = self.lead._replace(point=None)
            return []
        self.itinerary.finish(errand.kind)
        fired = self.cooldowns.on_arrival(self._free_cues(), errand.kind, now)
        return [("arrived", errand.kind.value), *self._fire(fired)]

    def _free_cues(self) -> tuple[Cue, ...]:
        """A script waits for what is being performed, unless it replaces that."""
        cues = self.part.conduct.cues
        return tuple(cue for cue in cues if not cue.cued or cue.cued.interrupts) if self.agenda.busy else cues

    def _fire(self, cues: list[Cue]) -> list[Notice]:
        self.cued = next((cue.cued for cue in cues if cue.cued), None)
        return [("trigger", cue.trigger.fire or (cue.cued.name if cue.cued else "")) for cue in cues]

    def _reason(self, stage: Stage, pose: Pose, base: float, now: float) -> list[Cue]:
        """Evaluate the rules, and return the triggers to fire."""
        rules, cues, self.evaluation = self.part.conduct.rules, self._free_cues(), None
        if not rules.rules and not cues:
            return []
        known, me, settings = self.knowledge(stage), self.me(pose, base), self.settings(stage, now)
        self.evaluation = vague.evaluate(rules, known, me, settings)
        if self.agenda.needs_arms:
            self.evaluation.orders.pop("point_at", None)
        truths = [
            vague.truth(cue.condition, known, me, settings)
            if cue.condition
            else (0.0 if cue.rule is None else self.evaluation.firings[cue.rule].truth)
            for cue in cues
        ]
        return self.cooldowns.on_truth(cues, truths, now)

    def _errand(
        self, order: vague.Order | None, stage: Stage, pose: Pose, base: float, now: float
    ) -> tuple[Errand | None, vague.Order | None]:
        """Where to go, and an order that only deflects the way there."""
        errand, rules, here = self.itinerary.errand(now), self.part.conduct.rules, (pose.x, pose.z)
        truths = zip(rules.rules, self.evaluation.truths if self.evaluation else (), strict=False)
        if order and not any(truth > 0 and rule.effector == "move_to" and _is_relative(rule) for rule, truth in truths):
            return self._obeyed(order.target, here), None
        # A place beside *me moves and turns with the character, which would never get anywhere else if it went there.
        if order and (fixed := [rule for rule in rules.rules if rule.effector == "move_to" and not _is_relative(rule)]):
            known, me, settings = self.knowledge(stage), self.me(pose, base), self.settings(stage, now)
            if aim := vague.evaluate(replace(rules, rules=tuple(fixed)), known, me, settings).orders.get("move_to"):
                return self._obeyed(aim.target, here), order if _is_relative(rules.rules[order.rule]) else None
        # Turning toward such a place often silences its rule, so a step that has begun is finished.
        if self._sidestep and self._sidestep is self.navigator.errand and not self.navigator.unreachable:
            return self._sidestep, None
        if order is None:
            return errand, None
        bearing = math.atan2(order.centroid[0] - pose.x, order.centroid[1] - pose.z) - pose.heading
        if errand and math.cos(bearing) > math.cos(_RETREAT):
            return errand, order
        self._sidestep = self._obeyed(order.target, here)
        return self._sidestep, None

    def _obeyed(self, target: Point, here: Point) -> Errand | None:
        """The errand for a rule's target, which is steadied so that a flicker of it moves no feet."""
        errand = self.navigator.errand
        if errand and errand.kind is Arrival.MOVE_TO:
            if math.dist(errand.point, target) < (_SETTLED if self.navigator.unreachable else _SAME_TARGET):
                return errand
        elif math.dist(here, target) < _SETTLED:
            return None
        return Errand(Arrival.MOVE_TO, target, self.itinerary.pace)

    def _nudged(self, direction: float, order: vague.Order, here: Point, left: float) -> float:
        """Bear toward an order's place by as much as its rule is true, where there is room.

        It does so less near the goal, and not at all from rest: a dodge could otherwise undo itself for ever.
        """
        toward = math.atan2(order.centroid[0] - here[0], order.centroid[1] - here[1])
        share = order.peak * min(left / _SLOWING, self.follower.speed / self.itinerary.pace, 1)
        nudged = direction + share * _WIDEST_NUDGE * math.sin(toward - direction)
        ahead = np.array([[here[0] + math.sin(nudged), here[1] + math.cos(nudged)]])
        room = f.room_around(self.navigator.footprints, np.array([here]), ahead)[0]
        return nudged if room > f.BODY_RADIUS else direction

    def _facing(self, stage: Stage, pose: Pose, order: vague.Order | None) -> float | None:
        def toward(x: float, z: float) -> float | None:
            return math.atan2(x - pose.x, z - pose.z) if math.hypot(x - pose.x, z - pose.z) > _SAME_TARGET else None

        if (watched := self.part.entry.watch) is not None:
            rows = self.senses.memory.rows
            rows = rows[stage.catalogue.matching(watched, rows)]
            if not len(rows):
                return pose.heading + self._search * _SEARCH
            latest = rows[rows[:, t.TIME].argmax()]
            direction = toward(latest[t.X], latest[t.Z])
            if direction is not None:
                self._search = math.copysign(1, math.sin(direction - pose.heading))
            if latest[t.TIME] < self.senses.memory.looked:
                return direction
        if order:
            return toward(*order.target)
        return None if self.itinerary.facing is None else math.radians(self.itinerary.facing)


def _is_relative(rule: vague.Rule) -> bool:
    return ME in rule.place.references
