"""Ways from 0 to 1 as a share goes from 0 to 1. Each holds its ends beyond them."""

from typing import Any

import numpy as np

from graph_core.motion.arrays import Floats


def smoothstep(share: Floats) -> Floats:
    """With no slope at either end."""
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def eased(share: float) -> float:
    """`smoothstep` of one number, without the cost of NumPy."""
    return 0.0 if share <= 0 else 1.0 if share >= 1 else share * share * (3 - 2 * share)


def least_jerk(share: Any) -> Any:
    """With no acceleration at either end too, as a hand moves."""
    share = np.clip(share, 0, 1)
    return share**3 * (10 - 15 * share + 6 * share**2)
