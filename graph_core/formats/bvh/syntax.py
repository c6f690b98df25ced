"""The text of a BVH file as joints and a table of numbers, in the file's own units and axes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

import numpy as np

from graph_core.errors import KinetreeError, unknown
from graph_core.motion.arrays import Floats

MAX_JOINTS = 4096
MAX_JOINT_FRAMES = 10_000_000
MAX_NUMBER = 1e9
MAX_NAME = 500
FRAME_TIMES = (1e-5, 3600.0)

CHANNELS = tuple(axis + kind for kind in ("position", "rotation", "scale") for axis in "XYZ")
_CHANNEL_BY_FOLDED = {name.lower(): name for name in CHANNELS}
_WORD = re.compile(r"[{}:]|[^\s{}:]{1,200}")
_NAME = re.compile(r"[^\n{}]*")
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_UNUSED_FRAME_TIME = 1 / 30  # for a single pose, whose file may say 0

Point = tuple[float, float, float]


@dataclass
class Joint:
    name: str
    parent: int  # -1 for a root
    line: int
    offset: Point | None = None
    channels: tuple[str, ...] | None = None  # of CHANNELS, in the file's order
    first_column: int = 0
    tip: Point | None = None


class Take(NamedTuple):
    joints: list[Joint]
    frame_time: float  # seconds
    values: Floats  # (F, C), a column for each channel


class _Words:
    """A cursor over the header, which knows its line."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = text, source
        self.position, self.line = 0, 1

    def fail(self, cause: str) -> NoReturn:
        raise KinetreeError(f"{self.source}: line {self.line}: {cause}")

    def take(self, wanted: str) -> str:
        found = _WORD.search(self.text, self.position)
        if found is None:
            self.fail(f"the file ends where {wanted} should be; it may have been cut off")
        self.line += self.text.count("\n", self.position, found.start())
        self.position = found.end()
        return found[0]

    def peek(self) -> str:
        found = _WORD.search(self.text, self.position)
        return found[0] if found else ""

    def expect(self, keyword: str) -> None:
        word = self.take(f'"{keyword}"')
        if word.lower() != keyword.lower():
            self.unexpected(word, f'"{keyword}"')

    def unexpected(self, word: str, wanted: str) -> NoReturn:
        ending = "" if self.peek() else "; the file ends here, and may have been cut off"
        self.fail(f"expected {wanted}, found {_quoted(word)}{ending}")

    def label(self, *keywords: str) -> None:
        for keyword in keywords:
            self.expect(keyword)
        if self.peek() == ":":
            self.expect(":")

    def name(self) -> str:
        """The rest of the line, up to a brace."""
        found = _NAME.match(self.text, self.position)
        assert found is not None
        self.position = found.end()
        if len(name := found[0].strip()) > MAX_NAME:
            self.fail(f"a name of {len(name)} characters is over the limit of {MAX_NAME}")
        return name

    def number(self, what: str) -> float:
        word = self.take(what)
        if fault := _number_fault(word):
            self.fail(f"{what}: {fault}")
        return float(word)

    def count(self, what: str) -> int:
        number = self.number(what)
        if number < 0 or not number.is_integer():
            self.fail(f"{what} must be a whole number, 0 or more, not {number:g}")
        return int(number)

    def offset(self) -> Point:
        return self.number("OFFSET's x"), self.number("OFFSET's y"), self.number("OFFSET's z")


def parse(text: str, source: str) -> Take:
    """Parse `text`, whose lines end in a line feed. `source` names the file in errors."""
    words = _Words(text, source)
    if not words.peek():
        words.fail("the file is empty")
    if (first := words.take("HIERARCHY")).upper() != "HIERARCHY":
        words.fail(f'a BVH file starts with "HIERARCHY", not {_quoted(first)}')
    joints = _hierarchy(words)

    words.label("Frames")
    frames = words.count("the number of frames")
    if frames * len(joints) > MAX_JOINT_FRAMES:
        words.fail(
            f"{frames:,} frames of {len(joints)} joints is over the limit of {MAX_JOINT_FRAMES:,} frames x joints"
        )
    words.label("Frame", "Time")
    frame_time = words.number("the frame time")
    if frames < 2 and frame_time == 0:
        frame_time = _UNUSED_FRAME_TIME
    if not FRAME_TIMES[0] <= frame_time <= FRAME_TIMES[1]:
        words.fail(f"the frame time must be from {FRAME_TIMES[0]:.5f} to {FRAME_TIMES[1]:g} s, not {frame_time:g}")
    return Take(joints, frame_time, _table(words, frames, sum(len(joint.channels or ()) for joint in joints)))


