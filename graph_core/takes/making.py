"""Making a graph from takes, with an account of what became of each."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from graph_core.api.graph import Graph
from graph_core.document.history import History
from graph_core.errors import KinetreeError
from graph_core.motion.analysis.verdict import Kind
from graph_core.motion.asset import UpAxis
from graph_core.motion.retarget.rig import rig_of
from graph_core.takes import gathering
from graph_core.takes.choosing import choose
from graph_core.takes.examples import Example, Player
from graph_core.takes.filling import fill
from graph_core.takes.gathering import File, Gathered, Progress, Source, Take
from graph_core.takes.wiring import wire

_READ, _CHOSEN = 0.6, 0.8  # shares of the work
_UNITS = {"speed": "m/s", "turn": "degrees/s", "strafe": "m/s"}


@dataclass(frozen=True)
class Outcome:
    """What became of one clip, or of a file that gave none."""

    file: str
    clip: str | None  # None for a file with one clip or none
    kind: Kind | None  # None if nothing was analysed
    nodes: tuple[str, ...]  # the ids of those that play it; none if it was left out
    account: str  # what was done with it, or why nothing was

    def __str__(self) -> str:
        return self.file + ("" if self.clip is None else f', clip "{self.clip}"') + f": {self.account}"


@dataclass(frozen=True)
class Made:
    graph: Graph | None  # None if no take gave a forward gait. It is unsaved, and compiled already
    character: str | None  # the file that gives the skeleton and the mesh
    outcomes: tuple[Outcome, ...]
    notes: tuple[str, ...]  # sentences on what the takes lack, and what was done about that


def make_graph(
    takes: Sequence[File],
    character: File | None = None,
    *,
    scale: float | None = None,
    up: UpAxis | None = None,
    leave_out: Collection[tuple[str, str | None]] = (),
    strict: bool = True,
    progress: Progress | None = None,
) -> Made:
    """A graph with `speed`, `turn` and `strafe` from motion files and folders of them. It may run on any thread.

    `scale` and `up` are for all the takes, and `leave_out` holds the `file` and `clip` of outcomes. `progress` is
    called with a share from 0 to 1 and what is being done, and may raise to give up. A file that was named and can't
    be read raises if `strict`, and is left out if not. Files and analyses are remembered, so a second call with other
    choices is quick.
    """
    tell = progress or (lambda share, doing: None)
    model = None if character is None else _read_character(character)
    gathered = gathering.gather(takes, scale, up, strict, lambda share, doing: tell(_READ * share, doing))
    reasons = {take: "as asked" for take in gathered.takes if _key(take) in leave_out}
    model = model or gathering.choose_character(
        Gathered(gathered.sources, [take for take in gathered.takes if take not in reasons], {})
    )
    if model is None:
        return Made(None, None, _outcomes(gathered, None, [], reasons), ())
    useful = [take for take in gathered.takes if take not in reasons and take.analysis.best]
    for done, take in enumerate(useful):
        tell(_READ + (_CHOSEN - _READ) * done / len(useful), f"Fitting {take.name}")
        if fault := gathering.misfit(take, model):
            reasons[take] = fault

    tell(_CHOSEN, "Choosing examples")
    player = Player(model)
    choice = choose([take for take in useful if take not in reasons], player)
    reasons = choice.reasons | reasons
    if not choice.forward:
        return Made(None, model.file, _outcomes(gathered, model, [], reasons), ())
    space = fill(choice, player)
    notes = list(space.notes)
    if choice.idle is None:
        notes.append(f"No take stands still, so it stands in the mean of {choice.forward[0].take.name}'s two steps.")
    if lacking := [kind for kind, found in (("start", choice.starts), ("stop", choice.stops)) if not found]:
        notes.append(f"No take gives a {' or a '.join(lacking)}, so it fades instead.")
    document, played = wire(choice, space, player, Path.cwd().resolve())
    for source in {each.asset: each for each in (model, *(each.take.source for each in played))}.values():
        notes += [f"{source.file} would have legs over 10 m long, so it is taken to be in centimetres."] * source.shrunk
        notes += source.asset.warnings

    tell((1 + _CHOSEN) / 2, "Preparing the clips")
    graph = Graph()
    graph._history = History(document)
    graph._runnable()
    tell(1.0, "Done")
    return Made(graph, model.file, _outcomes(gathered, model, played, reasons), tuple(notes))


def ranges_of(graph: Graph) -> list[str]:
    """A line on each variable of a graph that was made here."""
    return [
        f"{name}: {round(each['min'], 2):g} to {round(each['max'], 2):g} {_UNITS[name]}"
        for name, each in graph.to_dict()["variables"].items()
    ]


def _read_character(file: File) -> Source:
    source = gathering.read_source(file)
    if not rig_of(source.asset).anatomy.legs:
        raise KinetreeError(f"{os.fspath(file)}: it can't be the character, as no legs were found in its skeleton")
    return source


def _key(take: Take) -> tuple[str, str | None]:
    return take.source.file, take.clip.name if len(take.source.asset.clips) > 1 else None


def _outcomes(
    gathered: Gathered, model: Source | None, played: list[Example], reasons: dict[Take, str]
) -> tuple[Outcome, ...]:
    outcomes = []
    for take in gathered.takes:
        uses, kind = [each for each in played if each.take is take], take.analysis.kind
        account = _uses(uses) if uses else f"left out: {reasons.get(take) or _lack(take)}"
        outcomes.append(Outcome(*_key(take), kind, tuple(each.name for each in uses), account))
    for source in (source for source in gathered.sources if not source.asset.clips):
        is_model = model is not None and source.asset is model.asset
        account = "the character; it holds no motion" if is_model else "left out: it holds no motion"
        outcomes.append(Outcome(source.file, None, None, (), account))
    outcomes += [Outcome(file, None, None, (), f"left out: {fault}") for file, fault in gathered.unread.items()]
    return tuple(outcomes)


def _lack(take: Take) -> str:
    analysis = take.analysis
    if analysis.kind is Kind.TURN and not analysis.turn:
        return "it turns, but no stride of the turn closes well enough to repeat"
    if analysis.kind is Kind.OTHER:
        return f"no gait, turn, start or stop was found: {analysis.remark}"
    return f"it is {'an' if analysis.kind is Kind.IDLE else 'a'} {analysis.kind}, of no use without a forward gait"


def _uses(examples: list[Example]) -> str:
    """For each stretch: where it was cut and how it goes, then the nodes that play it."""
    parts = []
    for stretch in dict.fromkeys(each.stretch for each in examples):
        own = [each for each in examples if each.stretch is stretch]
        uses = [
            f"{verb} {', '.join(names)}"
            for verb, names in (
                ("plays as", [each.name for each in own if not each.mirror and each.is_as_taken]),
                ("mirrored as", [each.name for each in own if each.mirror]),
                ("warped into", [each.name for each in own if not each.mirror and not each.is_as_taken]),
            )
            if names
        ]
        parts.append("; ".join([_cut(own[0]), *uses]))
    return ". Also ".join(parts)


def _cut(example: Example) -> str:
    stretch, rates = example.stretch, example.measured
    text = f"cut from {stretch.start:.2f} to {stretch.end:.2f} s"
    if stretch.markers:
        text += f", {rates.speed:.2f} m/s" + f", turning {abs(rates.turn):.0f} degrees/s" * (abs(rates.turn) >= 1)
    return text
