"""Counting a deal of fixed sizes by tables of sets, as when one unknown hand is set against another."""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction
from functools import partial
from math import comb
from operator import add

import numpy as np

from handquery.basics.integers import Array, values_in
from handquery.engine.deals.matches import Chances
from handquery.engine.deals.space import Space
from handquery.engine.limits.budget import CALL, Budget, OverBudget
from handquery.engine.question import Question
from handquery.engine.sets.seating import best_seating
from handquery.engine.sets.shared import Shared
from handquery.engine.sets.sweep import Sweep
from handquery.engine.sets.tables import Tables
from handquery.engine.sets.views import views_of
from handquery.expressions.lowered.nodes import Node
from handquery.expressions.lowered.values import Failure, Numbering, value_or_raise

_MOST_CARDS = 127  # so that a card fits in a byte
_MANY_VALUES = 200
_QUICKLY_SCANNED = 3_000_000  # deals


def applies(question: Question) -> bool:
    space = question.space
    is_plain = type(space) is Space and not (question.process or question.lists_hands or space.look_alikes_once)
    return is_plain and space.total > _QUICKLY_SCANNED and len(space.sizes) > 1 and not question.has_order_words


def compares_two_hands(question: Question) -> bool:
    views = views_of(question.roots, question.space.sizes) if applies(question) else None
    return bool(views and views.pair)


def count_many_values(question: Question, budget: Budget) -> Chances:
    """A diagram must hold each pair of the two hands' values, and tables need not."""
    return count(question, budget, _MANY_VALUES)


def tables_of(question: Question, roots: list[Node], seen: Collection[str], budget: Budget) -> Tables:
    space = question.space
    views = views_of(roots, space.sizes) if len(space.pool) <= _MOST_CARDS else None
    seating = views and best_seating(views, space.sizes, len(space.pool), seen)
    if views and seating and seating.hidden and not any(views.parts[node] & seating.hidden for node in views.pair):
        views = views_of(roots, space.sizes, may_pair=False)
    if not (views and seating):
        raise OverBudget("needs parts that are read as a few small sets")
    return Tables(question, views, seating, budget)


def count(question: Question, budget: Budget, least_values: int = 0) -> Chances:
    tables = tables_of(question, question.roots, (), budget)
    if tables.compared_values < least_values:
        raise OverBudget("leaves so few values to a diagram")
    totals = tables.added_up(partial(_totals, tables.sweep), add, 0, budget)
    each = Fraction(question.space.total, totals.sum())  # for the parts that share a set, or are not read
    budget.spend(int(np.count_nonzero(totals)) * CALL * len(tables.views.above))
    values, deals = Numbering(), Counter[int]()
    for own, hidden, relation in zip(*(places.tolist() for places in totals.nonzero()), strict=True):
        verdict, key = tables.values(own, hidden, relation, {})
        if verdict:
            deals[values.number(verdict if type(verdict) is Failure else key)] += totals[own, hidden, relation]
    return Chances(tables.summary, [(value_or_raise(values.all[number]), int(n * each)) for number, n in deals.items()])


def _totals(sweep: Sweep, shared: Shared) -> Array:
    """[own class, hidden class, relation] -> deals."""
    totals = np.zeros((sweep.own_classes, sweep.hidden_classes, 3), np.int64)
    if not sweep.hidden:
        classes = sweep.classes(shared)
        for weight in values_in(shared.weights).tolist():
            sets = np.bincount(classes[shared.weights == weight].ravel(), minlength=totals.size + 1)
            totals += weight * sets[:-1].reshape(totals.shape)
        return totals.astype(object)
    in_a_row = comb(sweep.cards, sweep.inner)
    for met in sweep.swept(shared):
        totals[met.own_class] += (met.counts @ shared.weights.take(met.places // in_a_row)).astype(int).reshape(3, -1).T
    return np.diff(totals, prepend=0).astype(object)
