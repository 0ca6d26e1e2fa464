"""An expression as it was written: a small tree that can be printed, pickled and lowered to nodes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, IntEnum
from operator import attrgetter
from typing import Any, NamedTuple

from handquery.basics.trees import bottom_up
from handquery.errors import ExpressionError
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.scope import Scope
from handquery.functions.guards import Functions

MAX_NODES = 10_000


class Kind(Enum):
    """What an expression gives, as far as that is known when it is built."""

    CONDITION, NUMBER, RANK, PATTERN, ANY = "true or false", "a number", "a rank", "a pattern", "any value"


NUMERIC = (Kind.CONDITION, Kind.NUMBER, Kind.RANK)
Precedence = IntEnum("Precedence", "ARGUMENT COMPARISON OR AND SUM PRODUCT UNARY ATOM")


class Spelling(NamedTuple):
    """The text around the operands, and how tightly the whole, its first operand and the others must bind."""

    pieces: tuple[str, ...]
    binds: int = Precedence.ATOM
    first_needs: int = Precedence.ARGUMENT
    others_need: int = Precedence.ARGUMENT


def operands_as_they_stand(scope: Scope, tree: "Tree") -> list[tuple["Tree", Scope]]:
    return [(operand, scope) for operand in tree.operands]


@dataclass(eq=False, repr=False)
class Tree:
    """One operation of an expression, with its operands.

    `expand` says what to lower first, and in which scope. `lower(scope, nodes, **details)` then makes the node.
    """

    lower: Callable[..., Node]
    spelling: Spelling
    kind: Kind
    operands: tuple["Tree", ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    expand: Callable[[Scope, "Tree"], Sequence[tuple["Tree", Scope]]] = operands_as_they_stand
    functions: Functions = frozenset()  # users', which may answer otherwise on the next run
    heading: str = ""
    size: int = 1
    direct: Callable[..., Any] | None = None  # the value for one `Hand`, faster than the definition gives it
    no_order: str = ""  # why its values cannot be put in order
    check_constant: Callable[[object], None] | None = None  # refuses one that it could never equal
    is_a_view: bool = False  # its value is its operand's, of the same cards or of some of them
    is_limited: bool = True  # if not, we made it of trees that were each within the limit on nodes
    evaluators: dict[Any, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for operand in self.operands:
            self.size += operand.size * self.is_limited
            if operand.functions:
                self.functions |= operand.functions
        if self.size > MAX_NODES:
            raise ExpressionError(
                f"An expression holds at most {MAX_NODES:,} nodes. Use total(...) for a long sum, "
                "is_in(...) for many comparisons, or a function."
            )

    def __repr__(self) -> str:
        written, pending = [], [iter([self])]
        while pending:
            piece: Tree | str | None = next(pending[-1], None)
            if piece is None:
                pending.pop()
            elif isinstance(piece, str):
                written.append(piece)
            else:
                pending.append(_pieces(piece))  # type: ignore[arg-type]
        return "".join(written)

    def __reduce__(self) -> tuple[Any, ...]:
        """Flat, because pickle would recurse."""
        trees = bottom_up([self], attrgetter("operands"))
        place = {tree: i for i, tree in enumerate(trees)}
        names = [each.name for each in fields(self) if each.init]
        rows = [{name: getattr(tree, name) for name in names} for tree in trees]
        return _rebuilt, ([row | {"operands": [place[each] for each in row["operands"]]} for row in rows],)


def _rebuilt(rows: list[dict[str, Any]]) -> Tree:
    trees: list[Tree] = []
    for row in rows:
        operands = tuple(trees[i] for i in row["operands"])
        row |= {"operands": operands, "size": row["size"] - sum(each.size for each in operands) * row["is_limited"]}
        trees.append(Tree(**row))
    return trees[-1]


def _pieces(tree: Tree) -> Iterator[Tree | str]:
    spelling = tree.spelling
    yield spelling.pieces[0]
    for i, (operand, after) in enumerate(zip(tree.operands, spelling.pieces[1:], strict=False)):
        is_loose = operand.spelling.binds < (spelling.others_need if i else spelling.first_needs)
        yield from ("(", operand, ")", after) if is_loose else (operand, after)


def heading_of(tree: Tree) -> str:
    return tree.heading or repr(tree)


def without_views(tree: Tree) -> Tree:
    """What is left without `of`, `within`, `named` and the like around it."""
    while tree.is_a_view:
        (tree,) = tree.operands
    return tree


def alike(
    operand: Tree, lower: Callable[..., Node], spelling: Spelling, details: Mapping[str, Any], expand: Any
) -> Tree:
    """A tree that gives the same kind of value as its one operand."""
    tree = Tree(lower, spelling, operand.kind, (operand,), details, expand, is_a_view=True)
    tree.no_order, tree.check_constant = operand.no_order, operand.check_constant
    return tree


def as_call(name: str, operands: int, first: str = "") -> Spelling:
    """`name(first, operand, ...)`"""
    opening = f"{name}({first}{', ' if first and operands else ''}"
    return Spelling((opening, *[", "] * (operands - 1), ")") if operands else (opening + ")",))


def as_method(text: str) -> Spelling:
    return Spelling(("", text), first_needs=Precedence.ATOM)


def lower(root: Tree, scope: Scope) -> Node:
    """The node for the tree. Shared branches are lowered once, and depth is no limit."""
    done: dict[tuple[Tree, Scope], Node] = {}
    needs: dict[tuple[Tree, Scope], Sequence[tuple[Tree, Scope]]] = {}
    pending = [(root, scope)]
    while pending:
        tree, where = task = pending[-1]
        if task in done:
            pending.pop()
        elif task in needs:
            done[pending.pop()] = tree.lower(where, [done[each] for each in needs[task]], **tree.details)
        else:
            needs[task] = tree.expand(where, tree)
            pending += reversed(needs[task])
    return done[root, scope]
