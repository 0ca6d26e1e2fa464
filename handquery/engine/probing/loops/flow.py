"""Following a collection through the source to all of its uses: into variables, into helpers, and back to callers.

Each use asks `Collected` for the facts that it reveals. A use that is not understood reveals the whole collection.
"""

import ast
from collections import Counter
from dataclasses import replace
from typing import Any

from handquery.engine.probing.loops.collected import Collected, Facts, Form
from handquery.engine.probing.loops.facts import Aspect
from handquery.engine.probing.loops.names import HelperNames, Names, element_function, mapping_function
from handquery.functions.syntax import CannotAnalyse, Comprehension, Definition

_MOST_STEPS = 300


def facts_revealed(node: ast.AST, collected: Collected, names: Names) -> Facts:
    """All that can be learnt of the hand from the collection that this node makes."""
    flow = _Flow()
    facts = flow.follow(node, collected, names)
    return facts + [fact for use, later in flow.counts.items() if use not in flow.covered for fact in later]


def made_by(loop: Comprehension, listed: Collected) -> Collected:
    """What the comprehension is, given the list of what it yields."""
    if isinstance(loop, ast.DictComp):
        raise CannotAnalyse
    return listed.as_set() if isinstance(loop, ast.SetComp) else listed


def form_of(loop: ast.AST) -> Form:
    return Form.LAZY if isinstance(loop, ast.GeneratorExp | ast.Call) else Form.LIST


