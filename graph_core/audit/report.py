"""An audit as JSON, and its findings in words."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import numpy as np

from graph_core.audit.auditing import Audit
from graph_core.audit.findings import Finding
from graph_core.audit.gauging import Trial
from graph_core.audit.sources import TICK
from graph_core.audit.survey import TITLES, UNITS
from graph_core.document.problems import field_label
from graph_core.jobs.orders import Order, Value
from graph_core.motion.arrays import Floats


def as_json(audit: Audit) -> dict[str, Any]:
    survey = audit.survey
    readings, yardstick, limits = survey.readings, survey.yardstick, survey.limits
    played = np.asarray(survey.figures.heard.any(axis=0))
    return {
        "format": "kinetree.audit",
        "version": 1,
        "graph": audit.name,
        "passed": not audit.findings,
        "settings": len(survey.steady),
        "changes": len(survey.trials) - len(survey.steady),
        "ranges": {axis.name: [_number(axis.low), _number(axis.high)] for axis in survey.axes},
        "held": dict(audit.held),
        "limits": {name: _number(limit) for name, limit in limits._asdict().items()},
        "skate_cm_s": _spread(readings["skate"].values) | {"sources": _spread(yardstick.skate[played])},
        "pop": {"max": _spread(readings["pop"].values)["max"], "sources": {"max": 1.0}},
        "penetration_cm": {
            "max": _spread(readings["penetration"].values)["max"],
            "sources": {"max": _spread(yardstick.depth[played])["max"]},
        },
        "speed_error_percent": {
            demand.variable: _spread(demand.error)
            | {
                "component": demand.component,
                "max_among_examples": _spread(demand.error[demand.inside])["max"],
                "asked": _number(demand.asked[np.nanargmax(demand.error)]),
                "delivered": _number(demand.delivered[np.nanargmax(demand.error)]),
            }
            for demand in survey.demands
        },
        "sources": {
            node: {
                "skate_cm_s": _number(yardstick.skate[clip]),
                "penetration_cm": _number(yardstick.depth[clip]),
                "speed_m_s": _number(np.hypot(*yardstick.velocity[clip, :2])),
                "turn_deg_s": _number(yardstick.velocity[clip, 2]),
                "played": bool(played[clip]),
            }
            for clip, node in sorted(enumerate(yardstick.nodes), key=lambda pair: pair[1])
        },
        "transitions": [
            {"node": each.node, "from": each.source, "to": each.target, "tried": each.tried}
            for each in audit.transitions
        ],
        "findings": [_finding(each) for each in audit.findings],
        "notes": [_finding(each) for each in audit.notes],
    }


def figure(value: float, measure: str) -> str:
    return f"{value:.{2 if measure == 'pop' else 1}f}{UNITS[measure]}"


def headline(finding: Finding) -> str:
    """Such as `foot skate 120.4 cm/s (clips 43.0, limit 53.0)`."""
    own = f"clips {finding.source:.1f}, " if finding.measure in ("skate", "penetration") else ""
    return f"{TITLES[finding.measure]} {figure(finding.value, finding.measure)} ({own}limit {finding.limit:.1f})"


def cause(finding: Finding) -> str:
    mended = finding.mended
    tried = "" if mended is None else f". {finding.trying[0].upper()}{finding.trying[1:]}: "
    return finding.text + tried + ("" if mended is None else figure(mended, finding.measure))


def place(finding: Finding) -> str:
    return ": ".join(filter(None, [f'node "{finding.node}"', field_label(finding.field)]))


def moment(trial: Trial, tick: int) -> str:
    """How to see it: the setting, what was ordered, and the time."""
    steps = [spell(trial.run.setting)]
    for (at, verb), orders in groupby(trial.run.orders, lambda order: (order.tick, order.verb)):
        steps += [f"at {at * TICK:.2f} s {verb} {' '.join(map(_order, orders))}"] * (at <= tick)
    return "; ".join([*filter(None, steps), f"seen at {tick * TICK:.2f} s"])


def spell(setting: Mapping[str, Value]) -> str:
    return " ".join(f"{name}={_value(value)}" for name, value in setting.items())


def _order(order: Order) -> str:
    if order.verb == "take":
        return f"transition {order.value} of {order.name}"
    return order.name if order.verb == "play" else f"{order.name}={_value(order.value)}"


def _value(value: Value) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_value, value))
    return str(value).lower() if isinstance(value, bool) else f"{value:g}"


def _finding(finding: Finding) -> dict[str, Any]:
    run = finding.trial.run
    return {
        "measure": finding.measure,
        "cause": finding.cause,
        "node": finding.node,
        "field": field_label(finding.field) or None,
        "message": f"{place(finding)}: {headline(finding)}: {cause(finding)}",
        "value": _number(finding.value),
        "sources": _number(finding.source),
        "limit": _number(finding.limit),
        "mended": None if finding.mended is None else _number(finding.mended),
        "trials": finding.count,
        "setting": dict(run.setting),
        "seed": run.seed,
        "orders": [
            {"time": _number(order.tick * TICK), "verb": order.verb, "name": order.name}
            | ({} if order.verb == "play" else {"value": order.value})
            | ({} if order.rate is None else {"rate": order.rate})
            for order in run.orders
        ],
        "time": _number(finding.tick * TICK),
        "joint": finding.joint,
    }


def _spread(values: Floats) -> dict[str, Any]:
    """Where nothing could be measured, as for the feet of a thing that has none, both are 0."""
    known = values[~np.isnan(values)]
    return {"mean": _number(known.mean() if len(known) else 0), "max": _number(known.max(initial=0))}


def _number(value: float) -> float | None:
    return round(float(value), 3) + 0.0 if np.isfinite(value) else None
