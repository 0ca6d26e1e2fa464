"""What a function's bytecode shows of its comparisons. Python's versions differ here, so it decides only warnings."""

import dis
from collections.abc import Iterator, Mapping
from functools import lru_cache
from inspect import CO_GENERATOR
from itertools import dropwhile, pairwise, takewhile
from types import CodeType, FrameType
from typing import NamedTuple

from more_itertools import collapse, triplewise

_CONSTANT = ("LOAD_CONST", "LOAD_SMALL_INT")
_MEMBER = ("LOAD_ATTR", "LOAD_METHOD")
_BUILDERS: dict[str, type] = {"BUILD_LIST": list, "LIST_EXTEND": list, "BUILD_TUPLE": tuple, "BUILD_SET": list}


class Step(NamedTuple):
    does: str
    argument: object
    offset: int = -1
    symbol: str = ""

    def value(self, variables: Mapping[str, object]) -> object:
        """What it loads, if that is a constant or one of these variables."""
        if self.does in _CONSTANT:
            return self.argument
        return variables.get(str(self.argument)) if self.does.startswith("LOAD") and self.does not in _MEMBER else None

    @property
    def equates(self) -> bool:
        return self.does in ("CONTAINS_OP", "IS_OP") or (self.does == "COMPARE_OP" and self.argument in ("==", "!="))

    @property
    def orders(self) -> bool:
        return self.does == "COMPARE_OP" and not self.equates

    @property
    def subscripts(self) -> bool:
        return self.does == "BINARY_SUBSCR" or (self.does == "BINARY_OP" and self.symbol == "[]")


class Match(NamedTuple):
    value: object  # None if it is not known
    by: str


_NOTHING = Step("", None)


@lru_cache(maxsize=256)
def steps_of(code: CodeType) -> list[Step]:
    return [Step(each.opname, each.argval, each.offset, each.argrepr) for each in dis.get_instructions(code)]


def _around(code: CodeType, attribute: str) -> Iterator[tuple[list[Step], list[Step]]]:
    """For each place that reads the attribute, the steps before its owner's and those after it, nearest first."""
    steps = steps_of(code) if attribute in code.co_names else []
    for i, step in enumerate(steps):
        if step[:2] == ("LOAD_ATTR", attribute):
            yield [*reversed(steps[: i - 1]), _NOTHING, _NOTHING], [*steps[i + 1 :], _NOTHING, _NOTHING]


def takes_whole(code: CodeType, attribute: str) -> bool:
    """Whether it uses the attribute's text as it stands, and not only as in `c.name.lower()` or `"x" in c.name`."""
    return any(after[0].does not in (*_MEMBER, "CONTAINS_OP") for _, after in _around(code, attribute))


def matched_with(code: CodeType, attribute: str, variables: Mapping[str, object]) -> Iterator[Match]:
    """Each `x` of `c.attribute == x`, `c.attribute in x` and `x.get(c.attribute)`."""
    for before, after in _around(code, attribute):
        value, step = _next_operand(after, variables)
        if step.equates:
            yield Match(value, step.does)
        elif before[0].argument == "get" and "CALL" in step.does and after[0].does not in _MEMBER:
            keys = _text_keys(before[2:]) if before[1].does.endswith("MAP") else before[1].value(variables)
            yield Match(keys, "CONTAINS_OP")


def _next_operand(steps: list[Step], variables: Mapping[str, object]) -> tuple[object, Step]:
    """What the steps begin by loading, if it is one value or a plain list of them, and the step after that."""
    loads = list(takewhile(lambda step: step.does.startswith("LOAD") or step.does in _BUILDERS, steps))
    values = [step.value(variables) for step in loads if step.does not in _BUILDERS]
    builder = _BUILDERS.get(loads[-1].does) if loads else None
    value = builder(collapse(values, base_type=str)) if builder else values[0] if len(loads) == 1 else None
    return value, steps[len(loads)]


def _text_keys(before: list[Step]) -> dict[object, None]:
    """Of a dict that is written out in constants."""
    constants = [step.argument for step in takewhile(lambda step: step.does in _CONSTANT, before)]
    return dict.fromkeys(each for each in collapse(constants) if type(each) is str)


def sought_in(code: CodeType, attribute: str, variables: Mapping[str, object]) -> Iterator[object]:
    """Each `x` of `x in c.attribute`."""
    return (before[0].value(variables) for before, after in _around(code, attribute) if after[0].does == "CONTAINS_OP")


def is_read_beside(code: CodeType, function: str, first: str, second: str) -> bool:
    """As in `function(h.first, h.second)`."""
    return any(
        after[1].argument == second and function in (before[0].argument, before[1].argument)
        for before, after in _around(code, first)
    )


def indexes_its_argument(code: CodeType) -> bool:
    """As in `h[-1]`, `h.ranks[0]` or `d.drawn[-1]`."""
    steps = [step for step in steps_of(code) if step.does != "LOAD_ATTR" or step.argument in ("name", "tags")]
    return any(
        owner.argument in code.co_varnames[:1] and type(place.value({})) is int and step.subscripts
        for owner, place, step in triplewise(steps)
    )


def gives_nothing(code: CodeType) -> bool:
    """Whether it has no `return` with a value."""
    returned = [
        step if step.does == "RETURN_CONST" else before
        for before, step in pairwise(steps_of(code))
        if step.does in ("RETURN_VALUE", "RETURN_CONST")
    ]
    is_conditional = any("JUMP" in step.does for step in steps_of(code))  # `x or None` also ends in None
    is_plain_def = not code.co_flags & CO_GENERATOR and code.co_name != "<lambda>" and not is_conditional
    return (
        is_plain_def
        and bool(returned)
        and all(step.does.endswith("CONST") and step.argument is None for step in returned)
    )


def what_follows(caller: FrameType) -> tuple[object, Step]:
    """The constant, if any, that the result of the call under way is compared with, and the step that compares."""
    later = [step for step in steps_of(caller.f_code) if step.offset > caller.f_lasti]
    return _next_operand([*dropwhile(lambda step: step.does == "CALL", later), _NOTHING], {})
