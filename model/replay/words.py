"""What a designer is told of a recording."""

from typing import Any

from ..declare.words import figure
from ..recording.reader import MOST_DAMAGE, Recording
from .changes import Change

NOT_SIMULATED = "Each is decided in its recorded situation. What would have followed is not simulated."


def outcome_text(kind: str, outcome: Any) -> str:
    """A query's outcome is one pick here."""
    if outcome is None:
        return "no point" if kind == "query" else "nobody"
    return outcome if isinstance(outcome, str) else f"({figure(outcome[0], 4)}, {figure(outcome[1], 4)})"


def change_text(change: Change) -> str:
    was, now = (outcome_text(change.kind, one) for one in (change.was, change.now))
    return f"{change.agent or 'no agent'}, {change.name}: {was} → {now}"


def flaws_of(recording: Recording) -> list[str]:
    """Why some of it is missing."""
    flaws = [f"a damaged block is left out {words}" for words in recording.damage[:3]]
    if len(recording.damage) >= MOST_DAMAGE:
        flaws.append(f"reading stopped after {MOST_DAMAGE} damaged blocks")
    elif len(recording.damage) > 3:
        flaws.append(f"so are {len(recording.damage) - 3} more")
    if recording.is_empty:
        flaws.append("the file is empty")
    elif recording.is_cut:
        flaws.append(f"it ends in the middle of a block, after {recording.end:.1f} s; the game may have crashed")
    return flaws
