"""What a function's bytecode shows of its comparisons. Python's versions differ here, so it decides only warnings."""

import dis
from collections.abc import Iterator, Mapping
from functools import lru_cache
from inspect import CO_GENERATOR
from itertools import pairwise, takewhile
from types import CodeType
from typing import Any, NamedTuple

from more_itertools import sliding_window, triplewise

Variables = Mapping[str, object]  # the outer ones, by name

_CONSTANT = ("LOAD_CONST", "LOAD_SMALL_INT")
_MEMBER = ("LOAD_ATTR", "LOAD_METHOD")
_BUILDERS: dict[str, type] = {"BUILD_LIST": list, "LIST_EXTEND": list, "BUILD_TUPLE": tuple}


class Step(NamedTuple):
    does: str
    argument: Any
    offset: int = -1
    symbol: str = ""

    def value(self, variables: Variables) -> object:
        """What it loads, if that is a constant or one of these variables."""
        if self.does in ("LOAD_GLOBAL", "LOAD_DEREF"):
            return variables.get(self.argument)
        return self.argument if self.does in _CONSTANT else None

    @property
    def equates(self) -> bool:
        return self.does in ("CONTAINS_OP", "IS_OP") or (self.does == "COMPARE_OP" and self.argument in ("==", "!="))

    @property
    def orders(self) -> bool:
        return self.does == "COMPARE_OP" and not self.equates

    @property
    def subscripts(self) -> bool:
        return self.does == "BINARY_SUBSCR" or (self.does == "BINARY_OP" and self.symbol == "[]")

    @property
    def slices(self) -> bool:
        return self.does.endswith("_SLICE") or type(self.argument) is slice


class Match(NamedTuple):
    value: object  # None if it is not known
    by: str


_NOTHING = Step("", None)


@lru_cache(maxsize=256)
def steps_of(code: CodeType) -> list[Step]:
    try:
        return [Step(each.opname, each.argval, each.offset, each.argrepr) for each in dis.get_instructions(code)]
    except ValueError:  # a constant that is too long to print
        return []


def _around(code: CodeType, attribute: str) -> Iterator[tuple[list[Step], list[Step]]]:
    """Wherever `c` or `h[0]` is asked for the attribute, the steps before that and those after it, nearest first."""
    steps = steps_of(code) if attribute in code.co_names else []
    for i, (owner, step) in enumerate(pairwise(steps)):
        is_local = "LOAD_FAST" in owner.does or (owner.does == "LOAD_DEREF" and owner.argument in code.co_cellvars)
        if step[:2] == ("LOAD_ATTR", attribute) and (is_local or owner.subscripts):
            yield [*reversed(steps[:i]), *[_NOTHING] * 3], [*steps[i + 2 :], *[_NOTHING] * 2]


def takes_whole(code: CodeType, attribute: str) -> bool:
    """Whether it uses the attribute's text as it stands, and not only as in `c.name.lower()` or `"x" in c.name`."""

    def takes_apart(after: list[Step]) -> bool:
        step = _next_operand(after, {})[1]
        return after[0].does in (*_MEMBER, "CONTAINS_OP") or step.slices or (step.subscripts and step is not after[0])

    return not all(takes_apart(after) for _, after in _around(code, attribute))


def kept_values(code: CodeType, variables: Variables) -> Iterator[object]:
    """What it loads, less what goes straight to a hand or a card, as in `h.count(x)`, `x in h` or `x in c.tags`."""
    hand = code.co_varnames[:1] if code.co_argcount else ()
    steps = [_NOTHING, _NOTHING, *steps_of(code), _NOTHING, _NOTHING]
    for owner, callee, step, after, later in sliding_window(steps, 5):
        is_argument = callee.does == "LOAD_GLOBAL" and callee.argument in ("CardSet", "has", "count")
        is_asked_of_it = callee.does in _MEMBER and owner.argument in (*hand, "name")
        is_sought = later.argument in ("tags", "name") or (after.argument in hand and later.does == "CONTAINS_OP")
        if not (is_argument or is_asked_of_it or is_sought):
            yield step.value(variables)


def matched_with(code: CodeType, attribute: str, variables: Variables) -> Iterator[Match]:
    """Each `x` of `c.attribute == x`, `c.attribute in x` and `x.get(c.attribute)`."""
    for before, after in _around(code, attribute):
        value, step = _next_operand(after, variables)
        if step.equates:
            yield Match(value, step.does)
        elif before[0].argument == "get" and "CALL" in step.does and after[0].does not in _MEMBER:
            yield Match(_dict_at(before[1:], variables), "CONTAINS_OP")


