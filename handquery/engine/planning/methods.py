"""The methods of counting, and the order in which they are tried.

To add a method, write two functions beside its algorithm, under any names, and put a row for them in `METHODS`:

    (question) -> bool              whether the method applies
    (question, budget) -> Counted   the answer. To give up, it raises `OverBudget` with the reason

The answer is `Listable` for a deal of fixed sizes, and `Chances` for one that goes by chance. Both are in
`deals/matches.py`. If `question.lists_hands` is set, it must be able to deal the hands, or the method does not apply. A
method for games keeps the best play in the deal's `solved`, so that later questions find it there.

`search.Search` tries the rows from the top, so a row that usually ends quickly stands before one that may use the whole
budget. A method may have several rows: a brief try before the others, and a long one after them.
"""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

from handquery.engine.deals.matches import Counted
from handquery.engine.diagrams import by_diagram, by_sizes
from handquery.engine.draws import by_induction, card_by_card
from handquery.engine.limits.budget import Budget
from handquery.engine.question import Question
from handquery.engine.sets import by_options, by_tables, table_games

LEAST_WORK = 2_000_000  # a few hundredths of a second, which any method may have
_MINUTES = 40  # the share of a method that knows its cost beforehand, and so can refuse at once
_LEAST_DRAW = 20_000_000  # a draw has more overhead in each step


class Method(NamedTuple):
    name: str  # the subject of a sentence in `explain()` or a refusal
    applies: Callable[[Question], bool]
    run: Callable[[Question, Budget], Counted]
    share: float = 1  # of the work that is allowed
    at_most: float = inf
    at_least: int = LEAST_WORK
    has_own_budget: bool = False  # its work is not taken from the later rows', so it is tried only once for a query


_DRAW = Method("A draw card by card", card_by_card.is_needed, card_by_card.count, at_least=_LEAST_DRAW)
_BRIEF_DRAW = _DRAW._replace(name="A brief draw card by card")
_INDUCTION = Method("A search of every way to play", by_induction.applies, by_induction.count, at_least=_LEAST_DRAW)
_TABLES = Method("A table of the sets", by_tables.applies, by_tables.count, share=_MINUTES, has_own_budget=True)

METHODS = [
    # Games, in which a player chooses.
    Method("An ordinary deal for each discard", by_options.applies, by_options.count, share=1 / 3, has_own_budget=True),
    _INDUCTION._replace(
        name="A brief search", applies=table_games.is_still_to_solve, at_most=_LEAST_DRAW, has_own_budget=True
    ),
    _TABLES._replace(applies=table_games.applies, run=table_games.count),
    _INDUCTION._replace(share=3, has_own_budget=True),  # nothing could stand in for it, not even an estimate
    # Deals with rules, and order words.
    _BRIEF_DRAW._replace(applies=by_sizes.applies, at_most=40_000_000, has_own_budget=True),
    Method(
        "A sum of diagrams over the parts' sizes", by_sizes.applies, by_sizes.count, share=1 / 3, has_own_budget=True
    ),
    _BRIEF_DRAW._replace(applies=by_diagram.applies_with_replacement, at_most=_LEAST_DRAW, has_own_budget=True),
    Method(
        "A diagram with replacement",
        by_diagram.applies_with_replacement,
        by_diagram.count_with_replacement,
        share=1 / 2,
        has_own_budget=True,
    ),
    _DRAW,
    # Deals of fixed sizes.
    _BRIEF_DRAW._replace(applies=card_by_card.has_many_parts, at_most=60_000_000),
    Method("A brief diagram", by_tables.compares_two_hands, by_diagram.count, at_most=30_000_000, has_own_budget=True),
    _TABLES._replace(applies=by_tables.compares_two_hands, run=by_tables.count_many_values),
    Method("A diagram", by_diagram.applies, by_diagram.count),
    _TABLES,
    _DRAW._replace(applies=card_by_card.has_several_parts, share=1 / 3, has_own_budget=True),
]
