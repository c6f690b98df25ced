"""Finding which kernels a graph needs for its first poses, without loading any."""

from graph_core.runtime.deferring.hooks import Hooks, Kernel
from graph_core.runtime.program import Program
from graph_core.runtime.simulation import LONGEST_TICK, Simulation
from graph_core.runtime.surroundings import Surroundings


def needed_at_once(program: Program) -> set[Kernel]:
    """Of those not yet loaded, the ones that are heard with every variable at its default."""
    simulation = Simulation.unposed(program, 1, 1, Surroundings(None, forgiving=True))
    scratch = simulation.scratches[0]
    scratch.hooks = Hooks(program, scratch.works, loads=False)
    for dt in (0.0, LONGEST_TICK):
        simulation.step(dt, simulation.everyone)
    return scratch.hooks.skipped
