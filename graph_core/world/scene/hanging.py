"""Which objects are hung on which."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from graph_core.errors import chain, unknown
from graph_core.world.scene.assembly import DEEPEST

_MOST_HINTS = 20  # finding the likeliest name among many takes a while


class Hanging(NamedTuple):
    children: dict[str, list[str]]  # of those that have any
    order: list[str]  # all that soundly hang on something, each after its parent
    faults: dict[str, str]  # the cause, for each that doesn't; empty where that is another's fault

    def below(self, name: str) -> list[str]:
        """All that hangs on an object, however far down, each after its parent."""
        found = list(self.children.get(name, ()))
        for each in found:
            found += self.children.get(each, ())
        return found


def hanging_of(parents: Mapping[str, str], sound: Collection[str], named: Collection[str]) -> Hanging:
    """`parents` has only the objects with one. `named` has faulty objects too."""
    children: dict[str, list[str]] = {}
    for name, parent in parents.items():
        children.setdefault(parent, []).append(name)
    level, order = [name for name in children if name in sound and name not in parents], []
    for _ in range(DEEPEST):
        level = [child for name in level for child in children.get(name, ())]
        order += level
    hung = set(order)
    faults = {name: "" for name in parents if name not in hung}
    for count, name in enumerate(faults):
        line = [name]
        while len(line) <= DEEPEST and line[-1] in parents and (len(line) == 1 or line[-1] != name):
            line.append(parents[line[-1]])
        if parents[name] in hung:
            faults[name] = f"objects hang on one another more than {DEEPEST} deep"
        elif parents[name] not in named:
            faults[name] = unknown("object", parents[name], named) if count < _MOST_HINTS else "there is no such object"
        elif line[-1] == name:
            faults[name] = f"it hangs on itself: {chain(line)}"
        elif len(line) > DEEPEST and len(set(line)) == len(line) and name == min(line):
            faults[name] = f"objects hang on one another in a circle, or more than {DEEPEST} deep"
    kept = {parent: names for parent, names in children.items() if names[0] in hung}
    return Hanging(kept, order, faults)
