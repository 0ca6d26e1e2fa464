"""What a function's bytecode shows of its comparisons. Python's versions differ here, so it decides only warnings."""

import dis
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import takewhile
from types import CodeType, FrameType
from typing import NamedTuple

from more_itertools import collapse, windowed

_CONSTANT = ("LOAD_CONST", "LOAD_SMALL_INT")
_MEMBER = ("LOAD_ATTR", "LOAD_METHOD")
_BUILDS_A_LIST = ("BUILD_LIST", "LIST_EXTEND")


class Step(NamedTuple):
    does: str
    argument: object
    offset: int = -1

    def value(self, variables: Mapping[str, object]) -> object:
        """What it loads, if that is a constant or one of these variables."""
        if self.does in _CONSTANT:
            return self.argument
        return variables.get(str(self.argument)) if self.does.startswith("LOAD") and self.does not in _MEMBER else None

    @property
    def equates(self) -> bool:
        return self.does == "CONTAINS_OP" or (self.does == "COMPARE_OP" and self.argument in ("==", "!="))


_NOTHING = Step("", None)


@lru_cache(maxsize=256)
def steps_of(code: CodeType) -> list[Step]:
    return [Step(each.opname, each.argval, each.offset) for each in dis.get_instructions(code)]


def _around(code: CodeType, attribute: str) -> Iterator[tuple[list[Step], list[Step]]]:
    """For each place that reads the attribute, the steps before its owner's and those after it, nearest first."""
    steps = steps_of(code) if attribute in code.co_names else []
    for i, step in enumerate(steps):
        if step[:2] == ("LOAD_ATTR", attribute):
            yield [*reversed(steps[: i - 1]), _NOTHING, _NOTHING], [*steps[i + 1 :], _NOTHING, _NOTHING]


def takes_whole(code: CodeType, attribute: str) -> bool:
    """Whether it uses the attribute's text as it stands, and not only as in `c.name.lower()` or `"x" in c.name`."""
    return any(after[0].does not in (*_MEMBER, "CONTAINS_OP") for _, after in _around(code, attribute))


def matched_with(code: CodeType, attribute: str, variables: Mapping[str, object]) -> Iterator[object]:
    """Each `x` of `c.attribute == x`, `c.attribute in x` and `x.get(c.attribute)`."""
    for before, after in _around(code, attribute):
        if after[1].equates:
            yield after[0].value(variables)
        elif before[0].argument == "get" and after[0].does not in _MEMBER:
            yield _text_keys(before[2:]) if before[1].does.endswith("MAP") else before[1].value(variables)


def _text_keys(before: list[Step]) -> dict[object, None]:
    """Of a dict that is written out in constants."""
    constants = [step.argument for step in takewhile(lambda step: step.does in _CONSTANT, before)]
    return dict.fromkeys(each for each in collapse(constants) if type(each) is str)


def sought_in(code: CodeType, attribute: str, variables: Mapping[str, object]) -> Iterator[object]:
    """Each `x` of `x in c.attribute`."""
    return (before[0].value(variables) for before, after in _around(code, attribute) if after[0].does == "CONTAINS_OP")


def equates_with_a_list(code: CodeType, attribute: str) -> bool:
    """As in `h.attribute == [x, y]`."""
    for _, after in _around(code, attribute):
        last, step = next(pair for pair in windowed([_NOTHING, *after], 2, _NOTHING) if not _only_loads(pair[1]))
        if last.does in _BUILDS_A_LIST and step.does == "COMPARE_OP" and step.equates:
            return True
    return False


def orders_the_result(caller: FrameType) -> bool:
    """Whether the result of the call under way goes straight into `<`, `>`, `<=` or `>=`."""
    later = (step for step in steps_of(caller.f_code) if step.offset > caller.f_lasti)
    step = next((step for step in later if not _only_loads(step) and step.does != "CALL"), _NOTHING)
    return step.does == "COMPARE_OP" and not step.equates


def _only_loads(step: Step) -> bool:
    return step.does.startswith("LOAD") or step.does in (*_BUILDS_A_LIST, "PRECALL", "PUSH_NULL")
