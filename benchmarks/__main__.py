"""`python -m benchmarks [NAME...]` prints a Markdown table of each module's `comparisons()`."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.timing import Comparison


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def row(found: Comparison) -> str:
    ratio = found.peer_s / found.ours_s
    target = ""
    if found.target is not None:
        target = f"{found.target:.2g}×" if found.target < 10 else f"{found.target:.0f}×"
        target += "" if ratio >= found.target else ", missed"
    speed = f"{ratio:.2f}×" if ratio < 10 else f"{ratio:.0f}×"
    cells = [found.job, duration(found.ours_s), found.peer, duration(found.peer_s), speed, target]
    return f"| {' | '.join([*cells, found.remark])} |"


every = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*"))
print("| Job | Periolens | Peer or baseline | Its time | Speed | Target | Remark |")
print("|---|---|---|---|---|---|---|")
for name in sys.argv[1:] or every:
    for comparison in import_module(f"benchmarks.bench_{name}").comparisons():
        print(row(comparison), flush=True)
