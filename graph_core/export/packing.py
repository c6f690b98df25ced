"""Gathering a graph or a scene, and all that it draws on into one folder."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

from graph_core.assets import MOTION_SUFFIXES
from graph_core.behaviour.scripts import Script, companions
from graph_core.document.document import BUILTIN, Document, rewrite_names
from graph_core.document.edits import free_name
from graph_core.document.fields import Kind
from graph_core.document.files import cached_document, write_document
from graph_core.document.problems import FieldPath, field_label
from graph_core.errors import KinetreeError, listing
from graph_core.export.sources import Link, all_links, included_graphs, links_of
from graph_core.formats.gltf import container
from graph_core.formats.model.contents import Progress
from graph_core.storage import read_file

_PICTURES = {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".dds", ".tga", ".ktx2", ".avif"}

Writer = Callable[[Document, str], None]


def pack(
    document: Document, name: str, folder: Path, force: bool = False, progress: Progress | None = None
) -> list[str]:
    """Write the graph as `name` in `folder`, with copies of its files, and return the assets' warnings.

    The folder is changed whole or not at all. Only `force` replaces files in it, and none is ever removed.
    """
    layout = _Layout()
    layout.add_graph(document, Path(name))
    return _write(layout, folder, force, progress)


def pack_scene(
    document: Document, paths: Sequence[FieldPath], write: Writer, name: str, folder: Path, force: bool = False
) -> list[str]:
    """As `pack`, for a scene that names a graph or a model at each of `paths`, and that `write` saves."""
    layout, moved = _Layout(), document
    for path in paths:
        try:
            moved = moved.setting(path, layout.add_file(document, path).as_posix())
        except KinetreeError as error:
            raise KinetreeError(f"{field_label(path)}: {error}") from None
    layout.scenes[Path(name)] = moved, write
    return _write(layout, folder, force, None)


def _write(layout: "_Layout", folder: Path, force: bool, progress: Progress | None) -> list[str]:
    if clashes := [place.as_posix() for place in layout.places if os.path.lexists(folder / place) and not force]:
        raise KinetreeError(f"{folder}: it already holds {listing(clashes)}; choose another folder, or give --force")
    with _staging(folder) as stage:
        for place in layout.places:
            (stage / place).parent.mkdir(parents=True, exist_ok=True)
        for done, (place, source) in enumerate(layout.copies.items()):
            if progress:
                progress(done / len(layout.copies))
            shutil.copyfile(source, stage / place)
        for place, graph in layout.graphs.items():
            write_document(Document(layout.relinked(graph, place), (stage / place).resolve().parent), stage / place)
        for place, (scene, write) in layout.scenes.items():
            write(Document(scene.data, stage.resolve()), str(stage / place))
    return list(dict.fromkeys(layout.warnings))


class _Layout:
    """Where each file goes, as a path within the folder."""

    def __init__(self) -> None:
        self.graphs: dict[Path, Document] = {}
        self.scenes: dict[Path, tuple[Document, Writer]] = {}
        self.copies: dict[Path, Path] = {}
        self.warnings: list[str] = []
        self._place_of: dict[str, Path] = {}
        self._taken: set[str] = set()  # in lower case, since the folder may go to a system that ignores case

    def add_graph(self, document: Document, place: Path) -> None:
        self.graphs[place] = document
        for file, included in included_graphs(document).items():
            if isinstance(included, KinetreeError):
                raise included
            if file not in self._place_of:
                self._place_of[file] = self._claim(Path("graphs"), Path(file).stem, ".json")
                self.graphs[self._place_of[file]] = included
        for link in all_links(document):
            if link.file not in self._place_of:
                self._add(link)

    def add_file(self, document: Document, path: FieldPath) -> Path:
        """Where the graph, the model or the script that is named at `path` goes."""
        name = document.at(path)
        if path[-1] == "perform":
            return self._add_script(Path(document.locate(name)))
        is_model = Path(name).suffix.lower() in MOTION_SUFFIXES
        file = document.locate(name) if is_model else document.identify(name)
        if file not in self._place_of and is_model:
            self._add(Link(document, Path(name).name, file))
        elif file not in self._place_of:
            self._place_of[file] = self._claim(Path("graphs"), Path(file).stem, ".json")
            self.add_graph(cached_document(file), self._place_of[file])
        return self._place_of[file]

    @property
    def places(self) -> list[Path]:
        return [*self.scenes, *self.graphs, *self.copies]

    def relinked(self, document: Document, place: Path) -> dict[str, object]:
        """The JSON of a graph that is to lie at `place`."""

        def lead_to(file: str) -> str:
            return "../" * (len(place.parts) - 1) + self._place_of[file].as_posix()

        def include(file: str) -> str:
            return file if file.startswith(BUILTIN) else lead_to(document.identify(file))

        moved = document.holding(rewrite_names(document.data, Kind.FILE, include))
        for link in links_of(document):
            moved = moved.setting(("assets", link.name, "file"), lead_to(link.file))
        return moved.data

    def _add(self, link: Link) -> None:
        """A file is never renamed, as clips are called after it. With company or a namesake it gets its own folder."""
        try:
            asset = link.read()
        except KinetreeError as error:
            raise KinetreeError(f'asset "{link.name}": {error}') from None
        self.warnings += asset.warnings
        main = Path(link.file)
        files = {
            Path(os.path.normpath(file)): file for file in (main, *asset.files, *_pictures(main)) if file.is_file()
        }
        for file in files:
            # A model from a stranger could otherwise smuggle any private file into the folder.
            if not file.is_relative_to(main.parent) and file.suffix.lower() not in {".bin", *_PICTURES}:
                raise KinetreeError(f"{main}: it refers to {file}, which is no picture or .bin, outside its own folder")
        if len(files) == 1 and str("assets" / Path(main.name)).casefold() not in self._taken:
            home = self._claim(Path("assets"), main.stem, main.suffix).parent
        else:
            home = self._claim(Path("assets"), main.stem.strip(". ") or "asset", "")
        common = os.path.commonpath([file.parent for file in files])
        self.copies |= {home / file.relative_to(common): source for file, source in files.items()}
        self._place_of[link.file] = home / main.relative_to(common)

    def _add_script(self, main: Path) -> Path:
        """Its recordings keep their places beside it."""
        if str(main := main.resolve()) not in self._place_of:
            files = [main, *(Path(os.path.normpath(each)) for each in companions(Script.of(main)))]
            for file in files:
                if not file.is_file():
                    raise KinetreeError(f"{main}: it names {file}, which is missing")
                if not file.resolve().is_relative_to(main.parent):
                    raise KinetreeError(f"{main}: it names {file}, which is outside its own folder; move it there")
            home = self._claim(Path("scripts"), main.stem.strip(". ") or "script", "")
            self.copies |= {home / file.relative_to(main.parent): file for file in files}
            self._place_of[str(main)] = home / main.name
        return self._place_of[str(main)]

    def _claim(self, folder: Path, stem: str, suffix: str) -> Path:
        tried: set[str] = set()
        while str(place := folder / (free_name(stem, tried) + suffix)).casefold() in self._taken:
            tried.add(free_name(stem, tried))
        self._taken.add(str(place).casefold())
        return place


def _pictures(model: Path) -> Iterator[Path]:
    """All that a glTF file names. Kinetree reads only base colours, but other programs will want the rest."""
    if model.suffix.lower() in (".gltf", ".glb", ".vrm"):
        for image in container.unpack(read_file(model, container.MAX_BYTES))[0].images:
            name = unquote(image.uri or "").replace("\\", "/")
            if ":" not in name and not name.startswith("/") and Path(name).suffix.lower() in _PICTURES:
                yield model.parent / name


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose contents join those of `folder` once the block has written them."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise KinetreeError(f"{folder}: this is a file, not a folder")
    scratch = (folder if folder.is_dir() else folder.parent) / f".kinetree-{secrets.token_hex(6)}"
    moves: list[tuple[Path, Path]] = []

    def move(source: Path, target: Path) -> None:
        source.rename(target)
        moves.append((source, target))

    def merge(new: Path, target: Path) -> None:
        if new.is_dir() and target.is_dir():
            for inner in sorted(new.iterdir(), key=Path.is_file):  # the graph comes last
                merge(inner, target / inner.name)
            return
        if target.is_dir() or (new.is_dir() and os.path.lexists(target)):
            raise KinetreeError(
                f"{target}: this is in the way of a {'folder' if new.is_dir() else 'file'} of that name"
            )
        if os.path.lexists(target):
            move(target, scratch / f"old-{len(moves)}")
        move(new, target)

    try:
        scratch.mkdir()
        (scratch / "new").mkdir()
        yield scratch / "new"
        merge(scratch / "new", folder)
        moves.clear()
    except OSError as error:
        raise KinetreeError(f"{folder}: can't be written: {error.strerror or error}") from None
    finally:
        for source, target in reversed(moves):
            with suppress(OSError):
                target.rename(source)
        shutil.rmtree(scratch, ignore_errors=True)
