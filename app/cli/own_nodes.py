"""The `--nodes` option."""

import runpy
from pathlib import Path

from graph_core.errors import KinetreeError, explain


def load_nodes(file: Path) -> None:
    if not file.is_file():
        raise KinetreeError(f"{file}: no such file")
    try:
        runpy.run_path(str(file), run_name=file.stem)
    except Exception as error:
        raise KinetreeError(f"{file}: {explain(error)}") from None
