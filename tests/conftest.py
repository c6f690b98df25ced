import gc
import os
from pathlib import Path

import pytest

from graph_core.document import library


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through all the modules and tests


@pytest.fixture(scope="session", autouse=True)
def _own_home(tmp_path_factory):
    """An editor that a test starts must not find the user's settings and autosaves."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KINETREE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real motion files."""
    folder = os.environ.get("KINETREE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("KINETREE_TEST_DATA names no folder")
    return Path(folder).resolve()


@pytest.fixture
def own_nodes(monkeypatch):
    """The types of node that a test registers are forgotten after it."""
    monkeypatch.setattr(library, "_types", dict(library.node_types()))
