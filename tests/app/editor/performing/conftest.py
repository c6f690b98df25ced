import pytest

from app.editor.performing.sheet import Draft
from tests.app.editor.performing.author import Author


@pytest.fixture
def author(designer):
    """At the espresso bar, with its script."""
    author = Author(designer)
    author.panel.directing.demonstration.end()
    author.sheet.take_up(Draft())
    author.panel.commands.walk.isChecked() or author.panel.commands.walk.trigger()
    author.panel.pages.tabs["Timeline"].setChecked(True)
    author.open("builtin:espresso")
    author.checked()
    return author
