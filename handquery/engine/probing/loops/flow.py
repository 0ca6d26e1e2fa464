"""Following a collection through the source to all of its uses: into variables, into helpers, and back to callers.

Start at the node that makes the collection, and look at its parent. If the parent ends the collection's life, as `len`
or `in` does, ask `Collected` which facts that reveals. If it makes another collection, as `set` does, follow that one.
If it is a variable, follow each of its uses. A use that is not understood reveals the whole collection.

    suits = [c.suit for c in h]       a list, whose whole is the SEQUENCE of the suits
    len(set(suits))                   first use: a set, and then its length, which is how many are DISTINCT
    HEARTS in suits                   second use: whether ANY is a heart

Those two facts make a few classes of hands, where the sequence would make 67 million:

>>> def three_suits_with_hearts(h):
...     suits = [c.suit for c in h]
...     return len(set(suits)) == 3 and HEARTS in suits
>>> hands(13).options(max_scan=10).count(three_suits_with_hearts)
24273670941

The reading is additive. A variable reveals the union of what its uses reveal, and each use is worked out by itself, so
that no use can hide another.
"""

import ast
from contextlib import suppress
from dataclasses import replace
from typing import Any

from handquery.cards.card import Card
from handquery.engine.probing.loops.collected import MAKERS, Collected, Facts, Form
from handquery.engine.probing.loops.facts import Aspect, needed_because
from handquery.engine.probing.loops.frequencies import as_loop_over_pairs
from handquery.engine.probing.loops.names import LOOP_ADVICE, HelperNames, Names, element_function, mapping_function
from handquery.engine.probing.loops.statements import facts_of_statement
from handquery.functions.syntax import CannotAnalyse, Comprehension, Definition, spelt

_MOST_STEPS = 100  # `v = v or [1]` leads from a variable back to itself
_READ_LATER = "its generator is read later, when the variables in it may have changed"


def facts_revealed(node: ast.AST, collected: Collected, names: Names) -> Facts:
    """All that can be learnt of the hand from the collection that this node makes."""
    return _Flow().follow(node, collected, names)


def facts_of_a_copy(hand: ast.AST, cards: Collected, names: Names) -> Facts:
    """For `list(hand)`. If that shows the cards themselves it is an error, since stand-ins may still show less."""
    facts = _Flow(may_widen=False).follow(hand, cards, names)
    if any(isinstance(value, Card) for fact in facts for values in fact.values.values() for value in values):
        raise CannotAnalyse("it compares the cards themselves", LOOP_ADVICE)
    return facts


def made_by(loop: Comprehension, listed: Collected) -> Collected:
    """What the comprehension is, given the list of what it yields."""
    if isinstance(loop, ast.DictComp):
        raise CannotAnalyse("it builds a dict")
    return listed.as_set() if isinstance(loop, ast.SetComp) else listed


def form_of(loop: ast.AST) -> Form:
    return Form.LAZY if isinstance(loop, ast.GeneratorExp | ast.Call) else Form.LIST


