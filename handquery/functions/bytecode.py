"""What a function's compiled code shows. Unlike its source, that is always at hand."""

import dis
from collections.abc import Iterator
from functools import lru_cache
from inspect import CO_GENERATOR
from itertools import pairwise
from types import CodeType

_STORES = ("STORE_DEREF", "STORE_NAME", "STORE_GLOBAL")


class ById:
    """Code as a key. Equal code may stand in two places, and a long script's takes long to hash."""

    def __init__(self, code: CodeType) -> None:
        self.code = code

    def __hash__(self) -> int:
        return id(self.code)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ById) and self.code is other.code


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def steps_in(code: CodeType) -> list[dis.Instruction]:
    """With those of the functions and comprehensions inside it."""
    return [step for inner in nested(code) for step in dis.get_instructions(inner)]


def names_in(code: CodeType) -> set[str]:
    """Of global variables and of attributes."""
    return {name for inner in nested(code) for name in inner.co_names}


@lru_cache(maxsize=256)
def imports_of(code: CodeType) -> frozenset[str]:
    return frozenset(step.argval for step in steps_in(code) if step.opname.startswith("IMPORT_"))


@lru_cache(maxsize=256)
def outer_variables(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """Those that the code reads, and those that it assigns."""
    steps = steps_in(code)
    read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}.union(code.co_freevars)
    own = {name for inner in nested(code) for name in inner.co_cellvars}
    written = {
        s.argval for s in steps if s.opname == "STORE_GLOBAL" or (s.opname == "STORE_DEREF" and s.argval not in own)
    }
    return frozenset(read), frozenset(written)


@lru_cache(maxsize=256)
def returns_none(code: CodeType) -> frozenset[bool]:
    """For each `return`, and for the end of the body, whether it gives a plain None.

    >>> returns_none((lambda: None).__code__), returns_none((lambda h: h or None).__code__)
    (frozenset({True}), frozenset({False}))
    """
    found = set()
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname == "RETURN_CONST":
            found.add(step.argval is None)
        elif step.opname == "RETURN_VALUE":
            found.add("CONST" in before.opname and before.argrepr == "None" and not step.is_jump_target)
    return frozenset([False] if code.co_flags & CO_GENERATOR else found)


def only_call_in(code: CodeType) -> str | None:
    """The `f` of code that is no more than `return f(...)`."""
    steps = list(dis.get_instructions(code))
    names = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF")]
    calls = [step for step in steps if step.opname in ("CALL", "CALL_KW") or "JUMP" in step.opname]
    return names[0] if names and calls == steps[-2:-1] else None


def before_each_is(code: CodeType) -> list[list[str]]:
    """For each `is`, the last few names that were read for it, as "suit" and "RED" for `c.suit is RED`."""
    steps = steps_in(code)
    places = [place for place, step in enumerate(steps) if step.opname == "IS_OP"]
    return [[str(step.argval) for step in steps[max(0, place - 3) : place]] for place in places]


def takes_slices(code: CodeType) -> bool:
    return any("SLICE" in step.opname or type(step.argval) is slice for step in steps_in(code))


@lru_cache(maxsize=512)
def loops_that_make(inner: ById, around: ById) -> list[tuple[str, CodeType, range]] | None:
    """Each variable that a loop assigns as it makes a function, with the code and the offsets of that loop.

    None if the function is not defined inside the code `around` it.
    """

    def holds(outer: object) -> bool:
        return type(outer) is CodeType and any(each is inner.code for each in nested(outer))

    makers, found = [each for each in nested(around.code) if each is not inner.code and holds(each)], []
    for maker in makers:
        steps = list(dis.get_instructions(maker))
        for body in (range(step.argval, step.offset + 1) for step in steps if "BACKWARD" in step.opname):
            inside = [step for step in steps if step.offset in body]
            if any(holds(step.argval) for step in inside):
                found += [(step.argval, maker, body) for step in inside if step.opname in _STORES]
    return found if makers else None
