"""The protocol for outside physics engines, and the names that graph files know them by."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats

ENTRY_POINTS = "kinetree.engines"


class Part(NamedTuple):
    """One rigid body of a ragdoll. Its origin is its joint's, and its axes are the world's in a T-pose."""

    joint: str
    parent: int  # an earlier part; -1 for the first
    pinned: bool  # whether it just follows the pose
    mass: float  # kilograms
    offset: Floats  # (3,) metres from its parent in a T-pose
    ends: Floats  # (2, 3) of its capsule
    radius: float
    centre: Floats  # (4,) its rotation from its parent is this, times a turn about each of `axes` in order
    axes: Floats  # (3, 3) a right-handed set, one a row: it bends, leans aside and twists
    limits: Floats  # (3, 2) degrees, the least and the most of each turn


class Tick(NamedTuple):
    """One character's pose, part by part in world space, and what acts on it."""

    dt: float  # seconds, above 0
    positions: Floats  # (P, 3)
    rotations: Floats  # (P, 4)
    last_positions: Floats  # `dt` ago
    last_rotations: Floats
    strength: float  # 0 is limp; at 1 its muscles hold the pose
    forces: Floats  # (P, 3) newtons, on each part's middle
    ground: Callable[[Floats], Floats]  # from (n, 2) points (x, z) to their (n,) heights


class Engine(Protocol):
    """One serves every character of a graph, in turn. So all that it remembers of one must be in `state`."""

    state_size: int

    def __init__(self, parts: Sequence[Part]) -> None: ...

    def start(self, state: Floats, tick: Tick) -> None:
        """Fill in `state`, which is zeros, for a body that is posed and moving as `tick` says."""

    def step(self, state: Floats, tick: Tick) -> tuple[Floats, Floats]:
        """Move `state` on, and return the parts' (P, 3) positions and (P, 4) rotations in the world."""


class NotInstalled(KinetreeError):
    pass


_Engine = TypeVar("_Engine", bound=type)
_registered: dict[str, type[Engine]] = {}


def physics_engine(name: str) -> Callable[[_Engine], _Engine]:
    """A class decorator, which lets `physics` nodes name that class as their `engine`."""
    if not isinstance(name, str) or not name or name == "mujoco":
        raise KinetreeError(f'an engine needs a name of its own, as in @physics_engine("mine"), not {name!r:.80}')

    def register(engine: _Engine) -> _Engine:
        if missing := [method for method in ("start", "step") if not callable(getattr(engine, method, None))]:
            raise KinetreeError(f'the engine "{name}" has no method "{missing[0]}"')
        _registered[name] = engine
        return engine

    return register


def find_engine(name: str) -> type[Engine]:
    """Only what a program has registered or a package has declared: a graph file can't name code."""
    if name in _registered:
        return _registered[name]
    if name == "mujoco":
        try:
            from graph_core.physics.mujoco_engine import MuJoCo
        except ImportError as error:
            raise NotInstalled(f"MuJoCo isn't installed ({error}); run: pip install mujoco") from None
        return MuJoCo
    from importlib import metadata

    declared = metadata.entry_points(group=ENTRY_POINTS)
    if name not in declared.names:
        raise KinetreeError(unknown("physics engine", name, ["mujoco", *_registered, *sorted(declared.names)]))
    try:
        return physics_engine(name)(declared[name].load())
    except Exception as error:
        raise KinetreeError(f'the engine "{name}" failed to load: {type(error).__name__}: {error}') from None