class _Flow:
    def __init__(self) -> None:
        self._steps = 0
        # Uses such as `ranks.count(r)`. One that stands in a loop over those same ranks is covered by that loop.
        self.counts: dict[tuple[ast.AST, int], Facts] = {}
        self.covered: set[tuple[ast.AST, int]] = set()
        self._sorts: set[ast.AST] = set()  # calls of `sort` that have been taken into account
        self._helpers: set[ast.AST] = set()  # calls that may give back the very list that they were given
        self._held: list[Collected] = []  # so that the ids of their values stay theirs

    def follow(self, node: ast.AST, held: Collected, names: Names) -> Facts:
        self._steps += 1
        try:
            if self._steps > _MOST_STEPS:
                raise CannotAnalyse
            return self._use(node, held, names)
        except CannotAnalyse:
            if held.form is Form.LAZY and not held.may_wait:
                raise
            return held.whole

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
            raise CannotAnalyse
        match parent:
            case ast.Assign(targets=[ast.Name() as target]) | ast.AnnAssign(target=ast.Name() as target):
                return self._variable(target.id, target, self._sorted_in_place(parent, target.id, held, names), names)
            case ast.Return() | ast.Lambda():
                return self._returned(node, held, names)
            case ast.IfExp(test=test) | ast.If(test=test) | ast.UnaryOp(op=ast.Not(), operand=test) if test is node:
                return held.truth()
            case ast.BoolOp():
                return held.truth() + self.follow(parent, replace(held, variables={}), names)
            case ast.Compare(ops=[ast.Eq() | ast.NotEq() | ast.LtE() | ast.GtE()]) if held.form is Form.SET:
                return held.bag
            case ast.Attribute(attr=method) if isinstance(call := names.syntax.parents[parent], ast.Call):
                return self._method(node, method, call, held, names) if call.func is parent else held.whole
            case ast.Subscript(ctx=ast.Load()) if parent.value is node:
                return self._item(node, parent.slice, held, names)
        raise CannotAnalyse

    def _argument(self, call: ast.Call, place: int, held: Collected, names: Names) -> Facts:
        callee = names.callee(call.func)
        if any(isinstance(each, ast.Starred) for each in call.args) or any(not each.arg for each in call.keywords):
            raise CannotAnalyse
        if place == 1 and (callee is map or callee is filter):
            return self.follow(call, held.mapped(mapping_function(names, call, later=True), Form.LAZY), names)
        if any(callee is each for each in _BUILT_IN) and place == 0:
            return self._built_in(callee, call, held, names)
        helper = HelperNames(callee, call, names)
        self._helpers.add(call)
        parameters = [*helper.definition.args.posonlyargs, *helper.definition.args.args]
        if place >= len(parameters) or (held.form is Form.LAZY and not held.may_wait):
            raise CannotAnalyse
        return self._variable(parameters[place].arg, parameters[place], replace(held, variables={}), helper)

    def _built_in(self, callee: Any, call: ast.Call, held: Collected, names: Names) -> Facts:
        options = {each.arg: names.constant(each.value) for each in call.keywords}
        options |= dict(zip(["start", "more"], map(names.constant, call.args[1:]), strict=False))
        if not options.keys() <= _BUILT_IN[callee] or type(options.get("start", 0)) is not int:
            raise CannotAnalyse
        if callee in _MAKERS:
            return self.follow(call, _MAKERS[callee](held), names)
        if callee in (any, all):
            return held.fact(Aspect.ANY, lambda item: bool(item) == (callee is any))
        if callee in (min, max):
            return held.extreme(greatest=callee is max)
        return held.total() if callee is sum else held.length() if callee is len else held.truth()

    def _method(self, node: ast.AST, method: str, call: ast.Call, held: Collected, names: Names) -> Facts:
        is_counter, arguments = held.form is Form.COUNTER, call.args
        if call.keywords or any(isinstance(each, ast.Starred) for each in arguments):
            raise CannotAnalyse
        if (method, is_counter) in (("count", False), ("get", True)) and arguments and held.form is not Form.SET:
            return self._counted(node, arguments[0], held, names)
        if method == "sort" and node in self._sorts:
            return []
        if is_counter and method == "most_common":
            return self._most_common(call, held, names)
        if is_counter and method in ("keys", "values", "items"):
            view = held.keys() if method == "keys" else held.sizes() if method == "values" else held.pairs()
            return self.follow(call, view, names)
        raise CannotAnalyse

    def _item(self, node: ast.AST, index: ast.expr, held: Collected, names: Names) -> Facts:
        if held.form is Form.COUNTER:
            return self._counted(node, index, held, names)
        if held.form is Form.SORTED and names.constant(index) in (0, -1):
            return held.extreme(greatest=True) + held.extreme(greatest=False)
        raise CannotAnalyse

    def _counted(self, node: ast.AST, wanted: ast.expr, held: Collected, names: Names) -> Facts:
        self._held.append(held)
        self.counts.setdefault((node, id(held.values)), []).extend(_occurrences(held, Aspect.SUM, wanted, names))
        return []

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
        raise CannotAnalyse

    def _looped_over(self, loop: Any, clause: ast.comprehension, held: Collected, names: Names) -> Facts:
        if clause is not loop.generators[0]:
            raise CannotAnalyse
        counts = _counts_within(loop, held, names)
        give = element_function(names, loop, 0, later=True, extra=list(held.variables) if counts else [])
        if not counts:
            return self.follow(loop, made_by(loop, held.mapped(give, form_of(loop))), names)

        def for_pair(pair: tuple[Any, int]) -> Any:
            repeated = [pair[0]] * pair[1]
            return give(
                pair[0], *(Counter(repeated) if f is Form.COUNTER else repeated for f in held.variables.values())
            )

        # `ranks.count(r) for r in ranks` is a loop over the pairs of a Counter, in another order.
        counter = replace(held, bag=held.fact(Aspect.BAG), whole=held.whole + held.fact(Aspect.BAG))
        facts = self.follow(loop, made_by(loop, counter.pairs().mapped(for_pair, form_of(loop))), names)
        self._held.append(held)
        self.covered.update((use, id(held.values)) for use in counts)
        return facts

    def _variable(self, name: str, at: ast.AST, held: Collected, names: Names) -> Facts:
        """A variable is what all of its uses are."""
        scope = names.syntax.scope_of(name, at)
        if not isinstance(scope, Definition) or names.syntax.function_around(at) is not scope:
            raise CannotAnalyse
        uses = names.syntax.uses(name, scope)
        if held.form is Form.LAZY and (len(uses) > 1 or any(names.syntax.is_repeated(use, scope) for use in uses)):
            raise CannotAnalyse  # a second reader would go on from where the first had stopped
        keeps_counts = held.form in (Form.LIST, Form.SORTED, Form.COUNTER) and held.values is not None
        is_counted = keeps_counts and names.syntax.is_assigned_once(name, scope) and not held.is_shared
        held = replace(held, variables={name: held.form} if is_counted else {})
        return [fact for use in uses for fact in self.follow(use, held, names)]

    def _sorted_in_place(self, assignment: ast.stmt, name: str, held: Collected, names: Names) -> Collected:
        """`ranks = [...]` with `ranks.sort()` on the next line."""
        block = getattr(names.syntax.parents[assignment], "body", [])
        match block[block.index(assignment) + 1 :] if assignment in block else []:
            case [ast.Expr(ast.Call(ast.Attribute(ast.Name() as use, "sort"), [], [])), *_] if use.id == name:
                made = assignment.value  # type: ignore[attr-defined]
                if held.form is Form.LIST and isinstance(made, ast.ListComp | ast.Call) and made not in self._helpers:
                    held = held.as_sorted()
                    self._sorts.add(use)
        return held

    def _returned(self, node: ast.AST, held: Collected, names: Names) -> Facts:
        function = names.syntax.function_around(node)
        if function is None:
            raise CannotAnalyse
        call, outer = names.caller(function)
        return self.follow(call, replace(held, variables={}), outer)