def _next_operand(steps: list[Step], variables: Variables) -> tuple[object, Step]:
    """What the steps begin by loading, if it is one value or a plain list of them, and the step after that."""
    loads = list(takewhile(lambda step: step.does.startswith("LOAD") or step.does in _BUILDERS, steps))
    value: object = None
    match loads:
        case [only] if only.does not in _BUILDERS:
            value = only.value(variables)
        case [Step("BUILD_LIST", 0), Step("LOAD_CONST", items), Step("LIST_EXTEND")]:
            value = list(items)
        case [*items, Step(does, number)] if does in _BUILDERS and number == len(items):
            value = _BUILDERS[does](item.value(variables) for item in items)
    return value, steps[len(loads)]


def _dict_at(steps: list[Step], variables: Variables) -> object:
    """The dict that the first of these steps, which run backward, loads. If it is written out, only its keys."""
    if steps[0].does == "BUILD_CONST_KEY_MAP":
        return dict.fromkeys(steps[1].argument)
    if steps[0].does == "BUILD_MAP":
        entries = steps[1 : 1 + 2 * steps[0].argument]
        is_plain = all(step.does in _CONSTANT for step in entries)
        return dict.fromkeys(step.argument for step in entries[1::2]) if is_plain else None
    return steps[0].value(variables)


def sought_in(code: CodeType, attribute: str, variables: Variables) -> Iterator[object]:
    """Each `x` of `x in c.attribute`."""
    return (before[0].value(variables) for before, after in _around(code, attribute) if after[0].does == "CONTAINS_OP")


def sets_of_text(code: CodeType) -> Iterator[tuple[list[str], frozenset[str]]]:
    """Each `... in {"a", "b"}`, with the last few names that stand before it."""
    names: list[str] = []
    for step in steps_of(code) if any(map(_is_a_set_of_text, code.co_consts)) else ():
        if step.does == "LOAD_CONST" and _is_a_set_of_text(step.argument):
            yield names[-3:], step.argument
        elif step.does.startswith("LOAD") and step.does != "LOAD_CONST":
            names.append(str(step.argument))


def _is_a_set_of_text(constant: Any) -> bool:
    return type(constant) is frozenset and set(map(type, constant)) == {str}


def is_read_beside(code: CodeType, function: str, first: str, second: str) -> bool:
    """As in `function(h.first, h.second)`."""
    return any(
        after[1].argument == second and function in (before[0].argument, before[1].argument)
        for before, after in _around(code, first)
    )


def indexes_its_argument(code: CodeType, part: str | None) -> bool:
    """As in `h[-1]` or `d.part[-1]`."""
    steps = [step for step in steps_of(code) if step[:2] != ("LOAD_ATTR", part)]
    return any(
        owner.argument in code.co_varnames[:1] and type(place.value({})) is int and step.subscripts
        for owner, place, step in triplewise(steps)
    )


def takes_the_first_few(code: CodeType) -> bool:
    """As in `h[:7]`."""
    for owner, *steps in sliding_window([*steps_of(code), _NOTHING], 4):
        start, stop = (step.value({}) for step in steps[:2])
        if type(start) is slice:
            start, stop = start.start, start.stop
        is_slice = steps[0].does in _CONSTANT and (steps[0].slices or steps[2].slices)
        if owner.argument in code.co_varnames[:1] and is_slice and not start and type(stop) is int and stop > 1:
            return True
    return False


def gives_nothing(code: CodeType) -> bool:
    """Whether it is a `def` without branches and without a `return` of a value."""
    steps = steps_of(code)
    if code.co_flags & CO_GENERATOR or code.co_name == "<lambda>" or any("JUMP" in step.does for step in steps):
        return False
    ends = [
        before if step.does == "RETURN_VALUE" else step for before, step in pairwise(steps) if "RETURN" in step.does
    ]
    return bool(ends) and all(step.does.endswith("CONST") and step.argument is None for step in ends)


def what_follows(code: CodeType, offset: int) -> tuple[object, Step]:
    """The constant, if any, that the result of the call at that offset is compared with, and the step that compares."""
    steps = [*steps_of(code), _NOTHING, _NOTHING]
    done = sum(0 <= step.offset <= offset for step in steps)
    return _next_operand(steps[done + (steps[done - 1].does == "PRECALL") :], {})