class _Flow:
    def __init__(self, may_widen: bool = True) -> None:
        self._steps, self._may_widen = 0, may_widen

    def follow(self, node: ast.AST, held: Collected, names: Names) -> Facts:
        self._steps += 1
        try:
            if self._steps > _MOST_STEPS:
                raise CannotAnalyse("its values are passed through too many steps")
            return self._use(node, held, names)
        except CannotAnalyse as error:
            error.at = error.at or names.syntax.parents[node]
            if not self._may_widen or (held.form is Form.LAZY and not held.may_wait):
                raise
            return needed_because(str(error), held.whole)

    def _use(self, node: ast.AST, held: Collected, names: Names) -> Facts:
        parent = names.syntax.parents[node]
        match parent:
            case ast.Call(args=arguments) if node in arguments:
                return self._argument(parent, arguments.index(node), held, names)
            case ast.comprehension() if parent.iter is node:
                return self._looped_over(names.syntax.parents[parent], parent, held, names)
            case ast.Compare(left=wanted, ops=[ast.In() | ast.NotIn()], comparators=[right]) if right is node:
                return _occurrences(held, Aspect.ANY, wanted, names)
        if held.form is Form.LAZY and not held.may_wait:
            raise CannotAnalyse(_READ_LATER)
        match parent:
            case ast.Assign(targets=[ast.Name() as target]) | ast.AnnAssign(target=ast.Name() as target):
                if sort := _sort_after(parent, target.id, held, names):
                    return self._variable(target.id, target, held.as_sorted(), names, but=sort)
                return self._variable(target.id, target, held, names)
            case ast.For(iter=listed) if (
                listed is node and held.values and held.form in (Form.LIST, Form.SORTED) and not held.is_shared
            ):
                return facts_of_statement(parent, held.values, names, later=True)
            case ast.Return() | ast.Lambda():
                return self._returned(node, held, names)
            case ast.IfExp(test=test) | ast.If(test=test) | ast.UnaryOp(op=ast.Not(), operand=test) if test is node:
                return held.truth()
            case ast.BoolOp():
                return held.truth() + self.follow(parent, held, names)
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.LtE() | ast.GtE()]) if held.form is Form.SET:
                return held.bag
            case ast.Attribute(attr=method) if isinstance(call := names.syntax.parents[parent], ast.Call):
                return self._method(method, call, held, names) if call.func is parent else held.whole
            case ast.Subscript(ctx=ast.Load()) if parent.value is node:
                return self._item(parent.slice, held, names)
        raise CannotAnalyse(f"its values are used in {spelt(parent)}")

    def _argument(self, call: ast.Call, place: int, held: Collected, names: Names) -> Facts:
        callee = names.callee(call.func)
        if any(isinstance(each, ast.Starred) for each in call.args) or any(not each.arg for each in call.keywords):
            raise CannotAnalyse(f"{spelt(call)} unpacks its arguments")
        if place == 1 and (callee is map or callee is filter):
            return self.follow(call, held.mapped(mapping_function(names, call, later=True), Form.LAZY), names)
        if any(callee is each for each in _BUILT_IN) and place == 0:
            return self._built_in(callee, call, held, names)
        helper = HelperNames(callee, call, names)
        parameters = [*helper.definition.args.posonlyargs, *helper.definition.args.args]
        if place >= len(parameters) or (held.form is Form.LAZY and not held.may_wait):
            raise CannotAnalyse(f"its values cannot be followed into {spelt(call)}")
        return self._variable(parameters[place].arg, parameters[place], replace(held, is_borrowed=True), helper)

    def _built_in(self, callee: Any, call: ast.Call, held: Collected, names: Names) -> Facts:
        options = {each.arg: names.constant(each.value) for each in call.keywords}
        options |= dict(zip(["start", "more"], map(names.constant, call.args[1:]), strict=False))
        if not options.keys() <= _BUILT_IN[callee] or type(options.get("start", 0)) is not int:
            raise CannotAnalyse(f"{spelt(call)} has an argument that could change the result")
        if callee in MAKERS:
            return self.follow(call, MAKERS[callee](held), names)
        if callee in (any, all):
            return held.fact(Aspect.ANY, lambda item: bool(item) == (callee is any))
        if callee in (min, max):
            if not self._may_pick(held):
                raise CannotAnalyse(f"{spelt(call)} picks out one of the cards")
            return held.extreme(greatest=callee is max)
        return held.total() if callee is sum else held.length() if callee is len else held.truth()

    def _method(self, method: str, call: ast.Call, held: Collected, names: Names) -> Facts:
        is_counter, arguments = held.form is Form.COUNTER, call.args
        if call.keywords or any(isinstance(each, ast.Starred) for each in arguments):
            raise CannotAnalyse(f"{spelt(call)} has a named or unpacked argument")
        if (method, is_counter) in (("count", False), ("get", True)) and arguments and held.form is not Form.SET:
            return _occurrences(held, Aspect.SUM, arguments[0], names)
        if is_counter and method == "most_common":
            return self._most_common(call, held, names)
        if is_counter and method in ("keys", "values", "items"):
            view = held.keys() if method == "keys" else held.sizes() if method == "values" else held.pairs()
            return self.follow(call, view, names)
        raise CannotAnalyse(f"its values are used in {spelt(call)}")

    def _item(self, index: ast.expr, held: Collected, names: Names) -> Facts:
        if held.form is Form.COUNTER:
            return _occurrences(held, Aspect.SUM, index, names)
        if held.form is Form.SORTED and self._may_pick(held) and names.constant(index) in (0, -1):
            return held.extreme(greatest=True) + held.extreme(greatest=False)
        raise CannotAnalyse(f"it takes the item at the place {spelt(index)}")

    def _may_pick(self, held: Collected) -> bool:
        return self._may_widen or not any(isinstance(item, Card) for item in held.items)

    def _most_common(self, call: ast.Call, held: Collected, names: Names) -> Facts:
        """Its pairs are in the order of their sizes, so the sizes alone come in an order that the pattern fixes."""
        parent, pairs = names.syntax.parents[call], held.pairs()
        match parent, names.syntax.parents[parent]:
            case ast.Subscript(slice=ast.Constant()), ast.Subscript(slice=ast.Constant(value=1)) if (
                parent.value is call
            ):
                return pairs.pattern or held.whole
            case ast.comprehension(), ast.ListComp() | ast.GeneratorExp() as loop if loop.generators[0].iter is call:
                if pairs.sees_only_sizes(element_function(names, loop, 0, later=True)):
                    return pairs.pattern or held.whole
        raise CannotAnalyse("most_common() breaks ties by the order of the cards")

    def _looped_over(self, loop: Any, clause: ast.comprehension, held: Collected, names: Names) -> Facts:
        if clause is not loop.generators[0]:
            raise CannotAnalyse(f"its values are a later clause of {spelt(loop)}")
        give = element_function(names, loop, 0, later=True)
        return self.follow(loop, made_by(loop, held.mapped(give, form_of(loop))), names)

    def _variable(self, name: str, at: ast.AST, held: Collected, names: Names, but: ast.AST | None = None) -> Facts:
        """A variable reveals what all of its uses do."""
        scope = names.syntax.scope_of(name, at)
        if not isinstance(scope, Definition) or names.syntax.function_around(at) is not scope:
            raise CannotAnalyse(f"its values are kept in `{name}`, which is no local variable")
        uses = [use for use in names.syntax.uses(name, scope) if use is not but]
        if held.form is Form.LAZY and (len(uses) > 1 or any(names.syntax.is_repeated(use, scope) for use in uses)):
            # A second reader would go on from where the first had stopped.
            raise CannotAnalyse(f"the generator `{name}` may be read twice")
        return [fact for use in uses for fact in self._use_of_variable(use, held, names)]

    def _use_of_variable(self, use: ast.Name, held: Collected, names: Names) -> Facts:
        with suppress(CannotAnalyse):
            if found := as_loop_over_pairs(use, held, names):
                loop, pairs, give = found
                return self.follow(loop, made_by(loop, pairs.mapped(give, form_of(loop))), names)
        return self.follow(use, held, names)

    def _returned(self, node: ast.AST, held: Collected, names: Names) -> Facts:
        call, outer = names.caller(names.syntax.function_around(node))
        return self.follow(call, held, outer)


