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

parser = ArgumentParser(description=__doc__, epilog="Each CARD is a name, a tag or a category.")
parser.add_argument("decklist", nargs="?", help="a file, as it was exported")
parser.add_argument("--lands", nargs="+", metavar="CARD", help="the cards to count (default: the tag land)")
parser.add_argument("--engine", nargs="+", metavar="CARD", help="one half of the combo (default: the tag engine)")
parser.add_argument("--payoff", nargs="+", metavar="CARD", help="the other half (default: the tag payoff)")
parser.add_argument("--hand", type=int, default=7, help="the cards in an opening hand (default: 7)")
options = parser.parse_args()
size = options.hand
try:
    deck = Deck.read(options.decklist) if options.decklist else Deck.parse(DECKLIST)
    print(deck, end="\n\n")
    tags = {tag.lower() for card in deck for tag in card.tags}
    land, engine, payoff = (
        CardSet(cards or tag) if cards or tag in tags else None
        for tag, cards in {"land": options.lands, "engine": options.engine, "payoff": options.payoff}.items()
    )
    if (engine is None) != (payoff is None) or (land is None and engine is None):
        parser.error("name the cards to ask about: --lands CARD ..., or --engine CARD ... --payoff CARD ...")
    lands, engines, payoffs = (0 if cards is None else len(deck.only(cards)) for cards in (land, engine, payoff))
    seen = deal(deck, hand=size, draws=2)  # on the play, turn three has seen two draws
except HandQueryError as error:
    parser.error(str(error))

if land is not None:
    by_lands = hands(size, deck).group_by(count(land).named("lands")).count()
    print(by_lands, end="\n\n")
    assert all(n == comb(lands, k) * comb(len(deck) - lands, size - k) for k, n in by_lands.items())

if engine is not None:
    # A card that is both can be either half, but not both at once.
    combo = has(engine, payoff, separate=True)
    print("The combo by turn three:", seen.probability(combo))
    if land is not None and any(by_lands.get(k) for k in (2, 3, 4)):
        print("The same, having kept two to four lands:")
        print(" ", seen.given(count(land).of("hand").between(2, 4)).probability(combo))

    # It fails with no engine, with no payoff, or when one card that is both is the only piece.
    both, drawn = len(deck.only(engine & payoff)), size + 2
    others = len(deck) - engines - payoffs + both
    no_engine, no_payoff = (comb(len(deck) - pieces, drawn) for pieces in (engines, payoffs))
    failures = no_engine + no_payoff - comb(others, drawn) + both * comb(others, drawn - 1)
    assert (1 - seen.probability(combo)) * comb(len(deck), drawn) == failures
