"""`kinetree warm`: compile now what first runs would wait for."""

import io
from contextlib import redirect_stderr


def warm() -> None:
    """Compile every kernel ahead, as for a server's image.

    They are kept in the folder that KINETREE_CACHE names; else with this Python installation, for all its users; else,
    if that can't be written, in your own cache folder.
    """
    from graph_core.jobs import warming

    home = warming.choose_home()
    print(f"Filling {home}. The first time takes about two minutes.", flush=True)
    tasks = list(warming.tasks())
    for number, (title, task) in enumerate(tasks, 1):
        print(f"[{number}/{len(tasks)}] {title}", flush=True)
        with redirect_stderr(io.StringIO()):  # each would announce its own wait
            task()
    print("Every kernel is compiled.")
