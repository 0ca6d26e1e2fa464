"""What the names in a user's source stand for, and pieces of that source as functions that we can call."""

import ast
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from inspect import CO_ASYNC_GENERATOR, CO_COROUTINE, CO_GENERATOR, CO_OPTIMIZED
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType
from typing import Any

from handquery.cards.deal import Deal
from handquery.cards.hand import Hand
from handquery.engine.probing.loops.first_card import first_card_read
from handquery.engine.probing.loops.inert import check_global, check_inert, fingerprint, global_named
from handquery.expressions.lowered import evaluate
from handquery.functions.source import COMPREHENSIONS, definition_of, site_of
from handquery.functions.syntax import CannotAnalyse, Comprehension, Syntax, spelt
from handquery.functions.trust import closure_of

# A local variable that was looked at: how many frames up, its name, and the key for what mattered of its value.
Key = Callable[[Any], Hashable]
Lookup = tuple[int, str, Key]

LOOP_ADVICE = (
    "A comprehension over the hand itself, as in max(c.rank for c in h), is counted at any size under sum, any, all, "
    "set, min, max, len, sorted or Counter."
)
CALLS = ("CALL", "PRECALL", "CALL_KW")
_SUSPENDS = CO_GENERATOR | CO_COROUTINE | CO_ASYNC_GENERATOR


def _itself(callee: Any) -> Hashable:
    if not isinstance(callee, FunctionType | BuiltinFunctionType | ModuleType | type):
        raise CannotAnalyse(f"it calls a {type(callee).__name__}, which is no plain function")
    return callee


def _frozen(value: Any) -> Any:
    return fingerprint(value, frozen=True)


def _kinds_in(target: Any) -> Any:
    if type(target) is defaultdict and target.default_factory is not int:
        raise CannotAnalyse("it fills a defaultdict whose default is not int")
    is_mapping = type(target) in (dict, Counter, defaultdict)
    return type(target), is_mapping and frozenset((_frozen(key), type(count)) for key, count in target.items())


def key_if_any(key: Key, value: Any) -> Hashable:
    try:
        return key(value)
    except CannotAnalyse:
        return CannotAnalyse


