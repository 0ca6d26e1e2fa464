"""Last parts whose endings are listed once, against a search of the game tree and against closed forms."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from math import perm
from random import Random

import pytest

from handquery import *
from handquery.engine.draws import endings
from tests.engine.draws.test_choices import check
from tests.support.games import RandomGame
from tests.support.seeds import mostly_slow, seeds

LISTED = "endings listed once"


@pytest.fixture
def always(monkeypatch):
    monkeypatch.setattr(endings, "_LEAST_SHARING", 0)


@pytest.mark.parametrize("seed", mostly_slow(seeds(4), 1))
def test_random_games(seed, always):
    checked = 0
    for n in range(12):
        game = RandomGame(Random(f"{seed} {n}"), last_rule=True)
        checked += check(game)
    assert checked >= 3


PIPS = Deck({"one": 3, "two": 2, "three": 2})
WORTH = {"one": 1, "two": 2, "three": 3}
SUM = total(WORTH)


@pytest.mark.parametrize(("limit", "is_listed"), [(4, True), (10, False)], ids=["enough cards", "may run out"])
def test_a_rule_that_reads_an_earlier_card(limit, is_listed, always):
    def difference(order):
        taken = next((end for end in range(3, 8) if sum(order[2:end]) >= limit), 7)
        return sum(order[:2]) - sum(order[2:taken]), taken - 3

    expected = Counter(map(difference, permutations([WORTH[card.name] for card in PIPS])))
    dealt = deal(PIPS, me=2, up=1, drawn=until(SUM.of("up", "drawn") >= limit))
    table = dealt.group_by(SUM.of("me") - SUM.of("up", "drawn"), count().of("drawn"))
    assert table.probability() == {key: Fraction(orders, expected.total()) for key, orders in expected.items()}
    assert (LISTED in table.explain()) == is_listed


@pytest.mark.parametrize("cards", [5, 12, 20], ids=["one word", "a word and a float", "larger still"])
def test_ways_of_any_size_are_exact(cards):
    stops = (has("black") | (count() == cards)).of("last")
    dealt = deal(Deck({"red": 400, "black": 9}), first=9, last=until(stops)).where(count("red").of("first") >= 0)
    all_red = dealt.where(~has("black").of("last"))
    assert all_red.probability() == Fraction(perm(400, cards), perm(409, cards)) and LISTED in all_red.explain()


def test_an_error_in_the_rule_counts_only_where_it_can_occur(always):
    deck = Deck({"ace": 2, "other": 4})
    stops = (count("ace").of("last") * 10 + count().of("last")).map({0: False, 1: False, 11: False, 2: True, 12: True})
    dealt = deal(deck, first=2, last=until(stops))
    assert dealt.given(has("ace").of("first")).probability(has("ace").of("last")) == Fraction(8, 9) / 2
    with pytest.raises(HandQueryError, match="22"):
        dealt.probability(has("ace").of("last"))


def test_samples_are_dealt_to_the_end():
    mine, theirs = SUM.of("me", "hits"), SUM.of("up", "hole", "drawn")
    hits = until((mine >= 5) | choose().of("me", "up", "hits"))
    game = deal(PIPS * 3, me=1, up=1, hole=1, hits=hits, drawn=until(theirs >= 5))
    played = game.best_play(when(mine > 6, -1, (theirs > 6) | (mine > theirs), 1, -1))
    assert LISTED in played.explain()
    chances, seen = played.group_by(mine, theirs).probability(), Counter()
    for dealt in played.sample(3000, seed=1):
        assert not Counter(dealt.cards) - Counter(PIPS * 3)
        seen[mine(dealt), theirs(dealt)] += 1
    assert seen.keys() <= chances.keys()
    assert all(abs(seen[key] - 3000 * p) <= 5 * float(3000 * p) ** 0.5 + 2 for key, p in chances.items())


def test_known_cards_may_lie_among_the_last_parts(always):
    def drawn(order):
        return next(end for end in range(2, 7) if 3 + sum(order[1:end]) >= 7) - 2

    expected = Counter(map(drawn, permutations([1, 1, 1, 2, 2, 3])))
    dealt = deal(PIPS, me=1, hole=1, up="three", drawn=until(SUM.of("hole", "up", "drawn") >= 7))
    table = dealt.given(SUM.of("me") > 0).group_by(count().of("drawn")).probability()
    assert table == {key: Fraction(orders, expected.total()) for key, orders in expected.items()}
