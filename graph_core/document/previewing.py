"""A graph's `preview`: how the editor shows it. A program that runs the graph has no use for it."""

from graph_core.document.conversion import convert
from graph_core.document.document import PREVIEW, Document
from graph_core.document.entries import PreviewEntry
from graph_core.document.problems import Problem


def read_preview(document: Document) -> tuple[PreviewEntry, list[Problem]]:
    raw = document.at((PREVIEW,))
    entry, faults = (None, []) if raw is None else convert(PreviewEntry, raw)
    warnings = [Problem(fault.cause, field=(PREVIEW, *fault.field), severity="warning") for fault in faults]
    return entry or PreviewEntry(), warnings
