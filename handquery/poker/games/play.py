"""How hole cards and a board make a hand, in any game."""

from collections.abc import Collection, Iterable, Sequence
from itertools import combinations, product
from typing import NamedTuple

from handquery.cards.card import Card
from handquery.cards.deck import STANDARD
from handquery.cards.hand import Hand, HandLike
from handquery.cards.ranks import RANKS, SUITS, TWO, Rank
from handquery.cards.sets import CardSet
from handquery.errors import CardError, QueryError, counted, quoted
from handquery.poker.ranking.rules import STANDARD_RULES, Rules, variant_of
from handquery.poker.ranking.scores import LOWS, HighScores, Scores, code_of, high_scores

_CODES = {card.name: code_of([card.rank]) for card in STANDARD}


def scores_under(rules: Rules) -> HighScores:
    variant = variant_of(rules)
    if variant.size != 5:
        raise QueryError("Showdowns and equities play five cards. For other rules, compare strengths in a deal.")
    if len(STANDARD.only(variant.wild)):
        raise QueryError("Showdowns and equities have no wild cards. Pass Rules without them, or compare strengths.")
    return high_scores(variant._replace(wild=CardSet([])))


class GameSpec(NamedTuple):
    name: str
    holes: range  # how many cards a player may be dealt
    board: int
    from_hole: tuple[int, ...]  # how many of a player's cards may play
    plays_high: bool = True
    worst_low: int = 0  # the least score that can win for low, or 0 if the game has none
    highs: HighScores = scores_under(STANDARD_RULES)

    @property
    def plays_low(self) -> bool:
        return self.worst_low > 0

    @property
    def is_split(self) -> bool:
        return self.plays_high and self.plays_low

    @property
    def lowest(self) -> Rank:
        """It is dealt from the ranks from this one up."""
        return self.highs.judge.variant.lowest

    def read(self, cards: HandLike) -> Hand:
        """Cards as the game deals them."""
        hand = Hand(cards, STANDARD)
        if self.lowest > TWO and (strays := [card.name for card in hand if card.rank < self.lowest]):
            raise CardError(f"poker.{self.name} has no {strays[0]}: its ranks start at {self.lowest!r}. Change it.")
        return hand

    def dealt(self, cards: HandLike) -> Hand:
        """The same, for cards that more will be dealt to or compared with, so that their deck matters."""
        if isinstance(cards, Hand) and cards.deck is not STANDARD:
            self.check_ranks({card.rank for card in cards.deck})
        return self.read(cards)

    def check_ranks(self, ranks: Collection[Rank]) -> None:
        """A short deck's hands must not be dealt a full deck's boards."""
        if lacking := [rank for rank in RANKS if rank >= self.lowest and rank not in ranks]:
            raise QueryError(
                f"These cards are from a deck without {lacking[0]!r}, which poker.{self.name} deals. For short deck "
                f"write game=poker.{self.name.partition('.')[0]}.under(poker.SHORT_DECK); for a full one, pass text."
            )


def check_number(cards: Hand, allowed: Sequence[int], whose: str, game: GameSpec) -> None:
    if len(cards) not in allowed:
        *others, last = map(str, allowed)
        numbers = f"{', '.join(others)} or {last}" if others else last
        raise CardError(
            f"{whose} has {counted(len(cards), 'card')}, {quoted(str(cards))}, "
            f"but poker.{game.name} takes {numbers} here. Correct the cards or the game."
        )


class Board:
    """A game's shared cards, ready to be played with any number of hands."""

    def __init__(self, game: GameSpec, cards: Iterable[Card]) -> None:
        self.game, self.cards = game, tuple(cards)
        self._sums = self._partial_codes(self.cards)
        needed = 5 - max(game.from_hole)
        by_suit = {suit: [card for card in self.cards if card.suit is suit] for suit in SUITS}
        self._suited = {suit: self._partial_codes(cards) for suit, cards in by_suit.items() if len(cards) >= needed}

    def scores(self, hole: Hand | Sequence[Card]) -> tuple[int, int]:
        """A player's best high and best low, each chosen on its own. 0 where there is none."""
        game, codes = self.game, _codes(hole, self._sums)
        high = _best(game.highs.unsuited, codes) if game.plays_high else 0
        for suit, sums in self._suited.items() if game.plays_high else ():
            high = max(high, _best(game.highs.suited, _codes([card for card in hole if card.suit is suit], sums)))
        low = _best(LOWS, codes) if game.plays_low else 0
        return high, low if low >= game.worst_low else 0

    def playing(self, hole: Hand, side: int) -> list[Hand]:
        """The five cards that make the player's high (0) or low (1): those of the hole, and those of the board."""
        best = self.scores(hole)[side]
        fives = (
            five
            for used in self.game.from_hole
            for five in product(combinations(hole, used), combinations(self.cards, 5 - used))
        )
        five = next((own, shared) for own, shared in fives if Board(self.game, shared).scores(own)[side] == best)
        return [Hand(cards) for cards in five if cards]

    def _partial_codes(self, cards: Sequence[Card]) -> dict[int, set[int]]:
        codes = [_CODES[card.name] for card in cards]
        return {used: set(map(sum, combinations(codes, 5 - used))) for used in self.game.from_hole}


def _codes(hole: Iterable[Card], sums: dict[int, set[int]]) -> list[int]:
    codes = [_CODES[card.name] for card in hole]
    return [own + shared for used in sums for own in map(sum, combinations(codes, used)) for shared in sums[used]]


def _best(scores: Scores, codes: list[int]) -> int:
    return max(map(scores.__getitem__, codes), default=0)
