"""The things and rules that the tests share, and random phrases with their values worked out from the definitions."""

import math

from graph_core.world.vague import Kind, Thing

GUIDE_RULES = """\
1: if nearest in front_of *me and left_of *me and near *me
   then move_to right_of *me
2: if nearest in front_of *me and right_of *me and near *me
   then move_to left_of *me
3: if “exhibit” in front_of “avatar” and near “avatar”
   then move_to very near “exhibit”
   and not d_front_of “exhibit” asb “avatar”
"""
BOX = Thing(1, "B", width=2, depth=1, tags=("exhibit",), height=0.9)
AVATAR = Thing(2, "avatar", (0, 2), 180, kind=Kind.CHARACTER, height=1.6)
ME = Thing(99, "guide", kind=Kind.CHARACTER)


def random_thing(random, number, name):
    centre = random.uniform(-4, 4), random.uniform(-4, 4)
    sides = random.uniform(0.05, 2), random.uniform(0.05, 2)
    near, kind = random.uniform(0, 1.5), random.choice(list(Kind))
    return Thing(number, name, centre, random.uniform(-180, 180), *sides, (), kind, near, near + random.uniform(0.5, 2))


def sides(thing):
    return (1, 1) if thing.kind == Kind.CHARACTER else (max(thing.width, 0.2), max(thing.depth, 0.2))


def axes(thing):
    """Forward and left, as complex numbers x + iz."""
    angle = math.radians(thing.heading)
    return complex(math.sin(angle), math.cos(angle)), complex(math.cos(angle), -math.sin(angle))


def dot(a, b):
    return a.real * b.real + a.imag * b.imag


def prototype(thing, a, point):
    (forward, left), (width, depth) = axes(thing), sides(thing)
    offset = complex(*point) - complex(*thing.centre)
    return [dot(offset, b) / (width * abs(dot(b, left)) + depth * abs(dot(b, forward))) for b in (a * 1j, a)]


def relation(word, thing, other, point):
    forward, left = axes(thing)
    if word == "between":
        return min(relation("d_front_of", thing, other, point), relation("d_front_of", other, thing, point))
    if word in ("near", "far"):
        near = (thing.far - math.hypot(*prototype(thing, forward, point))) / (thing.far - thing.near)
        return abs((word == "far") - min(max(near, 0), 1))
    if word.startswith("d_"):
        forward = complex(*other.centre) - complex(*thing.centre)
        forward /= abs(forward)
        left = complex(-forward.imag, forward.real)
    a = {"front_of": forward, "behind": -forward, "left_of": left, "right_of": -left}[word.removeprefix("d_")]
    u, v = prototype(thing, a, point)
    return 0 if v <= 0 else 1 if abs(u) <= 0.5 else v / math.hypot(abs(u) - 0.5, v)


def random_place(random, things, depth=3):
    """Its text, and a function that gives its membership at a point."""
    form = random.choice(["relation", "not", "very", "and", "or"]) if depth else "relation"
    if form == "relation":
        directions = ["front_of", "behind", "left_of", "right_of"]
        word = random.choice(["near", "near", "near", "far", "between", *directions, *(f"d_{d}" for d in directions)])
        thing, other = random.sample(things, 2)
        tail = f" and {other.name}" if word == "between" else f" asb {other.name}" if word[:2] == "d_" else ""
        return f"{random.choice(['', 'in '])}{word} {thing.name}{tail}", lambda p: relation(word, thing, other, p)
    text, first = random_place(random, things, depth - 1)
    if form in ("not", "very"):
        return f"{form} {text}", lambda p: 1 - first(p) if form == "not" else first(p) ** 2
    more, second = random_place(random, things, depth - 1)
    return f"({text} {form} {more})", lambda p: (min if form == "and" else max)(first(p), second(p))
