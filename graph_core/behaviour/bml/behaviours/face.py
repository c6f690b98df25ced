"""The face: action units, the standard's lexemes made of them, and emotions. All of them add up."""

from collections import Counter

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import Attributes, malformed
from graph_core.behaviour.bml.behaviours.base import SHIFT_SYNCS, Behaviour, cannot, need
from graph_core.behaviour.bml.timing import Shape, held, shift
from graph_core.behaviour.bml.wishes import Wishes
from graph_core.errors import unknown
from graph_core.motion.easing import eased

_SIDES = {"BOTH": ("left", "right"), "LEFT": ("left",), "RIGHT": ("right",)}
_SIDED = {
    "RAISE_{}BROW": (1, 2),
    "LOWER_{}BROW": (4,),
    "RAISE_{}MOUTH_CORNER": (12,),
    "LOWER_{}MOUTH_CORNER": (15,),
}
_WHOLE = {"OBLIQUE_BROWS": (1, 4), "OPEN_LIPS": (25,), "OPEN_MOUTH": (25, 26), "WIDEN_EYES": (5,), "CLOSE_EYES": (43,)}
LEXEMES = {name: (units, "BOTH") for name, units in _WHOLE.items()} | {
    name.format("") + "S" if side == "BOTH" else name.format(side + "_"): (units, side)
    for name, units in _SIDED.items()
    for side in _SIDES
}
EMOTIONS = ("happiness", "sadness", "anger", "fear", "surprise", "disgust", "blush", "tears")
_ONSET, _OFFSET, _SHIFT = 0.3, 0.5, 0.5  # seconds

Weights = dict[str, float]  # by variable


def _amount(given: Attributes, default: float = 0.5) -> float:
    return given.number("amount", default, 0, 1)


def _units(units: tuple[int, ...], side: str, amount: float) -> Weights:
    return {f"au{unit}_{each}": amount for unit in units for each in _SIDES[side]}


def _lexeme(given: Attributes) -> Weights:
    if (name := given.text("lexeme")).upper() not in LEXEMES:
        raise cannot("there is " + unknown("face lexeme", name, LEXEMES))
    units, side = LEXEMES[name.upper()]
    return _units(units, side, _amount(given))


def _facs(given: Attributes) -> Weights:
    given.text("au")
    return _units((given.whole_number("au", 1, 1, 99),), given.choice("side", _SIDES, "BOTH"), _amount(given))


def _emotion(given: Attributes) -> Weights:
    if (name := given.text("lexeme")).lower() not in EMOTIONS:
        raise cannot("there is " + unknown("emotion", name, map(str.upper, EMOTIONS)))
    return {name.lower(): _amount(given)}


_PARTS = {"lexeme": _lexeme, "facs": _facs, "emotion": _emotion}


class Face(Behaviour):
    syncs: tuple[str, ...] = ("start", "attackPeak", "relax", "end")

    def __init__(self, given: Attributes) -> None:
        self._weights = self._read(given)
        self._overshoot = given.number("overshoot", 0.0, 0, 1) if "attackPeak" in self.syncs else 0.0

    def _read(self, given: Attributes) -> Weights:
        whole, weights = _amount(given, 1.0), Counter[str]()
        for part in given.children(*_PARTS):
            weights.update(_PARTS[part.element.name](part))
        if not weights and "attackPeak" in self.syncs:
            raise malformed("<face> needs a <lexeme>, an <ext:facs> or a <kt:emotion>")
        return {variable: whole * weight for variable, weight in weights.items()}

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        need(actor, "face", *self._weights)
        return held(self.syncs, _ONSET, _OFFSET)

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        level = eased(act.share("start", "attackPeak")) * eased(1 - act.share("relax", "end")) * act.gain
        level *= 1 + self._overshoot * eased(1 - act.share("attackPeak", "relax"))
        wishes.add_all(self._weights, level)


class FaceLexeme(Face):
    def _read(self, given: Attributes) -> Weights:
        given.children()
        return _lexeme(given)


class FaceFacs(Face):
    def _read(self, given: Attributes) -> Weights:
        given.children()
        return _facs(given)


class Emotion(Face):
    def _read(self, given: Attributes) -> Weights:
        given.children()
        return _emotion(given)


class FaceShift(Face):
    """It takes the place of the last one. An empty one brings back the plain face."""

    syncs = SHIFT_SYNCS

    def prepare(self, actor: Actor | None, walk: bool) -> Shape:
        need(actor, "face", *self._weights)
        return shift(_SHIFT)

    def play(self, actor: Actor, act: Act, wishes: Wishes) -> None:
        level, was = eased(act.share("start", "end")) * act.gain, wishes.rest.face
        for variable in was | self._weights:
            wishes.add(variable, (self._weights.get(variable, 0.0) - was.get(variable, 0.0)) * level)

    def finish(self, actor: Actor, wishes: Wishes) -> None:
        wishes.rest.face = self._weights
