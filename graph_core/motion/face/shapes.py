"""Finding a character's shapes by name, however its exporter spelt them."""

import re
from collections.abc import Mapping

from graph_core.motion.asset import Asset
from graph_core.motion.face.conventions import VRM_ALIASES

Shape = Mapping[str, float]  # {curve of a morph target: weight}

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_NAMESPACE = re.compile(r".*[.:|/](?=[^.:|/]*$)(?!(?:[lr]|left|right|\d+)$)", re.I)  # but not Blender's .L or .001
_COPY = re.compile(r"[._]\d+$")
_SIDES = {"l": "left", "r": "right"}
_LONGEST_NAME = 200  # characters, from the end
_DISTINCTIVE = 7  # letters; a shorter name, such as "a" or "angry", may end that of some other shape


def morph_curves(character: Asset) -> list[str]:
    return list(dict.fromkeys(morph.curve for mesh in character.meshes for morph in mesh.morphs))


class Shapes:
    """A character's morph targets, and the groups of them that its file names."""

    def __init__(self, character: Asset) -> None:
        self._groups = {_key(name): shape for name, shape in character.expressions.items()}
        self._morphs: dict[str, dict[str, float]] = {}
        for curve in morph_curves(character):
            words = _words(curve)
            endings = ("".join(words[first:]) for first in range(1, len(words)))
            for key in ("".join(words), *(ending for ending in endings if len(ending) >= _DISTINCTIVE)):
                self._morphs.setdefault(key, {})[curve] = 1.0

    def find(self, name: str) -> Shape:
        """Empty if there is none."""
        keys = [_key(each) for each in (name, *VRM_ALIASES.get(name, ()))]
        return next((shapes[key] for shapes in (self._groups, self._morphs) for key in keys if key in shapes), {})


def _words(name: str) -> list[str]:
    bare = _NAMESPACE.sub("", _COPY.sub("", name.strip()[-_LONGEST_NAME:]), count=1)
    words = [word.lower() for word in _WORD.findall(bare)]
    return [*words[:-1], _SIDES.get(words[-1], words[-1])] if words else []


def _key(name: str) -> str:
    return "".join(_words(name))
