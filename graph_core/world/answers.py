"""Answering what a character's graph asks, from its vision, its memory and its rules."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from graph_core.compiler.percepts import GAZE, AboutPlace, AboutRules, AboutThing, Answer, Question
from graph_core.motion.arrays import Floats, Indices
from graph_core.world import vague
from graph_core.world.mind import Mind
from graph_core.world.navigation.follower import Pose
from graph_core.world.reasoning import FACE_HEIGHT, Knowledge
from graph_core.world.scene.conduct import ME, NEAREST
from graph_core.world.sight import things as t
from graph_core.world.stage import Stage
from graph_core.world.vague import things as known

_DOWNCAST = math.radians(15)  # a level gaze misses what is low and near
_GAZE_DISTANCE = 20.0  # so far that a step, between two decisions, hardly changes its direction
_GAZE_LEAD = 0.2  # seconds by which the eyes lead a turn; with more, a walker loses sight of whoever it is dodging
_PLACE = Answer.word("x")


class Finding(NamedTuple):
    amount: float
    point: tuple[float, float, float, float] | None = None  # x, y, z and the height to look at; world space


class Moment:
    """One character at one time."""

    def __init__(self, mind: Mind, stage: Stage, pose: Pose, base: float, now: float) -> None:
        self._mind, self._stage, self._pose, self._base, self._now = mind, stage, pose, base, now

    def write(self, questions: Sequence[tuple[Question, slice]], row: Floats) -> None:
        """Put each answer in its part of the character's row."""
        for question, part in questions:
            found = self.find(question)
            row[part.start : part.start + _PLACE] = (0.0, 0.0) if found is None else (1.0, found.amount)
            if found and found.point:
                x, z = found.point[0] - self._pose.x, found.point[2] - self._pose.z
                bearing = math.degrees(math.remainder(math.atan2(x, z) - self._pose.heading, math.tau))
                row[part.start + _PLACE : part.stop] = *found.point, math.hypot(x, z), bearing

    def find(self, question: Question) -> Finding | None:
        if isinstance(question, AboutThing):
            return self._thing(question)
        return self._membership(question) if isinstance(question, AboutPlace) else self._order(question)

    @cached_property
    def _knowledge(self) -> Knowledge:
        return self._mind.knowledge(self._stage)

    @cached_property
    def _me(self) -> vague.Thing:
        return self._mind.me(self._pose, self._base)

    def _thing(self, question: AboutThing) -> Finding | None:
        """Of several, the one whose rectangle is closest; the lowest id on a tie."""
        knowledge, senses = self._knowledge, self._mind.senses
        rows, table = knowledge.rows, knowledge.table
        chosen: Indices
        if question.thing == NEAREST:
            chosen = np.flatnonzero(table[:, known.KIND] != vague.Kind.REGION)
        else:
            chosen = knowledge.matching(question.thing)
        if question.in_view:
            chosen = chosen[np.isin(rows[chosen, t.ID], senses.visible)]
        if not len(chosen):
            return None
        index = chosen[_gaps(rows[chosen], self._pose).argmin()] if len(chosen) > 1 else chosen[0]
        row = rows[index]
        if question.in_view:
            amount = senses.pixels[np.searchsorted(senses.visible, row[t.ID])]
        else:
            amount = 0.0 if row[t.ROLE] == t.Role.REGION else self._now - row[t.TIME]
        return Finding(float(amount), (row[t.X], row[t.Y], row[t.Z], table[index, known.HEIGHT]))

    def _membership(self, question: AboutPlace) -> Finding | None:
        point = self._pose[:2]
        if question.subject not in (ME, self._mind.name):
            subject = self._thing(AboutThing(question.subject, in_view=False))
            if subject is None or subject.point is None:
                return None
            point = subject.point[0], subject.point[2]
        return Finding(vague.membership(vague.parse_place(question.place), [point], self._knowledge, self._me).item())

    def _order(self, question: AboutRules) -> Finding | None:
        mind, evaluation = self._mind, self._mind.evaluation
        if question.rules:
            rules, settings = vague.parse_sound_rules(question.rules), mind.settings(self._stage, self._now)
            evaluation = vague.evaluate(rules, self._knowledge, self._me, settings)
        effector = "look_at" if question.effector == GAZE else question.effector
        if evaluation and (order := evaluation.orders.get(effector)):
            x, z = order.target
            height = self._base if effector == "move_to" else order.height
            return Finding(evaluation.firings[order.rule].truth, (x, height, z, height))
        return self._way_ahead() if question.effector == GAZE and mind.is_walking else None

    def _way_ahead(self) -> Finding:
        heading = self._pose.heading + math.radians(self._mind.follower.turn) * _GAZE_LEAD
        x, z = self._pose.x + _GAZE_DISTANCE * math.sin(heading), self._pose.z + _GAZE_DISTANCE * math.cos(heading)
        y = self._base + FACE_HEIGHT * self._mind.height - _GAZE_DISTANCE * math.tan(_DOWNCAST)
        return Finding(1.0, (x, y, z, y))


def _gaps(rows: Floats, pose: Pose) -> Floats:
    """(n,) metres from the character to each thing's rectangle on the ground."""
    x, z, angle = pose.x - rows[:, t.X], pose.z - rows[:, t.Z], np.radians(rows[:, t.HEADING])
    across, along = x * np.cos(angle) - z * np.sin(angle), x * np.sin(angle) + z * np.cos(angle)
    return np.hypot(
        np.maximum(np.abs(across) - rows[:, t.SIZE_X] / 2, 0), np.maximum(np.abs(along) - rows[:, t.SIZE_Z] / 2, 0)
    )
