"""`choose`: an expression whose value a player picks."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from handquery.errors import ExpressionError, QueryError
from handquery.expressions.expression import Expression, parts_named_by
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.evaluate import needs_best_play
from handquery.expressions.lowered.nodes import Choice, Chosen, Node
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.trees.coercion import as_tree, common_kind, constant, is_constant, value_of
from handquery.expressions.trees.tree import Spelling, Tree, as_call
from handquery.expressions.words.combinators import each_of, lower_when


def choose(*options: Any) -> Expression:
    """The option that the player picks. `.of(...)` names the parts that the player has seen. See `Query.best_play`.

    It takes several options, or one iterable of them. With none it is a condition, with the options False and True.
    In a size it is made just before that part, and in an `until` whose cards it sees, anew before each card.

    >>> higher, lower = highest().of("next") > highest().of("seen"), highest().of("next") < highest().of("seen")
    >>> deal(seen=1, next=1).best_play(when(choose().of("seen"), higher, lower)).mean()
    Fraction(160, 221)
    """
    trees = each_of(options, as_tree) if options else [constant(False), constant(True)]
    if not trees:
        raise ExpressionError("choose was given no options. Write choose(1, 2), or choose() for False or True.")
    tree = Tree(_lower_choice, as_call("choose", len(trees)), common_kind(trees), tuple(trees))
    if not options:
        tree.spelling = Spelling(("choose()",))
    tree.details = {"choice": Choice(tuple(map(_name_of, trees)), repr(tree))}
    return Expression(tree)


def _name_of(option: Tree) -> Any:
    return value_of(option) if is_constant(option) and isinstance(value_of(option), Hashable) else repr(option)


def _lower_choice(scope: Scope, options: list[Node], choice: Choice) -> Node:
    if scope.binding.is_window:
        raise QueryError("A choice cannot stand inside an order word. Put it outside, as in e.last(1) & choose().")
    if not scope.binding.may_choose:
        raise needs_best_play()
    chosen, cases = scope.binding.shared(Chosen, choice, choice), []
    for place, option in enumerate(options[:-1]):
        cases += [scope.apply(primitives.equal, chosen, scope.constant(place)), option]
    return lower_when(scope, [*cases, options[-1]])


class Use(NamedTuple):
    choice: Choice
    parts: tuple[str, ...] | None  # of the nearest `of` around it
    is_direct: bool  # that `of` was put on the choice itself


def uses_in(root: Tree) -> Iterator[Use]:
    """The choices in an expression, from left to right."""
    pending: list[tuple[Tree, tuple[str, ...] | None, bool]] = [(root, None, False)]
    while pending:
        tree, parts, is_direct = pending.pop()
        if tree.lower is _lower_choice:
            yield Use(tree.details["choice"], parts, is_direct)
        named = parts_named_by(tree)
        pending += [(operand, named or parts, bool(named)) for operand in reversed(tree.operands)]
