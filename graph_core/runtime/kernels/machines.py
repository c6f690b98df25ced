"""State machines, which also run transitions, one-shots, slots and selectors.

At most two slots are live: the one that is shown, and the one that is fading out. A machine takes at most one
transition a tick, so a ring of true conditions can't hang it.
"""

from graph_core.runtime.kernels.events import send
from graph_core.runtime.kernels.flows import add_flow
from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clamp,
    clip_at,
    edge_at,
    index_at,
    integer_at,
    machine_at,
    machine_state_at,
    mark_at,
    op_of,
    read,
    rule_at,
    run_of,
    slot_at,
    visit_of,
)
from graph_core.runtime.kernels.restart import Reach, match, restart
from graph_core.runtime.kernels.values import chance, evaluate
from graph_core.runtime.kernels.variables import perform
from graph_core.runtime.records import CUT, INSTANT, NONE, Ease, Gate, Machine, MachineState, Op, Rule, Visit

_NEVER = 1e30


@part
def weigh_machine(t: Tick, op: Op, visit: Visit) -> None:
    machine = machine_at(t, op.data)
    state = machine_state_at(t, machine.state)
    if not state.started or (machine.snaps and state.stamp < run_of(t).last):
        _start(t, machine, state)
    state.stamp = body_of(t).tick

    dt = abs(visit.dt)
    shown_dt, changed = dt, False
    if run_of(t).dt > 0:
        number, wait = _choose_rule(t, machine, state, dt)
        if number != NONE:
            _take(t, op, visit, machine, state, number, wait / dt if dt > 0 else 0.0)
        elif state.shown != state.state:
            wait = _leave_bridge(t, op, visit, machine, state, dt)
        changed = wait <= dt + INSTANT
        if changed:
            shown_dt = clamp(dt - wait, 0.0, dt)
        state.elapsed += shown_dt

    weight = _shown_weight(t, machine, state)
    synced = state.rule != NONE and rule_at(t, machine.rules, state.rule).synced != 0 and op.group != NONE
    faded = state.elapsed >= state.duration - INSTANT
    leaving = state.fading
    # A synced source stays for one tick even with no fade, to hand its phase over.
    if (faded or state.start_weight >= 1) and not (changed and synced):
        state.fading = NONE
    if faded and state.fading == NONE and state.shown == state.state:
        _finish(t, machine, state, 1 - (state.elapsed - state.duration) / dt if dt > 0 else 0.0)

    shown = add_flow(t, op, visit, state.shown, weight)
    shown.keep = 1
    visit.advance, visit.mask = shown_dt, machine.mask
    visit.alert = state.rule != NONE or slot_at(t, machine.slots, state.shown).alert != 0
    # What plays once is kept to its very end, however faint, so that its last events are sent.
    once = leaving != NONE and slot_at(t, machine.slots, leaving).once != 0
    if state.fading != NONE or once:
        fading = add_flow(t, op, visit, leaving, 1 - weight)
        fading.keep = once
        if synced:
            shown.group, fading.group, fading.keep = op.group, op.group, 1


@part
def time_machine(t: Tick, op: Op, visit: Visit) -> None:
    """Once the clocks have moved, note how far the shown slot has come, by its heaviest clip."""
    machine = machine_at(t, op.data)
    state = machine_state_at(t, machine.state)
    own = visit_of(t, slot_at(t, machine.slots, state.shown).own)
    lead = own.lead if own.serial == run_of(t).serial and own.live else NONE
    state.lead, state.timed = lead, 1
    if lead == NONE:
        state.period = 1.0
        state.cycles += visit.advance
        state.progress = min(state.cycles, 1.0)
    else:
        clip, playing = clip_at(t, op_of(t, lead).data), visit_of(t, lead)
        backwards = playing.speed * playing.dt < 0 if playing.dt != 0 else playing.speed < 0
        state.phase = clamp(playing.time / clip.duration, 0.0, 1.0) if clip.duration > 0 else 1.0
        state.progress = 1 - state.phase if backwards and clip.duration > 0 else state.phase
        if clip.loop and clip.duration > 0:
            state.cycles += abs(playing.advance) / clip.duration
        else:
            state.cycles = state.progress
        rate = abs(playing.advance) / visit.advance if visit.advance > INSTANT else 0.0
        rate = rate if rate > 0 and (clip.loop or state.progress < 1) else abs(playing.speed)
        state.period = clip.duration / rate if rate > 1e-12 else _NEVER
    state.time_left = (1 - state.progress) * state.period
    if state.shown != state.state:
        state.transition, state.progress = state.progress, 0.0
    else:
        faded = clamp(state.elapsed / state.duration, 0.0, 1.0) if state.duration > 0 else 1.0
        state.transition = state.bridged + (1 - state.bridged) * faded
    if machine.leads:
        visit.lead = lead


