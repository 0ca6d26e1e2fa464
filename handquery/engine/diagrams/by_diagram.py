"""Counting by one decision diagram.

It also serves fixed sizes with replacement. There the chance that n draws hold k cards from an atom of c is in
proportion to cᵏ/k!, whatever the other atoms give, so that is the weight of an edge: see `layout`.

>>> "A diagram" in hands(5, replace=True).where(poker.category == poker.FLUSH).explain()
True
"""

from fractions import Fraction
from typing import Any

from handquery.engine.deals.matches import Chances
from handquery.engine.diagrams.atoms import best_layers
from handquery.engine.diagrams.compiler import Compiler
from handquery.engine.diagrams.counting import CountedDiagram
from handquery.engine.diagrams.layout import Layout
from handquery.engine.diagrams.melds.building import in_order_of_melds
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget, OverBudget
from handquery.engine.question import Question
from handquery.expressions.lowered.values import Failure


def applies(question: Question) -> bool:
    return not question.process and not question.has_order_words and not question.space.replaces


def applies_with_replacement(question: Question) -> bool:
    process = question.process
    is_plain = not (question.has_order_words or question.lists_hands or question.has_functions)
    return bool(process and process.replaces and not process.rules and not question.goal and is_plain)


def count(question: Question, budget: Budget) -> CountedDiagram:
    progress.begin("building the diagram", "edges")
    space, order = question.space, best_layers(question.space, question.tallies)
    order = in_order_of_melds(question.melds[0], order, space) if question.melds else order
    layout = Layout(space, question.tallies, order, budget)
    # Functions come last, so that they are shown only the hands that pass the other conditions.
    conditions = dict(sorted(question.conditions.items(), key=lambda pair: pair[1].has_call))
    only_counts = not question.lists_hands and not question.has_functions
    compiler = Compiler([*conditions.values(), question.key], layout, budget, question.prober, only_counts)
    for number, condition in conditions.items():
        compiler.keep(condition, number)
    return compiler.counted(question.key)


def count_with_replacement(question: Question, budget: Budget) -> Chances:
    counted = count(question, budget)
    return Chances(counted.summary(), chances_of(counted))


def chances_of(counted: CountedDiagram) -> list[tuple[Any, Fraction]]:
    ends = zip(counted.values, counted.counts, strict=True)
    chances = [(value, Fraction(deals, counted.total)) for value, deals in ends if deals]
    if any(type(value) is Failure for value, _ in chances):
        raise OverBudget("meets an error in some deal")  # drawing card by card will say which
    return chances
