"""How long work reports to whoever waits for it."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done (0 to 1) and the current step. It may raise, to cancel the work."""


def silent(share_done: float, step: str) -> None:
    """The default `Progress`, which reports to nobody."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """A `Progress` for one stage, which fills the stretch from `start` to `end` of the whole."""
    return lambda share_done, step: progress(start + share_done * (end - start), step)
