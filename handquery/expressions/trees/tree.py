"""An expression as it was written: a small tree that can be printed, pickled and lowered to nodes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from operator import attrgetter
from typing import Any, NamedTuple

from handquery.basics.trees import bottom_up
from handquery.errors import ExpressionError
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.scope import Scope
from handquery.functions.guards import Functions, Scale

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
    scales: frozenset[Scale] = frozenset()  # of the words that its value comes from
    is_a_view: bool = False  # its value is its operand's, of the same cards or of some of them
    is_limited: bool = True  # if not, we made it of trees that were each within the limit on nodes
    evaluators: dict[Any, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for operand in self.operands:
            self.size += operand.size * self.is_limited
            self.functions |= operand.functions
            if operand.scales and not self.scales:
                self.scales = scales_of(self.operands)
        if self.size > MAX_NODES:
            raise ExpressionError(
                f"An expression holds at most {MAX_NODES:,} nodes. Use total(...) for a long sum, "
                "is_in(...) for many comparisons, or a function."
            )

    def __repr__(self) -> str:
        written, pending = [], list[Tree | str]([self])
        while pending:
            if isinstance(piece := pending.pop(), str):
                written.append(piece)
            else:
                pending += reversed(list(_pieces(piece)))
        return "".join(written)

    def __reduce__(self) -> tuple[Any, ...]:
        """Flat, because pickle would recurse."""
        trees = bottom_up([self], attrgetter("operands"))
        place = {tree: i for i, tree in enumerate(trees)}
        rows = [vars(tree) | {"operands": [place[each] for each in tree.operands], "evaluators": {}} for tree in trees]
        return _rebuilt, (rows,)


def _rebuilt(rows: list[dict[str, Any]]) -> Tree:
    """From the fields of each tree, with its operands given by their places among the rows."""
    trees = [object.__new__(Tree) for _ in rows]
    for tree, row in zip(trees, rows, strict=True):
        vars(tree).update(row, operands=tuple(trees[place] for place in row["operands"]))
    return trees[-1]


def _pieces(tree: Tree) -> Iterator[Tree | str]:
    spelling = tree.spelling
    yield spelling.pieces[0]
    for i, (operand, after) in enumerate(zip(tree.operands, spelling.pieces[1:], strict=False)):
        is_loose = operand.spelling.binds < (spelling.others_need if i else spelling.first_needs)
        yield from ("(", operand, ")", after) if is_loose else (operand, after)


def scales_of(trees: Sequence[Tree]) -> frozenset[Scale]:
    """Those of the values among the trees or, if they have none, those of the conditions."""
    of_values = [tree for tree in trees if tree.scales and tree.kind is not Kind.CONDITION]
    return frozenset().union(*(tree.scales for tree in of_values or trees))


def heading_of(tree: Tree) -> str:
    return tree.heading or repr(tree)


def without_views(tree: Tree) -> Tree:
    """What is left without `of`, `within`, `named` and the like around it."""
    while tree.is_a_view:
        (tree,) = tree.operands
    return tree


def alike(operand: Tree, lower: Callable[..., Node], text: str, expand: Any, **details: Any) -> Tree:
    """A tree that gives the same kind of value as its one operand, and is spelt as a method of that."""
    return Tree(
        lower,
        as_method(text),
        operand.kind,
        (operand,),
        details,
        expand,
        no_order=operand.no_order,
        check_constant=operand.check_constant,
        is_a_view=True,
    )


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
