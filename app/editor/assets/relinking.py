"""Finding files that have moved."""

import os
from pathlib import Path

from graph_core.document.document import Document
from graph_core.export.sources import links_of


def moved_along(document: Document, name: str, found: str) -> dict[str, Path]:
    """The other missing assets that lie around `found`, the new place of `name`, as before or beside it."""
    missing = {link.name: Path(link.file) for link in links_of(document) if not os.path.exists(link.file)}
    if name not in missing:
        return {}
    old, new = missing.pop(name).parent, Path(found).parent
    moved = {}
    for other, file in missing.items():
        as_before = Path(os.path.normpath(new / os.path.relpath(file, old))) if file.anchor == old.anchor else file
        if place := next(filter(os.path.isfile, (as_before, new / file.name)), None):
            moved[other] = place
    return moved
