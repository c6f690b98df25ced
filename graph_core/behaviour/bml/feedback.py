"""The standard's four feedback messages. Each goes out as an event, whose `feedback` is its XML."""

from collections.abc import Iterable
from xml.etree import ElementTree

from graph_core.behaviour.actor import Actor
from graph_core.behaviour.bml.acts import Act
from graph_core.behaviour.bml.attributes import CORE
from graph_core.behaviour.bml.faults import Fault


def predict(actor: Actor, block: str, start: float, end: float, acts: Iterable[tuple[str, Act]]) -> None:
    """`acts` have the names of their elements. Their times count from the start of the block."""
    root = _message(actor, "predictionFeedback")
    ElementTree.SubElement(root, "bml", id=block, globalStart=_seconds(start), globalEnd=_seconds(end))
    for element, act in acts:
        times = {sync: _seconds(time - start) for sync, time in zip(act.shape.syncs, act.times, strict=True)}
        own = act.behaviour.syncs if act.behaviour else ()
        child = ElementTree.SubElement(root, element, {"id": act.address} | {sync: times[sync] for sync in own})
        if markers := [sync for sync in times if sync not in own]:
            text = ElementTree.SubElement(child, "text")
            for marker in markers:
                ElementTree.SubElement(text, "sync", id=marker, ref=times[marker])
    actor.send("prediction", block, f"from {start:.2f} s to {end:.2f} s", feedback=_text(root))


def block_progress(actor: Actor, name: str, time: float) -> None:
    root = _message(actor, "blockProgress", id=name, globalTime=_seconds(time))
    actor.send("bml", name, time=time, feedback=_text(root))


def sync_progress(actor: Actor, name: str, time: float, start: float) -> None:
    root = _message(actor, "syncPointProgress", id=name, time=_seconds(time - start), globalTime=_seconds(time))
    actor.send("bml", name, time=time, feedback=_text(root))


def warn(actor: Actor, block: str, fault: Fault, file: str) -> None:
    name = f"{block}:{fault.subject}" if fault.subject else block
    root = _message(actor, "warningFeedback", id=name, type=fault.trouble.value)
    root.text = fault.message(file)
    actor.send("warning", fault.trouble.value, root.text, node=name or None, feedback=_text(root))


def _message(actor: Actor, tag: str, **attributes: str) -> ElementTree.Element:
    return ElementTree.Element(tag, {"xmlns": CORE, **attributes, "characterId": actor.name})


def _text(root: ElementTree.Element) -> str:
    return ElementTree.tostring(root, encoding="unicode")


def _seconds(time: float) -> str:
    return f"{round(time, 4) + 0.0:.12g}"
