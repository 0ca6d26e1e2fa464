"""How many of the hands of fourteen mahjong tiles are complete, with four melds and a pair?"""

from collections import Counter
from itertools import combinations_with_replacement, product
from math import comb, prod

from handquery import Deck, Hand, count, distinct, hands, unmatched

SUITS = [[f"{number} of {suit}" for number in range(1, 10)] for suit in ("dots", "bamboo", "characters")]
HONOURS = ["east", "south", "west", "north", "red dragon", "green dragon", "white dragon"]
tiles = Deck(dict.fromkeys([*SUITS[0], *SUITS[1], *SUITS[2], *HONOURS], 4))

chows = [Hand(suit[start : start + 3], tiles) for suit in SUITS for start in range(7)]
pung = (count() == 3) & (distinct("name") == 1)
pair = (count() == 2) & (distinct("name") == 1)
complete = hands(14, tiles).where(unmatched(chows, pung, pair, at_most=[None, None, 1]) == 0).count()
print(f"{complete:,} hands are complete, or 1 in {comb(len(tiles), 14) / complete:,.0f}.")


def ways_by_size(kinds: int, melds: list[tuple[int, ...]]) -> dict[int, int]:
    """For one suit alone: in how many ways so many tiles are all melds, with one pair at most."""
    chosen = (sum(some, ()) for number in range(5) for some in combinations_with_replacement(melds, number))
    pairs = [(), *((kind, kind) for kind in range(kinds))]
    ways = Counter[int]()
    for held in {tuple(sorted(melded + two)) for melded, two in product(chosen, pairs)}:
        ways[len(held)] += prod(comb(4, copies) for copies in Counter(held).values())
    return ways


# No meld crosses suits, so the suits can be counted apart. The one with the pair holds two tiles more than melds would.
suited = ways_by_size(9, [(n, n, n) for n in range(9)] + [(n, n + 1, n + 2) for n in range(7)])
honours = ways_by_size(7, [(n, n, n) for n in range(7)])
splits = product(suited.items(), suited.items(), suited.items(), honours.items())
assert complete == sum(
    prod(ways for _, ways in split)
    for split in splits
    if sum(size for size, _ in split) == 14 and sum(size % 3 for size, _ in split) == 2
)
