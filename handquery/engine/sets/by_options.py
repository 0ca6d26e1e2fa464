"""One discard from known cards. Each option is then an ordinary deal, which the diagrams count.

To throw the nine from `deal(hand="Ah Kh 9h", thrown=discard("hand"), new=count().of("thrown"))` is to deal
`deal(hand="Ah Kh", thrown="9h", new=1)`. The played game is an even mix of the best such deals.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from toolz import groupby

from handquery.cards.deal import deal_of
from handquery.cards.hand import Hand
from handquery.engine.deals.game import PlayedDeal, as_worth
from handquery.engine.deals.matches import Chances
from handquery.engine.deals.process import Process
from handquery.engine.diagrams.by_sizes import SumOverSizes
from handquery.engine.limits.budget import DIAGRAM, Budget
from handquery.engine.question import Question
from handquery.engine.scan.dealer import Dealer
from handquery.engine.sets.one_discard import Discarding, with_one_discard
from handquery.expressions.lowered.evaluate import Evaluator
from handquery.expressions.trees.tree import Tree, lower

Thrown = tuple[int, ...]  # the places of the cards that are thrown, among those that may be


def applies(question: Question) -> bool:
    game = with_one_discard(question)
    return game is not None and game.starts_from_known_cards


def count(question: Question, budget: Budget) -> Chances:
    assert isinstance(game := question.process, PlayedDeal)
    options = _Discards(game, budget)
    summary = f"An ordinary deal for each of the {len(options.worths):,} discards"
    if not _meets_the_givens(game):
        return Chances(summary)
    if question.lists_options:
        return Chances(summary, [(options.thrown(places), worth) for places, worth in options.worths.items()])
    best, chances = options.best(), list[tuple[Any, Fraction]]()
    for alike in groupby(options.named, best).values():
        own = options.chances(alike[0], *question.as_asked)
        chances += [(value, chance * Fraction(len(alike), len(best))) for value, chance in own]
    return Chances(summary, chances, options.source(best) if question.lists_hands else None)


def _meets_the_givens(game: PlayedDeal) -> bool:
    known = {name: part if isinstance(part, Hand) else Hand([], game.deck) for name, part in game.parts.items()}
    start, scope = deal_of(known, game.deck), game.scope_of_givens(one_by_one=True)
    return all(Evaluator(lower(given, scope))(start) for given in game.givens)


class _Discards:
    def __init__(self, game: PlayedDeal, budget: Budget) -> None:
        self._game, self._budget = game, budget
        ((self._name, self._discard),) = game.discards.items()
        self._held = [
            (part, game.space.pool[place]) for part in self._discard.parts for place in game.placed.get(part, ())
        ]
        self.worths: dict[Thrown, Fraction] = game.solved.get(__name__) or self._worths()
        game.solved[__name__] = self.worths

    def _worths(self) -> dict[Thrown, Fraction]:
        sizes, worths = self._discard.allowed(len(self._held)), dict[Thrown, Fraction]()
        self._budget.expect(sum(comb(len(self._held), size) for size in sizes) * DIAGRAM)
        every = (places for size in sizes for places in combinations(range(len(self._held)), size))
        for alike in groupby(self.named, every).values():
            chances = self.chances(alike[0], [], self._game.objective)
            worths |= dict.fromkeys(alike, Fraction(sum(as_worth(value) * chance for value, chance in chances)))
        return worths

    def named(self, places: Thrown) -> tuple[Any, ...]:
        """What is the same for discards that differ only in copies of a card."""
        return tuple(self._held[turn] for turn in places)

    def thrown(self, places: Thrown) -> Hand:
        return Hand([card for _, card in self.named(places)], self._game.deck)

    def best(self) -> list[Thrown]:
        top = max((worth, -len(places)) for places, worth in self.worths.items())
        return [places for places, worth in self.worths.items() if (worth, -len(places)) == top]

    def chances(self, places: Thrown, conditions: list[Tree], key: Tree) -> Iterator[tuple[Any, Fraction]]:
        game, kept = self._game, [each for turn, each in enumerate(self._held) if turn not in places]
        parts = {name: Hand([card for part, card in kept if part == name], game.deck) for name in self._discard.parts}
        process = Process(game.deck, {**game.parts, **parts, self._name: self.thrown(places)})
        return SumOverSizes(process, self._budget).chances(conditions, key)

    def source(self, best: list[Thrown]) -> Discarding:
        thrown = np.array([[turn in places for turn in range(len(self._held))] for places in best], bool).T
        dealer, unrenamed = Dealer(self._game, over_arrays=True), np.arange(len(self._game.space.pool))[None]
        return Discarding(dealer, unrenamed, np.zeros((0, len(best)), int), thrown, np.ones(len(best), int))
