"""Compiling a whole document. It always gives a program: what is wrong is listed, and left out."""

import dataclasses
import functools
import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from graph_core.compiler.controls import control_problems
from graph_core.compiler.frames import FrameStore
from graph_core.compiler.handed import Handed
from graph_core.compiler.linking import Linked, link
from graph_core.compiler.ops import Feed, Op
from graph_core.compiler.rates import Offer, offers
from graph_core.compiler.scalars import Values
from graph_core.compiler.scope import Scope
from graph_core.compiler.sources import Assets, Sources, mannequin_entry
from graph_core.compiler.unit import Output, TooLargeError, Unit
from graph_core.document.document import MANNEQUIN, Document, header_faults
from graph_core.document.previewing import read_preview
from graph_core.document.problems import FieldPath, Problem
from graph_core.errors import KinetreeError
from graph_core.motion.asset import Asset
from graph_core.runtime.program import Program


@dataclass(frozen=True, eq=False)
class Compilation:
    document: Document
    name: str  # of its file, for messages
    sources: Sources
    handed: Mapping[str, Sequence[Handed]]
    problems: tuple[Problem, ...]
    slots: tuple[str, ...]
    linked: Linked
    outputs: Mapping[str, Output]  # each node's first, by address
    wires: Mapping[tuple[str, FieldPath], Op]
    ports: Mapping[tuple[str, str], Values]  # of the nodes with several outputs, by address and name
    in_scene: bool | None  # None where that makes no difference
    stages: tuple[str, ...]  # how the addresses in the built-in stages that it includes start

    @property
    def program(self) -> Program:
        return self.linked.program

    @property
    def for_scene(self) -> "Compilation":
        """The same graph as a character in a scene plays it."""
        return self._in_scene if self.in_scene is False else self

    @functools.cached_property
    def _in_scene(self) -> "Compilation":
        return compile_document(self.document, self.name, self.sources, self.handed, self, in_scene=True)

    @functools.cached_property
    def offers(self) -> list[Offer]:
        """The rates that its ways of walking can deliver."""
        return offers(op for op in self.linked.op_numbers if isinstance(op, Op))

    def is_swept(self, address: str) -> bool:
        """Whether audits and datasets vary a variable or a machine unasked.

        They leave alone the hundred of the built-in stages, unless the graph has no other variable.
        """
        return not address.startswith(self.stages) or all(v.startswith(self.stages) for v in self.program.variables)

    def at_height(self, height: float | None) -> "Compilation":
        """The same graph on a mannequin of that height. None leaves it as it is."""
        if height is None:
            return self
        if height not in self._heights:
            name = str(self.document.at(("character",)))
            entry = {"file": MANNEQUIN, **self.document.section("assets", name), "height": height}
            resized = self.document.setting(("assets", name), entry)
            self._heights[height] = compile_document(resized, self.name, in_scene=bool(self.in_scene))
        return self._heights[height]

    @functools.cached_property
    def _heights(self) -> dict[float, "Compilation"]:
        return {}

    def __reduce__(self) -> tuple[object, ...]:
        # Ops nest as deep as the graph does, which pickle can't follow; and compiling takes milliseconds.
        return compile_document, (self.document, self.name, self.sources, self.handed, None, bool(self.in_scene))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes thousands of objects and no cycles. Left on, the collector stalls one edit in ten for 0.1 s."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def compile_document(
    document: Document,
    name: str,
    sources: Sources | None = None,
    handed: Mapping[str, Sequence[Handed]] | None = None,
    earlier: Compilation | None = None,
    in_scene: bool = False,
) -> Compilation:
    """An `earlier` compilation of the same graph saves copying the clips that they share."""
    mannequin = mannequin_entry(document)
    sources, handed = sources or Sources(mannequin.height if mannequin else None), handed or {}
    problems = [Problem(fault.cause, field=fault.field) for fault in header_faults(document)]
    assets = Assets(document, "", sources, problems)
    unit = Unit(_character(document, assets, problems), sources, handed, problems, in_scene)
    unit.face = assets.faces.get(str(document.at(("character",))), ())
    try:
        output = Scope(unit, "", document.data, assets, (document.file,)).lower()
        store = earlier.linked.store if earlier else FrameStore()
        linked = link(name, output, unit.character, unit.variables, problems, store)
    except (TooLargeError, MemoryError) as error:
        cause = error if isinstance(error, TooLargeError) else "there isn't the memory for it"
        problems.insert(0, Problem(f"the graph is too large: {cause}"))
        linked = link(name, Feed(Op(node="")), unit.character, unit.variables, problems, FrameStore())
    problems += control_problems(document, linked.program)
    problems += read_preview(document)[1]
    ranked = sorted(dict.fromkeys(problems), key=lambda problem: problem.severity != "error")
    named = tuple(dataclasses.replace(problem, file=name) for problem in ranked)
    slots = tuple(slot for slot in unit.slots if slot in linked.program.machines)
    made_for = in_scene if unit.forks else None
    stages = tuple(f"{address}/" for address in unit.stages)
    return Compilation(
        document, name, sources, handed, named, slots, linked, unit.outputs, unit.wires, unit.ports, made_for, stages
    )


def _character(document: Document, assets: Assets, problems: list[Problem]) -> Asset:
    """The asset that the document names; failing that, any that can be read; failing that, the mannequin."""
    name = document.at(("character",))
    try:
        if not isinstance(name, str):
            raise KinetreeError("it should name the asset that gives the skeleton")
        character = assets.find(name)
    except KinetreeError as error:
        problems.append(Problem(str(error), field=("character",)))
        character = None
    character = character or next(filter(None, assets.by_name.values()), None) or assets.find(MANNEQUIN)
    assert character is not None
    return character
