from unittest.mock import Mock, call

import pytest
import typer

from app.cli.options import apply_settings


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("x=2", 2.0),
        (" x = -1.5e1 ", -15.0),
        ("x=true", True),
        ("x=FALSE", False),
        ("x=1,2,3", [1, 2, 3]),
        ("x=[1, 2, 3]", [1, 2, 3]),
    ],
)
def test_a_value_is_set_and_then_shown(setting, value):
    character = Mock()
    apply_settings(character, [setting])
    assert character.mock_calls == [call.set("x", value), call.step(0)]


@pytest.mark.parametrize("setting", ["x", "=1", "x=", "x=fast", "x=1,5", "x=1,2,", "x=nan", "x=1,inf,3"])
def test_a_malformed_setting_is_a_usage_error_that_quotes_it(setting):
    with pytest.raises(typer.BadParameter) as refusal:
        apply_settings(Mock(), [setting])
    assert f'"{setting}"' in refusal.value.message
