"""A page's Python samples run in order, as one script."""

import runpy

import pytest

from tests.docs.pages import PAGES, samples

# For the pages whose samples go on from a character that the reader has.
OPENINGS = {
    "docs/export.md": "import numpy as np, graph_core as kt; character = kt.Character(kt.load('gait.json'))",
    "docs/physics.md": "import graph_core as kt; hero = kt.Character(kt.load('builtin:ninja'))",
}
SPEEDING_UP = ("README.md", "docs/python.md", "docs/rewinding.md")


@pytest.mark.parametrize("page", [page for page in PAGES if samples(page, "python")])
def test_the_samples_run(desk, page):
    script = "\n".join([OPENINGS.get(page, ""), *samples(page, "python")])
    (desk / "samples.py").write_text(script, encoding="utf-8")
    names = runpy.run_path("samples.py")
    if page in SPEEDING_UP:
        assert max(abs(names["hero"].velocity)) == pytest.approx(3, abs=0.01)
