"""The public way to record a replay."""

from collections.abc import Sequence
from numbers import Real
from pathlib import Path

from graph_core.api.cast import LONGEST_STEP, Cast, whole_number
from graph_core.api.graph import File, _file_name
from graph_core.errors import KinetreeError
from graph_core.replay.inputs import Input, Restore
from graph_core.replay.listening import Ear
from graph_core.replay.timeline import Timeline
from graph_core.runtime.simulation import Event


class Recorder:
    """Records all that a character is told from now on, and keeps at least the `last` seconds. A crowd needs a `row`.

    What it saves, `kinetree bake` and `render` replay exactly, and the editor opens for rewinding.
    """

    def __init__(self, character: Cast, last: float = 3600.0, *, row: int | None = None) -> None:
        if not isinstance(character, Cast):
            raise KinetreeError(f"a recorder takes a character or a crowd, not {character!r:.80}")
        if not isinstance(last, Real) or isinstance(last, bool) or not 0 < last <= LONGEST_STEP:
            raise KinetreeError(f"a recorder keeps over 0 and up to {LONGEST_STEP:.0f} seconds, not {last!r:.80}")
        rows = len(character._simulation.rows)
        if row is None and rows > 1:
            raise KinetreeError(f"say which row of the crowd to record, from 0 to {rows - 1}")
        number = whole_number("row", 0 if row is None else row, 0, rows - 1)
        self._timeline: Timeline = Timeline(
            Restore.of(character, number), lambda cast: Restore.of(cast, number), float(last)
        )
        self._ear: Ear = Ear(character, number, self._hear)
        self._stopped: Restore | None = None

    @property
    def seconds(self) -> float:
        """How much it holds."""
        return self._timeline.end - self._timeline.start

    def save(self, file: File) -> None:
        """Write what it holds as a `.json` file, whole or not at all. It goes on recording."""
        self._save(Path(_file_name(file)))

    def stop(self) -> None:
        """Record no more. What it holds can still be saved."""
        self._stopped = self._end
        self._ear.close()

    def _save(self, path: Path, graph_file: str | None = None) -> None:
        from graph_core.replay.writing import write_replay

        write_replay(self._timeline, self._end, path, graph_file)

    @property
    def _end(self) -> Restore:
        return self._stopped or Restore.of(self._ear.cast, self._ear.row)

    def _hear(self, given: Input, _: Sequence[Event]) -> None:
        self._timeline.record(given, (), self._ear.cast)
