"""`for` statements that only gather: they add to numbers, sets and counts, or return one constant.

    for c in h:
        if c.rank >= TEN:
            honours += 1
        lengths[c.suit] += 1

What such a loop leaves behind is fixed by a fact for each thing that it adds to, however that is used afterwards.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, takewhile
from typing import Any

from handquery.cards.card import Card
from handquery.engine.probing.loops.collected import Collected, Facts, Form
from handquery.engine.probing.loops.names import Names, RunningNames, without_errors
from handquery.functions.syntax import CannotAnalyse, Definition, names_under, spelt

_Effect = tuple[str, Any]  # what is added to, and what is added
_Program = Callable[[Card], Iterator[_Effect]]
_MAKERS = ("set", "dict", "Counter", "defaultdict", "fromkeys")
_CONTINUE, _RETURN = "continue", "return"
_is_true = without_errors(bool)


def facts_of_statement(loop: ast.For, items: Mapping[str, Sequence[Any]], names: Names, *, later: bool) -> Facts:
    """`items` has what each card gives the loop. If it runs `later`, its variables may not have their values yet."""
    body = _Body(loop, names, later)
    run = body.compiled(loop.body)
    effects = {
        name: [effect for item in given for effect in takewhile(lambda each: each[0] != _CONTINUE, run(item))]
        for name, given in items.items()
    }
    if len(body.returned) > 1 or (body.returned and body.targets):
        raise CannotAnalyse("its for statement can return early with more than one result", at=loop)
    could_be_one = len(body.containers) > 1 and not all(_is_new(each, names) for each in body.containers.values())
    if body.read & body.targets.keys() or could_be_one:
        raise CannotAnalyse("its for statement reads what it adds to", at=loop)
    facts = []
    for target, reveal in (body.targets or {_RETURN: Collected.truth}).items():
        added = {name: tuple(value for to, value in each if to == target) for name, each in effects.items()}
        facts += reveal(Collected.of(added, Form.LIST, most=0))
    return facts


class _Body:
    def __init__(self, loop: ast.For, names: Names, later: bool) -> None:
        if not isinstance(loop.target, ast.Name) or _outlives(loop.target, loop, names):
            raise CannotAnalyse("the variable of its for statement is used outside the loop, or is no plain name")
        self._card, self._names, self._loop, self._later = loop.target.id, names, loop, later
        self.targets: dict[str, Callable[[Collected], Facts]] = {}
        self.containers: dict[str, ast.Name] = {}  # the targets that could be another too
        self._kinds: dict[str, object] = {}
        self.returned: set[str] = set()
        self.read = {self._card}

    def compiled(self, statements: Sequence[ast.stmt]) -> _Program:
        programs = list(map(self._statement, statements))
        return lambda card: (effect for program in programs for effect in program(card))

    def _statement(self, statement: ast.stmt) -> _Program:
        match statement:
            case ast.If():
                then, otherwise = self.compiled(statement.body), self.compiled(statement.orelse)
                return partial(_either, self._function(statement.test), then, otherwise)
            case ast.Continue():
                return lambda card: iter([(_CONTINUE, None)])
            case ast.Return(ast.Constant(value)):
                self.returned.add(repr(value))
                return lambda card: iter([(_RETURN, None)])
            case ast.AugAssign(ast.Name() as number, ast.Add(), amount):
                return self._adding(number, amount, _to_number)
            case ast.AugAssign(ast.Name() as number, ast.Sub(), amount):
                return _negated(self._adding(number, amount, _to_number))
            case ast.Assign([ast.Name() as number], value) if increase := self._increase(number, value):
                return increase
            case ast.Expr(ast.Call(ast.Attribute(ast.Name() as members, "add"), [member], [])):
                return self._adding(members, member, _to_set)
            case ast.AugAssign(ast.Subscript(ast.Name() as counts, key), ast.Add(), ast.Constant(int(1))):
                return self._adding(counts, key, _to_counts_at_hand)
            case ast.Assign([ast.Subscript(ast.Name() as counts, key)], value):
                if ast.unparse(value) == f"{counts.id}.get({ast.unparse(key)}, 0) + 1":
                    return self._adding(counts, key, _to_counts)
        raise CannotAnalyse(f"its for statement does more than add up, in {spelt(statement)}", at=statement)

    def _increase(self, number: ast.Name, value: ast.expr) -> _Program | None:
        """For `number = value`, if that is the number with something added or taken away."""
        match value:
            case ast.Name(name) if name == number.id:
                return lambda card: iter([])
            case ast.BinOp(left, ast.Add() | ast.Sub() as operator, right) if before := self._increase(number, left):
                more = self._adding(number, right, _to_number)
                return partial(_both, before, more if isinstance(operator, ast.Add) else _negated(more))
            case ast.BinOp(left, ast.Add(), right) if before := self._increase(number, right):
                return partial(_both, before, self._adding(number, left, _to_number))
            case ast.IfExp(test, body, orelse):
                if (then := self._increase(number, body)) and (otherwise := self._increase(number, orelse)):
                    return partial(_either, self._function(test), then, otherwise)
        return None

    def _adding(self, target: ast.Name, added: ast.expr, reveal: Callable[[Any, Collected], Facts]) -> _Program:
        start, give = self._start_of(target), self._function(added)
        if self._kinds.setdefault(target.id, reveal) is not reveal or target.id == self._card:
            raise CannotAnalyse(f"it adds to `{target.id}` in two ways")
        self.containers |= {} if isinstance(start, int | Fraction) else {target.id: target}
        self.targets[target.id] = partial(reveal, start)
        return lambda card: iter([(target.id, give(card))])

    def _start_of(self, target: ast.Name) -> Any:
        """Its value now or, for a loop that runs later, the one that the source gives it outside the loop."""
        names, syntax = self._names, self._names.syntax
        if isinstance(names, RunningNames) and not self._later:
            return names.target(target)
        bindings = syntax.bindings.get((syntax.scope_of(target.id, target), target.id), [])
        match [syntax.parents[each] for each in bindings if self._loop not in syntax.ancestors(each)]:
            case _ if target.id in syntax.rebound_elsewhere:
                pass
            case [ast.Assign(_, ast.Constant(int(number)))]:
                return number
            case [ast.Assign([_], ast.Call(maker, [], []))] if (kind := names.callee(maker)) in (set, Counter):
                return kind()
        raise CannotAnalyse(f"it is not clear what `{target.id}` holds when its for statement begins", at=self._loop)

    def _function(self, expression: ast.expr) -> Callable[[Card], Any]:
        """It may read no local container, since that could be one that the loop adds to, under another name."""
        function = self._names.as_function(expression, [self._card], [expression], later=self._later, frozen=True)
        self.read |= names_under(expression)
        return function


def _either(test: Callable[[Card], Any], then: _Program, otherwise: _Program, card: Card) -> Iterator[_Effect]:
    return (then if _is_true(test(card)) else otherwise)(card)


def _both(first: _Program, second: _Program, card: Card) -> Iterator[_Effect]:
    return chain(first(card), second(card))


def _negated(adding: _Program) -> _Program:
    """What is no exact number is left for `total` to refuse."""
    return lambda card: ((to, -each if isinstance(each, int | Fraction) else each) for to, each in adding(card))


def _is_new(target: ast.Name, names: Names) -> bool:
    """Whether the variable is only ever given a container that is made on the spot."""

    def is_made(binding: ast.AST) -> bool:
        parent = names.syntax.parents[binding]
        match parent, names.syntax.parents.get(parent):
            case ((ast.Assign([_], value) | ast.AnnAssign(value=value)), _):
                pass
            case ast.Tuple(targets), ast.Assign([_], ast.Tuple(values)) if len(targets) == len(values):
                value = values[targets.index(binding)]  # type: ignore[arg-type]
            case _:
                return False
        is_call = isinstance(value, ast.Call) and ast.unparse(value.func).rpartition(".")[2] in _MAKERS
        return is_call or isinstance(value, ast.Dict | ast.Set | ast.DictComp | ast.SetComp)

    scope: Any = names.syntax.scope_of(target.id, target)
    return all(map(is_made, names.syntax.bindings[scope, target.id]))


def _outlives(card: ast.Name, loop: ast.For, names: Names) -> bool:
    """Whether the last card could be read after the loop."""
    syntax = names.syntax
    scope = syntax.scope_of(card.id, card)
    if not isinstance(scope, Definition):
        return True
    uses = syntax.uses(card.id, scope)
    loops = [syntax.parents[each] for each in syntax.bindings[scope, card.id]]
    inside = {node for each in loops if isinstance(each, ast.For) for part in each.body for node in ast.walk(part)}
    is_nested = any(outer in loops for outer in syntax.ancestors(loop))
    is_captured = any(syntax.function_around(use) is not scope for use in uses)
    elsewhere = [use for use in uses if loop not in syntax.ancestors(use)]
    is_awaited = any(isinstance(outer, ast.GeneratorExp) for use in elsewhere for outer in syntax.ancestors(use))
    return is_nested or is_captured or is_awaited or not inside.issuperset(uses)


def _to_number(start: Any, added: Collected) -> Facts:
    if type(start) not in (int, Fraction):
        raise CannotAnalyse("it adds to something other than a whole number or a fraction")
    return added.total()


def _to_set(start: Any, added: Collected) -> Facts:
    if type(start) is not set:
        raise CannotAnalyse("it adds members to something other than a set")
    return added.as_set().whole


def _to_counts(start: Any, added: Collected) -> Facts:
    if type(start) not in (dict, Counter, defaultdict) or any(type(count) is not int for count in start.values()):
        raise CannotAnalyse("it counts in something other than a dict of whole numbers")
    return added.as_counter().whole


def _to_counts_at_hand(start: Any, added: Collected) -> Facts:
    """For `+=`, a key that is lacking would end the loop with an error."""
    if type(start) is dict and not start.keys() >= set(added.items):
        raise CannotAnalyse("it counts under a key that its dict may lack")
    return _to_counts(start, added)
