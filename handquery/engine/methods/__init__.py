"""The methods of counting, and the order in which they are tried.

A method is a file in this folder with two kinds of function:

    suits(question) -> bool             whether the method is worth trying
    count(question, budget) -> Counted  the answer; or it raises `OverBudget`, whose text says why it gave up

To add a method, write such a file and put a row for it in `METHODS`. `search.Search` tries the rows from the top, so
a row that usually ends quickly stands before one that may use the whole budget. A method may have several rows: a
brief try before the others, and a long one after them.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from handquery.engine.methods import by_diagram, by_sizes, card_by_card
from handquery.engine.question import Question
from handquery.engine.running.budget import Budget
from handquery.engine.spaces.matches import Counted

LEAST_WORK = 2_000_000  # a few hundredths of a second, which any method may have
_LEAST_DRAW = 20_000_000  # a draw has more overhead in each step


class Method(NamedTuple):
    name: str  # the subject of a sentence in `explain()` or a refusal
    suits: Callable[[Question], bool]
    run: Callable[[Question, Budget], Counted]
    share: float = 1  # of the work that is allowed
    at_most: float = inf
    at_least: int = LEAST_WORK
    is_extra: bool = False  # its work is not taken from the later rows', so it is tried only once for a query


_DRAW = Method("A draw card by card", card_by_card.is_needed, card_by_card.count, at_least=_LEAST_DRAW)
_BRIEF_DRAW = _DRAW._replace(name="A brief draw card by card")
_DIAGRAM = Method("A diagram", by_diagram.has_one_order, by_diagram.in_first_order)
_OTHER_DIAGRAM = Method("A diagram in another order", by_diagram.has_a_close_second, by_diagram.in_second_order)

METHODS = [
    # Deals with rules, and order words.
    _BRIEF_DRAW._replace(suits=by_sizes.suits, at_most=40_000_000, is_extra=True),
    Method("A sum of diagrams over the parts' sizes", by_sizes.suits, by_sizes.count, share=1 / 3, is_extra=True),
    _DRAW,
    # Deals of fixed sizes.
    _BRIEF_DRAW._replace(suits=card_by_card.has_many_parts, at_most=60_000_000),
    Method("A brief diagram", by_diagram.has_an_uncertain_order, by_diagram.in_uncertain_order, at_most=3_000_000),
    _DIAGRAM,
    _DIAGRAM._replace(suits=by_diagram.has_two_orders, share=4 / 5),
    _OTHER_DIAGRAM,
    _OTHER_DIAGRAM._replace(suits=by_diagram.has_a_distant_second, share=1 / 5),
    _DRAW._replace(suits=card_by_card.has_several_parts, share=1 / 3, is_extra=True),
]
