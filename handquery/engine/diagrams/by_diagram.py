"""Counting by one decision diagram. Its size depends on the order of its layers, so up to two orders are tried.

The order that keeps the fewest tallies open is usually the best. Where many are open even in that one, their number
says little: that order is then "uncertain" and gets a brief try, and the order by rank takes its place.
"""

from handquery.engine.diagrams.atoms import LayerOrder
from handquery.engine.diagrams.compiler import Compiler
from handquery.engine.diagrams.counting import CountedDiagram
from handquery.engine.diagrams.layout import Layout
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget
from handquery.engine.question import Question


def has_an_uncertain_order(question: Question) -> bool:
    return _applies(question) and question.layer_orders[0].is_uncertain


def has_one_order(question: Question) -> bool:
    return _applies(question) and len(question.layer_orders) == 1


def has_two_orders(question: Question) -> bool:
    return _applies(question) and len(question.layer_orders) == 2


def has_a_distant_second(question: Question) -> bool:
    """Whether the second order keeps so many more tallies open that it will hardly fit where the first did not."""
    if not has_two_orders(question):
        return False
    first, second = _in_turn(question)
    return second.has_many_open and second.open_tallies > 2 * first.open_tallies


def has_a_close_second(question: Question) -> bool:
    return has_two_orders(question) and not has_a_distant_second(question)


def in_uncertain_order(question: Question, budget: Budget) -> CountedDiagram:
    return _count(question, question.layer_orders[0], budget)


def in_first_order(question: Question, budget: Budget) -> CountedDiagram:
    return _count(question, _in_turn(question)[0], budget)


def in_second_order(question: Question, budget: Budget) -> CountedDiagram:
    return _count(question, _in_turn(question)[1], budget)


def _applies(question: Question) -> bool:
    return not question.process and not question.has_order_words and not question.space.replaces


def _in_turn(question: Question) -> list[LayerOrder]:
    is_uncertain = question.layer_orders[0].is_uncertain
    return sorted(question.layer_orders, key=lambda order: is_uncertain and not order.is_by_rank)


def _count(question: Question, order: LayerOrder, budget: Budget) -> CountedDiagram:
    progress.begin("building the diagram", "edges")
    layout = Layout(question.space, question.tallies, order, budget)
    # Functions come last, so that they are shown only the hands that pass the other conditions.
    conditions = dict(sorted(question.conditions.items(), key=lambda pair: pair[1].has_call))
    only_counts = not question.lists_hands and not question.has_functions
    compiler = Compiler([*conditions.values(), question.key], layout, budget, question.prober, only_counts)
    for number, condition in conditions.items():
        compiler.keep(condition, number)
    return compiler.counted(question.key)
