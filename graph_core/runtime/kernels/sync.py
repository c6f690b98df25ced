"""Sync groups: clips that share one place in their cycles, as a segment and a fraction of it.

Under phase sync a cycle is one segment. Under marker sync its markers bound the segments.
"""

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clip_at,
    clock_at,
    group_state_at,
    integer_at,
    member_at,
    number_at,
    op_of,
    plan_of,
    run_of,
    tally_of,
    visit_of,
)
from graph_core.runtime.records import NONE, Clip, GroupState, Member, Op, Tally, Visit

_MEMBER_WORDS = Member.words()


@inline
def join_group(t: Tick, index: int, op: Op, clip: Clip, visit: Visit) -> None:
    """Put a playing clip in the group that its name or its heaviest path gives it, if it can sync."""
    group = op.group if op.pinned else visit.group
    visit.member = NONE
    for number in range(clip.member_count):
        if member_at(t, clip.members, number).group == group:
            visit.member = clip.members + number * _MEMBER_WORDS
    if visit.member == NONE:
        return
    tally, serial = tally_of(t, group), run_of(t).serial
    if tally.serial != serial:
        tally.serial, tally.first, tally.leader, tally.moved = serial, NONE, index, 0
    else:
        follows = _clip_of(t, tally.leader).follower
        if clip.follower < follows or (clip.follower == follows and visit.gain > visit_of(t, tally.leader).gain):
            tally.leader = index
    visit.next_member, tally.first = tally.first, index


@inline
def follow_group(t: Tick, index: int, clip: Clip, visit: Visit) -> tuple[float, float, bool, bool]:
    """A member's time before this tick and its advance; whether the group is fresh, and whether this clip leads it."""
    member = member_at(t, visit.member)
    tally = tally_of(t, member.group)
    state = group_state_at(t, integer_at(t, plan_of(t).groups, member.group).value)
    if not tally.moved:
        _move_group(t, tally, state)
    loops, start = _time_at(t, member, tally.segment, tally.fraction)
    later_loops, end = _time_at(t, member, state.segment, state.fraction)
    advance = end - start + (later_loops - loops) * clip.duration
    return start - clip.duration if start >= clip.duration else start, advance, tally.fresh != 0, tally.leader == index


@inline
def _clip_of(t: Tick, index: int) -> Clip:
    return clip_at(t, op_of(t, index).data)


@inline
def _time_at(t: Tick, member: Member, segment: int, fraction: float) -> tuple[int, float]:
    loops, number = (segment, 0) if member.count == 1 else divmod(segment, member.count)
    start = number_at(t, member.times, number).value
    return loops, start + fraction * (number_at(t, member.times, number + 1).value - start)


@part
def _move_group(t: Tick, tally: Tally, state: GroupState) -> None:
    run, tick = run_of(t), body_of(t).tick
    if not state.placed or state.stamp < run.last:
        _place_group(t, tally, state)
    # Followers move the group only when nothing else in it plays.
    followers = _clip_of(t, tally.leader).follower
    state.stamp, state.led = tick, state.led if followers else tick
    tally.moved, tally.segment, tally.fraction, tally.fresh = 1, state.segment, state.fraction, not state.started
    state.started |= run.dt > 0

    spent = 0.0  # of this tick
    while True:
        travel = length = 0.0
        index = tally.first
        while index != NONE:
            visit = visit_of(t, index)
            if _clip_of(t, index).follower == followers:
                member, weight = member_at(t, visit.member), visit.gain + 1e-30
                travel += weight * visit.advance
                length += weight * (
                    _time_at(t, member, state.segment, 1.0)[1] - _time_at(t, member, state.segment, 0.0)[1]
                )
            index = visit.next_member
        rate = travel / length
        fraction = state.fraction + rate * (1 - spent)
        if 0 <= fraction < 1 or rate == 0:
            state.fraction = fraction
            return
        spent = min(spent + ((1 if rate > 0 else 0) - state.fraction) / rate, 1.0)
        state.segment, state.fraction = (state.segment + 1, 0.0) if rate > 0 else (state.segment - 1, 1.0)
        if spent == 1:
            return


@inline
def _place_group(t: Tick, tally: Tally, state: GroupState) -> None:
    """Take the place of the heaviest member that was already playing; failing that, a new group takes its leader's."""
    source, most = NONE, -1.0
    index = tally.first
    while index != NONE:
        visit, clip = visit_of(t, index), _clip_of(t, index)
        clock = clock_at(t, clip.clock)
        if clock.stamp >= run_of(t).last and clock.started and not clip.follower and visit.gain > most:
            source, most = index, visit.gain
        index = visit.next_member
    if source != NONE:
        state.started = 1
    elif state.placed:
        return
    else:
        source = tally.leader
    member, clip = member_at(t, visit_of(t, source).member), _clip_of(t, source)
    first = number_at(t, member.times).value
    time = first + (clock_at(t, clip.clock).time - first) % clip.duration
    segment = 0
    while segment < member.count - 1 and number_at(t, member.times, segment + 1).value <= time:
        segment += 1
    start = number_at(t, member.times, segment).value
    state.segment, state.placed = segment, 1
    state.fraction = min((time - start) / (number_at(t, member.times, segment + 1).value - start), 1.0)
