"""The `handquery` command: one answer, or a prompt with everything imported."""

import ast
import atexit
import builtins
import code
import errno
import itertools
import linecache
import os
import re
import sys
import warnings
from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import handquery
from handquery import Deal, Groups, HandQueryError, Query
from handquery.formats.files import decoded
from handquery.queries.groups import table_of

EXAMPLES = """\
  hands(5).where(distinct('suit') == 4).count()
  hands(7).group_by(poker.category).count()
  hands(13).where(bridge.hcp >= 22).sample(3)"""
SHOWN = 20
_INPUTS = itertools.count(1)


def main(arguments: list[str] | None = None) -> int:
    options = _options(arguments)
    _prepare_output()
    names = {name: getattr(handquery, name) for name in handquery.__all__} | {"Fraction": Fraction}
    if options.expression is None and not options.csv and sys.stdin.isatty():
        _prompt(names)
        return 0
    try:
        _print(_evaluate(_script() if options.expression is None else options.expression, names), options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if not _is_a_closed_pipe(error):
            _report(error)
            return 1
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
    return 0


def _options(arguments: list[str] | None) -> Namespace:
    parser = _parser()
    options, strays = parser.parse_known_args(arguments)
    # Windows' cmd passes single quotes on, which would make the expression mere text, or cut it at its spaces.
    if re.fullmatch(r"'[^']*\([^']*'", options.expression or "") or (strays and not strays[0].startswith("--")):
        parser.error("""put the expression in double quotes, with single quotes inside: "hands(5).count(has('As'))\"""")
    if strays:
        parser.error(f"unrecognized arguments: {' '.join(strays)}")
    options.csv |= options.spreadsheet
    return options


def _script() -> str:
    return decoded(sys.stdin.buffer.read(), "The script")


def _is_a_closed_pipe(error: Exception) -> bool:
    is_windows_way = sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (is_windows_way and not getattr(error, "filename", None))


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="handquery",
        description="Exact answers to questions about hands of cards. Without an expression, opens a prompt.",
        epilog=f"expressions to try, each in double quotes:\n{EXAMPLES}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("expression", nargs="?", help="Python, with all of handquery imported")
    parser.add_argument("--csv", action="store_true", help="print a table as CSV")
    parser.add_argument("--spreadsheet", action="store_true", help="as --csv, for a spreadsheet to open")
    parser.add_argument("--version", action="version", version=f"handquery {handquery.__version__}")
    return parser


def _prepare_output() -> None:
    sys.set_int_max_str_digits(0)  # a count may be that long
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(errors="backslashreplace")


def _evaluate(source: str, names: dict[str, Any]) -> Any:
    """The value of the last statement, if that is an expression."""
    source = source.strip().replace("\r\n", "\n")
    filename = _remembered(source)
    module = ast.parse(source, filename)
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr):
        return exec(compile(module, filename, "exec"), names)
    module.body.pop()
    exec(compile(module, filename, "exec"), names)
    return eval(compile(ast.Expression(last.value), filename, "eval"), names)


def _remembered(source: str) -> str:
    """A file name under which the source can be found again, as it must be for a function's loops to be read."""
    filename = f"<input {next(_INPUTS)}>"
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    return filename


def _print(result: Any, options: Namespace) -> None:
    result = _shown(result)
    if options.csv:
        if not hasattr(result, "to_csv"):
            raise HandQueryError("--csv prints a table, and this is none. End the expression with .group_by(...).")
        if options.spreadsheet and (reconfigure := getattr(sys.stdout, "reconfigure", None)):
            reconfigure(encoding="utf-8")
        sys.stdout.write(result.to_csv(spreadsheet=options.spreadsheet))
    elif isinstance(result, Query):
        items = result.take(SHOWN + 1).to_list()
        _print_each(items[:SHOWN])
        if len(items) > SHOWN or not items:
            print("... and more. Add .count() for how many, or .to_list() for all." if items else "Nothing matches.")
    elif isinstance(result, list) and result:
        _print_each(result)
    elif result is not None:
        print(result)


def _print_each(items: list[Any]) -> None:
    for place, item in enumerate(items):
        print(("\n" if place > 0 and isinstance(item, Deal) else "") + str(item))


def _report(error: BaseException) -> None:
    if isinstance(error, KeyboardInterrupt):
        print("Stopped.", file=sys.stderr)
        return
    kinds = [kind.__name__ for kind in type(error).__mro__]
    name = next((kind for kind in kinds if kind in handquery.__all__), kinds[0])
    print(f"{name}: {error}", *getattr(error, "__notes__", [])[:1], sep="\n", file=sys.stderr)


def _prompt(names: dict[str, Any]) -> None:
    banner = f"handquery {handquery.__version__}. Try one of these, or help(hands):\n{EXAMPLES}\n"
    sys.path.insert(0, "")
    if find_spec("IPython"):
        _ipython(names, banner)
    else:
        _keep_history(names)
        sys.displayhook = _display
        _Console(names).interact(banner, exitmsg="")


def _ipython(names: dict[str, Any], banner: str) -> None:
    application = import_module("IPython.terminal.ipapp").TerminalIPythonApp.instance(user_ns=names)
    application.initialize(["--no-banner"])
    application.shell.set_custom_exc(
        (HandQueryError, KeyboardInterrupt), lambda shell, kind, error, *_, **__: _report(error)
    )
    plain_text = application.shell.display_formatter.formatters["text/plain"]
    plain_text.for_type(Groups, lambda groups, printer, _: printer.text(repr(table_of(groups))))
    print(banner, end="")
    application.start()


def _shown(result: Any) -> Any:
    return table_of(result) if isinstance(result, Groups) else result


def _display(result: Any) -> None:
    sys.__displayhook__(_shown(result))
    if result is not None:
        vars(builtins)["_"] = result


class _Console(code.InteractiveConsole):
    def runsource(self, source: str, filename: str = "", symbol: str = "single") -> bool:
        return super().runsource(source, _remembered(source), symbol)

    def showtraceback(self) -> None:
        error = sys.exception()
        if isinstance(error, HandQueryError | KeyboardInterrupt):
            _report(error)
        else:
            super().showtraceback()


def _keep_history(names: dict[str, Any]) -> None:
    """And complete names with the tab key, where Python has readline."""
    if not find_spec("readline"):
        return
    import readline
    import rlcompleter

    readline.set_completer(rlcompleter.Completer(names).complete)
    readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
    readline.set_history_length(1000)
    history = Path.home() / ".handquery_history"
    with suppress(OSError):
        readline.read_history_file(history)

    @atexit.register
    def save() -> None:
        with suppress(OSError):
            readline.write_history_file(history)


if __name__ == "__main__":
    sys.exit(main())
