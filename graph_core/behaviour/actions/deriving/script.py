"""From a recording to the text of a script."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from graph_core.behaviour.actions import writing
from graph_core.behaviour.actions.deriving.arranging import RELAX, Unit, arranged
from graph_core.behaviour.actions.deriving.deeds import Classifier, Deed, Placed
from graph_core.behaviour.actions.deriving.holds import holds_of
from graph_core.behaviour.actions.events import Recording
from graph_core.behaviour.actions.plan import SELF, WORLD, Hand
from graph_core.document.edits import free_name

_UNITS = {Hand.LEFT: "LeftHand", Hand.RIGHT: "RightHand", Hand.BOTH: "BiManual"}
_KINDS = {"Touch": None, "Manipulate": "movable"}
_VERBS = {"Manipulate": "move", "ChangeState": "press"}


class Derived(NamedTuple):
    text: str
    warnings: list[str]  # they are comments in the text too


def derive(
    recording: Recording, things: Mapping[str, Placed] | None = None, trajectories: bool = True, links: bool = True
) -> Derived:
    """With the scene's `things`, an object that is set on another is placed relative to that.

    With `links`, each action names its events.
    """
    warnings: list[str] = []
    holds = holds_of(recording.events, warnings)
    moved = {hold.object for hold in holds if hold.moves}
    used = recording if trajectories else replace(recording, trajectories={})
    classifier = Classifier(used, things or {}, moved, warnings)
    parts = arranged([deed for hold in holds for deed in classifier.deeds(hold)], warnings)
    if not parts:
        warnings.append("nothing was grasped or touched, so the script is empty")
    writer, actions, time = _Writer(links), [], 0
    for part in parts:
        lines = [line for unit in part for line in writer.unit(unit, time)]
        actions += writing.element("Parallel", {}, lines)
        time = max(unit.end for unit in part)
    content = [f"<!-- {_for_comment(warning)} -->" for warning in warnings]
    content += [*writer.objects(), *writing.element("Actions", {}, actions)]
    content += writing.trajectory_lines(classifier.trajectories)
    return Derived(writing.document(writing.element("ActionScript", {"version": 1}, content)), warnings)


def _for_comment(text: str) -> str:
    return re.sub("-(?=-)", "- ", "".join(each if each.isprintable() else "?" for each in text))


class _Writer:
    def __init__(self, links: bool) -> None:
        self._unwritten = {} if links else {"events": None}
        self._objects: dict[str, dict[str, Any]] = {}  # attributes, by name in the scene
        self._counts: dict[str, int] = {}
        self._ids: set[str] = set()

    def objects(self) -> list[str]:
        lines = [line for each in self._objects.values() for line in writing.element("Object", each)]
        return writing.element("Objects", {}, lines)

    def unit(self, unit: Unit, entered: int) -> list[str]:
        attributes = {"startTime": (unit.deeds[0].start - entered) / 1000 or None}
        attributes["relaxDuration"] = None if unit.relax == RELAX else unit.relax / 1000
        return writing.element(
            _UNITS[unit.hand], attributes, [line for deed in unit.deeds for line in self._action(deed)]
        )

    def _action(self, deed: Deed) -> list[str]:
        stem = f"{_VERBS.get(deed.name, deed.name.lower())}_{deed.object}"
        count = self._counts[stem] = self._counts.get(stem, 0) + 1
        self._ids.add(name := free_name(stem if count == 1 else f"{stem}_{count}", self._ids))
        attributes = {"id": name, "object": self._object(deed.object, _KINDS.get(deed.name, "articulated"))}
        own = {key: deed.attributes.get(key) for key in ("to", "state")}
        own["reachDuration"] = (deed.grasped - deed.start) / 1000
        own["duration"] = None if deed.components else deed.duration / 1000 or None
        lines = []
        for component in deed.components:
            given = dict(component.attributes)
            if given.get("relativeTo"):
                given["relativeTo"] = self._object(given["relativeTo"], None)
            path = {"trajectory": given.pop("trajectory", None)}
            lines += writing.element(component.name, given | {"duration": component.duration / 1000} | path)
        return writing.element(deed.name, attributes | own | deed.attributes | self._unwritten, lines)

    def _object(self, name: str, kind: str | None) -> str:
        """Its id, once it is declared."""
        if name not in self._objects:
            taken = {WORLD, SELF, *(each["id"] for each in self._objects.values())}
            free = free_name(name, taken)
            self._objects[name] = {"id": free, "kind": "fixed", "sceneName": None if free == name else name}
        if kind:
            self._objects[name]["kind"] = kind
        return self._objects[name]["id"]
