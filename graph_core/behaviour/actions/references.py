"""The ids of a script's elements, and what its reuses come to."""

from collections.abc import Iterable, Iterator

from graph_core.behaviour.actions.problems import Problems
from graph_core.behaviour.actions.validation import Node
from graph_core.errors import chain

MOST_PLAYED = 100_000  # elements, with each reuse counted as a copy
DEEPEST = 100  # likewise

UNITS = ("LeftHand", "RightHand", "BiManual")
REUSES = {
    "ReuseContainer": ("a unit or a composite", ("Container", "Actions")),
    "ReuseAction": ("an action", ("Action", "Synchronize", "ReuseAction")),
    "ReuseObjectInteraction": ("a component", ("Component", "ReuseObjectInteraction")),
}


class _TooMuch(Exception):
    pass


def by_id(nodes: Iterable[Node], problems: Problems) -> dict[str, Node]:
    found: dict[str, Node] = {}
    for node in nodes:
        if node.id is not None and (first := found.setdefault(node.id, node)) is not node:
            problems.error(node.line, f'the id "{node.id}" is already used, at line {first.line}')
    return found


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from walk(child)


class References:
    """Once it is made, following `target` can't go round in a circle; and if `playable`, not too far either."""

    def __init__(self, actions: Node, problems: Problems) -> None:
        self._problems = problems
        self.ids = by_id(walk(actions), problems)
        self.target: dict[Node, Node] = {}
        for node in walk(actions):
            if node.name in REUSES and node.whole:
                self._link(node)
        self._sizes: dict[Node, tuple[int, int]] = {}
        try:
            self._measure(actions, [])
            self.playable = True
        except _TooMuch as error:
            problems.error(*error.args)
            self.playable = False

    def _link(self, node: Node) -> None:
        (wanted, groups), ref = REUSES[node.name], node.values["ref"]
        if ref not in self.ids:
            self._problems.unknown(node.line, "element with the id", ref, self.ids, f"<{node.name}>: ")
        elif (target := self.ids[ref]).group not in groups:
            found = f'"{ref}" is the <{target.written.name}> at line {target.line}'
            self._problems.error(node.line, f"<{node.name}> takes {wanted}, but {found}")
        else:
            self.target[node] = target

    def _measure(self, node: Node, above: list[Node]) -> tuple[int, int]:
        """How many elements it comes to, and how deep they are nested."""
        if node not in self._sizes and len(above) < DEEPEST:
            above.append(node)
            inner = [self._measure(each, above) for each in self._inside(node, above)]
            above.pop()
            self._sizes[node] = 1 + sum(size for size, _ in inner), 1 + max((depth for _, depth in inner), default=0)
        size, depth = self._sizes.get(node, (1, 1))
        if len(above) + depth > DEEPEST:
            raise _TooMuch(node.line, f"with what is reused, elements are nested more than {DEEPEST} deep")
        if size > MOST_PLAYED:
            cause = f"with what it reuses, <{node.name}> comes to {size:,} elements, over the limit of {MOST_PLAYED:,}"
            raise _TooMuch(node.line, cause)
        return size, depth

    def _inside(self, node: Node, above: list[Node]) -> Iterator[Node]:
        for inner in [self.target[node]] if node in self.target else node.children:
            if inner not in above:
                yield inner
                continue
            circle = above[above.index(inner) :]
            reuse = next(each for each in reversed(circle) if each.name in REUSES)
            names = [each.id for each in circle if each.id]
            self._problems.error(reuse.line, f"<{reuse.name}> refers to itself: {chain([*names, names[0]])}")
            self.target.pop(reuse, None)
