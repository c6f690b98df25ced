"""What can be added to a graph, or chosen as a pose: types of node, clips, built-in graphs and nodes already there."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from app.editor.clips import asset_of
from app.editor.list_entries import pose_item
from app.editor.nesting import linked_graph
from app.editor.points import starting_fields
from app.editor.session import Session
from graph_core.assets import cached_asset
from graph_core.document.document import BUILTIN, MANNEQUIN, Document, join_address, split_address
from graph_core.document.edits import free_name
from graph_core.document.fields import Kind, Signal, fields_of
from graph_core.document.files import STAGES, builtin_graphs
from graph_core.document.library import node_type_of, node_types
from graph_core.document.wiring import downstream

_STARTS = {"socket": {"asset": "builtin:sword", "offset": [-0.085, -0.028, 0]}}  # a sword in the right fist


class Offer(NamedTuple):
    title: str
    family: str
    help: str
    type: str | None  # None for a node that is there already
    name: str  # the id that the node has, or would like
    fields: dict[str, Any]
    keywords: str = ""  # by which a search finds it too


def offers(document: Document) -> list[Offer]:
    return [*type_offers(document), *clip_offers(document), *_graph_offers()]


def fitting(every: list[Offer], signal: Signal, as_source: bool) -> list[Offer]:
    """Those whose first output can feed an input of that signal, or else those with an input that it can feed."""

    def fits(offer: Offer) -> bool:
        node_type = node_types()[offer.type or ""]
        if as_source:
            return next(iter(node_type.outputs.values())).feeds(signal)
        fields = fields_of(node_type)
        signals = [field.signal for field in fields] + [Signal.POSE for field in fields if pose_item(field)]
        return any(taken and signal.feeds(taken) for taken in signals)

    return list(filter(fits, every))


def type_offers(document: Document) -> Iterator[Offer]:
    for name, node_type in node_types().items():
        needs = [field.name for field in fields_of(node_type) if field.kind is Kind.ASSET and field.required]
        fields = dict.fromkeys(needs, document.at(("character",)))
        fields |= _STARTS.get(name, {})
        yield Offer(node_type.title(), node_type.family, node_type.help(), name, name, fields)


def clip_offers(document: Document) -> Iterator[Offer]:
    """Every clip of every asset. A graph with no asset is offered the mannequin's."""
    assets = {name: asset_of(document, name) for name in document.section("assets")}
    for name, asset in (assets or {MANNEQUIN: cached_asset(MANNEQUIN)}).items():
        clips, owner = list(asset.clips) if asset else [], name.removeprefix(BUILTIN)
        for clip in clips:
            fields = {"asset": name, "clip": clip} if len(clips) > 1 else {"asset": name}
            node = (clip if len(clips) > 1 else name).replace("/", "_")
            title = f"{clip}  (clip)" if clip == name else f"{clip}  (clip of {owner})"
            help = f'Play the clip "{clip}" of "{owner}".'
            yield Offer(title, node_types()["clip"].family, help, "clip", node, fields)


def pose_offers(document: Document, scope: str, consumer: str = "") -> list[Offer]:
    """The pose nodes of a scope that can feed the node `consumer` without a cycle, then the clips."""
    nodes = document.section(*document.body_path(scope), "nodes")
    fed = downstream(nodes, split_address(consumer)[1])
    present = [
        Offer(node, node_type.family, f'The {node_type.title()} node "{node}" of this graph.', None, node, {})
        for node, raw in nodes.items()
        if node not in fed and (node_type := node_type_of(raw)) and Signal.POSE in node_type.outputs.values()
    ]
    return [*present, *clip_offers(document)]


def take(session: Session, offer: Offer, scope: str) -> str:
    """Within an edit: add the node, unless it is there already, and return its address."""
    if offer.type is None:
        return join_address(scope, offer.name)
    document, fields = session.document, starting_fields(session, offer.type) | offer.fields
    address = join_address(scope, free_name(offer.name, document.section(*document.body_path(scope), "nodes")))
    if fields.get("asset") == MANNEQUIN:
        fields["asset"] = session.graph.add_asset(MANNEQUIN)
    if "file" in fields:
        adopt_character(session, fields["file"])
    return session.graph.add_node(offer.type, address, **fields)


def adopt_character(session: Session, file: str) -> None:
    """Within an edit: a graph with no asset takes the character of the first graph that it links."""
    if not session.document.section("assets"):
        inner = linked_graph(session.document, file)
        name = inner.at(("character",))
        if isinstance(name, str) and name in inner.section("assets"):
            session.graph._add_asset(None, name, inner.at(("assets", name)))


def _graph_offers() -> Iterator[Offer]:
    for file in builtin_graphs():
        name, family = file.removeprefix(STAGES).removeprefix(BUILTIN), node_types()["subgraph"].family
        title = f"{name}  ({'stage of the humanoid' if file.startswith(STAGES) else 'built-in graph'})"
        yield Offer(title, family, f"Play {file} as a sub-graph.", "subgraph", name, {"file": file})
