"""Times Periolens and a peer side by side, in one run."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

SHARED = Path(__file__).resolve().parents[2] / "shared"


@dataclass(frozen=True)
class Comparison:
    """`target` is the least ratio of the peer's time to ours; below 1 it allows being slower."""

    job: str
    ours_s: float
    peer: str
    peer_s: float
    target: float | None = None
    remark: str = ""


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median wall time of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)
