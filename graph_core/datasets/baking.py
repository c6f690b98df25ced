"""A dataset's folder: its shards, and the manifest from which a stopped run goes on."""

import hashlib
import json
import math
import re
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from graph_core.api.graph import Graph
from graph_core.datasets.recipes import Recipe
from graph_core.datasets.shards import Shard, bake_shard, labels, sample_bytes, samples_a_shard
from graph_core.document.document import Json
from graph_core.document.files import read_json, write_json
from graph_core.errors import KinetreeError
from graph_core.jobs.crews import crew_for
from graph_core.jobs.parcels import wrap
from graph_core.storage import MEGABYTE, replacing

FORMAT, VERSION = "kinetree.dataset", 1
MANIFEST = "manifest.json"
MOST_SAMPLES = 10_000_000
_MOST_SHARDS = 200_000  # so that the manifest stays a file that can be read
_LARGEST_SAMPLE = 512 * MEGABYTE
_BOOKKEEPING = 0.05  # the most of the time that goes on writing the manifest, which grows with every shard
_SAME = {"kinetree": "version of Kinetree", "graph_sha256": "graph", "seed": "seed", "recipe": "recipe"}
_LEFT_OVER = re.compile(r"\.kinetree-[0-9a-f]{12}\.(npz|json)")
_SHARD = re.compile(r"shard-\d{6}\.npz")


class Outcome(NamedTuple):
    shards: int
    kept: int  # of those, from an earlier run
    frames: int  # in a sample


def bake_dataset(
    graph: Graph,
    recipe: Recipe,
    folder: Path,
    count: int,
    seed: int,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[str, float], None] = lambda doing, share: None,
) -> Outcome:
    """Write samples 0 to `count` - 1. Sound shards of the same dataset are kept; `force` replaces another dataset."""
    program = graph._runnable().program
    if (needed := sample_bytes(recipe, program)) > _LARGEST_SAMPLE:
        raise KinetreeError(
            f"one sample would take {math.ceil(needed / MEGABYTE)} MB, "
            f"over the limit of {_LARGEST_SAMPLE // MEGABYTE} MB; lower seconds or fps"
        )
    size = samples_a_shard(recipe, program)
    if count > size * _MOST_SHARDS:
        raise KinetreeError(f"a dataset holds up to {size * _MOST_SHARDS:,} samples as large as these, not {count:,}")
    head = {
        "format": FORMAT,
        "version": VERSION,
        "kinetree": version("kinetree"),
        "graph_sha256": wrap(graph).digest,
        "seed": seed,
        "count": count,
        "complete": False,
        "frames": recipe.frames,
        "fps": recipe.fps,
        "recipe": json.loads(json.dumps(recipe.data, sort_keys=True)),
        **labels(program),
    }
    wanted = {
        f"shard-{number:06}.npz": Shard(recipe.data, seed, first, min(size, count - first))
        for number, first in enumerate(range(0, count, size))
    }
    done = _sound_shards(folder, _earlier_shards(folder, head, force), wanted, progress)
    kept, missing = len(done), {name: shard for name, shard in wanted.items() if name not in done}

    def note() -> float:
        """Write the manifest, and return when that is next due."""
        began, listed = time.monotonic(), [done[name] for name in wanted if name in done]
        write_json(head | {"complete": len(done) == len(wanted), "shards": listed}, (), folder / MANIFEST)
        return began + (time.monotonic() - began) / _BOOKKEEPING

    with crew_for(graph, scheduler) as crew:
        _make_room(folder, set(done))
        due = note()
        try:
            progress("Baking", kept / len(wanted))
            for (name, shard), content in zip(missing.items(), crew(bake_shard, missing.values()), strict=True):
                with replacing(folder / name) as scratch:
                    scratch.write_bytes(content)
                digest = hashlib.sha256(content).hexdigest()
                done[name] = {"file": name, "first": shard.first, "count": shard.size, "sha256": digest}
                due = note() if time.monotonic() >= due else due
                progress("Baking", len(done) / len(wanted))
        except BaseException:
            with suppress(KinetreeError):
                note()
            raise
        note()
    return Outcome(len(wanted), kept, recipe.frames)


def _earlier_shards(folder: Path, head: Json, force: bool) -> list[Json]:
    """Those that the folder's manifest lists, if it is of the same dataset. Raises where something would be lost."""
    try:
        names = [path.name for path in folder.iterdir()] if folder.exists() else []
    except OSError as error:
        cause = "this is a file, and a dataset is a folder" if folder.is_file() else f"can't be read: {error.strerror}"
        raise KinetreeError(f"{folder}: {cause}") from None
    advice = "choose another folder, or give --force to replace it"
    if MANIFEST not in names:
        if any(map(_SHARD.fullmatch, names)) and not force:
            raise KinetreeError(f"{folder}: it holds shards and no {MANIFEST}; {advice}")
        return []
    try:
        earlier = read_json(folder / MANIFEST)
        if earlier.get("format") != FORMAT or not isinstance(earlier.get("shards"), list):
            raise KinetreeError(f"{folder / MANIFEST}: this is not the manifest of a Kinetree dataset")
        if others := [what for key, what in _SAME.items() if earlier.get(key) != head[key]]:
            raise KinetreeError(f"{folder}: it holds a dataset made with another {' and '.join(others)}")
        if isinstance(earlier.get("count"), int) and earlier["count"] > head["count"] and not force:
            raise KinetreeError(f"{folder}: it holds a dataset of {earlier['count']:,} samples, which is more")
    except KinetreeError as error:
        if force:
            return []
        raise KinetreeError(f"{error}; {advice}") from None
    return earlier["shards"]


def _sound_shards(
    folder: Path, listed: list[Json], wanted: dict[str, Shard], progress: Callable[[str, float], None]
) -> dict[str, Json]:
    sound = {}
    for number, entry in enumerate(listed):
        progress("Checking what is there", number / len(listed))
        name = str(entry.get("file")) if isinstance(entry, dict) else ""
        if name in wanted and (folder / name).is_file():
            with suppress(OSError), (folder / name).open("rb") as file:
                shard, digest = wanted[name], hashlib.file_digest(file, "sha256").hexdigest()
                if entry == {"file": name, "first": shard.first, "count": shard.size, "sha256": digest}:
                    sound[name] = entry
    return sound


def _make_room(folder: Path, keeping: set[str]) -> None:
    """Remove the shards that aren't kept, and what a killed run was half-way through writing."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in list(folder.iterdir()):
            if _LEFT_OVER.fullmatch(path.name) or (_SHARD.fullmatch(path.name) and path.name not in keeping):
                path.unlink()
    except OSError as error:
        raise KinetreeError(f"{folder}: can't be written: {error.strerror or error}") from None