@inline
def _start(t: Tick, machine: Machine, state: MachineState) -> None:
    if machine.draws_start:
        first = _draw(t, machine, state)
    else:
        first = int(clamp(read(t, machine.start), 0.0, machine.state_count - 1.0))
    if not state.started or first != state.state or state.shown != first:
        _show(state, first, NONE, 0.0, 0.0)
        _enter(t, machine, state, first, 0.0)
    state.started, state.fading, state.rule, state.queued = 1, NONE, NONE, 0


@inline
def _choose_rule(t: Tick, machine: Machine, state: MachineState, dt: float) -> tuple[int, float]:
    """The rule to take, and how long into this tick."""
    locked = state.rule != NONE and not rule_at(t, machine.rules, state.rule).interruptible
    if state.goal == state.state and not state.ordered:
        state.goal = NONE
    slot, held = slot_at(t, machine.slots, state.state), False
    for place in range(slot.rule_count):
        number = integer_at(t, slot.rules, place).value
        rule = rule_at(t, machine.rules, number)
        # On the way to a goal, only an any-state rule can turn the machine aside.
        if state.goal != NONE and rule.source != NONE:
            continue
        stays = rule.target == state.state and not rule.reenters
        if (stays and rule.gate != Gate.OPEN) or (held and rule.source == NONE and rule.interruptible):
            continue
        evaluate(t, rule.code, rule.code_count)
        holds = read(t, rule.condition) != 0
        if stays:
            # It would at once undo any later any-state rule, and the two would take turns on every tick.
            held |= holds
            continue
        if rule.queues:
            state.queued += holds
            holds = state.queued > 0
        if holds and not locked:
            wait = _wait(t, state, rule)
            if wait <= dt + INSTANT:
                state.goal, state.ordered = NONE, 0
                state.queued = state.queued - 1 if rule.queues else 0
                return number, wait
            if rule.queues:
                break
    if state.goal != NONE and not locked and (state.ordered or state.rule == NONE):
        number = index_at(t, machine.route, state.state).value
        if number == NONE:
            state.goal, state.ordered = NONE, 0
        else:
            wait = _wait(t, state, rule_at(t, machine.rules, number))
            if wait <= dt + INSTANT:
                state.ordered = 0
                return number, wait
    return NONE, _NEVER


@part
def _wait(t: Tick, state: MachineState, rule: Rule) -> float:
    """Seconds until the rule's gate opens."""
    arriving = state.shown != state.state
    if rule.gate == Gate.OPEN or (rule.gate == Gate.MARKS and (arriving or state.fading != NONE)):
        return 0.0
    if arriving or not state.timed:
        return _NEVER
    if rule.gate == Gate.EXIT_TIME:
        return max(rule.exit_time - state.cycles, 0.0) * state.period
    if rule.gate == Gate.ENDED:
        return 0.0 if state.cycles >= 1 - INSTANT else _NEVER
    if rule.gate == Gate.ENDING:
        return _until_ending(state, rule)
    wait = _NEVER
    for index in range(rule.mark_count):
        mark = mark_at(t, rule.marks, index)
        if mark.lead == state.lead:
            duration = clip_at(t, op_of(t, mark.op).data).duration
            wait = min(wait, (mark.time / duration - state.phase + 1e-9) % 1.0 * state.period)
    return wait if wait < _NEVER and state.period < _NEVER else 0.0


@inline
def _ending_fade(state: MachineState, rule: Rule) -> float:
    """A clip too short for two fades gives half of itself to each. A still pose has no length to run out of."""
    return min(rule.duration, state.period / 2) if state.period > 0 else rule.duration


@inline
def _until_ending(state: MachineState, rule: Rule) -> float:
    return max((1 - state.cycles) * state.period - _ending_fade(state, rule), 0.0)


@part
def _take(t: Tick, op: Op, visit: Visit, machine: Machine, state: MachineState, number: int, when: float) -> None:
    rule, source = rule_at(t, machine.rules, number), state.state
    target = rule.target if rule.target != NONE else _draw(t, machine, state)
    # Turning back half-way enters the opposite clip where it shows the same pose.
    progress = 0.0
    if rule.bridge != NONE and state.rule != NONE:
        progress = 1 - state.transition if rule_at(t, machine.rules, state.rule).source == target else 0.0
    weight = _shown_weight(t, machine, state)
    _finish(t, machine, state, when)
    state.bridged = 0.0

    slot = slot_at(t, machine.slots, source)
    send(t, rule.done if rule.gate == Gate.ENDED else NONE, when)
    send(t, slot.left, when)
    perform(t, slot.on_leave, slot.leave_count)
    duration = _ending_fade(state, rule) if rule.gate == Gate.ENDING else rule.duration
    shown = rule.bridge if rule.bridge != NONE else target
    _switch(t, op, visit, state, rule, shown, duration, weight, progress, when)
    _enter(t, machine, state, target, when)
    state.rule = number


