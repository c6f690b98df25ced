"""The values of a recipe: each is a constant, or something to draw."""

import json
import math
from collections.abc import Callable, Sequence
from itertools import accumulate
from random import Random
from statistics import NormalDist
from typing import Any

from graph_core.document.conversion import LARGEST_NUMBER, is_number
from graph_core.document.problems import FieldError, FieldPath
from graph_core.errors import unknown

# Only `Random.random` is ever called: it alone is promised to give the same numbers in every version of Python.
Draw = Callable[[Random], Any]
Reader = Callable[[Any, FieldPath], Draw]

_KINDS = ("uniform", "normal", "choice", "chance")
_FAINTEST = 1e-12


def fields_of(raw: Any, known: Sequence[str], path: FieldPath) -> dict[str, Any]:
    """An object's entries, by their keys in lower case. A null is left out."""
    if not isinstance(raw, dict):
        raise expected(path, "an object, in curly brackets", raw)
    entries: dict[str, Any] = {}
    for key, value in raw.items():
        if key.lower() not in known:
            raise FieldError((*path, key), unknown("field", key, known))
        if key.lower() in entries:
            raise FieldError((*path, key), "it stands twice")
        entries[key.lower()] = value
    return {key: value for key, value in entries.items() if value is not None}


def expected(path: FieldPath, wanted: str, found: Any) -> FieldError:
    return FieldError(path, f"expected {wanted}, not {json.dumps(found, ensure_ascii=False)[:60]}")


def plain_number(raw: Any, path: FieldPath, low: float = -math.inf, high: float = math.inf) -> float:
    if not is_number(raw) or not abs(raw) <= LARGEST_NUMBER:
        raise expected(path, "a number" + ", with no quotes" * isinstance(raw, str), raw)
    if not low <= raw <= high:
        raise FieldError(
            path, f"{raw:g} is " + (f"under the least, {low:g}" if raw < low else f"over the most, {high:g}")
        )
    return float(raw)


def number(raw: Any, path: FieldPath, low: float = -math.inf, high: float = math.inf) -> Draw:
    """All that it can give lies from `low` to `high`: a normal distribution is cut off there, and the rest refused."""
    if isinstance(raw, list):
        raise expected(path, 'a number, or a distribution such as {"uniform": [0, 1]}', raw)
    if not isinstance(raw, dict):
        return _always(plain_number(raw, path, low, high))
    kind, given = _kind(raw, path, ("uniform", "normal", "choice"), "a number")
    if kind == "choice":
        return _choice(given, path, lambda each, at: number(each, at, low, high))
    path, pair = (*path, kind), given[kind]
    if not isinstance(pair, list) or len(pair) != 2:
        raise expected(path, "[least, most]" if kind == "uniform" else "[mean, standard deviation]", pair)
    first = plain_number(pair[0], (*path, 0), low, high)
    if kind == "uniform":
        last = plain_number(pair[1], (*path, 1), first, high)
        return lambda random: min(first + (last - first) * random.random(), last)
    if (deviation := plain_number(pair[1], (*path, 1), 0)) == 0:
        return _always(first)
    bell = NormalDist(first, deviation)
    start, end = max(bell.cdf(low), _FAINTEST), min(bell.cdf(high), 1 - _FAINTEST)
    return lambda random: min(max(bell.inv_cdf(start + (end - start) * random.random()), low), high)


def flag(raw: Any, path: FieldPath) -> Draw:
    if isinstance(raw, bool):
        return _always(raw)
    if not isinstance(raw, dict):
        raise expected(path, 'true, false or a distribution such as {"chance": 0.5}', raw)
    kind, given = _kind(raw, path, ("chance", "choice"), "true or false")
    if kind == "choice":
        return _choice(given, path, flag)
    chance = plain_number(given[kind], (*path, kind), 0, 1)
    return lambda random: random.random() < chance


def vector(raw: Any, path: FieldPath, low: Sequence[float], high: Sequence[float]) -> Draw:
    if isinstance(raw, dict):
        _, given = _kind(raw, path, ("choice",), "a vector, whose x, y and z may each be drawn in a list")
        return _choice(given, path, lambda each, at: vector(each, at, low, high))
    if not isinstance(raw, list) or len(raw) != 3:
        raise expected(path, "[x, y, z], each a number or a distribution", raw)
    parts = [number(each, (*path, axis), low[axis], high[axis]) for axis, each in enumerate(raw)]
    return lambda random: tuple(part(random) for part in parts)


def word(raw: Any, path: FieldPath, check: Callable[[str], None]) -> Draw:
    """`check` raises ValueError, with the cause, for a word that won't do."""
    if isinstance(raw, dict):
        return _choice(_kind(raw, path, ("choice",), "a name")[1], path, lambda each, at: word(each, at, check))
    if not isinstance(raw, str):
        raise expected(path, 'a name in quotes, or {"choice": [...]}', raw)
    try:
        check(raw)
    except ValueError as error:
        raise FieldError(path, str(error)) from None
    return _always(raw)


def _always(value: Any) -> Draw:
    return lambda _: value


def _kind(raw: dict[str, Any], path: FieldPath, fitting: Sequence[str], what: str) -> tuple[str, dict[str, Any]]:
    given = fields_of(raw, (*_KINDS, "weights"), path)
    kinds = [kind for kind in _KINDS if kind in given]
    if len(kinds) != 1:
        raise FieldError(path, f"give it one of {', '.join(fitting)}")
    if kinds[0] not in fitting:
        raise FieldError((*path, kinds[0]), f"this can't give {what}; use {' or '.join(fitting)}")
    if "weights" in given and kinds != ["choice"]:
        raise FieldError((*path, "weights"), "only a choice has weights")
    return kinds[0], given


def _choice(given: dict[str, Any], path: FieldPath, read: Reader) -> Draw:
    options = given["choice"]
    if not isinstance(options, list) or not options:
        raise expected((*path, "choice"), "a list of one or more", options)
    draws = [read(option, (*path, "choice", index)) for index, option in enumerate(options)]
    weights, path = given.get("weights", [1] * len(draws)), (*path, "weights")
    if not isinstance(weights, list) or len(weights) != len(draws):
        raise expected(path, f"a list of {len(draws)} numbers, one for each choice", weights)
    ends = list(accumulate(plain_number(weight, (*path, index), 0) for index, weight in enumerate(weights)))
    if ends[-1] == 0:
        raise FieldError(path, "they are all 0")

    def draw(random: Random) -> Any:
        at = random.random()
        return next(each for each, end in zip(draws, ends, strict=True) if at < end / ends[-1])(random)

    return draw
