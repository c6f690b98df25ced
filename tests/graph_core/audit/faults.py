"""Small graphs of the mannequin's clips, into which a test puts one fault."""

import graph_core as kt
from graph_core.audit.auditing import Options, audit


def mannequin(**clips):
    """Each keyword is a clip node, with its fields."""
    graph = kt.Graph()
    graph.add_asset("builtin:mannequin", "mannequin")
    for node, fields in clips.items():
        graph.add_node("clip", node, **{"asset": "mannequin", "clip": node} | fields)
        graph.connect(node)
    return graph


def gaits(walk=None, jog=None, top=3, **blend):
    graph = mannequin(walk=walk or {}, jog=jog or {})
    graph.add_variable("speed", default=1.3, min=1.3, max=top, rate=1)
    points = [{"at": 1.3, "pose": {"node": "walk"}}, {"at": 3, "pose": {"node": "jog"}}]
    fields = {"value": {"var": "speed"}, "points": points, "sync": "markers", "measure": "forward"} | blend
    graph.connect(graph.add_node("blend_1d", "gait", **fields))
    return graph


def machine(states, transitions):
    graph = mannequin(**{name: {} for name in states})
    listed = [{"name": name, "pose": {"node": name}} for name in states]
    graph.connect(graph.add_node("state_machine", "states", states=listed, transitions=transitions))
    return graph


def quick(graph, settings=16, **options):
    return audit(graph, Options(settings, **{"seconds": 1.5} | options), threads=1)


def causes(findings):
    return {(each.measure, each.cause, each.node) for each in findings}
