"""A table's rules, and what each action is worth under them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from handquery import ACE, TEN, Deck, Hand, QueryError, Rank, Table
from handquery.basics.exact import Exact, exact
from handquery.blackjack.chart import Chart
from handquery.blackjack.rounds import Round, Start
from handquery.blackjack.shoes import by_value, checked_shoe, hands_from
from handquery.cards.hand import HandLike
from handquery.engine import changes_to_options, over_ranges, progress
from handquery.errors import shorten
from handquery.results.table import Ranked


class _Spot(NamedTuple):
    """The player's first cards, against an upcard."""

    chance: Fraction  # of those cards
    mean: Fraction  # under best play, before the dealer has peeked
    actions: dict[str, Fraction]  # best first. Empty, if the peek always ends the round


class Game:
    """Blackjack from a `shoe`, which is a number of decks or a `Deck`. A blackjack `pays` so much for each unit bet.

    >>> game = blackjack.Game(1, hits_soft_17=True, pays=1.2)
    >>> list(game.choices("8s 8h", "6d"))
    ['split', 'stand', 'hit', 'double']
    """

    def __init__(
        self,
        shoe: int | Deck = 6,
        *,
        hits_soft_17: bool = False,
        peeks: bool = True,
        splits: bool = True,
        double_after_split: bool = True,
        surrender: bool = False,
        pays: Fraction | float = Fraction(3, 2),
    ) -> None:
        self._rules = {"hits_soft_17": hits_soft_17, "peeks": peeks, "splits": splits}
        self._rules |= {"double_after_split": double_after_split, "surrender": surrender}
        for name, rule in self._rules.items():
            if not isinstance(rule, bool):
                raise QueryError(f"{name} is True or False, not {shorten(repr(rule))}.")
        self._pays = exact(pays)
        if isinstance(pays, bool) or not isinstance(self._pays, int | Fraction) or self._pays <= 0:
            raise QueryError(
                f"pays is a number above 0, such as 1.2 or Fraction(6, 5) for 6 to 5, not {shorten(repr(pays))}."
            )
        self._deck = checked_shoe(shoe, splits)
        self._shoe, self._solved = by_value(self._deck), dict[Rank, dict[Start, _Spot]]()

    def __repr__(self) -> str:
        rules = (f"{name}={rule!r}" for name, rule in (self._rules | {"pays": self._pays}).items())
        return f"blackjack.Game({self._deck!r}, {', '.join(rules)})"

    def choices(self, hand: HandLike, up: HandLike) -> Table:
        """The mean gain of each action that is allowed, best first. After a peek, the dealer has no blackjack.

        >>> f"{blackjack.Game(6).choices('Ts 6h', 'Td')['hit']:.4f}"
        '-0.5347'
        """
        me, shown = hands_from(self._deck, self._shoe, hand, up)
        solved = self._solved.get(shown.ranks[0]) if len(me) == 2 else None
        actions = (solved or self._spots(me, shown))[max(me.ranks), min(me.ranks)].actions
        if not actions:
            raise QueryError("Every card that is left gives the dealer a blackjack, so the player never gets to act.")
        return Ranked(actions, "action", "mean")

    def mean(self, *, workers: int = 1) -> Fraction:
        """The player's gain for each unit bet, under best play. The house edge is its negative.

        >>> blackjack.Game(STANDARD.only(FACE)).mean()  # every round is twenty against twenty
        Fraction(0, 1)
        """
        spots, copies = self._every_spot(workers), Counter(card.rank for card in self._shoe)
        return Exact(sum(copies[up] * spot.chance * spot.mean for _, up, spot in spots), len(self._shoe))

    def chart(self, *, workers: int = 1) -> Table:
        """The best action for each two cards, with the higher first, and each upcard.

        >>> blackjack.Game(STANDARD.only(FACE | SIX)).chart()["66", "6"]
        'split'
        """
        spots = self._every_spot(workers)
        return Chart({(start, up): next(iter(spot.actions)) for start, up, spot in spots if spot.actions})

    def _every_spot(self, workers: int) -> Iterator[tuple[Start, Rank, _Spot]]:
        upcards = [Hand([card], self._shoe) for card in dict.fromkeys(self._shoe) if card.rank not in self._solved]
        workers = changes_to_options(workers=workers)["workers"]
        with progress.reporting(None):
            progress.begin("playing every hand", "upcards", len(upcards))
            places = [(place, place + 1) for place in range(len(upcards))]
            found = over_ranges(lambda place, _: self._spots(2, upcards[place]), places, workers if places else 1)
            for up, spots in zip(upcards, found, strict=True):
                self._solved[up.ranks[0]] = spots
        return ((start, up, spot) for up, spots in self._solved.items() for start, spot in spots.items())

    def _spots(self, me: Hand | int, up: Hand) -> dict[Start, _Spot]:
        played = Round(self._shoe, me, up, self._rules["hits_soft_17"], self._rules["peeks"])
        has_two_cards = not isinstance(me, Hand) or len(me) == 2
        gains = {"stand": played.standing(), "hit": played.hitting()}
        gains |= {"double": played.doubling()} if has_two_cards else {}
        blackjacks, spots = played.dealers_blackjacks(), {}
        for start, chance in played.chances().items():
            own = {action: gain[start] for action, gain in gains.items()}
            own = self._with_two_cards(own, start, played, blackjacks[start]) if has_two_cards else own
            pushes = has_two_cards and start == (ACE, TEN)
            spots[start] = _Spot(chance, max(own.values()), self._as_seen(own, blackjacks[start], pushes))
        return spots

    def _with_two_cards(
        self, gains: dict[str, Fraction], start: Start, played: Round, blackjack: Fraction
    ) -> dict[str, Fraction]:
        """`blackjack` is the chance that the dealer has one."""
        if start == (ACE, TEN):
            return {"stand": self._pays * (1 - blackjack)}
        if start[0] == start[1] and self._rules["splits"]:
            card = Hand([next(card for card in self._shoe if card.rank == start[0])], self._shoe)
            half = replace(played, me=card).half_of_a_split(self._rules["double_after_split"])[start]
            gains["split"] = 2 * half + blackjack * played.peeks  # a peek saves the second bet
        return gains | ({"surrender": -(1 + blackjack) / Fraction(2)} if self._rules["surrender"] else {})

    def _as_seen(self, gains: Mapping[str, Fraction], blackjack: Fraction, pushes: bool) -> dict[str, Fraction]:
        """By a player who gets to act. Where the dealer peeks, that leaves out what a dealer's blackjack takes."""
        ended = blackjack if self._rules["peeks"] else 0
        best_first = sorted(gains.items(), key=lambda pair: -pair[1]) if ended < 1 else []
        return {action: Exact((gain + ended * (not pushes)) / (1 - ended)) for action, gain in best_first}