def _occurrences(held: Collected, aspect: Aspect, wanted: ast.expr, names: Names) -> Facts:
    try:
        value = names.constant(wanted)
    except CannotAnalyse:
        return held.fact(Aspect.PRESENT if aspect is Aspect.ANY else Aspect.BAG)
    return held.occurrences(aspect, value)


def _counts_within(loop: Comprehension, held: Collected, names: Names) -> list[ast.AST]:
    """The places where the loop asks how often its own item occurs, as in `ranks.count(r)` or `counts[r]`."""
    first, item = loop.generators[0], loop.generators[0].target
    mentions = [
        node
        for node in set(ast.walk(loop)).difference(ast.walk(first.iter))
        if isinstance(node, ast.Name) and node.id in held.variables
    ]
    for node in mentions:
        parent = names.syntax.parents[node]
        is_counter = held.variables[node.id] is Form.COUNTER
        spelt = ast.unparse(parent if is_counter else names.syntax.parents[parent])
        expected = f"{node.id}[{ast.unparse(item)}]" if is_counter else f"{node.id}.count({ast.unparse(item)})"
        if spelt != expected or not isinstance(item, ast.Name) or held.values is None:
            raise CannotAnalyse
        if names.syntax.scope_of(item.id, node) is not loop or len(names.syntax.bindings[loop, item.id]) > 1:
            raise CannotAnalyse
        if names.syntax.scope_of(node.id, node) is not names.syntax.scope_of(node.id, first.iter):
            raise CannotAnalyse
    return list(mentions)


_MAKERS: dict[Any, Any] = {
    list: Collected.as_list,
    tuple: Collected.as_list,
    sorted: Collected.as_sorted,
    set: Collected.as_set,
    frozenset: Collected.as_set,
    Counter: Collected.as_counter,
}
# The functions that are understood, each with the options that change nothing of what it reveals.
_BUILT_IN: dict[Any, set[str]] = {callee: set() for callee in [*_MAKERS, any, all, bool, len]} | {
    sorted: {"reverse"},
    sum: {"start"},
    min: {"default"},
    max: {"default"},
}
