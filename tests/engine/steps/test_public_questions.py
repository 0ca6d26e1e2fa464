"""Questions from five games, each against a formula or a plain loop."""

from fractions import Fraction
from itertools import permutations
from math import comb

from handquery import *


def test_a_pokemon_search_fails_only_if_every_copy_is_prized_or_in_hand():
    def set_up(t):
        t.hand += t.deck.draw(7)
        t.prizes += t.deck.draw(6)

    def search(t):
        if "Nest Ball" in t.hand and "Pidgey" in t.deck:
            t.hand.draw(1, "Nest Ball")
            t.bench += t.deck.draw(1, "Pidgey")

    game = piles(deck=Deck({"Pidgey": 2, "Nest Ball": 4}, size=60), hand=[], prizes=[], bench=[]).then(set_up)
    known = game.given((has("Nest Ball") & ~has("Pidgey")).of("hand"))
    assert known.then(search).probability(has("Pidgey").of("bench")) == 1 - Fraction(comb(6, 2), comb(53, 2))


def test_scrying_two_for_a_land():
    def scry(t):
        t.top += t.deck.draw(2)
        t.bottom += t.top.draw_all("other")

    def draw(t):
        t.hand += (t.top or t.deck).draw()

    game = piles(deck=Deck({"land": 17}, size=40), top=[], bottom=[], hand=[]).then(scry).then(draw)
    assert game.probability(has("land").of("hand")) == 1 - Fraction(comb(23, 3), comb(40, 3))


def test_two_epidemics_in_one_turn_of_pandemic():
    def turn(t):
        t.hand = []
        for _ in range(2):
            t.hand += (t.first or t.second).draw()

    stack = Deck({"Epidemic": 1}, size=9)
    game = piles(first=stack, second=stack, hand=[]).then(turn, times=5)
    assert game.probability(count("Epidemic").of("hand") == 2) == Fraction(1, 81)


def test_restricted_choice():
    honours = CardSet("Qs Js")

    def deal_east(t):
        t.east += t.west.draw(13)

    def follow_suit(t):
        small = SPADES & ~honours
        if SPADES in t.east:
            t.played += t.east.draw(1, small if small in t.east else honours)

    unseen = Deck(Hand("Qs Js 3s 2s")) + STANDARD.only(RED).without([TWO, THREE])
    game = piles(west=unseen, east=[], played=[]).then(deal_east).then(follow_suit).given(has("Js").of("played"))
    doubleton, singleton = Fraction(comb(22, 11), 2), comb(22, 12)
    assert game.probability(has("Qs").of("west")) == singleton / (singleton + doubleton)


def test_a_short_game_of_war():
    """Cards that are won are put aside, and ties go to nobody."""

    def battle(t):
        mine, yours = t.mine.draw(), t.yours.draw()
        if highest()(mine) > highest()(yours):
            t.won += mine + yours

    def deal_out(t):
        t.mine += t.yours.draw(3)

    ranks = [14, 14, 13, 13, 12, 12]
    game = piles(yours=Hand("As Ah Ks Kh Qs Qh"), mine=[], won=[]).then(deal_out).then(battle, times=3)
    wins = [sum(order[i] > order[i + 3] for i in range(3)) for order in permutations(ranks)]
    assert game.probability(count().of("won") >= 4) == Fraction(sum(each >= 2 for each in wins), len(wins))
