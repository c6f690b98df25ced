"""What may be typed at a place of a script: elements, attributes, and the scene's and the character's own names."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

from app.editor.performing.markup import Spot, root_of, tags
from graph_core.api.character import Character
from graph_core.behaviour.actions.plan import SELF, WORLD
from graph_core.behaviour.actions.reading import ROOTS
from graph_core.behaviour.actions.schema import current_schema
from graph_core.behaviour.bml.behaviours import CORE_BEHAVIOURS, OWN_BEHAVIOURS, face, gaze, head, locomotion
from graph_core.behaviour.bml.behaviours.base import MODES
from graph_core.behaviour.gestures import repertoire
from graph_core.behaviour.grasps import grasp_names
from graph_core.behaviour.postures import POSES, STANCES
from graph_core.world.views import WorldObject
from graph_core.world.world import World

BEHAVIOURS = CORE_BEHAVIOURS | {f"kt:{name}": kind for name, kind in OWN_BEHAVIOURS.items()}

_GAZING = "target influence offsetAngle offsetDirection"
ATTRIBUTES = {
    "bml": "id characterId composition",
    "speech": "kt:voice kt:audio kt:timings",
    "gesture": "lexeme mode",
    "head": "lexeme amount repetition",
    "headDirectionShift": "target",
    "gaze": _GAZING,
    "gazeShift": _GAZING,
    "faceFacs": "au side amount",
    "locomotion": "target manner kt:distance",
    "wait": "duration",
    "stance": "type",
    "pose": "part lexeme",
    "sync": "id ref",
    "constraint": "id",
    "facs": "au side amount",
    **dict.fromkeys(("faceLexeme", "lexeme", "kt:emotion"), "lexeme amount"),
    **dict.fromkeys(("pointing", "kt:reach", "kt:touch", "kt:pickUp", "kt:putDown"), "target mode"),
    **dict.fromkeys(("before", "after"), "ref"),
}
_CHILDREN = {
    "": ("bml", *ROOTS),
    "bml": (*BEHAVIOURS, "constraint", "required"),
    "required": (*BEHAVIOURS, "constraint"),
    "speech": ("text",),
    "constraint": ("synchronize", "before", "after"),
    **dict.fromkeys(("text", "synchronize", "before", "after"), ("sync",)),
    **dict.fromkeys(("posture", "postureShift"), ("stance", "pose")),
    **dict.fromkeys(("face", "faceShift"), ("lexeme", "facs")),
}
LEXEMES: Mapping[str, Iterable[str]] = {
    "head": head.LEXEMES,
    "faceLexeme": face.LEXEMES,
    "lexeme": face.LEXEMES,
    "kt:emotion": [each.upper() for each in face.EMOTIONS],
    "pose": [lexeme for part, lexeme in POSES if lexeme.startswith(part)],
}
_CHOICES: Mapping[str, Iterable[str]] = {
    "composition": ("MERGE", "APPEND", "REPLACE"),
    "mode": MODES,
    "influence": gaze.INFLUENCES,
    "offsetDirection": gaze.DIRECTIONS,
    "side": ("BOTH", "LEFT", "RIGHT"),
    "manner": locomotion.PACES,
    "type": STANCES,
    "part": sorted({part for part, _ in POSES}),
}
UNITS = ("LeftHand", "RightHand", "BiManual")


class Setting(NamedTuple):
    """What a script may name."""

    objects: Mapping[str, WorldObject]
    characters: list[str]  # other than the performer
    regions: list[str]
    gestures: list[str]
    performer: str | None

    @classmethod
    def of(cls, world: World | None, body: Character | None, name: str | None) -> "Setting":
        gestures = list(repertoire(body)) if body else []
        if world is None:
            return cls({}, [], [], gestures, None)
        others = [each for each in world.characters if each != name]
        return cls(world.objects, others, list(world.regions), gestures, name)

    @property
    def landmarks(self) -> list[str]:
        """The likeliest targets, without parts and with scenery last."""
        wholes = {name: thing for name, thing in self.objects.items() if thing.parent is None}
        return [*self.characters, *sorted(wholes, key=lambda name: "static" in wholes[name].tags)]

    def of_kind(self, kind: str) -> list[str]:
        return [name for name, thing in self.objects.items() if thing.kind == kind]


def declared(text: str) -> dict[str, str]:
    """The name in the scene of each object that a script declares, by its id."""
    found = (tag.attributes for tag in tags(text) if tag.name == "Object")
    return {each["id"]: each.get("sceneName", each["id"]) for each in found if "id" in each}


def words_for(spot: Spot, text: str, setting: Setting) -> list[str]:
    """Those that begin as what has been typed come first, and then those that hold it."""
    if spot.wanted == "text":
        return []
    if spot.wanted == "closing":
        words: Iterable[str] = [tag.name for tag in spot.parents[-1:]]
    elif (root_of(text) or spot.element) in ROOTS and (spot.parents or spot.element):
        words = _of_actions(spot, text, setting)
    else:
        words = _of_bml(spot, text, setting)
    typed = spot.typed.casefold()
    fitting = [escape(word) for word in dict.fromkeys(words) if typed in word.casefold() and word not in spot.given]
    return sorted(fitting, key=lambda word: not word.casefold().startswith(typed))


def _of_bml(spot: Spot, text: str, setting: Setting) -> Iterable[str]:
    if spot.wanted == "element":
        return _CHILDREN.get(spot.parents[-1].name if spot.parents else "", ())
    syncs = BEHAVIOURS[spot.element].syncs if spot.element in BEHAVIOURS else ()
    if spot.wanted == "attribute":
        return [*["id"] * bool(syncs), *ATTRIBUTES.get(spot.element, "").split(), *syncs]
    if spot.attribute in (*syncs, "ref"):
        return [each for each in sync_points(text) if each.partition(":")[0] != spot.given.get("id")]
    if spot.attribute == "target":
        is_picked = spot.element == "kt:pickUp"
        return setting.of_kind("movable") if is_picked else [*setting.landmarks, *setting.regions, *setting.objects]
    if spot.attribute == "lexeme":
        return setting.gestures if spot.element == "gesture" else LEXEMES.get(spot.element, ())
    if spot.attribute == "characterId":
        return filter(None, [setting.performer, *setting.characters])
    return _CHOICES.get(spot.attribute, ())


def sync_points(text: str) -> list[str]:
    points, owner = list[str](), None
    for tag in tags(text):
        name = tag.attributes.get("id")
        if tag.name in BEHAVIOURS and tag.kind != "close":
            owner = name
            points += [f"{name}:{sync}" for sync in BEHAVIOURS[tag.name].syncs if name]
        elif tag.name == "sync" and name and owner:
            points.append(f"{owner}:{name}")
    return points


def _of_actions(spot: Spot, text: str, setting: Setting) -> Iterable[str]:
    """From the schema, so that users' own types are offered too."""
    elements = {each.name: each for each in current_schema().iter_components() if hasattr(each, "iter_substitutes")}
    if spot.wanted == "element":
        content = getattr(getattr(elements.get(spot.parents[-1].name), "type", None), "content", None)
        children = content.iter_elements() if hasattr(content, "iter_elements") else ()  # type: ignore[union-attr]
        return [each.name for child in children for each in (child, *child.iter_substitutes()) if not each.abstract]
    attributes: Mapping[str, Any] = getattr(elements.get(spot.element), "attributes", {})
    if spot.wanted == "attribute":
        return sorted(filter(None, attributes), key=lambda name: attributes[name].use != "required")
    if spot.attribute == "kind" and (
        thing := setting.objects.get(spot.given.get("sceneName") or spot.given.get("id", ""))
    ):
        return [thing.kind, "fixed"]
    if spot.attribute in attributes and (choices := getattr(attributes[spot.attribute].type, "enumeration", None)):
        return map(str, choices)
    return _names_for(spot, text, setting)


def _names_for(spot: Spot, text: str, setting: Setting) -> Iterable[str]:
    objects = {name: name for name in setting.objects} if spot.element == "Step" else declared(text)
    thing = setting.objects.get(objects.get(spot.given.get("object", ""), ""))
    match spot.attribute:
        case "id" | "sceneName" if spot.element == "Object":
            return sorted(setting.objects, key=lambda name: setting.objects[name].kind == "fixed")
        case "object":
            return objects
        case "relativeTo":
            return [*objects, WORLD, SELF]
        case "state":
            return thing.joint.states if thing and thing.joint else ()
        case "site":
            return [site.name for site in thing.grasps if site.name] if thing else ()
        case "graspType":
            return grasp_names()
        case "unit":
            return _ids(text, UNITS)
        case "trajectory" | "reachTrajectory":
            return _ids(text, ["Trajectory"])
        case "ref":
            return _ids(text, {tag.name for tag in tags(text)} - {"Object", "Trajectory"})
    return ()


def _ids(text: str, elements: Iterable[str]) -> list[str]:
    return [name for tag in tags(text) if tag.name in elements and (name := tag.attributes.get("id"))]
