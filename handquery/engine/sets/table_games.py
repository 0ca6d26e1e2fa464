"""Best play by tables of sets, for a game whose parts have fixed sizes.

>>> mine, theirs = poker.THREE_CARD.strength.of("me"), poker.THREE_CARD.strength.of("dealer")
>>> played = deal(me=3, dealer=3).best_play(when(choose().of("me"), when(mine > theirs, 1, -1), 0))
>>> "A table of the sets" in played.group_by(mine > theirs).explain()
True
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import comb, prod
from typing import Any, NamedTuple

from more_itertools import first, flatten

from handquery.engine.deals.batch import Batch
from handquery.engine.deals.game import PlayedDeal
from handquery.engine.deals.matches import Chances
from handquery.engine.limits import progress
from handquery.engine.limits.budget import Budget
from handquery.engine.question import KEY, Question
from handquery.engine.sets.by_tables import tables_of
from handquery.engine.sets.colex import sets_of
from handquery.engine.sets.discarding import Redraw
from handquery.engine.sets.keeping import parts_of_a_redraw
from handquery.engine.sets.payoffs import Payoffs
from handquery.engine.sets.shared import Renamings, Shared
from handquery.engine.sets.strategy import PlayedAtRandom, TableStrategy, Turn
from handquery.engine.sets.sweep import Sweep
from handquery.engine.sets.tables import Tables
from handquery.engine.sets.values import ViewTable
from handquery.engine.sets.views import Views, views_of
from handquery.engine.sets.worths import Worths
from handquery.expressions.lowered.nodes import Chosen, conjunction
from handquery.expressions.lowered.values import value_or_raise


class _Moment(NamedTuple):
    """How many cards of each group have been seen at a choice."""

    shared: tuple[int, ...]
    inner: int


class _Solved(NamedTuple):
    first: Worths | None  # just before the first choice, if that sees no card
    start: Worths  # before any card
    payoffs: Payoffs
    strategy: TableStrategy
    summary: str

    def chances(self, worths: Any, play: tuple[int, ...]) -> list[tuple[Any, Fraction]]:
        """After that play, from worths that see no card."""
        means = [Fraction(int(worths.table(use)[0, 0]), worths.whole) for use in worths.plays[play]]
        return self.payoffs.chances(means)


def applies(question: Question) -> bool:
    game = question.process
    if parts_of_a_redraw(question):
        return not question.lists_options
    if not isinstance(game, PlayedDeal) or game.rules or game.discards or game.reshuffles or game.replaces:
        return False
    return bool(game.choices) and not (question.lists_hands and question.conditions)


def is_still_to_solve(question: Question) -> bool:
    return applies(question) and __name__ not in getattr(question.process, "solved", ())


def count(question: Question, budget: Budget) -> Chances:
    assert question.goal and isinstance(game := question.process, PlayedDeal)
    kept = {} if game.functions else game.solved
    if game.discards:
        progress.begin("trying every discard", "steps")
        redraw = Redraw(question, game, budget)
        kept[__name__] = kept.get(__name__) or redraw.best(question.goal)
        return redraw.answer(kept[__name__])
    is_the_objective = not question.conditions and question.key is question.goal.objective and question.wants_mean
    early = _early_views(question, game)
    if early or is_the_objective or question.lists_options or question.lists_hands:
        of_objective = replace(question, nodes={KEY: question.goal.objective}, wants_mean=True)
        solved = kept[__name__] = kept.get(__name__) or _solved(of_objective, game, budget)
    else:
        solved = _solved(question, game, budget)
    if early:
        return Chances(solved.summary, _early_chances(question, early, solved.strategy, budget))
    if question.lists_options:
        options = enumerate(next(flatten(game.once)).options)
        worths = [(name, mean) for place, name in options for mean, _ in solved.chances(solved.first, (place,))]
        return Chances(solved.summary, worths)
    source = PlayedAtRandom(game, solved.strategy) if question.lists_hands else None
    return Chances(solved.summary, solved.chances(solved.start, ()), source)


def _seen_at_each(game: PlayedDeal) -> list[list[str]]:
    parts, sizes = list(game.parts), game.space.sizes
    return [list(filter(sizes.get, parts[:dealt])) for dealt, choices in enumerate(game.once) for _ in choices]


def _solved(question: Question, game: PlayedDeal, budget: Budget) -> _Solved:
    assert question.goal
    roots = [conjunction(question.goal.givens), question.goal.objective, *question.roots]
    seen = _seen_at_each(game)
    tables = tables_of(question, roots, seen[-1], budget)
    seating, payoffs = tables.seating, Payoffs(tables, list(flatten(game.once)), question.wants_mean, budget)
    moments = [
        _Moment(
            tuple(seating.size(group.intersection(parts)) for group in seating.shared),
            seating.size(seating.inner.intersection(parts)),
        )
        for parts in [*reversed(seen), []]
    ]
    # Each row goes on by itself until rows must be merged. A choice that sees nothing comes after that.
    keeps_first = not seen[0]
    every_shared_card = tuple(map(seating.size, seating.shared))
    apart = min(sum(moment.shared == every_shared_card for moment in moments), len(seen) - keeps_first)
    width = max(len(payoffs.columns), len(payoffs.plays) // 4)
    budget.held += 30 * width * _cells(moments[apart], tables) + sum(_cells(each, tables) for each in moments)
    target = tables.renamings.shared(moments[apart].shared)
    of_block = partial(_of_block, tables.sweep, payoffs, tables.renamings, moments[: apart + 1], target)
    worths, before = tables.added_up(of_block, Worths.plus, width, budget).evened(), None
    for moment in moments[apart + 1 :]:
        before, worths = worths, worths.chosen().with_inner(moment.inner)
        if moment.shared != worths.shared.sizes:
            worths = worths.onto(tables.renamings.shared(moment.shared)).evened()
    strategy = TableStrategy(seating, tables.renamings, list(map(Turn, flatten(game.once), seen, worths.picks[::-1])))
    return _Solved(before if keeps_first else None, worths, payoffs, strategy, tables.summary)


def _cells(moment: _Moment, tables: Tables) -> int:
    cards = tables.seating.cards
    return comb(cards, moment.inner) * max(
        1, prod(comb(cards, size) for size in moment.shared) * 2 // (len(tables.renamings.all) + 1)
    )


def _of_block(
    sweep: Sweep, payoffs: Payoffs, renamings: Renamings, moments: Sequence[_Moment], target: Shared, shared: Shared
) -> Worths:
    whole = comb(sweep.cards - len(shared.cards) - sweep.inner, sweep.hidden)
    columns = payoffs.of(sweep, shared, whole)
    worths = Worths(shared, sweep.inner, columns, payoffs.plays, payoffs.bound * whole, whole, renamings)
    for moment in moments[:-1]:
        worths = worths.with_inner(moment.inner).chosen()
    return worths.with_inner(moments[-1].inner).onto(target)


def _early_views(question: Question, game: PlayedDeal) -> Views | None:
    """Those of a question that reads only the first choice and the one part that it sees, as a chart of hands does."""
    assert question.goal
    holds, seen = conjunction([*question.goal.givens, *question.conditions.values()]), _seen_at_each(game)[0]
    views = views_of([holds, question.key], question.space.sizes)
    if question.lists_options or question.lists_hands or not views or len(seen) != 1:
        return None
    choices = {node.choice for node in views.above if isinstance(node, Chosen)}
    return views if views.read.keys() <= {frozenset(seen)} and choices <= {next(flatten(game.once))} else None


def _early_chances(
    question: Question, views: Views, strategy: TableStrategy, budget: Budget
) -> Iterator[tuple[Any, Fraction]]:
    (part,) = strategy.turns[0].seen
    sets = sets_of(len(question.space.pool), question.space.sizes[part])
    best = first(strategy.played(Batch(sets.shape[1], {part: sets})).taken.values()).tolist()
    table = ViewTable(question, frozenset([part]), len(sets), first(views.read.values(), ()), budget)
    for (code, option), hands in Counter(zip(table.codes.array.tolist(), best, strict=True)).items():
        chosen = {node: option for node in views.above if isinstance(node, Chosen)}
        verdict, key = views.values(dict(zip(table.nodes, table.values[code], strict=True)) | chosen, {}, 0)
        if value_or_raise(verdict):
            yield key, Fraction(hands, len(best))