def _hierarchy(words: _Words) -> list[Joint]:
    """Read up to and including MOTION."""
    joints: list[Joint] = []
    current, columns = -1, 0
    while True:
        if current < 0:
            wanted = '"ROOT" or "MOTION"' if joints else '"ROOT"'
            word = words.take(wanted)
            if word.upper() == "MOTION" and joints:
                return joints
            if word.upper() in ("}", "JOINT") and joints:
                words.fail(f'{_quoted(word)} stands outside every ROOT; there is one "}}" too many')
            if word.upper() != "ROOT":
                words.unexpected(word, wanted)
            current = _open_joint(words, joints, current)
            continue

        joint = joints[current]
        word = words.take(f'the "}}" of joint "{joint.name}"')
        match word.upper():
            case "JOINT":
                current = _open_joint(words, joints, current)
            case "OFFSET" if joint.offset is None:
                joint.offset = words.offset()
            case "CHANNELS" if joint.channels is None:
                joint.channels, joint.first_column = _channels(words), columns
                columns += len(joint.channels)
            case "OFFSET" | "CHANNELS":
                words.fail(f'joint "{joint.name}" has a second {word.upper()}')
            case "END":
                words.name()
                words.expect("{")
                words.expect("OFFSET")
                joint.tip = words.offset()
                words.expect("}")
            case "}":
                if joint.offset is None:
                    words.fail(f'joint "{joint.name}" has no OFFSET')
                current = joint.parent
            case "MOTION" | "ROOT":
                words.fail(f'a "}}" is missing: joint "{joint.name}" of line {joint.line} is still open')
            case _:
                words.unexpected(word, f'OFFSET, CHANNELS, JOINT, End Site or "}}" in joint "{joint.name}"')


def _open_joint(words: _Words, joints: list[Joint], parent: int) -> int:
    if len(joints) == MAX_JOINTS:
        words.fail(f"the skeleton is over the limit of {MAX_JOINTS} joints")
    joints.append(Joint(words.name() or f"node_{len(joints)}", parent, words.line))
    words.expect("{")
    return len(joints) - 1


def _channels(words: _Words) -> tuple[str, ...]:
    count = words.count("the number of channels")
    if count > len(CHANNELS):
        words.fail(f"a joint can have up to {len(CHANNELS)} channels, not {count}")
    line = words.line
    channels: list[str] = []
    while (name := _CHANNEL_BY_FOLDED.get(words.peek().lower())) and len(channels) <= len(CHANNELS):
        words.take("a channel")
        # Z X Z is a proper Euler order, but two values for one coordinate contradict each other.
        if name in channels and not name.endswith("rotation"):
            words.fail(f"the channel {name} is listed twice")
        channels.append(name)
    if len(channels) < count:
        word = words.take("a channel")
        if words.line == line and word.upper() not in ("JOINT", "END", "OFFSET", "}") and words.peek():
            words.fail(unknown("channel", word, CHANNELS))
        if not words.peek():
            words.unexpected(word, "a channel")
        words.line = line
    if len(channels) != count:
        words.fail(f"CHANNELS says {count}, but {len(channels)} are listed")
    return tuple(channels)


def _table(words: _Words, frames: int, columns: int) -> Floats:
    """The motion block: one line a frame."""
    lines = words.text[words.position :].split("\n")
    if any(map(str.strip, lines)):
        with suppress(ValueError):
            values = np.loadtxt(lines, comments=None, ndmin=2)
            if values.shape == (frames, columns) and np.all(np.abs(values) <= MAX_NUMBER):
                return values
    elif frames * columns == 0:
        return np.zeros((frames, columns))
    _explain(words, lines, frames, columns)


def _explain(words: _Words, lines: list[str], frames: int, columns: int) -> NoReturn:
    """Raise the first fault of a motion block that is known to have one."""
    first_line = words.line
    rows = [index for index, line in enumerate(lines) if line.strip()]
    for frame, index in enumerate(rows, start=1):
        words.line = first_line + index
        if frame > frames:
            words.fail(f'"Frames:" says {frames}, but there are {len(rows)} lines of motion')
        if _is_sound(lines[index], columns):
            continue
        cells = lines[index].split()
        if len(cells) < columns and frame == len(rows) and (frame > 1 or "," not in lines[index]):
            words.fail(
                f"the file is cut off in frame {frame} of {frames}, after {len(cells)} of the frame's {columns} values"
            )
        for column, cell in enumerate(cells, start=1):
            if fault := _number_fault(cell):
                words.fail(f"frame {frame}, value {column}: {fault}")
        words.fail(f"frame {frame} has {len(cells)} values, but the joints have {columns} channels")
    words.fail(f'the file ends after {len(rows)} frames, but "Frames:" says {frames}; it may have been cut off')


def _is_sound(line: str, columns: int) -> bool:
    try:
        row = np.loadtxt([line], comments=None, ndmin=1)
    except ValueError:
        return False
    return len(row) == columns and bool(np.all(np.abs(row) <= MAX_NUMBER))


def _number_fault(word: str) -> str | None:
    if _NUMBER.fullmatch(word):
        return None if abs(float(word)) <= MAX_NUMBER else f"{_quoted(word)} is over the limit of {MAX_NUMBER:,.0f}"
    if "," in word:
        return f"{_quoted(word)} has a comma; write decimals with a point, and put spaces between numbers"
    if word.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        return f"{_quoted(word)} is not a finite number"
    return f"{_quoted(word)} is not a number"


def _quoted(word: str) -> str:
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in word[:40])
    return f'"{shown}{"..." if len(word) > 40 else ""}"'
