"""What a function spells out in its source: the constants that it compares with cards, and the places that it takes.

This decides only warnings, so a function without source simply gets none.

>>> def has_an_ace(h):
...     return any("ace" == c.name for c in h)
>>> written = Written.of(has_an_ace, {})
>>> list(written.matched_with("name"))
[Match(value='ace', by='==')]
"""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from types import FunctionType
from typing import NamedTuple

from handquery.functions.source import definition_of
from handquery.functions.syntax import CannotAnalyse, Definition, Syntax

_SYMBOLS = {ast.Eq: "==", ast.NotEq: "==", ast.In: "in", ast.NotIn: "in", ast.Is: "is", ast.IsNot: "is"}
_CONTAINERS: dict[type, type] = {ast.List: list, ast.Tuple: tuple}
_BRANCHES_AND_EXITS = (ast.If, ast.For, ast.While, ast.Match, ast.Try, ast.With, ast.Assert, ast.Raise, ast.Yield)


class Match(NamedTuple):
    value: object  # None if it is not known
    by: str  # "==", "in", "is", or "<" for any ordering


def literal(node: ast.AST, variables: Mapping[ast.AST, object]) -> object:
    """The value of a constant, of one of these variables, or of a container written out. Of a dict, only the keys."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
        case ast.List(items) | ast.Tuple(items):
            return _CONTAINERS[type(node)](literal(item, variables) for item in items)
        case ast.Set(items):
            return frozenset(item.value for item in items if isinstance(item, ast.Constant))
        case ast.Dict(keys) if all(isinstance(key, ast.Constant) for key in keys):
            return dict.fromkeys(key.value for key in keys if isinstance(key, ast.Constant))
    return variables.get(node)


def compared_with(node: ast.AST, parent: ast.AST | None, variables: Mapping[ast.AST, object]) -> Iterator[Match]:
    """Each `x` of `node == x`, `x == node`, `node in x` and the like."""
    if isinstance(parent, ast.Compare):
        sides = [parent.left, *parent.comparators]
        for operator, left, right in zip(parent.ops, sides, sides[1:], strict=False):
            by = _SYMBOLS.get(type(operator), "<")
            if left is node or (right is node and by != "in"):
                yield Match(literal(right if left is node else left, variables), by)


class Written:
    """The body of one function. `outer` has the values of its outer variables, by name."""

    def __init__(self, syntax: Syntax, definition: Definition, outer: Mapping[str, object]) -> None:
        body = definition.body if isinstance(definition.body, list) else [definition.body]
        self._definition, self._parents = definition, syntax.parents
        self.nodes = [node for part in body for node in ast.walk(part)]
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        own_scopes = {definition, *self.nodes}
        self._locals = {name for name in names if syntax.scope_of(name.id, name) in own_scopes}
        self._variables: dict[ast.AST, object] = {
            name: outer.get(name.id) for name in names if name not in self._locals
        }
        self.names = {name.id for name in names if name not in self._locals} | {
            node.attr for node in self.nodes if isinstance(node, ast.Attribute)
        }

    @classmethod
    def of(cls, function: object, outer: Mapping[str, object]) -> "Written | None":
        with suppress(CannotAnalyse):
            return cls(*definition_of(function.__code__), outer) if isinstance(function, FunctionType) else None
        return None

    def value(self, node: ast.AST) -> object:
        return literal(node, self._variables)

    def matched_with(self, attribute: str) -> Iterator[Match]:
        """Each `x` of `c.attribute == x`, `c.attribute in x` and `x.get(c.attribute)`."""
        for read in self._reads_of(attribute):
            yield from (each for each in compared_with(read, self._parents[read], self._variables) if each.by != "<")
            match self._parents[read]:
                case ast.Call(ast.Attribute(table, "get"), [first, *_]) if first is read:
                    yield Match(self.value(table), "in")

    def sought_in(self, attribute: str) -> Iterator[object]:
        """Each `x` of `x in c.attribute`."""
        return (self.value(sought) for read in self._reads_of(attribute) if (sought := self._sought_in(read)))

    def takes_whole(self, attribute: str) -> bool:
        """Whether it uses the attribute's text as it stands, and not only as in `c.name.lower()` or `"x" in c.name`."""
        return not all(self._is_taken_apart(read) or self._sought_in(read) for read in self._reads_of(attribute))

    def kept_values(self) -> Iterator[object]:
        """Its values, less those given straight to a hand or a card, as in `h.count(x)`, `x in h` or `x in c.tags`."""
        passed_on = {inner for node in self.nodes for each in self._given_to_cards(node) for inner in ast.walk(each)}
        return (self.value(node) for node in self.nodes if _is_one_value(node) and node not in passed_on)

    def sets_of_text(self) -> Iterator[tuple[list[str], frozenset[str]]]:
        """Each `... in {"a", "b"}`, with the last few names that stand before it."""
        for node in self.nodes:
            texts = self.value(node) if isinstance(node, ast.Set) and self._sought_in(node) else ()
            if isinstance(texts, frozenset) and set(map(type, texts)) == {str}:
                yield self._names_before(node)[-3:], texts

    def text_keys(self) -> Iterator[tuple[str, bool]]:
        """Each text that is a subscript or is in a set, other than one after `in`, and whether it is a subscript."""
        for node in self.nodes:
            parent = self._parents[node]
            is_subscript = isinstance(parent, ast.Subscript) and parent.slice is node
            is_in_a_set = isinstance(parent, ast.Set) and not self._sought_in(parent)
            if isinstance(node, ast.Constant) and type(node.value) is str and (is_subscript or is_in_a_set):
                yield node.value, is_subscript

    def zips(self, first: str, second: str) -> bool:
        """As in `zip(h.first, h.second)`."""
        calls = [node for node in self.nodes if isinstance(node, ast.Call) and _name_of(node.func) == "zip"]
        return any({first, second} <= set(map(_name_of, call.args)) for call in calls)

    def indexes_its_argument(self, part: str | None) -> bool:
        """As in `h[-1]` or `d.part[-1]`."""
        return any(type(self.value(index)) is int and not isinstance(index, ast.Name) for index in self._indices(part))

    def only_indexes_its_argument(self) -> bool:
        """And has no loop, in which `h[0]` would just be some card to compare the others with."""
        has_a_loop = any(isinstance(node, ast.comprehension | ast.For) for node in self.nodes)
        return not has_a_loop and self.indexes_its_argument(None)

    def takes_the_first_few(self) -> bool:
        """As in `h[:7]`."""
        slices = [index for index in self._indices(None) if isinstance(index, ast.Slice)]
        stops = [each.upper for each in slices if each.lower is None or self.value(each.lower) == 0]
        return any(isinstance(stop, ast.Constant) and type(stop.value) is int and stop.value > 1 for stop in stops)

    def gives_nothing(self) -> bool:
        """Whether it is a `def` without branches and without a `return` of a value."""
        own = [node for node in self.nodes if self._parents[node] is self._definition or not isinstance(node, ast.stmt)]
        returns = [node.value for node in own if isinstance(node, ast.Return) and node.value]
        is_straight = not any(isinstance(node, _BRANCHES_AND_EXITS) for node in own)
        gives_none = all(isinstance(value, ast.Constant) and value.value is None for value in returns)
        return is_straight and gives_none and not isinstance(self._definition, ast.Lambda)

    def _reads_of(self, attribute: str) -> list[ast.Attribute]:
        """Wherever `c` or `h[0]` is asked for the attribute."""
        reads = [node for node in self.nodes if isinstance(node, ast.Attribute) and node.attr == attribute]
        return [read for read in reads if read.value in self._locals or isinstance(read.value, ast.Subscript)]

    def _sought_in(self, container: ast.AST) -> ast.AST | None:
        match self._parents[container]:
            case ast.Compare(sought, [ast.In() | ast.NotIn()], [right]) if right is container:
                return sought
        return None

    def _is_taken_apart(self, text: ast.AST) -> bool:
        parent = self._parents[text]
        return isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is text

    def _given_to_cards(self, node: ast.AST) -> list[ast.expr]:
        match node:
            case ast.Call(ast.Name("CardSet" | "has" | "count"), arguments):
                return arguments
            case ast.Call(ast.Attribute(owner), arguments) if self._is_its_argument(owner) or _name_of(owner) == "name":
                return arguments
            case ast.Compare(sought, [ast.In() | ast.NotIn()], [owner]):
                return [sought] if self._is_its_argument(owner) or _name_of(owner) in ("tags", "name") else []
        return []

    def _indices(self, part: str | None) -> Iterator[ast.expr]:
        for node in self.nodes:
            if isinstance(node, ast.Subscript):
                owner = node.value
                if self._is_its_argument(
                    owner.value if isinstance(owner, ast.Attribute) and owner.attr == part else owner
                ):
                    yield node.slice

    def _is_its_argument(self, node: ast.AST) -> bool:
        parameters = [*self._definition.args.posonlyargs, *self._definition.args.args]
        return isinstance(node, ast.Name) and bool(parameters) and node.id == parameters[0].arg

    def _names_before(self, node: ast.AST) -> list[str]:
        named = sorted((_end_of(each), name) for each in self.nodes if (name := _name_of(each)))
        return [name for end, name in named if end < _end_of(node)]


def _is_one_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant | ast.Name)


def _name_of(node: ast.AST) -> str | None:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else None


def _end_of(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)
