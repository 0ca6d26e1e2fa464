"""Questions about cards drawn in order."""

from collections.abc import Callable
from typing import Any

from handquery import (
    ACE,
    BLACK,
    FACE,
    JACK,
    KING,
    QUEEN,
    RANKS,
    RED,
    STANDARD,
    TEN,
    Deck,
    Expression,
    Hand,
    Query,
    aggregate,
    all_of,
    any_of,
    count,
    deal,
    distinct,
    hands,
    has,
    longest_run,
    minimum,
    most,
    shuffles,
    streak,
    total,
    until,
    when,
    windows,
)  # fmt: skip

PIPS = {ACE: 1} | {rank: int(rank) for rank in RANKS if rank < TEN}
HARD = total(PIPS | {TEN | FACE: 10})
BEST = when(has(ACE) & (HARD <= 11), HARD + 10, HARD)
PAIR = most("rank") == 2
SEATS = [f"seat{number}" for number in range(13)]


def table(q: Query, key: Expression) -> int:
    return len(q.group_by(key).probability())


def wait(condition: Expression) -> Callable[[], int]:
    return lambda: table(hands(until(condition)), count())


def baccarat() -> int:
    value = total(PIPS) % 10
    player, banker, third = map(value.of, ["player", "banker", "third"])
    open_ = (player < 8) & (banker < 8)
    answer = when(banker <= 2, True, banker == 3, third != 8, (banker <= 6) & third.between(2 * banker - 6, 7))
    sizes = {"third": open_ & (player <= 5), "last": open_ & when(player <= 5, answer, banker <= 5)}
    coups = deal(STANDARD * 8, player=2, banker=2, **{name: when(draws, 1, 0) for name, draws in sizes.items()})
    return table(coups, value.of("banker", "last") - value.of("player", "third"))


def redraw_into_the_deck() -> Any:
    deck = Deck({"A": 2, "B": 2}, size=30)

    def after(opening: Hand) -> Any:
        kept = Hand([name for name in "AB" if name in opening], deck)
        others = hands(4 - len(kept), deck.without(opening))
        return others.mean(lambda new: deal(deck, held=kept + new, later=3).probability(has("A", "B")))

    return hands(4, deck).mean(after)


def never_its_own_rank(cards: int) -> Any:
    piles = deal(**dict.fromkeys(SEATS, cards))
    return piles.probability(all_of(~has(rank).of(seat) for rank, seat in zip(RANKS, SEATS, strict=True)))


COMBO = Deck({"A": 4, "B": 4, "land": 24}, size=60)
STANDS = (BEST >= 17) & ~((BEST == 17) & (HARD == 7))
CHANGES = aggregate(lambda state, red: (state[0] + (red != state[1]), red), (0, None), has(RED))[0]

QUESTIONS: dict[str, Callable[[], Any]] = {
    "the wait for an ace": wait(has(ACE)),
    "for every suit": wait(distinct("suit") == 4),
    "for a pair": wait(PAIR),
    "for every rank": wait(distinct("rank") == 13),
    "for a straight": wait(longest_run() >= 5),
    "for two neighbours of one rank": wait(PAIR.last(2)),
    "for black to lead": wait(count(BLACK) > count(RED)),
    "the card after the first ace": lambda: table(deal(seen=until(has(ACE)), next=1), (has("As") + has(ACE) + 3 * has("2c")).of("next")),
    "the dealer from a two": lambda: table(deal(up="2s", more=until(BEST >= 17)), BEST),
    "the dealer from six decks, hitting soft 17": lambda: table(hands(until(STANDS), STANDARD * 6), BEST + (count() == 2)),
    "baccarat": baccarat,
    "redrawing what was not kept": lambda: deal(COMBO, hand=7, new=7 - has("A") - has("B")).probability(has("A", "B")),
    "redrawing into the deck": redraw_into_the_deck,
    "the turn of a combo": lambda: table(deal(COMBO, hand=7, more=until(has("A", "B") & (count("land") >= 3))), count()),
    "cards that draw cards": lambda: hands(until(count() == 5 + count("A")), COMBO).probability(has("B")),
    "the card that ends a wait": lambda: table(hands(until(has("A") | has("B")), COMBO), count() * (1 + has("A").last(1))),
    "a king beside a queen": lambda: shuffles().probability(windows(2, has(KING, QUEEN)) > 0),
    "no neighbours of one rank": lambda: shuffles().probability(windows(2, PAIR) == 0),
    "the longest red run": lambda: table(shuffles(), streak(RED)),
    "the number of runs of a colour": lambda: table(shuffles(), CHANGES),
    "a higher pair among eight opponents": lambda: deal(me="Js Jh", **dict.fromkeys(SEATS[:8], 2)).probability(any_of(count(r).of(s) == 2 for s in SEATS[:8] for r in RANKS if r > JACK)),
    "thirteen piles with every suit": lambda: deal(**dict.fromkeys(SEATS, 4)).probability(all_of(distinct("suit").of(s) == 4 for s in SEATS)),
    "thirteen cards, none its own rank": lambda: never_its_own_rank(1),
    "frustration solitaire": lambda: never_its_own_rank(4),
}  # fmt: skip


def dealers_table() -> int:
    rounds = deal(STANDARD * 6, up=1, more=until(BEST >= 17))
    return len(rounds.group_by(HARD.of("up"), minimum(BEST, 22)).probability())
