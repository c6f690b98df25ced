"""The declarations of a scene's entries. As for nodes, one declaration gives validation and an inspector."""

import enum
from typing import Annotated

from graph_core.document.entries import Height, Up
from graph_core.document.fields import Help, Kind, Literal, Range, Record, Seconds, Size, Unit

FARTHEST = 100_000.0  # metres from the origin
LARGEST_SIZE = 10_000.0
WIDEST_IMAGE = 2048

Place = Annotated[tuple[float, ...], Kind.NUMBERS, Size(3), Unit("m"), Range(-FARTHEST, FARTHEST)]
GroundPoint = Annotated[tuple[float, ...], Kind.NUMBERS, Size(2), Unit("m"), Range(-FARTHEST, FARTHEST)]
Direction = Annotated[tuple[float, ...], Kind.NUMBERS, Size(3)]
JointValue = Annotated[float, Range(-LARGEST_SIZE, LARGEST_SIZE)]
Heading = Annotated[float, Unit("°"), Help("About the up axis, from +Z toward +X")]
Tags = Annotated[tuple[str, ...], Kind.NAMES, Help("Names that it shares with others, for rules and memory")]
Color = Annotated[str | None, Kind.COLOR, Help("How it is drawn; characters don't see colour")]
Near = Annotated[float, Range(0, 1000), Help("Up to how many of its own sizes from its centre a point is wholly near")]
Far = Annotated[float, Range(0, 1000), Help("From how many of its own sizes from its centre a point is wholly far")]


class Shape(enum.StrEnum):
    BOX = "box"
    CYLINDER = "cylinder"
    SPHERE = "sphere"
    MESH = "mesh"


class JointKind(enum.StrEnum):
    HINGED = "hinged"
    SLIDING = "sliding"
    BUTTON = "button"  # slides, and is pressed with a finger


class Side(enum.StrEnum):
    LEFT = "left"
    RIGHT = "right"


class JointEntry(Record, frozen=True, kw_only=True):
    """How an object moves on its parent, or on the spot. Values are degrees if it is hinged, and else metres."""

    type: JointKind = JointKind.HINGED
    axis: Annotated[
        Direction | None, Help("In its own frame; left out, y if hinged, z if sliding, -y for a button")
    ] = None
    pivot: Annotated[Place, Help("A point of a hinge's axis, in its own frame")] = (0.0, 0.0, 0.0)
    min: Annotated[JointValue, Help("The least value")] = 0.0
    max: Annotated[JointValue | None, Help("The greatest value; left out, 90°, 0.1 m, or 0.004 m for a button")] = None
    value: Annotated[JointValue | None, Help("Where it starts; left out, at 0 or the nearest limit")] = None
    states: Annotated[
        dict[str, float] | None, Kind.TABLE, Help("A value for each name; left out, a button has off and on")
    ] = None


class GraspSite(Record, frozen=True, kw_only=True):
    """A place to take hold of an object, in its own frame."""

    name: Annotated[str, Help("For a script to choose it by")] = ""
    position: Annotated[Place, Help("The centre of what the hand closes on")] = (0.0, 0.0, 0.0)
    approach: Annotated[Direction | None, Help("The way the palm travels toward it; left out, any")] = None
    axis: Annotated[Direction | None, Help("What the fingers wrap round")] = None
    size: Annotated[
        Place | None, Range(0.001, LARGEST_SIZE), Help("Of what the hand closes on; left out, the object's")
    ] = None
    type: Annotated[str | None, Help("Such as schlesinger:cylindrical; left out, chosen by its shape")] = None
    handle: Annotated[bool, Help("Whether it is a carrying handle")] = False
    hand: Annotated[Side | None, Help("The only hand that it suits")] = None


class ObjectEntry(Record, frozen=True, kw_only=True):
    """A solid thing that can be seen."""

    type: Annotated[str | None, Help('A type to start from: its name, or "file.json#name"')] = None
    shape: Shape = Shape.BOX
    size: Annotated[
        tuple[float, ...] | None,
        Kind.NUMBERS,
        Size(3),
        Unit("m"),
        Range(0.001, LARGEST_SIZE),
        Help("Its full extent along its own x, y and z; left out, a mesh's own, or else 1 m"),
    ] = None
    position: Annotated[Place, Help("The centre of its base")] = (0.0, 0.0, 0.0)
    heading: Heading = 0.0
    pitch: Annotated[float, Unit("°"), Help("About its own x, after the heading: its front tips down")] = 0.0
    roll: Annotated[float, Unit("°"), Help("About its own z, after the pitch: its left side rises")] = 0.0
    parent: Annotated[str | None, Help("The object that it is hung on, in whose frame it is then placed")] = None
    file: Annotated[str | None, Kind.FILE, Help("For a mesh: a glTF or FBX file, from the scene's folder")] = None
    up: Annotated[Up | None, Help("That file's up axis; found if left out")] = None
    tags: Tags = ()
    color: Color = None
    near: Near = 1.0
    far: Far = 3.0
    movable: Annotated[bool | None, Help("Whether hands can pick it up; left out, if it is loose and under 1 m")] = None
    joint: Annotated[JointEntry | None, Help("Makes it a button, a knob, a slider or a door")] = None
    grasps: Annotated[tuple[GraspSite, ...], Help("Places to take hold of it")] = ()


class RegionEntry(Record, frozen=True, kw_only=True):
    """A named rectangle of the ground. Everyone knows where it is, and can walk over it."""

    size: Annotated[GroundPoint, Range(0.001, LARGEST_SIZE), Help("Its extent along its own x and z")] = (1.0, 1.0)
    position: Annotated[Place, Help("Its centre")] = (0.0, 0.0, 0.0)
    heading: Heading = 0.0
    tags: Tags = ()
    color: Color = None
    near: Near = 1.0
    far: Far = 3.0


