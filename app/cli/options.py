"""Options that several sub-commands share."""

import enum
import math
from collections.abc import Sequence
from typing import Annotated, Any

import typer

Setting = bool | float | list[float]


def _parse(setting: str) -> tuple[str, Setting]:
    name, equals, text = (part.strip() for part in setting.partition("="))
    if not name or not equals:
        raise typer.BadParameter(f'"{setting}" should be NAME=VALUE, such as speed=2', param_hint="--set")
    if text.lower() in ("true", "false"):
        return name, text.lower() == "true"
    try:
        numbers = [float(part) for part in text.strip("[]()").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (1, 3) or not all(map(math.isfinite, numbers)):
        raise typer.BadParameter(
            f'"{setting}": the value should be a number such as 1.5, true, false or a vector such as 1,2,3',
            param_hint="--set",
        )
    return name, numbers if len(numbers) == 3 else numbers[0]


def _checked(settings: list[str] | None) -> list[str] | None:
    """Refuse a malformed setting before any file is loaded."""
    for setting in settings or ():
        _parse(setting)
    return settings


SetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        callback=_checked,
        help="Set a variable to a number, true, false or x,y,z. May be repeated.",
    ),
]


class GroundName(enum.StrEnum):
    FLAT = "flat"
    SLOPE = "slope"
    STAIRS = "stairs"
    HILLS = "hills"

    def made(self) -> Any:
        from graph_core.motion.terrains import PREVIEW_GROUNDS

        return None if self is GroundName.FLAT else PREVIEW_GROUNDS[self]()


GroundOption = Annotated[GroundName, typer.Option(case_sensitive=False, help="What the character walks on.")]


SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Spread the work over the workers of this Dask scheduler.")
]


def parse_settings(settings: Sequence[str] | None) -> dict[str, Any]:
    return dict(map(_parse, settings or ()))


def apply_settings(character: Any, settings: Sequence[str] | None, ground: GroundName = GroundName.FLAT) -> None:
    """Give a Character its --set and its --ground, and pose it so that its first frame shows them."""
    if ground is not GroundName.FLAT:
        character.ground = ground.made()
    for name, value in map(_parse, settings or ()):
        character.set(name, value)
    character.step(0)
