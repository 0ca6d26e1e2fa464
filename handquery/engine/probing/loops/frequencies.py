"""Loops that ask how often their own item occurs, as in `max(ranks.count(r) for r in set(ranks))`.

Alone, `ranks.count(r)` would reveal how often every rank occurs. But this is a loop over the (rank, times) pairs of a
Counter, written another way, and such a loop often reveals only the pattern of the counts.
"""

import ast
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from handquery.engine.probing.loops.collected import MAKERS, Collected, Form
from handquery.engine.probing.loops.facts import Aspect
from handquery.engine.probing.loops.names import Names, element_function
from handquery.functions.syntax import CannotAnalyse, Comprehension, spelt

_KEEP_COUNTS = (Form.LIST, Form.SORTED, Form.COUNTER)


def as_loop_over_pairs(
    use: ast.Name, held: Collected, names: Names
) -> tuple[Comprehension, Collected, Callable[[Any], list[Any]]] | None:
    """If this use of a variable is in such a loop: the loop, its pairs, and what it yields for one pair."""
    syntax = names.syntax
    scope: Any = syntax.scope_of(use.id, use)
    if held.form not in _KEEP_COUNTS or held.values is None or held.is_shared:
        return None
    loops = [outer for outer in syntax.ancestors(use) if isinstance(outer, Comprehension)]
    loop = next((loop for loop in loops if _counts_its_own_item(loop, use, held, names)), None)
    if loop is None or not syntax.is_assigned_once(use.id, scope):
        return None
    iterated, bag = _iterated(loop.generators[0].iter, held, names), held.fact(Aspect.BAG)
    give = element_function(names, loop, 0, later=True, extra=[use.id])

    def for_pair(pair: tuple[Any, int]) -> Any:
        item, times = pair
        return give(item, Counter({item: times}) if held.form is Form.COUNTER else [item] * times)

    return loop, replace(iterated, bag=bag, whole=iterated.whole + bag).pairs(), for_pair


def _counts_its_own_item(loop: Comprehension, use: ast.Name, held: Collected, names: Names) -> bool:
    """Whether it loops over the variable, and otherwise mentions it only as `v.count(item)` or `v[item]`."""
    syntax, first = names.syntax, loop.generators[0]
    source, item = _innermost(first.iter), first.target
    mentions = [node for node in ast.walk(loop) if isinstance(node, ast.Name) and node.id == use.id]
    if source not in mentions or len(mentions) < 2 or not isinstance(item, ast.Name):
        return False

    def counts_the_item(mention: ast.Name) -> bool:
        parent = syntax.parents[mention]
        if held.form is Form.COUNTER:
            is_a_count = ast.unparse(parent) == f"{use.id}[{item.id}]"
        else:
            is_a_count = ast.unparse(syntax.parents[parent]) == f"{use.id}.count({item.id})"
        return is_a_count and syntax.scope_of(item.id, mention) is loop

    are_one_variable = len({syntax.scope_of(use.id, mention) for mention in mentions}) == 1
    is_item_rebound = len(syntax.bindings[loop, item.id]) > 1
    return (
        are_one_variable
        and not is_item_rebound
        and all(counts_the_item(each) for each in mentions if each is not source)
    )


def _innermost(iterated: ast.expr) -> ast.expr:
    """The `v` of `v`, `set(v)` and `v.keys()`."""
    match iterated:
        case ast.Call(ast.Attribute(inner, "keys"), [], []) | ast.Call(_, [inner], _):
            return _innermost(inner)
    return iterated


def _iterated(node: ast.expr, held: Collected, names: Names) -> Collected:
    match node:
        case ast.Name():
            return held
        case ast.Call(ast.Attribute(inner, "keys"), [], []) if held.form is Form.COUNTER:
            return _iterated(inner, held, names).keys()
        case ast.Call(function, [inner], options) if [option.arg for option in options] in ([], ["reverse"]):
            if maker := MAKERS.get(names.callee(function)):
                for option in options:
                    names.constant(option.value)
                return maker(_iterated(inner, held, names))
    raise CannotAnalyse(f"it loops over {spelt(node)}")
