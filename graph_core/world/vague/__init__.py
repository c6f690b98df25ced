"""Vague locations and fuzzy rules. The language is described in docs/rules.md.

Nothing here knows of scenes or memory. It is handed `Things`, and the agent as one `Thing`. Ground points are (x, z).

    scene = Things([Thing(1, "table", centre=(0, 4), heading=0, width=2, depth=1, tags=("exhibit",), height=0.8)])
    mine = scene.copy(known=False)        # one for each agent: shares the names, owns the arrays
    mine.known[rows] = True               # rows are in the order given; also .centres .headings .sizes .heights
    me = Thing(7, "guide", centre=(4, 3), heading=90, kind=Kind.CHARACTER, height=1.6)

    rules = parse_rules(text)             # cached; raises RuleError, with .line .column .start .end .cause
    rules = parse_sound_rules(text)       # never raises: bad rules are left out, and listed in rules.errors
    missing_names(rules, names_and_tags)  # a RuleError for each name that is not among them; for any parsed text
    result = evaluate(rules, mine, me, Settings(bounded=True, usable=True, dead_ahead=True))
    result.truths                         # a float for each of rules.rules (.label .effector .line .start .end)
    result.firings[0].things              # {"exhibit": id, "nearest": id}
    result.orders.get("move_to")          # None, or an Order: .target .height .centroid .peak .rule
    result.grid("move_to"), result.grid(2)       # a heatmap of an effector, or of a rule by its index
    result.membership("move_to", points)         # its values at (n, 2) points, for hovering

    membership(parse_place("very near table"), points, mine, me)   # (n,), unbounded; no agent refuses *me and nearest
    place_grid(parse_place("behind table"), mine, me)              # Grid: .values .origin .cell .window .centroid
    truth(parse_condition("guard near *me"), mine, me)             # 0 to 1

    spans(text)                           # for highlighting: .start .end .role, of any text, however wrong
    completions(text, cursor, names_and_tags, "rules")             # .start .end .words; or "place", "condition"

Parsing never starts numba; the first evaluation does.
"""

from graph_core.world.vague.editing import Completions, Span, completions, missing_names, spans
from graph_core.world.vague.inference import Evaluation, Firing, Order, Settings, evaluate, truth
from graph_core.world.vague.parsing import parse_condition, parse_place, parse_rules, parse_sound_rules
from graph_core.world.vague.places import membership, place_grid
from graph_core.world.vague.sampling import Grid
from graph_core.world.vague.syntax import Phrase, Rule, Rules
from graph_core.world.vague.things import Kind, Thing, Things
from graph_core.world.vague.words import EFFECTORS, RuleError

__all__ = [
    "EFFECTORS",
    "Completions",
    "Evaluation",
    "Firing",
    "Grid",
    "Kind",
    "Order",
    "Phrase",
    "Rule",
    "RuleError",
    "Rules",
    "Settings",
    "Span",
    "Thing",
    "Things",
    "completions",
    "evaluate",
    "membership",
    "missing_names",
    "parse_condition",
    "parse_place",
    "parse_rules",
    "parse_sound_rules",
    "place_grid",
    "spans",
    "truth",
]
