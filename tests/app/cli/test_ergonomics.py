import json

import pytest
from typer.testing import CliRunner

from app.cli import app


def ergonomics(*options):
    return CliRunner().invoke(app, ["ergonomics", "builtin:espresso", "builtin:espresso", *options])


def test_it_lists_all_that_a_small_body_cannot_reach_and_by_how_much():
    result = ergonomics("--heights", "1:1.75:0.75", "--no-walk", "--json")
    small, usual = json.loads(result.stdout)
    assert (result.exit_code, usual) == (1, {"height": 1.75, "seconds": 11.0, "problems": []})
    short = {each["object"]: each["shortfall"] for each in small["problems"] if each["warning"] == "out_of_reach"}
    # Its shoulder is 0.65 m from the button, and its arm with a pointing hand is 0.41 m long, before it leans.
    assert 0.1 < short["machine.button"] < 0.35
    assert 0.01 < short["portafilter"] < short["machine.button"]


@pytest.mark.parametrize("heights", ["175", "tall", "2:1.5:0.1", "1.5:2", "1.5:2:0", "nan", "1:2:0.001", ""])
def test_bad_heights_are_wrong_usage(heights):
    result = ergonomics("--heights", heights)
    assert (result.exit_code, "--heights" in result.output) == (2, True)
