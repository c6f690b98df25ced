import re
import runpy
from pathlib import Path

import pytest

import graph_core as kt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def samples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/rewinding.md"])
def test_the_python_samples_run_and_move_the_hero(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("samples.py").write_text("\n".join(samples(page, "python")), encoding="utf-8")
    assert max(abs(runpy.run_path("samples.py")["hero"].velocity)) == pytest.approx(3, abs=0.01)


def test_the_sample_graph_file_walks(tmp_path):
    (tmp_path / "sample.json").write_text(samples("docs/graph-files.md", "json")[0], encoding="utf-8")
    assert kt.Character(kt.load(tmp_path / "sample.json")).weights == {"walk": 1}


def test_the_node_reference_is_up_to_date():
    written = runpy.run_path(str(ROOT / "docs/write_node_reference.py"))["page"]()
    assert (ROOT / "docs/nodes.md").read_text(encoding="utf-8") == written


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
