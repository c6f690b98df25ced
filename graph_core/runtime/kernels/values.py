"""Instructions: the arithmetic of expressions and value nodes."""

import math

import numpy as np

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clamp,
    instruction_of,
    key_at,
    memory_at,
    read,
    result_at,
    run_of,
    value_at,
)
from graph_core.runtime.records import Code, Instruction

_LARGEST = 1e30  # results are held within it, so that no chain of instructions reaches infinity, and so NaN
_HALF_LIFE = 1.678346990016661  # the root of (1 + x) exp(-x) = 1/2


@inline
def evaluate(t: Tick, first: int, count: int) -> None:
    for index in range(first, first + count):
        instruction = instruction_of(t, index)
        code, a, b = instruction.code, read(t, instruction.a), read(t, instruction.b)
        if code == Code.CLAMP:
            result = clamp(a, b, read(t, instruction.c))
        elif code == Code.SUBTRACT:
            result = clamp(a - b, -_LARGEST, _LARGEST)
        else:
            result = clamp(_compute(t, instruction, a, b), -_LARGEST, _LARGEST)
        if instruction.out >= 0:
            value_at(t, instruction.out).value = result
        else:
            result_at(t, -instruction.out).value = result


@part
def chance(seed: int, salt: int, counter: int) -> float:
    """A number in [0, 1) that depends on its arguments alone: SplitMix64's finaliser, over each in turn."""
    bits = np.uint64(0)
    for word in (seed, salt, counter):
        bits = bits + np.uint64(word) + np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits = bits ^ (bits >> np.uint64(31))
    return float(bits >> np.uint64(11)) / 2.0**53


@part
def _compute(t: Tick, instruction: Instruction, a: float, b: float) -> float:
    code = instruction.code
    if code == Code.ADD:
        return a + b
    if code == Code.MULTIPLY:
        return a * b
    if code == Code.DIVIDE:
        return a / b if b != 0 else 0.0
    if code == Code.MODULO:
        return a % b if b != 0 else 0.0
    if code == Code.MIN:
        return a if a < b else b
    if code == Code.MAX:
        return a if a > b else b
    if code == Code.ABS:
        return abs(a)
    if code == Code.FLOOR:
        return a - a % 1.0
    if code == Code.SQRT:
        return math.sqrt(a) if a > 0 else 0.0
    if code == Code.SINE:
        return math.sin(a)
    if code == Code.ANGLE:
        return math.atan2(a, b)
    if code == Code.LESS:
        return 1.0 if a < b else 0.0
    if code == Code.LESS_OR_EQUAL:
        return 1.0 if a <= b else 0.0
    if code == Code.EQUAL:
        return 1.0 if a == b else 0.0
    if code == Code.CHOOSE:
        return b if a != 0 else read(t, instruction.c)
    if code == Code.CURVE:
        return _curve(t, instruction, a, b != 0)
    return _remember(t, instruction, a, b)


@inline
def _curve(t: Tick, instruction: Instruction, at: float, eased: bool) -> float:
    before = key_at(t, instruction.table)
    for index in range(1, instruction.count):
        after = key_at(t, instruction.table, index)
        if at < after.at:
            s = clamp((at - before.at) / (after.at - before.at), 0.0, 1.0)
            return before.value + (after.value - before.value) * (s * s * (3 - 2 * s) if eased else s)
        before = after
    return before.value


@inline
def _remember(t: Tick, instruction: Instruction, a: float, b: float) -> float:
    memory, code, dt = memory_at(t, instruction.out), instruction.code, run_of(t).dt
    started, memory.started = memory.started, 1
    if code == Code.SPRING:
        if not started or b <= 1e-9:
            memory.first = 0.0
            return a
        # The exact solution for a target that holds still over the tick. `first` is the velocity.
        stiffness, gap = _HALF_LIFE / b, memory.value - a
        pull, decay = memory.first + stiffness * gap, math.exp(-stiffness * dt)
        memory.first = (memory.first - stiffness * pull * dt) * decay
        return a + (gap + pull * dt) * decay
    if code == Code.NOISE:
        memory.first += clamp(a, -1e6, 1e6) * dt
        knot = math.floor(memory.first)
        s, seed = memory.first - knot, body_of(t).seed
        before, after = chance(seed, instruction.table, knot), chance(seed, instruction.table, knot + 1)
        return before + (after - before) * s * s * s * (10 + s * (6 * s - 15))
    if code == Code.CHANGED:
        changed = started and dt > 0 and abs(a - memory.first) > b
        if dt > 0 or not started:
            memory.first = a
        return 1.0 if changed else 0.0
    high = read(t, instruction.c)
    return 1.0 if a >= ((b if memory.value != 0 else high) if started else (b + high) / 2) else 0.0
