"""Warnings for functions that take a sorted hand for the cards as drawn, or that compare a word's value wrongly."""

from collections.abc import Callable
from functools import partial
from types import CodeType, FrameType

from handquery.errors import ExpressionError
from handquery.expressions.scope import Scope
from handquery.expressions.tree import Tree
from handquery.functions.guards import GuardedFunction
from handquery.functions.source import call_at
from handquery.functions.trust import warn
from handquery.functions.written import Written, compared_with

_REMEMBERED = 256
_WARNINGS: dict[tuple[Tree, int, int], tuple[str | None, CodeType]] = {}  # by where an expression is called


def warn_of_no_verdict(function: GuardedFunction) -> None:
    if _shows(Written.gives_nothing, function):
        warn(f"The function {function!r} returns nothing, so it never holds. Write `return` before its verdict.")


def warn_of_places(scope: Scope, function: GuardedFunction, takes_deal: bool) -> None:
    binding = scope.binding
    if (binding.is_sequence and takes_deal) or scope.names is not None:
        return
    is_about_order = binding.is_sequence or binding.rule_of in binding.ordered
    if is_about_order and _shows(partial(Written.indexes_its_argument, part=binding.rule_of), function):
        warn(
            "This function is given a Hand, which is sorted, so its places are not the order of the draw. Write "
            "has(KING).last(1) for the card just drawn, or windows(2, ...), whose function is given a tuple."
        )
    elif scope.stock.repeats and _shows(Written.only_indexes_its_argument, function):
        warn(
            "This function is given a Hand, which is sorted, so its places are not the order of the draw. For the "
            "first and second of several draws, start from shuffles(2, replace=True), or deal them as parts."
        )
    elif "rank" not in scope.stock.attributes and _shows(Written.takes_the_first_few, function):
        warn(
            "A hand is sorted by name, so a slice of it is not the cards that were drawn first. "
            "Deal them apart, as in deal(deck, opening=7, draws=3), or start from shuffles()."
        )


def _shows(sign: Callable[[Written], bool], function: GuardedFunction) -> bool:
    written = Written.of(function.function, {}) if function.is_users else None
    return written is not None and sign(written)


def warn_of_comparison(tree: Tree, caller: FrameType | None) -> None:
    """Called inside a function, an expression sees no comparison: only its value does."""
    if caller is None:
        return
    place = tree, id(caller.f_code), caller.f_lasti  # hashing a long script's code would take long
    if place not in _WARNINGS:
        if len(_WARNINGS) >= _REMEMBERED:
            _WARNINGS.clear()
        _WARNINGS[place] = _warning(tree, caller), caller.f_code  # holding the code keeps its id from being reused
    if warning := _WARNINGS[place][0]:
        warn(warning)


def _warning(tree: Tree, caller: FrameType) -> str | None:
    call = call_at(caller)
    for other, by in compared_with(*call, {}) if call else ():
        if by == "<":
            return tree.order_warning
        constants = (
            other if by == "in" and isinstance(other, tuple | list | frozenset) else [other] if by == "==" else []
        )
        try:
            for each in constants:
                if tree.check_constant and type(each) is str:
                    tree.check_constant(each)
        except ExpressionError as error:
            return str(error)
    return None
