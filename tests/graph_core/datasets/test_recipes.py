import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import graph_core as kt
from graph_core.datasets.recipes import Recipe, read_recipe
from tests.graph_core.audit.faults import machine


@pytest.fixture(scope="module")
def program():
    graph = machine(["idle", "walk"], [{"from": "idle", "to": "walk"}])
    graph.add_variable("speed", min=0, max=5)
    graph.add_variable("hurt", "bool")
    graph.add_variable("aim", "vector")
    return graph._runnable().program


def draws(program, data, count=1500):
    recipe = Recipe(data, "recipe.json", program)
    return [recipe.draw(7, sample) for sample in range(count)]


@pytest.mark.parametrize(
    ("given", "truth"),
    [
        ({"uniform": [1, 4]}, stats.uniform(1, 3).cdf),
        ({"normal": [1, 2]}, stats.truncnorm(-0.5, 2, 1, 2).cdf),
        (
            {"choice": [{"uniform": [0, 1]}, 2, {"uniform": [4, 5]}], "weights": [3, 0, 1]},
            lambda x: 0.75 * stats.uniform(0, 1).cdf(x) + 0.25 * stats.uniform(4, 1).cdf(x),
        ),
    ],
)
def test_numbers_follow_their_distribution_within_the_limits(program, given, truth):
    speeds = [run.setting["speed"] for run in draws(program, {"variables": {"speed": given}})]
    assert stats.kstest(speeds, truth).pvalue > 0.01


def test_flags_and_vectors_are_drawn_and_leave_the_other_variables_as_they_were(program):
    speed = {"speed": {"uniform": [0, 5]}}
    runs = draws(program, {"variables": speed | {"hurt": {"chance": 0.2}, "aim": [1, {"choice": [2]}, 3]}})
    assert np.mean([run.setting["hurt"] for run in runs]) == pytest.approx(0.2, abs=0.03)
    assert runs[0].setting["aim"] == (1, 2, 3)
    assert [run.setting["speed"] for run in runs[:9]] == [
        run.setting["speed"] for run in draws(program, {"variables": speed}, 9)
    ]


def test_an_order_repeats_until_the_end(program):
    (run,) = draws(program, {"seconds": 3, "orders": [{"at": 0.5, "every": 1, "go_to": {"speed": 2}, "rate": 4}]}, 1)
    assert run.orders == tuple((tick, "go_to", "speed", 2, 4) for tick in (30, 90, 150))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"second": 3}, 'second: no field "second"; did you mean "seconds"?'),
        ({"version": 2}, "version: the file is newer"),
        ({"fps": "30"}, "fps: expected a number, with no quotes"),
        ({"variables": {"sped": 1}}, 'variables.sped: the graph has no variable "sped"; did you mean "speed"?'),
        ({"variables": {"speed": {"uniform": [0, 9]}}}, "variables.speed.uniform[1]: 9 is over the most, 5"),
        ({"variables": {"speed": {"uniform": [3, 1]}}}, "uniform[1]: 1 is under the least, 3"),
        ({"variables": {"speed": [0, 5]}}, 'such as {"uniform": [0, 1]}'),
        ({"variables": {"speed": float("nan")}}, "variables.speed: expected a number"),
        ({"variables": {"speed": {"chance": 1}}}, "speed.chance: this can't give a number"),
        ({"variables": {"hurt": {"choice": [True], "weights": [1, 2]}}}, "hurt.weights: expected a list of 1"),
        ({"orders": [{"at": 1}]}, "orders[0]: it does nothing"),
        ({"orders": [{"play": {"choice": ["idle", "wlak"]}}]}, 'orders[0].play.choice[1]: no state "wlak"'),
        ({"orders": [{"go_to": {"hurt": True}}]}, "orders[0].go_to.hurt: a bool can't glide"),
        ({"orders": [{"every": 0, "play": "walk"}]}, "orders[0].every: 0 is under the least"),
    ],
)
def test_a_fault_is_named_with_its_file_and_place(program, data, words):
    with pytest.raises(kt.KinetreeError, match=f"^recipe.json: .*{re.escape(words)}"):
        Recipe(data, "recipe.json", program)


def test_a_recipe_typed_in_capitals_and_saved_on_windows_draws_the_same(program, tmp_path):
    text = '{\r\n\t"Format": "Kinetree.Recipe",\r\n"Variables": {"speed": {"Uniform": [0, 5]}}}'
    (tmp_path / "recipe.json").write_bytes(text.encode("utf-8-sig"))
    plain = {"variables": {"speed": {"uniform": [0, 5]}}}
    assert draws(program, read_recipe(tmp_path / "recipe.json"), 3) == draws(program, plain, 3)


def test_the_recipe_in_the_manual_suits_the_ninja(tmp_path):
    page = (Path(__file__).parents[3] / "docs/datasets.md").read_text(encoding="utf-8")
    (tmp_path / "recipe.json").write_text(re.findall(r"```json\n(.*?)```", page, re.DOTALL)[0])
    runs = draws(kt.load("builtin:ninja")._runnable().program, read_recipe(tmp_path / "recipe.json"), 50)
    assert {order.verb for run in runs for order in run.orders} == {"play", "set", "go_to"}
