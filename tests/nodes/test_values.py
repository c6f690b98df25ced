import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import solve_ivp

import graph_core as kt
from graph_core.api.preview import Preview
from tests.rigs import TICK, build, causes, motion, var, wire

VARIABLES = {
    "speed": {"type": "float", "default": 2},
    "hurt": {"type": "bool", "default": True},
    "target": {"type": "vector", "default": [3, 0, -4]},
    "top speed": {"type": "float", "default": 5},
    "गति": {"type": "float", "default": 7},
}
STILL = [motion("a")]


def watching(nodes):
    """A graph that needs the last of `nodes`, so that its value is worked out."""
    watcher = {"type": "inertialize", "pose": wire("a"), "watch": wire(list(nodes)[-1])}
    return build(STILL, nodes | {"watcher": watcher}, VARIABLES)


def expression(text, **fields):
    return watching({"e": {"type": "expression", "expr": text, **fields}})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("-(1 + speed) * -2", 6),
        ("10 - 3 - 2", 5),
        ("-7 % 3", 2),
        ("speed / 0", 0),
        ("speed > 0.1 and not hurt", 0),
        ("not speed > 3 or false", 1),
        ("speed and 3", 1),
        ("1 < speed <= 2 != 3", 1),
        ("3 < speed < 9", 0),
        ("speed > 1 AND True && !false", 1),
        ("speed \u2265 2 \u00d7 \u22121", 1),
        ("min(speed, 3, 1.5) + max(1, speed) + clamp(9, 0, 1) + abs(-2)", 6.5),
        ("4 if hurt else 5", 4),
        ("length(target) + target.x + dot(target, [1, 1, 1])", 7),
        ("target * 2 + [1, speed, 0]", (7, 2, -8)),
        ("normalize(target)", (0.6, 0, -0.8)),
        ("clamp(target, -1, 1) == [1, 0, -1]", 1),
        ("sin(30) + cos(60) + atan2(1, 1) + sqrt(-1) + floor(-0.5) + lerp(0, 10, 0.2)", 47),
        ("`top speed` + गति", 12),
        ("1e30 * 1e30 - 1e30 * 1e30", 0),
        ("(" * 900 + "speed" + ")" * 900 + "+1" * 900, 902),
    ],
    ids=lambda value: str(value)[:40],
)
def test_expressions_give_hand_worked_values(text, value):
    graph = expression(text)
    assert not graph.problems
    assert Preview(graph).probe().values["e"] == approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("speed > ", "column 8: the expression ends where a value should follow"),
        ("(speed + 1", "column 11: the expression ends where a closing bracket should follow"),
        ("1 + sped", 'column 5: no variable "sped"; did you mean "speed"?'),
        ("speed = 1", 'column 7: "=" has no meaning here; compare with =='),
        ("speed > 0,5", "column 10: expected an operator"),
        ("2 * clamp(speed)", "column 5: clamp takes 3 values, not 1"),
        ("target > 1", "column 8: this needs a number, not a vector"),
        ("speed.x", 'column 7: "x" is no part of this'),
        ("__import__('os')", 'column 1: no function "__import__"'),
        ("a.state == 'x'", 'column 1: no state machine "a"'),
        ("1+" * 3000, "at most 4000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_an_expressions_error_gives_its_column(text, message):
    assert message in causes(expression(text))


PIECES = ["speed", "target", "hurt", "1", "0", ".x", ".state", "(", ")", "[", "]", ",", "+", "/", "%", "<", "==", "'a'"]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from([*PIECES, " and ", " not ", " if ", " else ", "min(", "length(", "a"]) | st.text(max_size=2),
        max_size=9,
    )
)
def test_any_text_gives_a_finite_value_or_a_column(pieces):
    graph = expression("".join(pieces))
    assert "column" in causes(graph) if graph.problems else np.isfinite(Preview(graph).probe().values["e"]).all()


def test_an_expression_takes_wires_by_name_and_renames_follow_it():
    nodes = {
        "half": {"type": "expression", "expr": "speed / 2 + speed * 0"},
        "e": {"type": "expression", "expr": "speed + target.x", "inputs": [{"name": "speed", "value": wire("half")}]},
    }
    graph = watching(nodes)
    graph.rename_variable("speed", "my pace")
    graph.rename_variable("target", "aim")
    assert [node["expr"] for node in map(graph.to_dict()["nodes"].get, nodes)] == [
        "`my pace` / 2 + `my pace` * 0",
        "speed + aim.x",
    ]
    assert Preview(graph).probe().values["e"] == 4


def test_a_vector_can_not_feed_a_number():
    graph = build(STILL, {"slow": {"type": "time_scale", "pose": wire("a"), "scale": var("target")}}, VARIABLES)
    assert 'scale: variable "target" gives a vector, but this takes a float' in causes(graph)


def test_remap_matches_numpys_interpolation():
    keys = [{"at": 4, "to": -1}, {"at": 0, "to": 2}, {"at": 1, "to": 3}]
    actor = Preview(watching({"r": {"type": "remap", "value": var("speed"), "keys": keys}}))
    for value in np.linspace(-1, 5, 25):
        actor.set("speed", value)
        assert actor.probe().values["r"] == approx(np.interp(value, [0, 1, 4], [2, 3, -1]))


@pytest.mark.parametrize("dt", [0.001, TICK, 0.2])
def test_a_spring_is_critically_damped_at_any_step(dt):
    actor = Preview(watching({"s": {"type": "spring", "value": var("speed"), "half_life": 0.2}}))
    actor.set("speed", 4)
    for _ in range(round(0.2 / dt)):
        actor.step(dt)
    assert actor.probe().values["s"] == approx(3)
    actor.step(0.3)
    omega = 1.67834699 / 0.2
    truth = solve_ivp(lambda _, y: [y[1], -2 * omega * y[1] - omega**2 * (y[0] - 4)], (0, 0.5), [2, 0], rtol=1e-9)
    assert actor.probe().values["s"] == approx(truth.y[0, -1], abs=1e-5)


def test_noise_is_smooth_bounded_and_set_by_the_seed():
    nodes = {
        "n": {"type": "noise", "frequency": 2, "low": 0.25, "high": 0.75},
        "mix": {"type": "blend", "a": wire("a"), "b": wire("b"), "weight": wire("n")},
    }
    graph = build([*STILL, motion("b")], nodes)
    crowd, alone = kt.Crowd(graph, 2), kt.Character(graph, seed=1)
    values = np.array([(crowd.step(TICK), crowd.weights["b"])[1] for _ in range(3000)])
    alone.step(50)
    assert alone.weights["b"] == approx(values[-1, 1])
    assert 0.25 <= values.min() < 0.28 and 0.72 < values.max() <= 0.75
    assert np.abs(np.diff(values, axis=0)).max() <= 0.5 * 1.875 * 2 * TICK
    assert math.fabs(np.corrcoef(values.T)[0, 1]) < 0.3
