"""From the frame that has just asked for a hand's cards, ranks or suits, to the facts that it can learn from them."""

import ast
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from types import FrameType
from typing import Any

from handquery.cards.card import Card
from handquery.cards.ranks import Suit
from handquery.engine.probing.loops.collected import Collected, Facts, Form
from handquery.engine.probing.loops.facts import needed_because
from handquery.engine.probing.loops.flow import facts_of_a_copy, facts_revealed, form_of, made_by
from handquery.engine.probing.loops.names import (
    CALLS,
    LOOP_ADVICE,
    Lookup,
    RunningNames,
    element_function,
    key_if_any,
    mapping_function,
)
from handquery.engine.probing.loops.statements import facts_of_statement
from handquery.functions.source import clauses_begun, site_of
from handquery.functions.syntax import CannotAnalyse, Comprehension, Syntax, names_under, spelt

Lookups = dict[Lookup, Hashable]
Cards = Mapping[str, Card]  # those that could be in the hand, in the deck's order

_NO_LOOP = "it takes cards by their places, or unpacks them"
_MOST_REMEMBERED = 5_000


def facts_of_loop(frame: FrameType, cards: Cards, most: int, lookups: Lookups) -> Facts:
    """The frame is iterating a hand of at most `most` cards."""
    syntax, instruction, nodes = site_of(frame)
    each_card = {name: (card,) for name, card in cards.items()}
    if instruction in CALLS and (call := next((node for node in nodes if isinstance(node, ast.Call)), None)):
        names = RunningNames(frame, syntax, call, lookups)
        if call.args and names.callee(call.func) in (list, tuple, sorted) and names.is_a_hand(call.args[0]):
            return facts_of_a_copy(call.args[0], Collected.of(each_card, Form.LIST, most=most), names)
        return facts_revealed(
            call, _collected(lambda **how: mapping_function(names, call, **how), call, cards, most), names
        )
    # From Python 3.15 on, a generator takes its iterator as it is called.
    is_generator_call = instruction in CALLS and any(isinstance(node, ast.GeneratorExp) for node in nodes)
    if instruction != "GET_ITER" and not is_generator_call:
        raise CannotAnalyse(_NO_LOOP, LOOP_ADVICE)
    loop, clause = _loop_among(nodes, syntax, frame)
    if isinstance(loop, ast.For):
        return facts_of_statement(loop, each_card, RunningNames(frame, syntax, loop.iter, lookups), later=False)
    names = RunningNames(frame, syntax, loop.generators[clause].iter, lookups)
    listed = _collected(lambda **how: element_function(names, loop, clause, **how), loop, cards, most)
    try:
        collected = made_by(loop, _beside_others(listed, loop, clause) if clause else listed)
    except CannotAnalyse as error:
        if not listed.may_wait:
            raise
        return needed_because(str(error), listed.whole)
    return facts_revealed(loop, collected, names)


def facts_of_attribute(frame: FrameType, attribute: str, cards: Cards, most: int, lookups: Lookups) -> Facts:
    """The frame is reading `h.ranks` or `h.suits`, for the attribute "rank" or "suit"."""
    syntax, instruction, nodes = site_of(frame)
    node = next((node for node in nodes if isinstance(node, ast.Attribute) and node.attr == attribute + "s"), None)
    if instruction != "LOAD_ATTR" or node is None:
        raise CannotAnalyse(f"the {attribute}s are not read as `h.{attribute}s`")
    held = {name: getattr(card, attribute) for name, card in cards.items()}
    if not all(isinstance(value, int | str | Suit | None) for value in held.values()):  # others are sorted as text
        raise CannotAnalyse(f"this deck's {attribute}s are neither numbers nor text")
    collected = Collected.of({name: () if v is None else (v,) for name, v in held.items()}, Form.SORTED, most=most)
    return facts_revealed(node, collected, RunningNames(frame, syntax, node, lookups))


def _collected(compiled: Callable[..., Callable[[Card], Any]], loop: ast.AST, cards: Cards, most: int) -> Collected:
    form, may_wait = form_of(loop), True
    give = compiled(later=False)
    if form is Form.LAZY:
        try:
            compiled(later=True)
        except CannotAnalyse:
            may_wait = False
    values = {name: tuple(give(card)) for name, card in cards.items()}
    return Collected.of(values, form, most=most * max(map(len, values.values()), default=0), may_wait=may_wait)


def _beside_others(listed: Collected, loop: Comprehension, clause: int) -> Collected:
    """An earlier clause runs this one many times. Its other runs must give values of the same kinds."""
    element = loop.key if isinstance(loop, ast.DictComp) else loop.elt
    varies = names_under(element) & names_under(*(each.target for each in loop.generators[:clause]))
    if (varies and not isinstance(element, ast.Compare)) or clause < len(loop.generators) - 1:
        raise CannotAnalyse(f"the values of {spelt(loop)} depend on another of its clauses")
    return replace(listed, is_shared=True)


def _loop_among(nodes: list[ast.AST], syntax: Syntax, frame: FrameType) -> tuple[ast.For | Comprehension, int]:
    """The loop, and which of its clauses. Newer Pythons point at what is iterated, and older ones at the whole loop."""
    for node in nodes:
        if isinstance(node, ast.For):
            return node, 0
        if isinstance(node, Comprehension):
            return node, _clause_running(node, frame)
    for node in nodes:
        parent = syntax.parents.get(node)
        if isinstance(parent, ast.For) and parent.iter is node:
            return parent, 0
        if isinstance(parent, ast.comprehension) and parent.iter is node:
            loop: Any = syntax.parents[parent]
            return loop, loop.generators.index(parent)
    raise CannotAnalyse(_NO_LOOP, LOOP_ADVICE)


def _clause_running(loop: Comprehension, frame: FrameType) -> int:
    """Each clause begins after those before it, in the comprehension's own frame or, if it has none, in its maker's."""
    begun, clauses = clauses_begun(frame)
    if clauses not in (0, len(loop.generators)):  # as under `finally`, whose code is compiled twice
        raise CannotAnalyse(f"it is not clear which clause of {spelt(loop)} is running")
    return begun


class Memo:
    """What was concluded at each place in a function, for as long as the variables that it rested on are alike."""

    def __init__(self) -> None:
        self._places: dict[Hashable, dict[tuple[Lookup, ...], dict[Hashable, Any]]] = {}
        self._kept: list[object] = []  # so that their ids are not given to others

    def conclude(self, frames: list[FrameType], topic: Hashable, analyse: Callable[[Lookups], Any]) -> Any:
        """`frames` are those of the user's function, innermost first."""
        place = topic, *[(id(frame.f_code), frame.f_lasti, id(frame.f_globals)) for frame in frames]
        for lookups, conclusions in self._places.get(place, {}).items():
            keys = tuple(
                [key_if_any(key, frames[depth].f_locals.get(name, CannotAnalyse)) for depth, name, key in lookups]
            )
            if keys in conclusions:
                return conclusions[keys]
        looked_at: Lookups = {}
        conclusion = analyse(looked_at)
        if len(self._kept) < _MOST_REMEMBERED and all(depth < len(frames) for depth, _, _ in looked_at):
            self._kept.append([(frame.f_code, frame.f_globals) for frame in frames])
            conclusions = self._places.setdefault(place, {}).setdefault(tuple(looked_at), {})
            conclusions[tuple(looked_at.values())] = conclusion
        return conclusion
