"""Telling a renamed thing from one that was removed and another that was added."""

from graph_core.world.scene.setup import Setup


def renamed_between(before: Setup, after: Setup) -> dict[str, str]:
    """New names by old. A renamed thing keeps its place in its section, and stands where it stood."""
    found = {}
    for section in ("objects", "regions", "characters"):
        was, now = getattr(before, section), getattr(after, section)
        if len(was) != len(now) or was.keys() == now.keys():
            continue
        for old, new in zip(was, now, strict=True):
            if old not in now and new not in was:
                first, last = (getattr(each, "entry", each) for each in (was[old], now[new]))
                if (first.position, first.heading) == (last.position, last.heading):
                    found[old] = new
    return found
