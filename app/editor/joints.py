"""The character's joints, by the names that a field can give them."""

from typing import Any

from graph_core.motion.asset import Asset
from graph_core.motion.retarget.rig import joint_roles


def joint_numbers(character: Asset | None) -> dict[str, int]:
    """Every joint's name, and then every role that is no joint's name."""
    if character is None:
        return {}
    numbers = {name: number for number, name in enumerate(character.joints)}
    return numbers | {role: numbers[joint] for role, joint in joint_roles(character).items() if role not in numbers}


def find_joint(character: Asset | None, name: Any) -> int | None:
    return joint_numbers(character).get(name) if isinstance(name, str) else None


def best_names(character: Asset) -> list[str]:
    """For each joint its role, which fits other characters too, or else its own name."""
    return list({number: name for name, number in joint_numbers(character).items()}.values())
