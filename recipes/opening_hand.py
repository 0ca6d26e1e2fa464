"""From a decklist: how many lands are in an opening hand, and how often is a two-card combo there by turn three?"""

from argparse import ArgumentParser
from math import comb

from handquery import CardSet, Deck, HandQueryError, count, deal, hands, has

DECKLIST = """
Deck
14 Forest #land
10 Island #land
4 Seed Engine #engine
4 Last Bloom #payoff
2 Wandering Graft #engine #payoff
26 Thicket Scout

Sideboard
3 Thorn Wall
"""

parser = ArgumentParser(description=__doc__)
parser.add_argument("decklist", nargs="?", help="a file whose cards carry the tags #land, #engine and #payoff")
path = parser.parse_args().decklist
try:
    deck = Deck.read(path) if path else Deck.parse(DECKLIST)
    lands, pieces = len(deck.only("land")), deck.only(["engine", "payoff"])
except HandQueryError as error:
    parser.error(str(error))

by_lands = hands(7, deck).group_by(count("land").named("lands")).count()
print(deck, by_lands, sep="\n\n")

# On the play, turn three has seen two draws. A card with both tags can be either half, but not both at once.
combo = has("engine", "payoff", separate=True)
seen = deal(deck, hand=7, draws=2)
print("\nThe combo by turn three:", seen.probability(combo))
print("The same, having kept two to four lands:")
print(" ", seen.given(count("land").of("hand").between(2, 4)).probability(combo))

assert all(n == comb(lands, k) * comb(len(deck) - lands, 7 - k) for k, n in by_lands.items())

# It fails with no engine, with no payoff, or when one card with both tags is the only piece.
others, both = len(deck) - len(pieces), len(deck.only(CardSet("engine") & "payoff"))
no_engine, no_payoff = (comb(len(deck.without(tag)), 9) for tag in ("engine", "payoff"))
failures = no_engine + no_payoff - comb(others, 9) + both * comb(others, 8)
assert (1 - seen.probability(combo)) * comb(len(deck), 9) == failures
