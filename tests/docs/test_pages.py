import inspect
import re
import runpy

import pytest

import graph_core as kt
from app.cli import app
from graph_core.api.preview import Preview
from graph_core.world.agent import Agent
from graph_core.world.world import World
from tests.docs.pages import PAGES, ROOT, text


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def code_words(page):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", text(page)))))


def test_the_node_reference_is_up_to_date():
    written = runpy.run_path(str(ROOT / "docs/write_node_reference.py"))["page"]()
    assert text("docs/nodes.md") == written, "run: make generated"


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_to_a_heading_in_it(page):
    here, astray = ROOT / page, []
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', text(page)):
        file, _, anchor = link.partition("#")
        there = here.parent / file if file else here
        if not there.exists() or (anchor and anchor not in anchors(there)):
            astray.append(link)
    assert astray == []


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"({page})" not in text("README.md")] == []


@pytest.mark.parametrize("page", PAGES)
def test_every_sample_is_in_a_language_that_is_run(page):
    assert set(re.findall(r"^ *```(.*)", text(page), re.MULTILINE)[::2]) <= {"python", "json", "xml", "rules"}


@pytest.mark.parametrize("page", PAGES)
def test_every_source_file_and_make_target_that_is_named_exists(page):
    paths = re.findall(
        r"[` ]((?:app|benchmarks|docs|examples|graph_core|nodes|tests|viewport)/[\w/.]*[\w/])", text(page)
    )
    assert [path for path in paths if "NAME" not in path and not (ROOT / path).exists()] == []
    assert [
        goal for goal in re.findall(r"(?:`|    )make ([\w-]+)", text(page)) if f"\n{goal}:" not in text("Makefile")
    ] == []


def test_the_python_page_names_all_that_is_public():
    classes = [each for name in kt.__all__ if inspect.isclass(each := getattr(kt, name))] + [World, Agent]
    # A scene's character is a `Preview` for the editor's sake, which promises users nothing.
    bases = {base for each in classes for base in each.__mro__ if "graph_core" in base.__module__} - {Preview}
    members = {name for base in bases for name in vars(base)}
    assert {name for name in {*kt.__all__, *members} if name[0] != "_"} - code_words("docs/python.md") == set()


def test_the_command_line_page_has_every_command():
    names = [command.callback.__name__ for command in app.registered_commands if not command.hidden]
    assert [name for name in names if f"| `kinetree {name}" not in text("docs/command-line.md")] == []
