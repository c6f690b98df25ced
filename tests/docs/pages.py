"""The manual's pages, and the samples in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def samples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


def commands(page):
    """Its indented lines that call `kinetree`, without that word."""
    lines = re.findall(r"^    (?:\.venv/bin/)?kinetree\b(.*)", text(page).replace("\\\n", ""), re.MULTILINE)
    return [" ".join(line.partition(" #")[0].split()) for line in lines]
