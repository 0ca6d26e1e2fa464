"""Which conditions can still be counted, when no method can count them all.

Each condition is split at its `&`s, and a few thousand random deals show how rare each piece is. Then the pieces are
added one at a time, the rarest first, as that one spares a scan the most. A piece that does not fit is passed over.

>>> from handquery.engine.deals.space import Space
>>> both = (has(ACE) & (count(SPADES) >= 4))._tree
>>> question = Question.of(Space(STANDARD, {"": 5}), [both], None, Options())
>>> ace, spades = conjuncts_of(question.nodes[0])
>>> _rarest_first(question) == [(0, spades), (0, ace)]
True
"""

from collections import defaultdict
from dataclasses import replace
from random import Random
from typing import NamedTuple, cast

from handquery.engine.arrays.program import Program
from handquery.engine.deals.batch import Batch, most_rows
from handquery.engine.deals.matches import Listable
from handquery.engine.limits.budget import BRIEF, DIAGRAM
from handquery.engine.limits.options import Options
from handquery.engine.planning.search import Search
from handquery.engine.question import Question
from handquery.engine.scan.scan import cost_of_a_visit
from handquery.engine.scan.sieve import cost_of, suits_arrays
from handquery.expressions.lowered import primitives
from handquery.expressions.lowered.nodes import Node, conjuncts_of, nodes_within

_PILOT = 2_000  # deals
_MOST_PIECES = 1_000  # more than the work allows to be tried
_TRIES = 4  # that may fail, each after its share of the work


class Easy(NamedTuple):
    nodes: dict[int, Node]  # by the number of the condition: all of it, or some of its pieces
    counted: Listable | None
    hands: int  # that pass them


def scan_cost(question: Question, hands: int) -> float:
    """About how much work it takes to ask the question of so many hands."""
    nodes = question.nodes.values()
    over_arrays = sum(cost_of(node, question.space) for node in nodes if not node.has_call)
    return hands * (over_arrays + cost_of_a_visit(question.space, calls=sum(node.has_call for node in nodes)))


def easy_part(question: Question, options: Options, work: float) -> Easy:
    """As much of the conditions as can be counted with about that much work. Functions are left out.

    A brief pass comes first, so that no hard piece is tried for longer than a scan of what the easy ones leave takes.
    """
    brief = _kept(question, options, min(work, BRIEF), question.space.total)
    return brief if work <= BRIEF else min(_kept(question, options, work, brief.hands), brief, key=lambda e: e.hands)


def _kept(question: Question, options: Options, work: float, most_hands: int) -> Easy:
    easy, work_left = Easy({}, None, question.space.total), work
    kept: dict[int, list[Node]] = defaultdict(list)
    cost_of_a_hand = scan_cost(question, 1)
    for number, piece in _rarest_first(question):
        if work_left <= 0:
            break
        nodes = easy.nodes | {number: question.scope.fold(primitives.both, [*kept[number], piece])}
        saved = cost_of_a_hand * min(easy.hands, most_hands)
        search = Search(options, min(work / _TRIES, max(DIAGRAM, saved)))
        if counted := search.count(replace(question, nodes=nodes, lists_hands=True)):
            kept[number].append(piece)
            is_whole = len(kept[number]) == len(conjuncts_of(question.nodes[number]))
            nodes[number] = question.nodes[number] if is_whole else nodes[number]
            easy = Easy(nodes, cast(Listable, counted), sum(counted.counts))
        work_left -= DIAGRAM + (search.spent if counted else work / _TRIES)
    return easy


def _rarest_first(question: Question) -> list[tuple[int, Node]]:
    pieces = [(number, piece) for number, node in question.conditions.items() for piece in conjuncts_of(node)]
    plain = [(number, piece) for number, piece in pieces if suits_arrays(piece)]
    if len(plain) < 2:
        return plain if len(question.nodes) + len(pieces) > 2 else []  # alone, it has been tried
    pilot = question.space.batch_drawn(min(_PILOT, most_rows(len(question.space.pool))), Random(0))
    return sorted(plain[:_MOST_PIECES], key=lambda pair: _share_passing(pair[1], pilot, question))


def _share_passing(condition: Node, pilot: Batch, question: Question) -> float:
    """A user's function is not called only to find this out."""
    if any(node.has_function for node in nodes_within(condition)):
        return 1
    return float(Program(condition, question.space).column_of(pilot).where(lambda verdict: verdict is not False).mean())
