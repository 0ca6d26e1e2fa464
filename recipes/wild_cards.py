"""With two jokers, which is rarer: four of a kind or a full house?"""

from math import comb

from handquery import Deck, hands, poker

table = hands(5, Deck.standard(jokers=2)).group_by(poker.category).count()
print(table)
print(f"\nNeither: they tie at {table[poker.FULL_HOUSE]:,} hands each.")

# By the number of jokers: none; one with three of a kind; two with a pair.
four_of_a_kind = 13 * 48 + 2 * 13 * comb(4, 3) * 48 + 13 * comb(4, 2) * 48
# None; one with two pair. With both jokers a pair makes four of a kind instead.
full_house = 13 * comb(4, 3) * 12 * comb(4, 2) + 2 * comb(13, 2) * comb(4, 2) ** 2
assert table[poker.FOUR_OF_A_KIND] == four_of_a_kind == full_house == table[poker.FULL_HOUSE]
