"""Hearing of a long call's progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str, float], object]
Progress = bool | Listener | None

SECONDS_BEFORE_A_BAR = 0.5


@contextmanager
def listening(progress: Progress) -> Iterator[Listener | None]:
    """Gives the function to report to: the caller's, one that moves a bar, or none."""
    if callable(progress) or not progress:
        yield progress or None
        return
    try:
        from tqdm.auto import tqdm
    except ImportError as error:
        raise ImportError("progress=True needs tqdm: install it, or pass a function") from error

    # The fraction is that of a stage, so it foretells no time.
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(
        total=1, bar_format=layout, leave=False, delay=SECONDS_BEFORE_A_BAR, miniters=0
    ) as bar:

        def move(stage: str, fraction: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.n = fraction
            bar.update(0)

        yield move