class Terrain(Record, frozen=True, kw_only=True):
    """Uneven ground, as heights on a square grid."""

    heights: Annotated[
        tuple[tuple[float, ...], ...], Kind.GRID, Unit("m"), Help("A list for each z, with a height for each x")
    ]
    spacing: Annotated[float, Unit("m"), Range(0.01, 1000), Help("Between neighbouring heights")] = 1.0
    origin: Annotated[GroundPoint, Help("The x and z of the first height")] = (0.0, 0.0)
    color: Color = None


class Bounds(Record, frozen=True, kw_only=True):
    """The rectangle of ground that paths keep to."""

    min: Annotated[GroundPoint, Help("The least x and z")]
    max: Annotated[GroundPoint, Help("The greatest x and z")]


class VisionSettings(Record, frozen=True, kw_only=True):
    fov: Annotated[float, Unit("°"), Range(1, 175), Help("The field of view, from side to side")] = 90.0
    resolution: Annotated[
        tuple[float, ...], Kind.NUMBERS, Size(2), Range(1, WIDEST_IMAGE), Help("Width and height, in pixels")
    ] = (128, 128)
    range: Annotated[float, Unit("m"), Range(0.1, 10_000), Help("The depth beyond which nothing is seen")] = 20.0
    rate: Annotated[float, Unit("/s"), Range(0.01, 60), Help("How often it looks")] = 10.0


class Forgetting(Record, frozen=True, kw_only=True):
    """With none of these, a memory is lost only when the character sees that it is wrong."""

    timeout: Annotated[float | None, Unit("s"), Range(0, None), Help("Forget what is unseen for longer")] = None
    timeouts: Annotated[
        dict[str, float] | None, Kind.TABLE, Unit("s"), Range(0, None), Help("A timeout for each tag or name")
    ] = None
    capacity: Annotated[float | None, Range(0, None), Help("Keep only this many, the latest seen")] = None
    predict: Annotated[Seconds, Help("Plan as if things had kept moving, for up to this long")] = 0.0


class Repairs(Record, frozen=True, kw_only=True):
    bounded_output: Annotated[bool, Help("An action's place ends near the things that it names")] = True
    usable_target: Annotated[bool, Help("Don't move to a centroid that is blocked or outside the place")] = True
    dead_ahead: Annotated[bool, Help("Count what is straight ahead as being to one side")] = True


class Waypoint(Record, frozen=True, kw_only=True):
    time: Annotated[Seconds, Help("When to be there")]
    position: Place
    heading: Annotated[float | None, Unit("°"), Help("The way to face while waiting there")] = None


class Arrival(enum.StrEnum):
    WALK_TO = "walk_to"
    WAYPOINT = "waypoint"
    MOVE_TO = "move_to"


class Trigger(Record, frozen=True, kw_only=True):
    """Fires one of the graph's triggers, or starts a script. It has one of `when`, `rule` and `arrived`."""

    fire: Annotated[str | None, Kind.VARIABLE, Help("The graph's trigger variable")] = None
    perform: Annotated[str | None, Kind.FILE, Help("A file with a BML block or an action script to start")] = None
    bml: Annotated[str | None, Help("The text of a BML block to start")] = None
    when: Annotated[str | None, Help("A condition in the rule language")] = None
    rule: Annotated[float | None, Range(0, None), Help("The number of the rule whose condition to use")] = None
    arrived: Annotated[Arrival | None, Help("The kind of walk whose end fires it")] = None
    threshold: Annotated[float, Range(0.001, 1), Help("How true the condition must be")] = 0.5
    cooldown: Annotated[Seconds, Help("The least time between firings")] = 5.0


class CharacterEntry(Record, frozen=True, kw_only=True):
    """Someone who sees, remembers and walks."""

    graph: Annotated[str, Kind.FILE, Help("A graph file, or a built-in graph")] = "builtin:humanoid"
    position: Annotated[Place, Help("Where it starts")] = (0.0, 0.0, 0.0)
    heading: Heading = 0.0
    height: Annotated[Height | None, Help("How tall it is, if its graph's character is the mannequin")] = None
    tags: Tags = ()
    color: Color = None
    near: Near = 1.0
    far: Far = 3.0
    variables: Annotated[dict[str, Literal] | None, Kind.LITERALS, Help("Starting values for its graph")] = None
    goal: Annotated[Place | None, Help("Where it walks to")] = None
    waypoints: Annotated[tuple[Waypoint, ...], Help("Where to be, and when")] = ()
    loop: Annotated[bool, Help("Whether the waypoints start again after the last")] = False
    pace: Annotated[float, Unit("m/s"), Range(0.05, 100), Help("How fast it goes to a goal")] = 1.4
    watch: Annotated[str | None, Help("A name or tag that it turns to find, while it stands and can't see it")] = None
    knows: Annotated[
        tuple[str, ...], Kind.NAMES, Help('Names and tags that it remembers at the start; "*" is all')
    ] = ()
    vision: VisionSettings = VisionSettings()
    forgetting: Forgetting = Forgetting()
    rules: Annotated[str, Help("Fuzzy rules, such as: if table near *me then move_to behind *me")] = ""
    repairs: Repairs = Repairs()
    triggers: tuple[Trigger, ...] = ()


SINGLE: dict[str, type[Record]] = {"bounds": Bounds, "terrain": Terrain}
SECTIONS: dict[str, type[Record]] = {"objects": ObjectEntry, "regions": RegionEntry, "characters": CharacterEntry}
