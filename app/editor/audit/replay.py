"""Showing one moment of a trial in the viewport."""

from app.editor.playback import Playback
from graph_core.audit.gauging import Trial
from graph_core.audit.sources import TICK
from graph_core.errors import KinetreeError
from graph_core.jobs.orders import perform

_TRAIL = 60  # ticks before the moment that the viewport's trail shows


def show_moment(playback: Playback, trial: Trial, tick: int) -> None:
    """Play the trial on the open graph, which may have been mended since, and pause there."""
    if playback.session.scene:
        raise KinetreeError("a trial can't be shown in a scene; open the character's graph by itself")
    if playback.solo:
        playback.set_solo(None)
    if (preview := playback.preview) is None:
        return
    program, run = preview._simulation.program, trial.run
    names = {*run.setting, *(order.name for order in run.orders if order.verb in ("set", "go_to"))}
    rules = [(program.machines.get(order.name), order.value) for order in run.orders if order.verb == "take"]
    if names - program.variables.keys() or any(
        not machine or n not in range(len(machine.rules)) for machine, n in rules
    ):
        raise KinetreeError("the graph no longer has all that this trial used; run the audit again")
    playback.set_playing(False)
    playback.rewind.go_live()
    playback.advance(0)
    for now, _ in enumerate(perform(preview, [run], tick, TICK)):
        playback.time = now * TICK
        if now == max(tick - _TRAIL, 0):
            playback.restarted.emit()
        if now >= tick - _TRAIL:
            playback.stepped.emit(TICK)
    if reel := playback.rewind.reel:
        reel.keep()  # a trial writes to the row itself
    playback.advance(0)
