"""Functions that are left over from a loop, and so all see its variable's last value.

After `tests = [lambda h: s in h for s in SUITS]`, each of the four asks for a spade. While the loop runs there is no
harm, since `guards` notices if the variable moves on. So a function is a leftover if its loop is over, and another that
the same line made shares its variables.
"""

import gc
import sys
from collections.abc import Collection
from traceback import walk_stack
from types import CodeType, FunctionType
from weakref import WeakValueDictionary

from handquery.errors import QueryError
from handquery.functions.bytecode import ById, loops_that_make

_WITHOUT_TWINS: WeakValueDictionary[int, CodeType] = WeakValueDictionary()  # by id. The search for one is slow


def check_no_leftover(function: FunctionType, variables: Collection[str]) -> None:
    """`variables` are the outer ones that it reads, and that a loop could have assigned."""
    code = function.__code__
    if variables and id(code) not in _WITHOUT_TWINS and (name := _variable_of_finished_loop(function, variables)):
        if sameness(function) in (sameness(each) for each in gc.get_referrers(code) if each is not function):
            raise QueryError(
                "These functions were made in a loop, and all see its variable's last value. "
                f"Bind it in each, as in `lambda c, {name}={name}: ...`."
            )
        _WITHOUT_TWINS[id(code)] = code


def _variable_of_finished_loop(function: FunctionType, variables: Collection[str]) -> str | None:
    code = function.__code__
    frames = [frame for frame, _ in walk_stack(sys._getframe()) if frame.f_code.co_filename == code.co_filename]
    outermost = getattr(function.__globals__.get(code.co_qualname.partition(".")[0]), "__code__", code)
    at_hand = [outermost, *(frame.f_code for frame in frames)]
    made = (loops_that_make(ById(code), ById(outer)) for outer in at_hand)
    if (loops := next((each for each in made if each is not None), None)) is None:
        return min(variables, key=len)  # it was made by code that is gone, as an earlier line at a prompt is
    running = {name for name, outer, body in loops for f in frames if f.f_code is outer and f.f_lasti in body}
    return min({name for name, _, _ in loops if name in variables} - running, key=len, default=None)


def sameness(function: object) -> tuple[int, ...]:
    """Two functions with the same code, defaults and outer variables cannot differ, and get the same key."""
    if not isinstance(function, FunctionType):
        return (id(function),)
    defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
    return tuple(map(id, (function.__code__, function.__globals__, *(function.__closure__ or ()), *defaults)))
