"""From running code to its syntax tree. Source is believed only if compiling it gives the very code that is running."""

import __future__

import ast
import dis
import sys
import warnings
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from types import CodeType, FrameType

from more_itertools import last

from handquery.functions.bytecode import nested
from handquery.functions.prompts import Candidate, candidates_for, text_of_file
from handquery.functions.syntax import CannotAnalyse, Definition, Syntax

COMPREHENSIONS = ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>")
_Span = tuple[tuple[int, int], tuple[int, int]]


class NoSource(CannotAnalyse):
    """There is no source, or it is not that of the code that is running."""

    def __init__(self, code: CodeType) -> None:
        name = "the lambda" if code.co_name in ("<lambda>", *COMPREHENSIONS) else f"`{code.co_name}`"
        if not code.co_filename.startswith("<") and text_of_file(code):
            super().__init__(
                f"the file of {name} has changed since it was loaded", "Restart Python, or reload that module."
            )
        else:
            super().__init__(
                f"{name} has no source to read, as with piped input, eval and exec",
                "Save the code in a file and run that, or pipe it to the handquery command, which keeps it.",
            )


def site_of(frame: FrameType) -> tuple[Syntax, str, list[ast.AST]]:
    """What a frame is doing: its source, the name of its instruction, and the nodes that stand just there."""
    syntax, instruction = _syntax_of(_function_of(frame)), _instruction_of(frame)
    span = _span(instruction.positions)
    return syntax, instruction.opname, [node for node in syntax.nodes if span and _span(node) == span]


def clauses_begun(frame: FrameType) -> tuple[int, int]:
    """Of the `for` clauses that stand where the frame's instruction does: how many have begun, and how many it runs."""
    place = _instruction_of(frame).positions
    loops = [
        each for each in dis.get_instructions(frame.f_code) if (each.opname, each.positions) == ("FOR_ITER", place)
    ]
    return sum(each.offset < frame.f_lasti for each in loops), len(loops)


def definition_of(code: CodeType) -> tuple[Syntax, Definition]:
    syntax = _syntax_of(code)
    spans = _spans_of(code)
    found = [node for node in syntax.nodes if isinstance(node, Definition) and _defines(node, code, spans)]
    if not found:
        raise CannotAnalyse(f"the definition of `{code.co_name}` cannot be found in its source")
    return syntax, found[-1]  # the innermost


def line_of(frame: FrameType) -> str:
    found = _believed(frame.f_code, id(frame.f_code))
    lines = found[0].split("\n") if found else []
    return lines[frame.f_lineno - 1].strip() if 0 < (frame.f_lineno or 0) <= len(lines) else ""


def _function_of(frame: FrameType) -> CodeType:
    """A comprehension's own code says nothing of what is done with its result, so that of its maker is checked."""
    code, outer = frame.f_code, frame.f_back
    while code.co_name in COMPREHENSIONS:
        if outer is None:
            raise CannotAnalyse("a generator is read after the function that made it has returned")
        if any(constant is code for constant in outer.f_code.co_consts):
            code = outer.f_code
        outer = outer.f_back
    return code


def _instruction_of(frame: FrameType) -> dis.Instruction:
    return last(step for step in dis.get_instructions(frame.f_code) if step.offset <= frame.f_lasti)


def _defines(node: Definition, code: CodeType, spans: list[_Span]) -> bool:
    if not isinstance(node, ast.Lambda):
        return (node.name, _first_line(node)) == (code.co_name, code.co_firstlineno)
    is_around_all = all(_holds(node, span) for span in spans)
    return code.co_name == "<lambda>" and is_around_all and any(_holds(node.body, span) for span in spans)


def _spans_of(code: CodeType) -> list[_Span]:
    return [span for step in dis.get_instructions(code) if (span := _span(step.positions))]


def _holds(node: ast.AST, span: _Span) -> bool:
    outer = _span(node)
    return outer is not None and outer[0] <= span[0] and span[1] <= outer[1]


def _span(place: object) -> _Span | None:
    ends = [getattr(place, name, None) for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")]
    return None if None in ends or ends[1] == ends[3] == 0 else (tuple(ends[:2]), tuple(ends[2:]))  # type: ignore[return-value]


def _first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def _statements_at(line: int, module: ast.Module) -> list[ast.stmt]:
    return [each for each in module.body if _first_line(each) <= line <= (each.end_lineno or 0)]


def _syntax_of(code: CodeType) -> Syntax:
    if found := _believed(code, id(code)):
        return found[1]
    raise NoSource(code)


@lru_cache(maxsize=512)
def _believed(code: CodeType, _: int) -> tuple[str, Syntax] | None:
    """The text and the statement that hold the code. The id is in the key, as equal code may stand in two places."""
    flags = code.co_flags & __future__.annotations.compiler_flag
    has_asserts = any("@pytest_ar" in inner.co_names for inner in nested(code))
    for candidate in candidates_for(code):
        statements = _statements_at(code.co_firstlineno, candidate.module)
        if len(statements) > 1:  # on one line
            statements = [each for each in statements if any(_holds(each, span) for span in _spans_of(code))]
        for statement in statements:
            # A prompt compiles each statement alone. In a file, its imports change how some calls are compiled.
            for unit in (statement,), tuple(candidate.module.body):
                if code in _compiled(unit, flags, has_asserts):
                    return candidate.text, _syntax(statement, candidate)
    return None


@lru_cache(maxsize=16)
def _compiled(statements: tuple[ast.stmt, ...], flags: int, as_pytest_does: bool) -> list[CodeType]:
    module = ast.Module(list(statements), [])
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        if as_pytest_does:
            module = deepcopy(module)
            sys.modules["_pytest.assertion.rewrite"].rewrite_asserts(module, b"")
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return list(nested(compile(module, "<check>", "exec", flags, dont_inherit=True)))
    return []


@lru_cache(maxsize=64)
def _syntax(statement: ast.stmt, candidate: Candidate) -> Syntax:
    text, module = candidate
    nodes = ast.walk(module) if "global " in text or "nonlocal " in text else ()
    names = [name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names]
    return Syntax(statement, frozenset(names))
