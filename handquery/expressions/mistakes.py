"""Warnings for functions that take a sorted hand for the cards as drawn, or that compare a word's value amiss."""

from collections.abc import Callable
from functools import lru_cache, partial
from types import CodeType, FrameType, FunctionType

from handquery.errors import ExpressionError
from handquery.expressions.scope import Scope
from handquery.expressions.tree import Tree
from handquery.functions.bytecode import gives_nothing, indexes_its_argument, takes_the_first_few, what_follows
from handquery.functions.guards import GuardedFunction
from handquery.functions.trust import warn


def warn_of_no_verdict(function: GuardedFunction) -> None:
    if _shows(gives_nothing, function):
        warn(f"The function {function!r} returns nothing, so it never holds. Write `return` before its verdict.")


def warn_of_places(scope: Scope, function: GuardedFunction, takes_deal: bool) -> None:
    binding = scope.binding
    if (binding.is_sequence and takes_deal) or scope.names is not None:
        return
    is_about_order = binding.is_sequence or binding.rule_of in binding.ordered
    if is_about_order and _shows(partial(indexes_its_argument, part=binding.rule_of), function):
        warn(
            "This function is given a Hand, which is sorted, so its places are not the order of the draw. Write "
            "has(KING).last(1) for the card just drawn, or windows(2, ...), whose function is given a tuple."
        )
    elif "rank" not in scope.stock.attributes and _shows(takes_the_first_few, function):
        warn(
            "A hand is sorted by name, so a slice of it is not the cards that were drawn first. "
            "Deal them apart, as in deal(deck, opening=7, draws=3), or start from shuffles()."
        )


def _shows(sign: Callable[[CodeType], bool], function: GuardedFunction) -> bool:
    return function.is_users and isinstance(function.function, FunctionType) and sign(function.function.__code__)


def warn_of_comparison(tree: Tree, caller: FrameType | None) -> None:
    """Called inside a function, an expression sees no comparison: only its value does."""
    if caller and (warning := _warning(tree, _Same(caller.f_code), caller.f_lasti)):
        warn(warning)


class _Same:
    """A key for that very code, since hashing a long script's takes long."""

    def __init__(self, code: CodeType) -> None:
        self.code = code

    def __hash__(self) -> int:
        return id(self.code)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.code is other.code


@lru_cache(maxsize=256)
def _warning(tree: Tree, caller: _Same, offset: int) -> str | None:
    other, step = what_follows(caller.code, offset)
    if step.orders:
        return tree.order_warning
    constants = [other] if step.does == "COMPARE_OP" and type(other) is str else []
    if step.does == "CONTAINS_OP" and isinstance(other, tuple | list | frozenset):
        constants = [each for each in other if type(each) is str]
    try:
        for each in constants:
            if tree.check_constant:
                tree.check_constant(each)
    except ExpressionError as error:
        return str(error)
    return None
