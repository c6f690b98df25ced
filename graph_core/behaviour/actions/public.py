"""What programs call. Each loads the language only when it is used."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from graph_core.errors import KinetreeError


def plan_script(script: str | bytes | Path, objects: Mapping[str, Any] | None = None) -> str:
    """An action script's plan, as XML that can be edited and performed. A faulty script raises.

    `script` is as for `perform`. Given a world's `objects`, it is checked against those too.
    """
    from graph_core.behaviour.actions.plan_files import plan_xml
    from graph_core.behaviour.actions.reading import read_plan
    from graph_core.behaviour.scripts import Script

    read = Script.of(script)
    return plan_xml(read_plan(read.source, _checked(objects), read.name))


def derive_script(
    events: str | os.PathLike[str], objects: Mapping[str, Any] | None = None, trajectories: bool = True
) -> str:
    """An action script from a file of interaction events. What was left out is told in comments at its top.

    Given a world's `objects`, what is set on one of them is placed relative to that.
    """
    from graph_core.behaviour.actions.deriving.script import derive
    from graph_core.behaviour.actions.event_files import read_recording

    if not isinstance(events, str | os.PathLike):
        raise KinetreeError(f"derive_script takes the path of a file of events, not {events!r:.80}")
    return derive(read_recording(Path(events)), _checked(objects), trajectories).text


def _checked(objects: Any) -> Mapping[str, Any] | None:
    if objects is None or (isinstance(objects, Mapping) and all(hasattr(each, "joint") for each in objects.values())):
        return objects
    raise KinetreeError(f"expected a world's objects, as in world.objects, not {objects!r:.80}")
