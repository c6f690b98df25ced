"""Naming a chain of joints by its two ends."""

from graph_core.compiler.builder import ProgramBuilder
from graph_core.document.problems import FieldError

LONGEST_CHAIN = 1000


def chain_between(program: ProgramBuilder, root: int, tip: int) -> list[int]:
    """Both ends are in it. They are the node's fields `root` and `tip`."""
    skeleton = program.character.skeleton
    lineage = skeleton.lineage(tip)
    if root not in lineage:
        raise FieldError("tip", f'"{skeleton.joints[tip]}" isn\'t under the root, "{skeleton.joints[root]}"')
    chain = lineage[lineage.index(root) :]
    if len(chain) > LONGEST_CHAIN:
        raise FieldError("root", f"the chain has {len(chain)} joints, over the limit of {LONGEST_CHAIN}")
    return chain
