"""The script that a trigger starts."""

from pathlib import Path
from typing import NamedTuple

from graph_core.behaviour.scripts import Script, block_in, companions
from graph_core.document.document import BUILTIN, Document
from graph_core.document.problems import FieldError
from graph_core.errors import KinetreeError
from graph_core.world.scene.entries import Trigger


class Cued(NamedTuple):
    script: Script
    name: str  # of its block, or else of its file
    interrupts: bool  # whether it replaces what is playing; else it waits


def cued_by(trigger: Trigger, document: Document) -> tuple[Cued | None, list[FieldError]]:
    """Raises for one of which nothing could be played. The faults that it returns leave some of it."""
    field = "perform" if trigger.perform else "bml"
    try:
        if file := trigger.perform:
            script = Script.of(file if file.startswith(BUILTIN) else Path(document.locate(file)))._replace(name=file)
        elif trigger.bml:
            script = Script(trigger.bml)
        else:
            return None, []
        block = block_in(script)
    except KinetreeError as error:
        raise FieldError(field, str(error)) from None
    if trigger.bml and (block is None or companions(script)):
        raise FieldError(
            field, 'put an action script, or a block that names files, in a file, and give that as "perform"'
        )
    if block is None:
        return Cued(script, script.name, False), []
    faults = [FieldError(field, fault.message(script.name), unfinished=not fault.fatal) for fault in block.faults]
    if block.refused:
        raise next(fault for fault in faults if not fault.unfinished)
    return Cued(script, block.id, block.composition == "REPLACE"), faults
