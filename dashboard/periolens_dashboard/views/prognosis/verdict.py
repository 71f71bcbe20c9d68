"""One tooth's risk in a sentence."""

from collections.abc import Mapping
from typing import Any

from periolens.trees.tree import Tree
from periolens.trees.wording import horizon_text, of_100, risk_text
from periolens_dashboard.ui import cards


def show_verdict(
    subject: str,
    tree: Tree,
    values: Mapping[str, Any],
    *,
    verb: str = "record",
    is_estimated: bool = False,
) -> None:
    placed = tree.place_one(values)
    span = placed.lowest[0], placed.highest[0]
    title = f"{subject}: {risk_text(*span)}{', estimated' * is_estimated}"
    sentences = [f"are lost {horizon_text(tree)}."]
    if needs := [tree.used[name].title.lower() for name, rows in placed.needs.items() if rows[0]]:
        sentences.append(f"To narrow this, {verb}: {', '.join(needs)}.")
    elif (leaf := tree.leaves[placed.leaf[0]]).interval and leaf.n:
        sentences.append(f"From {leaf.n:,} teeth; 95% interval {risk_text(*leaf.interval)}.")
    if is_estimated:
        sentences.append("This rests on bone loss estimated from attachment loss.")
    cards.show(
        cards.heading(title), cards.words(" ".join(sentences), first=of_100(*span).capitalize())
    )