@inline
def _leave_bridge(t: Tick, op: Op, visit: Visit, machine: Machine, state: MachineState, dt: float) -> float:
    """Fade from a transition clip into its state, once it is time to. Returns how long that is from now."""
    rule = rule_at(t, machine.rules, state.rule)
    wait = _until_ending(state, rule) if state.timed else _NEVER
    if wait <= dt + INSTANT:
        lead, early = state.lead, max((1 - state.cycles) * state.period - wait, 0.0)
        weight = _shown_weight(t, machine, state)
        when = wait / dt if dt > 0 else 0.0
        state.bridged = 1 - early / state.period if state.period > 0 else 0.0
        moved = _switch(t, op, visit, state, rule, state.state, _ending_fade(state, rule), weight, 0.0, when)
        match(t, moved, rule.matches, rule.match_count, lead, early)
    return wait


@part
def _switch(
    t: Tick,
    op: Op,
    visit: Visit,
    state: MachineState,
    rule: Rule,
    slot_number: int,
    duration: float,
    weight: float,
    progress: float,
    when: float,
) -> int:
    """Start to fade a slot in, over the one shown at `weight`. Returns the clips that were rewound for it."""
    slot = slot_at(t, machine_at(t, op.data).slots, slot_number)
    again, back = slot_number == state.shown, slot_number == state.fading
    interrupts = state.fading != NONE and not _same_pose(t, op, state.shown, state.fading)
    at_once = rule.inertial or duration == 0
    if again or interrupts or (at_once and not _same_pose(t, op, state.shown, slot_number)):
        visit.request = max(duration, CUT)
    reach = Reach.ONE_OFFS if back or slot.once else Reach.SILENT
    reach = Reach.ALL if again else Reach.NOTHING if slot.resumes else reach
    # A synced fade moves both sides together, so neither starts late.
    phase, late = (state.phase, 0.0) if rule.synced and slot_number != rule.bridge else (progress, min(when, 1.0))
    moved = restart(t, slot.own, reach.value, phase, progress, 0.0, late)
    if again or rule.inertial:
        _show(state, slot_number, state.shown if rule.synced and not again else NONE, duration, 1.0)
    else:
        # It takes over the share of what is dropped, so that the weight of what stays doesn't jump.
        _show(state, slot_number, state.shown, duration, 1 - weight)
    state.cycles = progress
    return moved


@inline
def _show(state: MachineState, slot: int, fading: int, duration: float, start_weight: float) -> None:
    state.shown, state.fading, state.duration, state.start_weight = slot, fading, duration, start_weight
    state.elapsed, state.cycles, state.timed, state.lead = 0.0, 0.0, 0, NONE


@part
def _enter(t: Tick, machine: Machine, state: MachineState, number: int, when: float) -> None:
    slot = slot_at(t, machine.slots, number)
    state.state, state.index, state.progress = number, number, 0.0
    send(t, slot.entered, when)
    perform(t, slot.on_enter, slot.enter_count)


@part
def _finish(t: Tick, machine: Machine, state: MachineState, when: float) -> None:
    if state.rule != NONE:
        rule = rule_at(t, machine.rules, state.rule)
        send(t, NONE if rule.gate == Gate.ENDED else rule.done, when)
        state.rule = NONE


@inline
def _same_pose(t: Tick, op: Op, slot: int, other: int) -> bool:
    return edge_at(t, op.edges, slot).child == edge_at(t, op.edges, other).child


@part
def _shown_weight(t: Tick, machine: Machine, state: MachineState) -> float:
    if state.fading == NONE or state.rule == NONE or state.elapsed >= state.duration - INSTANT:
        return 1.0
    s, ease = state.elapsed / state.duration, rule_at(t, machine.rules, state.rule).ease
    if ease == Ease.SMOOTH:
        s = s * s * (3 - 2 * s)
    elif ease == Ease.EASE_IN:
        s = s * s
    elif ease == Ease.EASE_OUT:
        s = s * (2 - s)
    return state.start_weight + (1 - state.start_weight) * s


@part
def _draw(t: Tick, machine: Machine, state: MachineState) -> int:
    barred = state.state if state.draws > 0 and not machine.repeats else NONE
    total = 0.0
    for number in range(machine.state_count):
        total += slot_at(t, machine.slots, number).chance * (number != barred)
    left = total * chance(body_of(t).seed, machine.salt, state.draws)
    state.draws += 1
    for number in range(machine.state_count):
        left -= slot_at(t, machine.slots, number).chance * (number != barred)
        if left < 0:
            return number
    return state.state
