"""From running code to its syntax tree, and the scopes of the names in it."""

import __future__

import ast
import dis
import inspect
import linecache
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FrameType

from more_itertools import last

from handquery.functions.guards import nested

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_Span = tuple[tuple[int, int], tuple[int, int]]


class CannotAnalyse(Exception):
    """The source does not prove what was asked."""


class NoSource(CannotAnalyse):
    """There is no source, or it is not that of the code that is running."""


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
            raise CannotAnalyse
        return [
            node for node in found if node.id == name and self._is_read(node) and self.scope_of(name, node) is scope
        ]

    def is_assigned_once(self, name: str, scope: ast.AST) -> bool:
        first, *others = self.bindings[scope, name]
        return not others and not self.is_repeated(first, scope)

    def is_repeated(self, node: ast.AST, scope: ast.AST) -> bool:
        """Whether the node may run more than once in one run of the scope."""
        if next(self.scopes(node), None) is not scope:
            return True
        for outer in self.ancestors(node):
            if outer is scope:
                return isinstance(scope, Comprehension)
            if isinstance(outer, ast.For | ast.AsyncFor | ast.While):
                return True
        return True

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


def site_of(frame: FrameType) -> tuple[Syntax, str, list[ast.AST]]:
    """What the frame is doing: the name of its instruction, and the nodes that stand exactly where that does."""
    syntax = syntax_of(frame.f_code)
    step = _instruction_of(frame)
    span = _span(step.positions)
    return syntax, step.opname, [node for node in syntax.nodes if span and _span(node) == span]


def definition_of(code: CodeType) -> tuple[Syntax, Definition]:
    return _definition_in(syntax_of(code), code)


def _definition_in(syntax: Syntax, code: CodeType) -> tuple[Syntax, Definition]:
    spans = [span for step in dis.get_instructions(code) if (span := _span(step.positions))]
    found = [node for node in syntax.nodes if isinstance(node, Definition) and _defines(node, code, spans)]
    if not found:
        raise CannotAnalyse
    return syntax, found[-1]  # the innermost


@lru_cache(maxsize=256)
def likely_definition_of(code: CodeType) -> tuple[Syntax, Definition] | None:
    """For warnings, what stands at the code's place will do, even if a tool such as pytest has rewritten it."""
    with suppress(CannotAnalyse, SyntaxError, ValueError, RecursionError):
        text = _text_of(code)
        return _definition_in(_syntax(_statement_at(code.co_firstlineno, text), text), code)
    return None


def call_at(frame: FrameType) -> tuple[ast.AST, ast.AST] | None:
    """The call that the frame is making, and the node around it. As this is for warnings, the source is not checked."""
    with suppress(CannotAnalyse, SyntaxError, ValueError, RecursionError):
        text, span = _text_of(frame.f_code), _span(_instruction_of(frame).positions)
        parents = _syntax(_statement_at(frame.f_lineno, text), text).parents
        return next(((node, parents[node]) for node in parents if type(node) is ast.Call and _span(node) == span), None)
    return None


def _instruction_of(frame: FrameType) -> dis.Instruction:
    return last(step for step in dis.get_instructions(frame.f_code) if step.offset <= frame.f_lasti)


def _statement_at(line: int, text: str) -> ast.stmt:
    for statement in _parsed(text).body:
        if _first_line(statement) <= line <= (statement.end_lineno or 0):
            return statement
    raise NoSource


def _defines(node: Definition, code: CodeType, spans: list[_Span]) -> bool:
    if not isinstance(node, ast.Lambda):
        return (node.name, _first_line(node)) == (code.co_name, code.co_firstlineno)
    is_around_all = all(_holds(node, span) for span in spans)
    return code.co_name == "<lambda>" and is_around_all and any(_holds(node.body, span) for span in spans)


def _holds(node: ast.AST, span: _Span) -> bool:
    outer = _span(node)
    return outer is not None and outer[0] <= span[0] and span[1] <= outer[1]


def _span(place: object) -> _Span | None:
    ends = [getattr(place, name, None) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")]
    return None if None in ends or ends[1] == ends[3] == 0 else (tuple(ends[:2]), tuple(ends[2:]))  # type: ignore[return-value]


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def line_of(frame: FrameType) -> str:
    lines = _text_of(frame.f_code).split("\n")
    return lines[frame.f_lineno - 1].strip() if 0 < (frame.f_lineno or 0) <= len(lines) else ""


def syntax_of(code: CodeType) -> Syntax:
    syntax = _checked(code, _text_of(code))
    if syntax is None:
        raise NoSource
    return syntax


def _text_of(code: CodeType) -> str:
    linecache.checkcache(code.co_filename)
    if lines := linecache.getlines(code.co_filename):
        return "".join(lines)
    with suppress(OSError, TypeError, IndexError):
        return "".join(inspect.findsource(code)[0])  # Python's own prompt keeps its source here, from 3.13 on
    return ""


@lru_cache(maxsize=256)
def _checked(code: CodeType, text: str) -> Syntax | None:
    """The statement that holds the code, if compiling it gives that very code. A file may have been edited since."""
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        module = _parsed(text)
        for statement in module.body:
            if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0):
                # A prompt compiles each statement alone. In a file, its imports change how some calls are compiled.
                units = [statement], module.body
                if any(code in _compiled(unit, code.co_flags & __future__.annotations.compiler_flag) for unit in units):
                    return _syntax(statement, text)
    return None


@lru_cache(maxsize=16)
def _parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


@lru_cache(maxsize=64)
def _syntax(statement: ast.stmt, text: str) -> Syntax:
    nodes = ast.walk(_parsed(text)) if "global " in text or "nonlocal " in text else ()
    names = [name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names]
    return Syntax(statement, frozenset(names))


def _compiled(statements: list[ast.stmt], flags: int) -> Iterator[CodeType]:
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return nested(compile(ast.Module(statements, []), "<check>", "exec", flags, dont_inherit=True))
