import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of real motion files."""
    folder = os.environ.get("KINETREE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("KINETREE_TEST_DATA names no folder")
    return Path(folder).resolve()
