"""What an expression becomes once it is bound to a deck: tallies, and pure functions of them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from handquery.basics.trees import bottom_up
from handquery.expressions.lowered.melding import Melding
from handquery.expressions.lowered.primitives import both
from handquery.expressions.lowered.values import Failure, result_of
from handquery.functions.recording import View

if TYPE_CHECKING:
    from handquery.cards.slips.trial import Trial

T = TypeVar("T")

# If the parts that a user has named are dealt in pieces: the name of each, and those of its pieces.
Pieces = tuple[tuple[str, tuple[str, ...]], ...]


class Node:
    """Nodes of one `Binding` are shared, so two that mean the same are the same object."""

    children: tuple["Node", ...] = ()
    has_function = False  # a user's function is involved
    has_call = False  # and it is shown cards, not values


class Constant(Node):
    def __init__(self, value: Any) -> None:
        self.value = value


class Tally(Node):
    """`offset`, plus the weight of each card that is dealt to any of `parts`."""

    def __init__(self, parts: frozenset[str], weights: dict[str, int], offset: int) -> None:
        self.parts, self.weights, self.offset = parts, weights, offset


@dataclass(frozen=True, eq=False)
class Choice:
    """One call of `choose`. Each option is known by its value or, if it is an expression, by its spelling."""

    options: tuple[Any, ...]
    spelling: str


class Chosen(Node):
    """The place, among a choice's options, of the one that the player took."""

    def __init__(self, choice: Choice) -> None:
        self.choice = choice


class Apply(Node):
    """A pure function of the children's values."""

    def __init__(
        self, function: Callable[..., Any], children: tuple[Node, ...], is_users: bool = False, commutes: bool = False
    ) -> None:
        self.function, self.children = function, children
        self.commutes = commutes  # its operands may be taken in any order, and grouped in any way
        self.has_function = is_users or any(child.has_function for child in children)
        self.has_call = any(child.has_call for child in children)

    def of(self, operands: Sequence[Any]) -> Any:
        """Its value, or the failure that prevents one."""
        return result_of(self.function, operands)


class Fold(Apply):
    """A function of two values, applied from left to right. One that `commutes` may take them in any order."""

    def __init__(self, function: Callable[[Any, Any], Any], children: tuple[Node, ...], commutes: bool) -> None:
        super().__init__(function, children, commutes=commutes)

    def of(self, operands: Sequence[Any]) -> Any:
        return reduce(lambda left, right: result_of(self.function, (left, right)), operands)


class Unmatched(Apply):
    """What is left over once melds are taken. Its children count each card of the deck.

    It is a function like any other, but a diagram has a better way than to try every combination of those counts.
    """

    def __init__(self, melding: Melding, children: tuple[Node, ...], cap: int | None = None) -> None:
        super().__init__(melding, children)
        self.melding = melding
        self.cap = cap  # once its value gets this far, nobody cares how much further


class Call(Node):
    """A user's function of the cards in `view`, or of the whole deal.

    It has no children of its own. The features that it reads are found by probing, and kept by the `Prober`.
    """

    has_function = has_call = True

    def __init__(
        self,
        function: Callable[[Any], Any],
        view: View | None,
        is_verdict: bool,
        in_order: bool,
        pieces: Pieces,
        gone: frozenset[str] = frozenset(),
        trial: "Trial | None" = None,
    ) -> None:
        self.function, self.view, self.is_verdict = function, view, is_verdict
        self.in_order = in_order  # it is given a tuple of cards, not a hand
        self.gone = gone  # the names of those in view that may have gone back, which it must not read
        self.pieces, self.trial = pieces, trial


class Final(NamedTuple):
    """The state of a `Running` whose value no later card can change."""

    value: Any


