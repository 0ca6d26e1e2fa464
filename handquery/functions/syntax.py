"""The syntax tree of one statement, and the scopes of the names in it."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from handquery.errors import shorten

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class CannotAnalyse(Exception):
    """The source does not prove what was asked. The text says why, as a clause that can follow "because"."""

    def __init__(self, reason: str, advice: str = "", at: ast.AST | None = None) -> None:
        super().__init__(reason)
        self.advice, self.at = advice, at  # the piece of source that is in the way


def spelt(node: ast.AST) -> str:
    """A piece of the source, for a message."""
    return f"`{shorten(ast.unparse(node), 50)}`"


def names_under(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


class Syntax:
    """One top-level statement of a file or a cell, with the parent of each node and the place of each name."""

    def __init__(self, statement: ast.stmt, rebound_elsewhere: frozenset[str]) -> None:
        self.nodes = list(ast.walk(statement))
        self.parents = {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}
        self.rebound_elsewhere = rebound_elsewhere  # by `global` or `nonlocal`
        self.bindings: dict[tuple[ast.AST | None, str], list[ast.AST]] = defaultdict(list)
        for node in self.nodes:
            if name := _bound_by(node):
                self.bindings[self._scope_bound_in(node), name].append(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scopes(self, node: ast.AST) -> Iterator[ast.AST]:
        """The functions, comprehensions and classes in which the node is evaluated, innermost first."""
        path = {node}
        for outer in self.ancestors(node):
            if isinstance(outer, Comprehension) and outer.generators[0].iter not in path:
                yield outer
            elif isinstance(outer, Definition | ast.ClassDef):
                is_parameter = isinstance(node, ast.arg) and outer is self.parents[self.parents[node]]
                if is_parameter or path.intersection(outer.body if isinstance(outer.body, list) else [outer.body]):
                    yield outer
            path.add(outer)

    def function_around(self, node: ast.AST) -> ast.AST | None:
        return next((scope for scope in self.scopes(node) if not isinstance(scope, Comprehension)), None)

    def scope_of(self, name: str, at: ast.AST) -> ast.AST | None:
        """Whose variable the name is at that place. None for a global one."""
        scopes = (scope for scope in self.scopes(at) if not isinstance(scope, ast.ClassDef))
        return next((scope for scope in scopes if (scope, name) in self.bindings), None)

    def uses(self, name: str, scope: ast.AST) -> list[ast.Name]:
        """Every place where the scope's variable is read, `+=` included."""
        found = [node for node in ast.walk(scope) if isinstance(node, ast.Name)]
        if name in self.rebound_elsewhere or any(node.id in ("locals", "vars", "eval", "exec") for node in found):
            raise CannotAnalyse(f"`{name}` could be reached through global, nonlocal, locals() or eval")
        return [
            node for node in found if node.id == name and self._is_read(node) and self.scope_of(name, node) is scope
        ]

    def is_assigned_once(self, name: str, scope: ast.AST) -> bool:
        first, *others = self.bindings[scope, name]
        return not others and not self.is_repeated(first, scope)

    def is_repeated(self, node: ast.AST, scope: ast.AST) -> bool:
        """Whether the node may run more than once in one run of the scope."""
        if next(self.scopes(node), None) is not scope or not isinstance(scope, Definition | ast.ClassDef):
            return True
        between = takewhile(lambda outer: outer is not scope, self.ancestors(node))
        return any(isinstance(outer, ast.For | ast.AsyncFor | ast.While) for outer in between)

    def _is_read(self, node: ast.Name) -> bool:
        return isinstance(node.ctx, ast.Load) or isinstance(self.parents[node], ast.AugAssign)

    def _scope_bound_in(self, node: ast.AST) -> ast.AST | None:
        is_walrus = isinstance(self.parents.get(node), ast.NamedExpr)
        return self.function_around(node) if is_walrus else next(self.scopes(node), None)


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            return name
        case ast.alias(name=module, asname=alias):
            return alias or module.partition(".")[0]
        case ast.MatchMapping(rest=rest):
            return rest
    return getattr(node, "name", None)  # a def, a class, an exception or a capture
