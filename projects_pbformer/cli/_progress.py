"""A progress bar on standard error, for commands whose results go to standard output."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread


@contextmanager
def photo_progress(count: Callable[[], int], wanted: bool) -> Iterator[Callable[[], None]]:
    """Yields the function to call after each photo. Only a terminal gets the bar.

    ``count`` gives the total. It runs in the background, so a huge folder delays nothing.
    """
    if not (wanted and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "photos",
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # results scroll above the bar, or stay in their pipe
    ) as bar:
        task = bar.add_task("", total=None)
        Thread(target=lambda: bar.update(task, total=count()), daemon=True).start()
        yield lambda: bar.advance(task)
