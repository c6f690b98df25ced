"""A progress bar on standard error, where that is a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Yields a function that takes what is being done, and the share of it that is."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=None)
        # A task that has reached its total stays finished, and more work may follow.
        yield lambda doing, share: bar.update(task, description=doing, completed=min(share, 0.999), total=1)
