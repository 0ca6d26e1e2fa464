"""Cards drawn with replacement, from ordinary deals out of ever more decks.

The more decks are shuffled together, the less a drawn card is missed. So drawing with replacement is their limit, and
that limit can be had exactly. Among `k` decks, the number of deals of `n` cards that meet a condition is a polynomial
in `k`, of degree `n`. The chance tends to the ratio of leading coefficients, and `n` rounds of differences leave just
that coefficient, times a constant.

Here are the pairs among two cards, from one, two and three decks, and all the hands of two:

>>> pairs = [hands(2, STANDARD * k).count(most("rank") == 2) for k in (1, 2, 3)]
>>> every = [hands(2, STANDARD * k).count() for k in (1, 2, 3)]
>>> pairs, last_difference(pairs), last_difference(every)
([78, 364, 858], 208, 2704)

So the chance of a pair with replacement is 208/2704, or 1/13. A diagram makes each of those counts, so this fits
questions that tell all 52 cards apart, which a draw card by card does not.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import Any

from handquery.cards.deck import when_dealt
from handquery.cards.hand import Hand
from handquery.engine.deals.process import Process
from handquery.engine.deals.space import Space
from handquery.engine.diagrams import by_diagram
from handquery.engine.diagrams.by_sizes import COST_OF_A_DIAGRAM
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.engine.limits.options import Options
from handquery.engine.question import KEY, Question
from handquery.expressions.lowered.values import Failure, Numbering
from handquery.formats.notation import MAX_CARDS


def applies(question: Question) -> bool:
    process = question.process
    if not process or not process.replaces or question.goal or process.rules:
        return False
    is_plain = not (question.has_order_words or question.lists_hands or question.has_functions)
    return is_plain and len(process.deck) * _numbers_of_decks(process)[-1] <= MAX_CARDS


def count(question: Question, budget: Budget) -> "LimitOfDecks":
    return LimitOfDecks(question, budget)


def last_difference(counts: Sequence[int]) -> int:
    """What is left of the counts once differences of neighbours have been taken until only one remains."""
    rounds = len(counts) - 1
    return sum((-1) ** (rounds - place) * comb(rounds, place) * each for place, each in enumerate(counts))


class LimitOfDecks:
    def __init__(self, question: Question, budget: Budget) -> None:
        assert (process := question.process)
        self._decks, keys = _numbers_of_decks(process), Numbering()
        parts: Any = process.parts
        spaces = [Space(when_dealt(process.deck * decks, repeats=True), parts) for decks in self._decks]
        tables = [_table(question, space, keys, budget) for space in spaces]
        every = last_difference([space.total for space in spaces])
        self.values: list[Any] = [None, *(keys.all[key] for key in tables[-1])]
        self.counts: list[Any] = [
            0,
            *(Fraction(last_difference([t[key] for t in tables]), every) for key in tables[-1]),
        ]

    def summary(self) -> str:
        return f"The limit of ever more decks, by a diagram for each of {self._decks[0]} to {self._decks[-1]} decks,"


def _numbers_of_decks(process: Process) -> range:
    """One more of them than cards are drawn. Even the first outlasts the known cards of each kind, and the deal."""
    drawn = sum(part for part in process.parts.values() if isinstance(part, int))
    known = sum(len(part) for part in process.parts.values() if isinstance(part, Hand))
    fewest = 1 + max(known, (known + drawn) // max(1, len(process.deck)))
    return range(fewest, fewest + drawn + 1)


def _table(question: Question, space: Space, keys: Numbering, budget: Budget) -> Counter[int]:
    """How many of those deals give each key, by its number among `keys`."""
    budget.spend(COST_OF_A_DIAGRAM, 0)
    conditions = [question.trees[number] for number in question.conditions]
    counted = by_diagram.in_first_order(Question.of(space, conditions, question.trees.get(KEY), Options()), budget)
    table = Counter[int]()
    for value, deals in zip(counted.values[1:], counted.counts[1:], strict=True):
        if deals and type(value) is Failure:
            raise OverBudget("meets an error in some deal")  # drawing card by card will say which
        table[keys.number(value)] += int(deals)
    return +table
