"""Calling an expression on one hand, deal or shuffle, with no query."""

from typing import Any

from handquery.cards.deal import Deal, deck_of, parts_of
from handquery.cards.deck import Deck, stock_of
from handquery.cards.hand import Hand, as_listed, cards_of
from handquery.cards.ordered import Drawn, Shuffle, drawn
from handquery.expressions.lowered.evaluate import Evaluator
from handquery.expressions.lowered.scope import Binding, Scope
from handquery.expressions.trees.tree import Tree, lower
from handquery.functions.recording import Reading, Recorder

_REMEMBERED = 8


class TreeEvaluator:
    """An expression as a function of any hand, deal or text of a hand."""

    def __init__(self, tree: Tree, deck: Deck | None = None) -> None:
        self._tree, self._deck = tree, deck
        # A function of cards may answer otherwise in a later run, so its weights last only as long as this reader.
        self._evaluators = {} if tree.functions else tree.evaluators
        self._last: tuple[Deck | None, Any] = None, None

    def __call__(self, item: Any) -> Any:
        if type(item) is Hand and type(item._cards) is tuple:  # the usual case, which a long file meets on each line
            deck, function = self._last
            if deck is not item._deck:
                _, function = self._last = (
                    item._deck,
                    self._evaluator(item._deck, ("",), False, True, (), False).of_hand,
                )
            return function(item)
        is_sequence = isinstance(item, Shuffle)
        if not isinstance(item, Hand | Deal):
            item = self._read(item)
        hands, deck = parts_of(item), deck_of(item)
        groups = [cards_of(hand) for hand in hands.values()]
        recorders = [group for group in groups if isinstance(group, Recorder)]
        ordered = tuple([part for part, hand in hands.items() if type(hand) is Drawn])
        could_be_whole = is_sequence or (isinstance(item, Deal) and not ordered)
        is_whole = could_be_whole and not stock_of(deck).repeats and sum(map(len, groups)) == len(deck)
        evaluator = self._evaluator(deck, tuple(hands), is_whole, not recorders, ordered, is_sequence)
        if recorders:
            recorders[0].reveal(Reading.DEAL_EXPRESSION if isinstance(item, Deal) else Reading.EXPRESSION, self._tree)
        return evaluator(item)

    def _read(self, item: Any) -> Hand:
        if isinstance(item, Shuffle):
            return drawn(item, item.deck)
        hand = Hand(item, self._deck)
        return drawn(as_listed(item, hand.deck), hand.deck) if isinstance(item, tuple | list) else hand

    def _evaluator(self, deck: Deck, parts: tuple[str, ...], *how: Any) -> Evaluator:
        key = id(deck), parts, how
        entry = self._evaluators.get(key)
        if entry is None:
            binding = Binding(deck, dict.fromkeys(parts), *how, may_choose=True)  # type: ignore[misc]
            if len(self._evaluators) >= _REMEMBERED:
                self._evaluators.clear()
            # Holding the deck keeps its id from being given to another.
            entry = self._evaluators[key] = Evaluator(lower(self._tree, Scope(binding, is_inner=True))), deck
        return entry[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return TreeEvaluator, (self._tree, self._deck)
