"""A recipe: how long each sample of a dataset is, where it starts, and what it is told when."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from graph_core.compiler.compilation import Compilation
from graph_core.datasets import distributions
from graph_core.datasets.distributions import Draw, expected, fields_of, plain_number
from graph_core.document.document import SCHEMA, Json
from graph_core.document.files import read_json
from graph_core.document.problems import FieldError, FieldPath, field_label
from graph_core.errors import KinetreeError, unknown
from graph_core.jobs.orders import Order, Run
from graph_core.runtime import routes
from graph_core.runtime.program import Program
from graph_core.runtime.records import VariableKind

FORMAT, VERSION = "kinetree.recipe", 1
LONGEST = 600.0  # seconds
RATES = (1.0, 1000.0)  # frames a second
_MOST_ORDERS = 1000
_SHORTEST_INTERVAL = 1 / 60
_KEYS = (SCHEMA, "format", "version", "seconds", "fps", "heading", "variables", "orders")
_ORDER_KEYS = ("at", "every", "chance", "set", "go_to", "rate", "play")


@dataclass(frozen=True)
class _Timed:
    at: Draw
    every: Draw | None
    chance: float
    jumps: dict[str, Draw]
    glides: dict[str, Draw]
    rate: Draw | None
    state: Draw | None

    def draw(self, random: Random, dt: float, ticks: int) -> Iterator[Order]:
        time = self.at(random)
        while (tick := round(time / dt)) < ticks:
            if random.random() < self.chance:
                if self.state:
                    yield Order(tick, "play", self.state(random))
                yield from (Order(tick, "set", name, draw(random)) for name, draw in self.jumps.items())
                for name, draw in self.glides.items():
                    yield Order(tick, "go_to", name, draw(random), self.rate(random) if self.rate else None)
            if self.every is None:
                return
            time += self.every(random)


class Recipe:
    """Raises KinetreeError for anything in `data` that is wrong, or that the graph lacks."""

    def __init__(self, data: Json, name: str, program: Program) -> None:
        self._program = program
        try:
            self.data = given = fields_of(data, _KEYS, ())
            if plain_number(given.get("version", VERSION), ("version",), 1) > VERSION:
                raise FieldError("version", f"the file is newer than this Kinetree's version {VERSION}; upgrade")
            self.seconds = plain_number(given.get("seconds", 4), ("seconds",), 0, LONGEST)
            self.fps = plain_number(given.get("fps", 30), ("fps",), *RATES)
            self._heading = distributions.number(given.get("heading", 0), ("heading",))
            self._setting = self._values(given.get("variables", {}), ("variables",))
            orders = given.get("orders", [])
            if not isinstance(orders, list) or len(orders) > _MOST_ORDERS:
                raise expected(("orders",), f"a list of up to {_MOST_ORDERS}, in square brackets", orders)
            self._orders = [self._order(raw, ("orders", index)) for index, raw in enumerate(orders)]
        except FieldError as fault:
            raise KinetreeError(": ".join(filter(None, [name, field_label(fault.field), fault.cause]))) from None
        self.frames = round(self.seconds * self.fps) + 1
        # Contacts are found, and orders given, at 60 Hz or more, whatever the rate of the frames that are kept.
        self.stride = math.ceil(60 / self.fps - 1e-9)
        self.dt, self.ticks = 1 / self.fps / self.stride, (self.frames - 1) * self.stride

    def draw(self, seed: int, sample: int) -> Run:
        """Each part has random numbers of its own, so that adding one to a recipe leaves the others as they were."""

        def stream(part: str) -> Random:
            return Random(f"{seed}/{sample}/{part}".encode(errors="backslashreplace"))

        setting = {name: draw(stream(f"variables/{name}")) for name, draw in self._setting.items()}
        orders = [
            order
            for index, timed in enumerate(self._orders)
            for order in timed.draw(stream(f"orders/{index}"), self.dt, self.ticks)
        ]
        own_seed = int(stream("seed").random() * 2**53)
        return Run(setting, tuple(orders), own_seed, self._heading(stream("heading")))

    def _values(self, raw: Any, path: FieldPath, gliding: bool = False) -> dict[str, Draw]:
        if not isinstance(raw, dict):
            raise expected(path, 'variables by name, such as {"speed": 2}', raw)
        draws = {}
        for name, value in raw.items():
            if (variable := self._program.variables.get(name)) is None:
                raise FieldError((*path, name), "the graph has " + unknown("variable", name, self._program.variables))
            if gliding and variable.kind not in (VariableKind.FLOAT, VariableKind.VECTOR):
                raise FieldError((*path, name), f"a {variable.kind.name.lower()} can't glide; put it under set")
            if variable.kind in (VariableKind.BOOL, VariableKind.TRIGGER):
                draws[name] = distributions.flag(value, (*path, name))
            elif variable.kind is VariableKind.VECTOR:
                draws[name] = distributions.vector(value, (*path, name), variable.low, variable.high)
            else:
                draws[name] = distributions.number(value, (*path, name), variable.low[0], variable.high[0])
        return dict(sorted(draws.items()))

    def _order(self, raw: Any, path: FieldPath) -> _Timed:
        given = fields_of(raw, _ORDER_KEYS, path)
        if not given.keys() & {"set", "go_to", "play"}:
            raise FieldError(path, "it does nothing; give it set, go_to or play")
        if "rate" in given and "go_to" not in given:
            raise FieldError((*path, "rate"), "only a go_to has a rate")

        def optional(key: str, low: float) -> Draw | None:
            return distributions.number(given[key], (*path, key), low) if key in given else None

        return _Timed(
            distributions.number(given.get("at", 0), (*path, "at"), 0),
            optional("every", _SHORTEST_INTERVAL - 1e-3),
            plain_number(given.get("chance", 1), (*path, "chance"), 0, 1),
            self._values(given.get("set", {}), (*path, "set")),
            self._values(given.get("go_to", {}), (*path, "go_to"), gliding=True),
            optional("rate", 1e-9),
            distributions.word(given["play"], (*path, "play"), self._check_state) if "play" in given else None,
        )

    def _check_state(self, name: str) -> None:
        try:
            routes.find_state(self._program, name)
        except KinetreeError as error:
            raise ValueError(str(error)) from None


def read_recipe(path: Path) -> Json:
    """Its JSON, with the top level's keys in lower case."""
    try:
        data = read_json(path)
        declared = next((value for key, value in data.items() if key.lower() == "format"), None)
        if not isinstance(declared, str) or declared.lower() != FORMAT:
            raise KinetreeError(f'{path}: this is not a Kinetree recipe: its "format" should be "{FORMAT}"')
        return fields_of(data, _KEYS, ()) | {"format": FORMAT}
    except FieldError as fault:
        raise KinetreeError(f"{path}: {field_label(fault.field)}: {fault.cause}") from None


def plain_recipe(compilation: Compilation) -> Json:
    """Each variable is drawn evenly between its limits and held. One that lacks a limit keeps its default."""
    variables: Json = {}
    for name, variable in compilation.program.variables.items():
        if not compilation.is_swept(name):
            continue
        ranges = [{"uniform": [low, high]} for low, high in zip(variable.low, variable.high, strict=True)]
        if variable.kind is VariableKind.BOOL:
            variables[name] = {"chance": 0.5}
        elif all(map(math.isfinite, (*variable.low, *variable.high))):
            variables[name] = ranges if len(ranges) > 1 else ranges[0]
    return {"format": FORMAT, "version": VERSION, "variables": variables}
