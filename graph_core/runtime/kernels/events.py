"""Sending events, and finding the authored ones that a clip crosses."""

import math

from graph_core.runtime.kernels.jit import inline, part
from graph_core.runtime.kernels.memory import (
    Tick,
    body_of,
    clamp,
    clock_at,
    cue_at,
    event_of,
    integer_at,
    plan_of,
    run_of,
    window_at,
)
from graph_core.runtime.records import INSTANT, NONE, Clip, Cue


@part
def send_many(t: Tick, label: int, when: float, interval: float, count: int) -> None:
    """`when` and `interval` are fractions of this tick."""
    run = run_of(t)
    if label != NONE and count > 0 and run.dt > 0:
        event, left = event_of(t, run.events), (1 - run.late) * run.dt
        event.row, event.label, event.count = run.row, label, count
        event.time, event.interval = body_of(t).time + run.dt - (1 - clamp(when, 0.0, 1.0)) * left, interval * left
        run.events += 1


@inline
def send(t: Tick, label: int, when: float) -> None:
    send_many(t, label, when, 0.0, 1)


@part
def fire_cues(t: Tick, clip: Clip, start: float, advance: float, fresh: bool, leads: bool) -> None:
    """Send the events from `start`, which counts only if the clip is `fresh`, to `start + advance`."""
    interval = clip.duration / abs(advance) if advance != 0 else 0.0
    for index in range(clip.cue_count):
        cue = cue_at(t, clip.cues, index)
        if cue.end_label != NONE:
            _fire_window(t, clip, cue, start, advance, fresh, leads, interval)
        elif leads:
            when, count = _crossings(clip, cue.time, start, advance, fresh)
            send_many(t, cue.label, when, interval, count)


@part
def close_silent_windows(t: Tick) -> None:
    """End the windows of clips that were cut short."""
    plan, body = plan_of(t), body_of(t)
    body.windows_open = 0
    for index in range(plan.window_count):
        cue = cue_at(t, integer_at(t, plan.windows, index).value)
        window = window_at(t, cue.window)
        if window.open and clock_at(t, cue.clock).stamp != body.tick:
            window.open = 0
            send(t, cue.end_label, 0.0)
        body.windows_open |= window.open


@part
def _crossings(clip: Clip, moment: float, start: float, advance: float, fresh: bool) -> tuple[float, int]:
    """When in the tick `moment` is first crossed, and how many times it is."""
    ahead = start - moment if advance < 0 else moment - start
    reach = abs(advance) + INSTANT
    if clip.loop and clip.duration > 0:
        # A moment at the far end of the loop has not been crossed by starting there.
        here = fresh and (abs(ahead) <= INSTANT or (advance < 0 and abs(ahead + clip.duration) <= INSTANT))
        ahead = 0.0 if here else ahead - clip.duration * (math.ceil((ahead - INSTANT) / clip.duration) - 1)
        count = math.floor((reach - ahead) / clip.duration) + 1
    else:
        count = int(ahead <= reach and (ahead > INSTANT or (fresh and ahead >= -INSTANT)))
    return ahead / reach, max(count, 0)


@part
def _fire_window(
    t: Tick, clip: Clip, cue: Cue, start: float, advance: float, fresh: bool, leads: bool, interval: float
) -> None:
    window = window_at(t, cue.window)
    opening, closing = (cue.end, cue.time) if advance < 0 else (cue.time, cue.end)
    opens_at, opens = _crossings(clip, opening, start, advance, fresh)
    closes_at, closes = _crossings(clip, closing, start, advance, fresh)
    opens *= leads
    closes_first = closes > 0 and (opens == 0 or closes_at < opens_at or (closes_at == opens_at and cue.end > cue.time))
    if window.open:
        # Unless its end is crossed, the clip may have jumped out of it or back before it.
        inside = cue.time - INSTANT <= clock_at(t, cue.clock).time <= cue.end + INSTANT
        if closes_first or opens > 0 or not inside:
            send(t, cue.end_label, closes_at if closes_first else 0.0)
            window.open = 0
    if opens > 0:
        closes = min(closes - closes_first, opens)
        send_many(t, cue.label, opens_at, interval, opens)
        send_many(t, cue.end_label, closes_at + interval * closes_first, interval, closes)
        window.open = opens - closes
        body_of(t).windows_open |= window.open
