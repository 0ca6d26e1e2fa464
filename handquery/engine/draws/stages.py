"""The parts of a question, in the order in which they are drawn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from handquery.basics.trees import bottom_up
from handquery.cards.hand import Hand
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.process import Process, Returns
from handquery.engine.deals.space import Space
from handquery.engine.question import Question
from handquery.expressions.lowered.nodes import (
    Apply,
    Call,
    Choice,
    Constant,
    Node,
    Running,
    Tally,
    children_of,
    parts_read_by,
)
from handquery.expressions.words.sizes import Discard, Until


class Stage(NamedTuple):
    parts: tuple[str, ...]
    size: int | Node  # a node gives the number of cards or, with `until`, says when to stop
    until: bool = False
    is_endless: bool = False  # it is dealt until a rule says stop, and the deck never runs out
    placed: Sequence[int] = ()  # if its cards are known: their places in the pool
    returns: Returns = {}  # what goes back just before it
    choices: tuple[Choice, ...] = ()  # that are made before it or, with `until`, before each of its cards
    discard: Discard | None = None  # if its cards are not drawn, but moved from other parts

    @property
    def chooses(self) -> bool:
        return bool(self.choices or self.discard)


def stages_of(question: Question) -> list[Stage]:
    if not (process := question.process):
        return _of_fixed_sizes(question.space, [*question.conditions.values(), question.key])
    placed = [Stage((name,), len(places), placed=places) for name, places in process.placed.items()]
    return [*placed, *_stages_in_turn(question, process)]


def _stages_in_turn(question: Question, process: Process) -> Iterator[Stage]:
    """Choices that are made between two parts have a stage of their own, without cards."""
    for dealt, name in enumerate([*process.parts, None]):
        if isinstance(process, PlayedDeal) and (choices := process.once[dealt]):
            yield Stage((f"_after {dealt}",), 0, choices=tuple(choices))
        if name is not None and not isinstance(process.parts[name], Hand):
            yield _stage_of(question, name, process)


def _stage_of(question: Question, name: str, process: Process) -> Stage:
    part, returns = process.parts[name], process.returns.get(name, {})
    if isinstance(part, Discard):
        return Stage((name,), 0, returns=returns, discard=part)
    size, until = part if isinstance(part, int) else question.rules[name], isinstance(part, Until)
    choices = process.anew.get(name, ()) if isinstance(process, PlayedDeal) else ()
    return Stage((name,), size, until, until and process.replaces, returns=returns, choices=choices)


def _of_fixed_sizes(space: Space, roots: Sequence[Node]) -> list[Stage]:
    """The parts that are read, grouped where they are only read together. What the most terms need comes first."""
    leaves = _leaves(roots)
    readers: dict[str, frozenset[object]] = {
        part: frozenset(leaf for leaf in leaves if part in parts_read_by(leaf, space.sizes)) for part in space.sizes
    }
    if any(isinstance(leaf, Call) and leaf.view is None for leaf in leaves):  # it may turn out to read any part alone
        readers = {part: each | {part} for part, each in readers.items()}
    parts = [part for part in space.sizes if readers[part] and space.sizes[part]]
    if not any(isinstance(node, Running) for node in leaves):
        read = (
            set().union(*(parts_read_by(leaf, space.sizes) for leaf in _leaves([each]))) for each in _members(roots)
        )
        needed = Counter(chain.from_iterable(read))
        first = {each: place for place, each in reversed(list(enumerate(map(readers.get, parts))))}
        parts.sort(key=lambda part: (-(needed[part] > len(parts) // 2), first[readers[part]]))
    groups = [tuple(group) for _, group in groupby(parts, readers.get)]
    empty = tuple(part for part in space.sizes if not space.sizes[part])
    return [Stage(group, sum(space.sizes[part] for part in group)) for group in (empty, *groups) if group]


def _leaves(roots: Sequence[Node]) -> list[Node]:
    return [node for node in bottom_up(roots, children_of) if isinstance(node, Tally | Running | Call)]


def _members(roots: Sequence[Node]) -> list[Node]:
    """The separate questions that are joined by sums, `all_of` and the like."""

    def joins(node: Node) -> bool:
        varying = [child for child in node.children if not isinstance(child, Constant)]
        return isinstance(node, Apply) and (node.commutes or len(varying) == 1)

    return [node for node in bottom_up(roots, lambda node: node.children if joins(node) else ()) if not joins(node)]
