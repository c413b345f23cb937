"""A bar for each candidate, stacked by test."""

from collections.abc import Iterator, Mapping

from ..model.declare.words import figure
from ..model.picture.colours import INK, VOID, Colour, shade
from ..model.picture.marks import SMALL, Block, Mark, line, shortened, text, text_width
from ..model.query.trace import SURVIVED
from ..model.targeting.decision import Decision
from ..model.world.units import XY
from . import theme

ROW, NAMES, TOTALS, MOST_BARS = 21, 92, 40, 40
FAVOUR = "for being the target"

Segment = tuple[str, float, Colour]


def _segments(decision: Decision, place: int) -> list[Segment]:
    ranked = decision.ranked
    if ranked.method == "product":
        segments = [("product of the scores", float(ranked.totals[place]), shade(0))]
    else:
        scored = [(one.test.id, float(one.scores[place])) for one in ranked.tests if one.scores is not None]
        segments = [(name, score, shade(k)) for k, (name, score) in enumerate(scored)]
    return segments + ([(FAVOUR, decision.favour, INK)] if place == decision.current and decision.favour else [])


def utility_bars(
    decision: Decision, target: str | None, colours: Mapping[str, Colour], width: float, corner: XY = (0, 0)
) -> tuple[list[Mark], int]:
    """Give the marks and their height. Candidates keep their order, so that bars do not jump while it plays."""
    ranked, shown = decision.ranked, range(min(len(decision.candidates), MOST_BARS))
    stacks = {place: _segments(decision, place) for place in shown if ranked.fates[place] == SURVIVED}
    low = min([0.0, *(sum(min(size, 0) for _, size, _ in stack) for stack in stacks.values())])
    high = max([1e-9, *(sum(max(size, 0) for _, size, _ in stack) for stack in stacks.values())])
    scale, marks = (width - NAMES - TOTALS) / (high - low), list[Mark]()
    edge, left, width = corner[0], corner[0] + NAMES, corner[0] + width
    for place in shown:
        name, top = decision.candidates[place], corner[1] + place * ROW
        words = shortened(("▶ " if name == target else "") + name, NAMES - 6, SMALL)
        marks.append(text((edge, top + 9), words, colours.get(name, INK) if place in stacks else theme.MUTED))
        marks.append(Block((left, top), (width - TOTALS, top + 18), theme.FIELD, 3))
        if place in stacks:
            marks += _stack(stacks[place], left - low * scale, scale, top)
            marks.append(text((width, top + 9), figure(float(decision.totals[place])), align=1))
        else:
            measured = ranked.tests[ranked.fates[place]]
            why = f"× rejected by {measured.test.id} ({measured.test.value_text(float(measured.values[place]))})"
            marks.append(text((left + 4, top + 9), shortened(why, width - left - TOTALS - 6, SMALL), theme.MUTED))
    return marks, len(shown) * ROW


def keys_of(decision: Decision) -> dict[str, Colour]:
    """Say what each colour in the bars stands for."""
    stacks = (_segments(decision, int(place)) for place in decision.ranked.ranking[:MOST_BARS])
    return {name: colour for stack in stacks for name, _, colour in stack}


def _stack(segments: list[Segment], zero: float, scale: float, top: float) -> Iterator[Mark]:
    """Gains run right from zero, and losses left."""
    ends = {True: zero, False: zero}
    for _, size, colour in segments:
        start, ends[size >= 0] = ends[size >= 0], ends[size >= 0] + size * scale
        left, right = sorted((start, ends[size >= 0]))
        yield Block((left, top), (max(right - 1, left), top + 18), colour)
        if right - left > text_width(figure(size, 2)) + 6:
            yield text(((left + right) / 2, top + 9), figure(size, 2), VOID, align=0.5)
    if ends[False] < zero:
        yield line([(zero, top - 1), (zero, top + 20)], INK, 1)
