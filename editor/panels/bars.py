"""The menu bar and the status bar."""

import functools
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

import dearpygui.dearpygui as dpg

from ...model.debugger.problems import Severity
from ...model.declare.errors import quoted
from ...model.declare.words import counted
from ...model.picture.colours import GOOD
from ...model.picture.marks import TEXT, shortened, text_width
from ...widgets import theme
from ...widgets.controls import button, plain, row, rule, text
from ...widgets.view import Child, Element, element
from ..commands import keys
from ..commands.action import Action
from ..forms.problem_rows import SEVERITY_COLOURS
from ..state.session import Session
from .workspace import StatusButton


def menu_bar(actions: Sequence[Action], *extras: Child) -> Element:
    menus = groupby((action for action in actions if action.menu), lambda action: action.menu.partition("/")[0])
    return element(dpg.add_menu_bar, [_menu(name, own) for name, own in menus], extras)


def _menu(name: str, actions: Iterable[Action]) -> Element:
    rows: list[Child] = []
    for menu, group in groupby(actions, lambda one: one.menu):
        items, inner = [_item(action) for action in group], menu.partition("/")[2]
        rows.append(element(dpg.add_menu, items, label=inner, name=menu) if inner else items)
    return element(dpg.add_menu, rows, label=name, name=name)


def _item(action: Action) -> Child:
    return _item_in_state(action, bool(action.enabled()), action.checked and action.checked(), action.detail())


@functools.lru_cache(512)
def _item_in_state(action: Action, enabled: bool, checked: bool | None, detail: str | None) -> Child:
    item = element(
        dpg.add_menu_item,
        label=plain(f"{action.title} {detail[0].lower()}{detail[1:]}" if detail else action.title),
        shortcut=keys.shown(action.keys[0]) if action.keys else "",
        enabled=enabled,
        check=checked is not None,
        value=checked,
        on=lambda _: action.run(),
        name=f"{action.menu}/{action.title}",
    )
    return (rule(), item) if action.starts_group else item


def status_bar(session: Session, hint: str, others: Sequence[StatusButton], width: float) -> Element:
    problems = session.results.problems
    counts = [(severity, sum(one.severity is severity for one in problems)) for severity in Severity]
    tally = ", ".join(counted(count, severity.name.lower()) for severity, count in counts if count) or "no problems"
    colour = SEVERITY_COLOURS[problems[0].severity] if problems else GOOD
    buttons = [*others, StatusButton("problems", tally, colour, partial(session.view.show_tab, "Problems"))]
    room = width + 2 - sum(text_width(one.words, TEXT) + 18 for one in buttons if one.words)
    summary = shortened(_summary(session), room / 2)
    hint = shortened(hint, room - text_width(summary, TEXT) - 40)
    return row(
        row(text(summary, name="status"), text(hint, theme.MUTED), horizontal_spacing=24),
        row(
            button(words, run, theme=theme.quiet(tint), name=name, show=bool(words))
            for name, words, tint, run in buttons
        ),
        xoffset=room,
    )


def _summary(session: Session) -> str:
    evaluation = session.results.evaluation
    if session.view.workspace != "queries" and (history := session.results.history) is not None:
        so_far = "" if session.results.played and session.results.played.finished else " so far"
        return f"{history.agent}: {counted(max(len(history.switches) - 1, 0), 'change')} of target{so_far}"
    if evaluation is None or evaluation.result is None:
        return "No query yet" if session.shown.query is None else session.shown.query
    answer, lead = evaluation.result.answer, f"{evaluation.request.query}: "
    if answer is None or answer.trace is None:
        return f"{lead}no option finds a point"
    points = f"{len(answer.trace.ranked.ranking):,} of {counted(len(answer.trace.generated), 'point')}"
    return f"{lead}option {quoted(answer.name)}, {points}, {evaluation.seconds * 1000:.1f} ms"