def _occurrences(held: Collected, aspect: Aspect, wanted: ast.expr, names: Names) -> Facts:
    try:
        value = names.constant(wanted)
    except CannotAnalyse:
        return held.fact(Aspect.PRESENT if aspect is Aspect.ANY else Aspect.BAG)
    return held.occurrences(aspect, value)


def _sort_after(assignment: ast.Assign | ast.AnnAssign, name: str, held: Collected, names: Names) -> ast.Name | None:
    """For `ranks = [...]` with `ranks.sort()` on the next line, that use of `ranks`, if the list has no other name."""
    block = getattr(names.syntax.parents[assignment], "body", [])
    is_new = isinstance(assignment.value, ast.ListComp | ast.Call) and not held.is_borrowed
    match block[block.index(assignment) + 1 :] if assignment in block else []:
        case [ast.Expr(ast.Call(ast.Attribute(ast.Name() as use, "sort"), [], [])), *_] if use.id == name:
            return use if is_new and held.form is Form.LIST else None
    return None


# The functions that are understood, each with the options that change nothing of what it reveals.
_BUILT_IN: dict[Any, set[str]] = {callee: set() for callee in [*MAKERS, any, all, bool, len]} | {
    sorted: {"reverse"},
    sum: {"start"},
    min: {"default"},
    max: {"default"},
}
