"""`kinetree audit`: where a graph moves badly, and why."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import graph_core as kt
from app.cli.info import printable
from app.cli.options import SchedulerOption, SetOption, parse_settings
from app.cli.progress import progress_bar
from graph_core.errors import counted

if TYPE_CHECKING:
    from graph_core.audit.auditing import Audit


def _limit(value: float | None) -> float | None:
    if value is not None and not value >= 0:
        raise typer.BadParameter(f"it should be 0 or more, or inf for no limit, not {value:g}")
    return value


def _limit_option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, callback=_limit)


def audit(
    file: Annotated[str, typer.Argument(metavar="GRAPH", help="A graph, a motion file or builtin:NAME.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    scheduler: SchedulerOption = None,
    count: Annotated[int, typer.Option("--settings", metavar="N", help="How many settings to try.")] = 1000,
    seconds: Annotated[float, typer.Option(metavar="S", help="How long to measure each.")] = 3.0,
    settings: SetOption = None,
    max_skate: Annotated[float | None, _limit_option("CM_S", "Over the clips' own; 10 if left out.")] = None,
    max_pop: Annotated[float | None, _limit_option("RATIO", "1.5 if left out.")] = None,
    max_penetration: Annotated[float | None, _limit_option("CM", "Over the clips' own; 2 if left out.")] = None,
    max_speed_error: Annotated[float | None, _limit_option("PERCENT", "5 if left out.")] = None,
    max_turn_error: Annotated[float | None, _limit_option("PERCENT", "10 if left out.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Count notes as findings.")] = False,
) -> None:
    """Sweep the variables and transitions for foot skate, pops, ground penetration and missed speeds.

    The exit status is 1 if there are findings. A variable given with --set is held, and not swept.
    """
    from graph_core.audit import auditing, report
    from graph_core.audit.survey import Limits

    if not 1 <= count <= auditing.MOST_SETTINGS:
        raise typer.BadParameter(f"it should be from 1 to {auditing.MOST_SETTINGS:,}", param_hint="--settings")
    if not 0.1 <= seconds <= auditing.LONGEST_TRIAL:
        raise typer.BadParameter(f"it should be from 0.1 to {auditing.LONGEST_TRIAL:g}", param_hint="--seconds")
    given = (max_skate, max_pop, max_penetration, max_speed_error, max_turn_error)
    limits = Limits(*(usual if limit is None else limit for limit, usual in zip(given, Limits(), strict=True)))
    options = auditing.Options(count, seconds, limits, parse_settings(settings), strict)
    graph = kt.load(file)
    with progress_bar() as progress:
        result = auditing.audit(graph, options, scheduler, progress)

    summary = report.as_json(result)
    print(json.dumps(summary, indent=2) if as_json else "\n".join(map(printable, _lines(result, summary))))
    if result.findings:
        nodes = ", ".join(dict.fromkeys(f'"{finding.node}"' for finding in result.findings))
        sys.stdout.flush()
        raise kt.KinetreeError(printable(f"{file}: failed, with {counted(len(result.findings), 'finding')} at {nodes}"))


def _lines(result: "Audit", summary: dict[str, Any]) -> list[str]:
    from graph_core.audit import report

    swept = ", ".join(f"{name} {low:g} to {high:g}" for name, (low, high) in summary["ranges"].items())
    untried = [each for each in result.transitions if not each.tried]
    skate, depth = summary["skate_cm_s"], summary["penetration_cm"]
    rows = [
        ("", "mean", "worst", "clips' worst"),
        ("foot skate, cm/s", f"{skate['mean']:.1f}", f"{skate['max']:.1f}", f"{skate['sources']['max']:.1f}"),
        ("pop", "", f"{summary['pop']['max']:.2f}", "1.00"),
        ("penetration, cm", "", f"{depth['max']:.1f}", f"{depth['sources']['max']:.1f}"),
    ]
    for name, error in summary["speed_error_percent"].items():
        rows.append((f"{name} missed by, %", f"{error['mean']:.1f}", f"{error['max']:.1f}", ""))
    width = max(len(row[0]) for row in rows)
    tried = f", {len(result.transitions) - len(untried)} of {counted(len(result.transitions), 'transition')}"
    lines = [
        f"{result.name}: {counted(summary['settings'], 'setting')}, {counted(summary['changes'], 'change')}"
        + tried * bool(result.transitions),
        *([f"swept: {swept}"] if swept else []),
        *([f"held: {report.spell(result.held)}"] if result.held else []),
        "",
        *(f"{title:{width}}{mean:>8}{worst:>8}{own:>14}".rstrip() for title, mean, worst, own in rows),
    ]
    if not result.survey.yardstick.build.feet:
        lines.append("No feet were found in this character, so foot skate was not measured.")
    lines += [f'not tried: node "{each.node}": "{each.source}" to "{each.target or "any"}"' for each in untried]
    for finding in (*result.findings, *result.notes):
        joint = f", in {finding.joint}" if finding.joint else ""
        lines += [
            "",
            f"{'note: ' * finding.advice}{report.place(finding)}: {report.headline(finding)}",
            f"  likely cause: {report.cause(finding)}",
            f"  worst of {counted(finding.count, 'trial')}: {report.moment(finding.trial, finding.tick)}{joint}",
        ]
    return lines if result.findings else [*lines, "", "passed"]
