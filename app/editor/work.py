"""What is open in the editor, as files: a graph, or a scene with its characters' graphs."""

import os
from contextlib import suppress
from pathlib import Path

from app.editor.journal import Journal
from app.editor.keeping.stamps import stamp_of
from app.editor.scene.saving import graph_name, graphs_of, is_writable, new_homes, relinked
from graph_core.api.graph import Graph, load
from graph_core.assets import MOTION_SUFFIXES
from graph_core.document.document import BUILTIN, Document
from graph_core.document.files import moved
from graph_core.document.history import History
from graph_core.errors import KinetreeError
from graph_core.replay.reading import Replay, is_replay, read_replay
from graph_core.world.scene.files import is_scene, moved_scene, write_scene
from graph_core.world.scene.scene import Scene


class Work:
    def __init__(self, root: Graph | Scene, name: str = "Untitled", path: Path | None = None) -> None:
        self.root, self.name = root, name
        self.path = path  # where Save writes
        self.journal = Journal()
        self.replay: Replay | None = None  # that it was opened by, until playback has taken it
        self._on_disk: dict[History, Document] = {}
        # A copy of a scene must not write to the original's graphs.
        self.borrowed = set(graphs_of(root)) if isinstance(root, Scene) and path is None else set()
        self.stamps: dict[Path, str] = {}  # of each of `files`, as it was last read or written
        self.lost: set[Path] = set()  # those that are known to hold something else now, or to be gone
        self.watch(self.holder)

    @classmethod
    def open(cls, file: str, as_copy: bool = False) -> "Work":
        """Raises where `file` is neither a graph nor a scene."""
        if is_replay(file):
            return cls._of_replay(read_replay(file))
        is_motion = Path(file).suffix.lower() in MOTION_SUFFIXES
        stamp = "" if is_motion else stamp_of(Path(file))
        root = Scene.open(file) if not is_motion and is_scene(file) else load(file, strict=False)
        if file.startswith(BUILTIN):
            return cls(root, file)
        path = Path(file).absolute()
        work = cls(root, path.name, None if is_motion or as_copy else path)
        work.stamps[path] = stamp
        return work

    @classmethod
    def _of_replay(cls, replay: Replay) -> "Work":
        """Its graph as that is now; or, where the file can't be read, the replay's copy."""
        work = cls(replay.graph())
        if replay.graph_file and not is_replay(replay.graph_file) and not is_scene(replay.graph_file):
            with suppress(KinetreeError):
                work = cls.open(replay.graph_file)
        work.replay = replay
        return work

    def adopt(self, lone: "Work", has_file: bool) -> None:
        """Carry on with a graph that was open by itself, and that a character of this scene now plays."""
        self.journal = lone.journal
        self._on_disk[lone.holder] = lone.as_saved(lone.holder) if has_file else Graph()._document
        if lone.path:
            self.borrowed.clear()
            self.stamps |= {lone.path.resolve(): stamp for path, stamp in lone.stamps.items() if path == lone.path}

    @property
    def holder(self) -> History:
        return self.root.history if isinstance(self.root, Scene) else self.root._history

    @property
    def edited_graphs(self) -> dict[str, Graph]:
        """Those of a scene's characters that have unsaved changes, by file."""
        graphs = graphs_of(self.root) if isinstance(self.root, Scene) else {}
        return {key: graph for key, graph in graphs.items() if self._needs_saving(graph._history, Path(key))}

    @property
    def unsaved(self) -> list[str]:
        """The names of the files that have changes."""
        return [self.name] * self._needs_saving(self.holder, self.path) + list(map(graph_name, self.edited_graphs))

    @property
    def files(self) -> dict[Path, History]:
        """Those that Save may write over. One that is new here is stamped."""
        graphs = graphs_of(self.root) if isinstance(self.root, Scene) else {}
        files = {Path(key): each._history for key, each in graphs.items() if is_writable(key, self.borrowed)}
        files |= {self.path: self.holder} if self.path else {}
        self.stamps |= {path: stamp_of(path) for path in files.keys() - self.stamps.keys()}
        self.lost &= files.keys()
        return files

    def overwritten(self, path: Path) -> list[Path]:
        """The files whose changes by another program would be lost by saving to `path`."""
        return [
            each
            for each in self._written_over(path)
            if each in self.stamps and os.path.isfile(each) and stamp_of(each) != self.stamps[each]
        ]

    def as_saved(self, holder: History) -> Document:
        return self._on_disk.get(holder, holder.document)

    def note_read(self, path: Path, document: Document, stamp: str) -> None:
        """One of `files` has been read again."""
        self._on_disk[self.files[path]], self.stamps[path] = document, stamp
        self.lost.discard(path)

    def watch(self, holder: History) -> None:
        """Call this before a document's first edit, to note how its file has it."""
        self._on_disk.setdefault(holder, holder.document)

    def save(self, path: Path) -> list[Path]:
        """Returns the graphs' files that were written along with a scene's."""
        for each in filter(os.path.isfile, self._written_over(path)):
            # Replacing a file needs only its folder's permission.
            if not (os.access(each, os.W_OK) and each.stat().st_mode & 0o222):
                raise KinetreeError(f"{each}: the file is read-only; make it writable, or save under another name")
        if isinstance(self.root, Scene):
            written = self._save_scene(self.root, path)
        else:
            self.root.save(path)
            self._settle(self.root, path)
            written = []
        self.name, self.path = path.name, path
        self._stamp(path)
        return written

    def _written_over(self, path: Path) -> list[Path]:
        return [*(Path(key) for key in self.edited_graphs if is_writable(key, self.borrowed)), path]

    def _stamp(self, path: Path) -> None:
        self.stamps[path] = stamp_of(path)
        self.lost.discard(path)

    def _save_scene(self, scene: Scene, path: Path) -> list[Path]:
        edited = self.edited_graphs
        if path.suffix.lower() != ".json":
            raise KinetreeError(f"{path}: the name of a scene file ends in .json")
        if scene.document.identify(str(path.absolute())) in graphs_of(scene):
            raise KinetreeError(f"{path}: that is the graph of one of the scene's characters; choose another name")
        homes = new_homes(edited, self.borrowed, path)
        files = {key: homes.get(key, Path(key)) for key in edited}
        document = moved_scene(relinked(scene.document, homes), path.resolve().parent)
        # The scene goes last, so that it never names a file that isn't there.
        try:
            for key, graph in edited.items():
                graph.save(files[key])
                if key not in homes:
                    self._settle(graph, files[key])
            write_scene(document, str(path))
        except KinetreeError:
            for home in filter(os.path.isfile, homes.values()):
                home.unlink()
            raise
        for key, home in homes.items():
            self._settle(edited[key], home)
            edited[key]._name = str(home)
            scene.link_graph(key, None)
            scene.link_graph(home, edited[key])
        self.journal.rewrite(scene.history, lambda earlier: relinked(earlier, homes))
        self._on_disk[scene.history] = scene.history.document = document
        return list(files.values())

    def _settle(self, graph: Graph, path: Path) -> None:
        """From now on the inspector shows paths, and takes them, as the saved file has them."""
        self._on_disk[graph._history] = graph._history.document = moved(graph._document, path.resolve().parent)
        self._stamp(path)

    def _needs_saving(self, holder: History, path: Path | None) -> bool:
        return path in self.lost or self.differs(holder)

    def differs(self, holder: History) -> bool:
        return not holder.document.same_as(self.as_saved(holder))
