"""Times, against the specification's scenarios, hand-worked values and a linear program."""

import json
import wave

import numpy as np
import pytest
from scipy.optimize import linprog

from graph_core.behaviour.bml.network import ZERO, Network
from tests.graph_core.behaviour.bml.blocks import checked, nod, times


def said(folder, marker):
    """Two seconds of recorded speech, with one marker."""
    with wave.open(str(folder / "a.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(32000))
    (folder / "a.json").write_text(
        json.dumps({"words": [{"word": "Hi", "start": 0, "end": 2}], "markers": {"m": marker}})
    )
    return f'<speech id="s" kt:audio="{folder}/a.wav" kt:timings="{folder}/a.json"><text>Hi</text></speech>'


@pytest.mark.parametrize(("marker", "nods", "speaks"), [(1.2, 0.7, 0), (0.2, 0, 0.3)])
def test_a_nod_tied_to_a_marker_shifts_or_delays_the_speech(tmp_path, marker, nods, speaks):
    found = times(checked(nod("n", stroke="s:m") + said(tmp_path, marker)))
    assert (found["n:start"], found["s:start"], found["s:end"]) == pytest.approx((nods, speaks, speaks + 2))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (nod("a", end=3), {"a:start": 2, "a:stroke": 2.5}),
        (nod("a", start=1, end=5), {"a:stroke": 3}),
        (nod("a", start=1, stroke=3), {"a:end": 3.5}),
        (nod("a", stroke=0.2), {"a:start": 0, "a:end": 0.7}),
        (nod("a", start="c:stroke") + nod("c", start=2, end=4), {"a:start": 3}),
        (nod("a", start="b:start+2"), {"a:start": 2}),
        ('<gaze id="g" target="x" start="0" end="a:end"/>' + nod("a"), {"a:start": 0, "g:end": 1}),
        ('<gaze id="g" target="x" start="1" end="9"/>', {"g:ready": 1.7, "g:relax": 8.5}),
        ('<gaze id="g" target="x" start="0" relax="a:end"/>' + nod("a", start="g:ready"), {"a:start": 0.7}),
        ('<wait id="w" duration="2"/>' + nod("a", start="w:end"), {"a:start": 2}),
        ('<wait id="w" max-wait="2"/>' + nod("a", start="w:end"), {"a:start": 2}),
        (
            nod("a") + nod("c", start=1) + '<constraint><after ref="c:end"><sync ref="a:stroke"/></after></constraint>',
            {"a:start": 1.5},
        ),
        (
            '<gaze id="g" target="x"/><head id="a" lexeme="NOD" repetition="3"/><constraint>'
            '<synchronize><sync ref="g:start"/><sync ref="a:start"/></synchronize>'
            '<synchronize><sync ref="g:end"/><sync ref="a:end"/></synchronize></constraint>',
            {"g:end": 3, "a:stroke": 1.5},
        ),
    ],
)
def test_one_pin_shifts_two_stretch_and_all_is_as_early_as_it_can_be(body, expected):
    found = checked(body)
    assert not found.warnings
    assert {name: times(found)[name] for name in expected} == pytest.approx(expected)


def test_a_circle_loses_one_behaviour():
    found = checked(nod("a", start="c:end") + nod("c", start="a:end") + nod("d"))
    assert [(each.type, each.id) for each in found.warnings] == [("IMPOSSIBLE_TO_SCHEDULE", "c")]
    assert "circle" in found.warnings[0].message and times(found)["a:start"] == times(found)["d:start"] == 0


def test_those_tied_through_a_dropped_behaviour_keep_their_order():
    found = checked(nod("a") + '<head id="x" lexeme="?" start="a:end"/>' + nod("c", start="x:end+1"))
    assert len(found.warnings) == 1 and times(found)["c:start"] == 2


def test_a_constraint_that_cannot_be_met_is_dropped_alone():
    impossible = '<constraint><before ref="a:start"><sync ref="c:end"/></before></constraint>'
    found = checked(nod("a", start=0) + nod("c") + impossible)
    assert [each.type for each in found.warnings] == ["IMPOSSIBLE_TO_SCHEDULE"] and len(found.behaviours) == 2


@pytest.mark.parametrize("seed", range(10))
def test_the_network_accepts_what_a_linear_program_does_and_finds_the_same_earliest_times(seed):
    random, network, rows, limits = np.random.default_rng(seed), Network(), [], []
    points = [ZERO, *(network.point() for _ in range(5))]
    for _ in range(14):
        (first, second), least = random.choice(points, 2, replace=False), random.uniform(-3, 2)
        row = np.eye(6)[first] - np.eye(6)[second]
        best = linprog(np.ones(6), [*rows, row], [*limits, -least], bounds=[(0, 0)] + [(0, None)] * 5)
        assert network.require(first, second, least) == best.success
        if best.success:
            rows, limits = [*rows, row], [*limits, -least]
            assert network.times == pytest.approx(best.x, abs=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_in_any_tangle_what_is_played_keeps_its_order_and_its_ties(seed):
    random, syncs, pins = np.random.default_rng(seed), ["start", "ready", "stroke", "relax", "end"], {}
    for name in "acdefg":
        chosen = random.choice(syncs, random.integers(0, 3), replace=False)
        refs = [f"{random.choice(list('acdefg'))}:{random.choice(syncs)}" for _ in chosen]
        pins[name] = {sync: (ref, round(random.uniform(-1, 1), 2)) for sync, ref in zip(chosen, refs, strict=True)}
    found = checked("".join(nod(name, **{k: f"{r}{o:+}" for k, (r, o) in own.items()}) for name, own in pins.items()))
    assert len(found.behaviours) + len(found.warnings) == 6
    for each in found.behaviours:
        assert (np.diff([0, *each.times.values()]) >= -1e-6).all()
        for sync, (ref, offset) in pins[each.id].items():
            if ref in times(found):
                assert each.times[sync] == pytest.approx(times(found)[ref] + offset, abs=1e-6)


def test_the_longest_chain_keeps_every_natural_length():
    chain = "".join(nod(f"n{number}", start=f"n{number + 1}:end") for number in range(499)) + nod("n499")
    found = times(checked(chain))
    assert [found[f"n{number}:start"] for number in range(500)] == pytest.approx(range(499, -1, -1))
