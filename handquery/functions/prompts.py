"""Where the source of some running code may be: a file, a prompt's history, a notebook's cell or the command line.

These are only candidates, and it does no harm to offer a wrong one. `source.py` believes a candidate only if compiling
it gives the very code that is running.
"""

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from copy import copy, deepcopy
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import Any, NamedTuple

from more_itertools import unique_everseen

from handquery.functions.bytecode import nested

_CONTINUES = re.compile(r"\s|[)\]}#]|(else|elif|except|finally)\b")
_MOST_ENDS_TRIED = 20  # for one statement in a prompt's history
_MARIMO_NAME = re.compile(r"_cell_[^\W_][^_]*(_\w*)")


class Candidate(NamedTuple):
    text: str
    module: ast.Module  # arranged as the tool that ran the text arranged it


def candidates_for(code: CodeType) -> Iterator[Candidate]:
    """The likeliest first."""
    for text in unique_everseen(_texts_for(code)):
        if module := parsed(text):
            yield Candidate(text, module)
            if "marimo" in sys.modules:
                yield from (Candidate(text, cell) for cell in _as_marimo_runs(module, code))
    if code.co_filename.startswith("<") and (shell := _ipython()):
        for cell in reversed(shell.history_manager.input_hist_parsed):
            yield from _under_magics(cell, shell)


def text_of_file(code: CodeType) -> str:
    linecache.checkcache(code.co_filename)
    return "".join(linecache.getlines(code.co_filename))


@lru_cache(maxsize=32)
def parsed(text: str) -> ast.Module | None:
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text) if text else None
    return None


def _texts_for(code: CodeType) -> Iterator[str]:
    yield text_of_file(code)
    if from_code := getattr(linecache, "_getlines_from_code", None):  # Python's own prompt, from 3.13 on
        yield "".join(from_code(code))
    if code.co_filename == "<string>":
        yield from (argument.removeprefix("-c") for argument in sys.orig_argv[1:])
    elif code.co_filename.startswith(("<stdin", "<console")) and (readline := sys.modules.get("readline")):
        history = [readline.get_history_item(i + 1) or "" for i in range(readline.get_current_history_length())]
        yield from _statements_in(history)


def _statements_in(history: list[str]) -> Iterator[str]:
    """The newest first. A history holds single lines, so a statement is the fewest of them that parse."""
    starts = [i for i, line in enumerate(history) if not _CONTINUES.match(line)]
    for place, start in reversed(list(enumerate(starts))):
        ends = islice([*starts[place + 1 :], len(history)], _MOST_ENDS_TRIED)
        yield next(filter(parsed, ("\n".join(history[start:end]) + "\n" for end in ends)), "")


def _ipython() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def _under_magics(cell: str, shell: Any) -> Iterator[Candidate]:
    """What `%time`, `%%timeit` and their like were given in a cell. IPython keeps no source for that."""
    module = parsed(cell) if "_magic(" in cell else None
    for node in ast.walk(module) if module else ():
        match node:
            case ast.Call(ast.Attribute(attr="run_line_magic"), [_, ast.Constant(str(line))]):
                pieces = [[statement] for statement in _without_options(line)]
            case ast.Call(ast.Attribute(attr="run_cell_magic"), [_, ast.Constant(str(line)), ast.Constant(str(body))]):
                pieces = [[body], *([setup, body] for setup in _without_options(line))]
            case _:
                continue
        for texts in pieces:
            yield from _as_a_magic_runs([shell.transform_cell(text) for text in texts])
        yield from _under_magics(shell.transform_cell(pieces[0][0]), shell)


def _without_options(line: str) -> Iterator[str]:
    """Each tail of a magic's line that could be its statement: as typed, and as `%time` splits and rejoins it."""
    from IPython.utils.process import arg_split

    for word in re.finditer(r"\S+", line or "pass"):
        yield line[word.start() :]
        yield " ".join(arg_split(line[word.start() :], strict=False))
        if not re.fullmatch(r"-.*|\d+", word[0]):
            return


def _as_a_magic_runs(texts: list[str]) -> Iterator[Candidate]:
    """At the top level, as `%time` does, and inside a function, as `%timeit` does."""
    statements = [statement for text in texts if (module := parsed(text)) for statement in module.body]
    if statements:
        yield Candidate(texts[-1], ast.Module(statements, []))
        function: Any = ast.parse("def inner(): pass").body[0]
        function.body, function.end_lineno = statements, max(each.end_lineno or 1 for each in statements)
        yield Candidate(texts[-1], ast.Module([function], []))


def _as_marimo_runs(module: ast.Module, code: CodeType) -> Iterator[ast.Module]:
    """A cell is saved as a function but runs at the top level, with a prefix on each name that starts with `_`."""
    names = [name for inner in nested(code) for name in (inner.co_name, *inner.co_names, *inner.co_varnames)]
    prefixed = {match[1]: name for name in names if (match := _MARIMO_NAME.fullmatch(name))}
    for cell in _decorated_around(code.co_firstlineno, module):
        body = [each for each in cell.body if not isinstance(each, ast.Return)]
        yield _rearranged(body, prefixed)
        yield _rearranged(body, prefixed, dedent=cell.body[0].col_offset)
        alone = copy(cell)  # a cell that is one function is saved as that, with a decorator
        alone.decorator_list = []
        yield _rearranged([alone], prefixed)
    if prefixed:
        yield _rearranged(module.body, prefixed)


def _decorated_around(line: int, module: ast.Module) -> list[ast.FunctionDef | ast.AsyncFunctionDef]:
    functions = [each for each in module.body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)]
    return [each for each in functions if each.decorator_list and each.lineno <= line <= (each.end_lineno or 0)]


def _rearranged(statements: list[ast.stmt], names: dict[str, str], dedent: int = 0) -> ast.Module:
    module = ast.Module(deepcopy(statements), [])
    for node in ast.walk(module):
        for field in ("id", "name"):
            if (name := getattr(node, field, None)) in names:
                setattr(node, field, names[name])
        for field in ("col_offset", "end_col_offset"):
            if column := getattr(node, field, None):
                setattr(node, field, max(0, column - dedent))
    return module