class Names(ABC):
    """The variables of one function. A value that is wanted for `later` must be one that cannot change meanwhile."""

    syntax: Syntax
    globals: dict[str, Any]

    @abstractmethod
    def caller(self, returning: ast.AST | None) -> tuple[ast.Call, "Names"]:
        """The call that receives what this return statement or lambda gives."""

    @abstractmethod
    def _local(self, name: str, scope: ast.AST, key: Key) -> Any:
        """The value of a variable that is not global, if it has such a key."""

    def _value(self, node: ast.Name, key: Key, *, later: bool) -> Any:
        if node.id in self.syntax.rebound_elsewhere or node.id.startswith("__"):
            raise CannotAnalyse(f"`{node.id}` is declared global or nonlocal, or is private")
        scope = self.syntax.scope_of(node.id, node)
        if scope is None:
            value = global_named(node.id, self.globals)
            if key is not _itself:
                check_global(value)
            return value
        if later and not self.syntax.is_assigned_once(node.id, scope):
            raise CannotAnalyse(f"`{node.id}` is assigned more than once")
        return self._local(node.id, scope, key)

    def callee(self, node: ast.expr) -> Any:
        """The function that a name, or an attribute of a module, stands for."""
        if isinstance(node, ast.Name):
            return self._value(node, _itself, later=True)
        if isinstance(node, ast.Attribute) and isinstance(module := self.callee(node.value), ModuleType):
            return getattr(module, node.attr, None)
        raise CannotAnalyse(f"its values are passed to {spelt(node)}")

    def as_function(
        self, body: ast.expr, parameters: Sequence[str], parts: Sequence[ast.AST], *, later: bool, frozen: bool = False
    ) -> Callable[..., Any]:
        """`lambda *parameters: body`, where the body is put together from those parts of the source."""
        check_inert(parts)
        inside = {node for part in parts for node in ast.walk(part)}
        bound = {node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        variables: dict[str, Any] = {"__builtins__": {}}
        for node in inside:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in parameters:
                scope = self.syntax.scope_of(node.id, node)
                is_its_own = node.id in bound and inside.issuperset(self.syntax.bindings.get((scope, node.id), [None]))
                if scope not in inside and not is_its_own:
                    variables[node.id] = self._variable(node, inside, later=later, frozen=later or frozen)
        arguments = ast.arguments([], [ast.arg(name) for name in parameters], None, [], [], None, [])
        tree = ast.fix_missing_locations(ast.Expression(ast.Lambda(arguments, body)))
        return without_errors(eval(compile(tree, "<loop>", "eval"), variables))

    def _variable(self, node: ast.Name, inside: set[ast.AST], *, later: bool, frozen: bool) -> Any:
        """Its value or, if it is only read as `h[0].suit` or `first.suit`, something that gives the same."""
        mentions = [each for each in inside if isinstance(each, ast.Name) and each.id == node.id]
        if self.syntax.scope_of(node.id, node) and (read := first_card_read(mentions, self.syntax)):
            with suppress(CannotAnalyse):
                return read.substitute(self._value(node, read, later=later))
        return self._value(node, _frozen if frozen else fingerprint, later=later)

    def constant(self, node: ast.expr) -> Any:
        """The value that an inert expression will have."""
        return self.as_function(node, [], [node], later=True)()


def without_errors(function: Callable[..., Any]) -> Callable[..., Any]:
    """Whether a loop meets the card that raises an error may depend on the order of the cards."""

    def guarded(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            raise CannotAnalyse(f"its element raises {type(error).__name__} for some card") from None

    return guarded


class RunningNames(Names):
    """Those of a frame that stands at the node `at`. Each local variable that is looked at is noted in `lookups`."""

    def __init__(
        self, frame: FrameType, syntax: Syntax, at: ast.AST, lookups: dict[Lookup, Hashable], depth: int = 0
    ) -> None:
        if not frame.f_code.co_flags & CO_OPTIMIZED:  # it runs a module or a class
            raise CannotAnalyse("the loop stands outside any function")
        self.syntax, self.globals = syntax, frame.f_globals
        self._frame, self._at, self._lookups, self._depth = frame, at, lookups, depth

    def _local(self, name: str, scope: ast.AST, key: Key) -> Any:
        variables = self._frame.f_locals
        if self.syntax.scope_of(name, self._at) is not scope or name not in variables:
            raise CannotAnalyse(f"`{name}` has no value yet when the loop starts")
        self._lookups[self._depth, name, key] = key_if_any(key, variables[name])
        if self._lookups[self._depth, name, key] is CannotAnalyse:
            raise CannotAnalyse(f"the loop reads `{name}`, a {type(variables[name]).__name__}, which is no fixed value")
        return variables[name]

    def target(self, node: ast.Name) -> Any:
        """The present value of a local variable that a loop adds to. Its contents decide nothing but their types."""
        scope = self.syntax.scope_of(node.id, node)
        if scope is None or node.id in self.syntax.rebound_elsewhere:
            raise CannotAnalyse(f"it adds to `{node.id}`, which is no local variable")
        return self._local(node.id, scope, _kinds_in)

    def is_a_hand(self, node: ast.expr) -> bool:
        """Whether it is `h`, `d.hole` or `h.where(...)`, and so no iterator that reads a hand in its own way."""
        match node:
            case ast.Name():
                return isinstance(self._value(node, type, later=False), Hand)
            case ast.Attribute(ast.Name() as dealt):
                return isinstance(self._value(dealt, type, later=False), Deal)
            case ast.Call(ast.Attribute(hand, "where")):
                return self.is_a_hand(hand)
        return False

    def caller(self, returning: ast.AST | None) -> tuple[ast.Call, Names]:
        code, outer = self._frame.f_code, self._frame.f_back
        is_own = returning is self.syntax.function_around(self._at) and code.co_name not in COMPREHENSIONS
        if not is_own or code.co_flags & _SUSPENDS or outer is None or outer.f_code is evaluate.call.__code__:
            raise CannotAnalyse("the function gives back its values card by card")
        syntax, instruction, nodes = site_of(outer)
        call = next((node for node in nodes if isinstance(node, ast.Call)), None)
        if call is None or instruction not in CALLS:
            raise CannotAnalyse("its values are returned to something other than a plain call")
        names = RunningNames(outer, syntax, call, self._lookups, self._depth + 1)
        callee = names.callee(call.func)
        if type(callee) is not FunctionType or callee.__code__ is not code:  # as when `map` or `sorted` calls it
            raise CannotAnalyse(f"its values are returned through {spelt(call)}")
        return call, names


class HelperNames(Names):
    """Those of a function that is yet to be called, by `call`. Only its outer variables are known."""

    def __init__(self, function: Any, call: ast.Call, outer: Names) -> None:
        if type(function) is not FunctionType or function.__code__.co_flags & _SUSPENDS:
            raise CannotAnalyse(f"its values are passed to {spelt(call.func)}, which is not followed")
        self.syntax, self.definition = definition_of(function.__code__)
        self.globals, self._function, self._caller = function.__globals__, function, (call, outer)

    def _local(self, name: str, scope: ast.AST, key: Key) -> Any:
        variables = closure_of(self._function)
        if name not in variables or scope not in self.syntax.ancestors(self.definition):
            raise CannotAnalyse(f"the helper's variable `{name}` is not known before the call")
        key(variables[name])
        return variables[name]

    def caller(self, returning: ast.AST | None) -> tuple[ast.Call, Names]:
        if returning is not self.definition:
            raise CannotAnalyse("its values are returned from a function inside a helper")
        return self._caller


def element_function(
    names: Names, loop: Comprehension, clause: int, *, later: bool, extra: Sequence[str] = ()
) -> Callable[..., Any]:
    """What the comprehension yields for one item of that clause, as a list. It may take `extra` variables."""
    own, *others = loop.generators[clause:]
    element = ast.Tuple([loop.key, loop.value], ast.Load()) if isinstance(loop, ast.DictComp) else loop.elt
    one_item = ast.Tuple([ast.Name("_one_item", ast.Load())], ast.Load())
    body = ast.ListComp(element, [ast.comprehension(own.target, one_item, own.ifs, own.is_async), *others])
    return names.as_function(body, ["_one_item", *extra], [element, own.target, *own.ifs, *others], later=later)


def mapping_function(names: Names, call: ast.Call, *, later: bool) -> Callable[..., Any]:
    """The same for `map(f, items)` and `filter(f, items)`."""
    callee = names.callee(call.func)
    if (callee is not map and callee is not filter) or len(call.args) != 2 or call.keywords:
        raise CannotAnalyse(f"the cards are passed to {spelt(call.func)}", LOOP_ADVICE)
    function = names.as_function(call.args[0], [], call.args[:1], later=later)()
    return without_errors(lambda item: list(callee(function, [item])))