@dataclass(frozen=True)
class Places:
    """Some places among cards that come one at a time. As a folding's step, it keeps the latest value.

    The cards at the `head`'s places are kept as they come, and so are the last few, as far back as the `tail` reaches.

    >>> places = Places(head=(1,), tail=(-2,))
    >>> places.of("abcde"), places.of("abc")
    (['b', 'd'], ['b'])
    """

    head: tuple[int, ...] = ()  # from 0, ascending
    tail: tuple[int, ...] = ()  # negative, ascending
    is_lenient = True

    @property
    def reach(self) -> int:
        return -self.tail[0] if self.tail else 0

    @property
    def most_counted(self) -> int:
        """After so many cards the head and the tail cannot meet, so the number of cards no longer matters."""
        return self.head[-1] + 1 + self.reach if self.head else 0

    def __call__(self, state: tuple[int, Any], value: Any) -> Any:
        seen = min(state[0] + 1, self.most_counted)
        return Final(value) if seen == self.most_counted and not self.tail else (seen, value)

    def of(self, cards: Sequence[T]) -> list[T]:
        size = len(cards)
        return [cards[place] for place in sorted({p % size for p in (*self.head, *self.tail) if -size <= p < size})]


@dataclass(frozen=True)
class Folding:
    """How a value is carried along the cards. After each, `step` takes the state and the last `width`'s value."""

    width: int
    step: Callable[[Any, Any], Any]
    start: Any = field(compare=False)
    finish: Callable[[Any], Any] | None = None  # from the last state to the value, if they differ
    waits: bool = False  # until there are `width` cards
    rises: bool = False  # its value is a whole number that never falls
    cap: int | None = None  # if so: once it gets this far, nobody cares how much further
    only: Places | None = None  # the value is simply that of the cards at these places

    @property
    def head(self) -> tuple[int, ...]:
        """The places whose cards are kept from the start."""
        return self.only.head if self.only else ()

    @property
    def reach(self) -> int:
        """How many of the latest cards are kept."""
        return self.only.reach if self.only else self.width

    def after(self, state: Any, value: Any) -> Any:
        if type(state) is Final:
            return state
        state = result_of(self.step, (state, value))
        has_reached_cap = self.cap is not None and type(state) is not Failure and self.value_of(state) >= self.cap
        return Final(self.cap) if has_reached_cap else state

    def value_of(self, state: Any) -> Any:
        if type(state) is Final:
            return state.value
        return result_of(self.finish, [state]) if self.finish else state


class Running(Node):
    """A value carried along the cards of `parts`, in their order, passing over those that lack one of the `names`.

    `window` is a node of another binding, for a few cards in order. Every order word is one of these.
    """

    def __init__(self, parts: tuple[str, ...], names: frozenset[str] | None, window: Node, folding: Folding) -> None:
        self.parts, self.names, self.window, self.folding = parts, names, window, folding


def children_of(node: Node) -> tuple[Node, ...]:
    return node.children


def parts_read_by(node: Node, every_part: Collection[str]) -> Collection[str]:
    """By the node itself, and not by its children. A function of the whole deal reads every part."""
    if isinstance(node, Call):
        return node.view.parts if node.view else every_part
    return node.parts if isinstance(node, Tally | Running) else ()


def values_of(nodes: Iterable[Node], known: Mapping[Node, Any]) -> dict[Node, Any]:
    """Of nodes that come after their children, given those that are neither constants nor functions."""
    found = dict(known)
    for node in nodes:
        if isinstance(node, Constant):
            found[node] = node.value
        elif isinstance(node, Apply) and node not in found:
            found[node] = node.of([found[child] for child in node.children])
    return found


def nodes_within(window: Node) -> list[Node]:
    """All the nodes of a window, and of any window inside that."""
    return bottom_up([window], lambda each: (each.window,) if isinstance(each, Running) else children_of(each))


def conjuncts_of(condition: Node) -> list[Node]:
    """The a, b and c of `a & b & c`, however they are grouped. Of any other condition, itself."""

    def sides(node: Node) -> tuple[Node, ...]:
        return node.children if isinstance(node, Apply) and node.function is both else ()

    return [node for node in bottom_up([condition], sides) if not sides(node)]


def conjunction(conditions: Iterable[Node]) -> Node:
    return Fold(both, (Constant(True), *conditions), commutes=True)
