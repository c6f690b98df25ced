"""Names that tell a file's joints or clips apart."""

from collections.abc import Iterable, Sequence


def distinct(names: Sequence[str], numbers: Iterable[int]) -> tuple[str, ...]:
    """Of things that share a name the first keeps it, and the others get their number."""
    reserved = set(names)
    given: dict[str, None] = {}
    for number, name in zip(numbers, names, strict=True):
        if name in given:
            while name in reserved:
                name = f"{name}_{number}"
            reserved.add(name)
        given[name] = None
    return tuple(given)
