"""How hole cards and a board make a hand, in any game."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from handquery.cards.card import Card
from handquery.cards.deck import STANDARD
from handquery.cards.hand import Hand
from handquery.cards.ranks import SUITS
from handquery.errors import CardError, quoted
from handquery.poker.ranking.scores import FLUSHES, HIGHS, LOWS, Scores, code_of

_CODES = {card.name: code_of([card.rank]) for card in STANDARD}


class GameSpec(NamedTuple):
    name: str
    holes: range  # how many cards a player may be dealt
    board: int
    from_hole: tuple[int, ...]  # how many of a player's cards may play
    plays_high: bool = True
    worst_low: int | None = None  # the least score that can win for low, if the game has one


def check_number(cards: Hand, allowed: Sequence[int], whose: str, game: GameSpec) -> None:
    if len(cards) not in allowed:
        *others, last = map(str, allowed)
        numbers = f"{', '.join(others)} or {last}" if others else last
        raise CardError(
            f"{whose} has {len(cards)} card{'s' * (len(cards) != 1)}, {quoted(str(cards))}, "
            f"but poker.{game.name} takes {numbers} here. Correct the cards or the game."
        )


class Board:
    """A game's shared cards, ready to be played with any number of hands."""

    def __init__(self, game: GameSpec, cards: Hand) -> None:
        self.game, self.cards = game, tuple(cards)
        self._sums = self._partial_codes(self.cards)
        needed = 5 - max(game.from_hole)
        by_suit = {suit: [card for card in self.cards if card.suit is suit] for suit in SUITS}
        self._suited = {suit: self._partial_codes(cards) for suit, cards in by_suit.items() if len(cards) >= needed}

    def scores(self, hole: Hand) -> tuple[int, int]:
        """A player's best high and best low, each chosen on its own. 0 where there is none."""
        game, codes = self.game, _codes(hole, self._sums)
        high = _best(HIGHS, codes) if game.plays_high else 0
        for suit, sums in self._suited.items() if game.plays_high else ():
            high = max(high, _best(FLUSHES, _codes([card for card in hole if card.suit is suit], sums)))
        low = 0 if game.worst_low is None else _best(LOWS, codes)
        return high, low if low >= (game.worst_low or 0) else 0

    def fives(self, hole: Hand) -> Iterator[tuple[tuple[Card, ...], tuple[Card, ...]]]:
        """Each way to play: some cards of the hole, and the rest from the board."""
        for used in self.game.from_hole:
            yield from (
                (own, shared) for own in combinations(hole, used) for shared in combinations(self.cards, 5 - used)
            )

    def _partial_codes(self, cards: Sequence[Card]) -> dict[int, set[int]]:
        codes = [_CODES[card.name] for card in cards]
        return {used: set(map(sum, combinations(codes, 5 - used))) for used in self.game.from_hole}


def _codes(hole: Iterable[Card], sums: dict[int, set[int]]) -> list[int]:
    codes = [_CODES[card.name] for card in hole]
    return [own + shared for used in sums for own in map(sum, combinations(codes, used)) for shared in sums[used]]


def _best(scores: Scores, codes: list[int]) -> int:
    return max(map(scores.__getitem__, codes), default=0)
