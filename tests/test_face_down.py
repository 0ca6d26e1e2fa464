"""Random games that mix face-down cards with discards, waits, peeks and a dealer's rule, against a brute force.

It deals every order of the deck as the parts are written. At a choice it groups the orders by what the player has seen.
"""

from collections import defaultdict
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

from handquery import *
from tests.support.seeds import seeds

DECKS = ["As Ah Ks Kh Qs 2h", "As As Kh Kh 2s 2h", "As Ah Ad Ks Kh 2c"]
PIPS = {"A": 1, "2": 2, "Q": 3, "K": 4}
VALUES = [
    (total({ACE: 1, TWO: 2, QUEEN: 3, KING: 4}), lambda cards: sum(PIPS[card[0]] for card in cards)),
    (count(RED), lambda cards: sum(card[1] in "hd" for card in cards)),
    (distinct("rank"), lambda cards: len({card[0] for card in cards})),
    (
        feature(lambda h: 2 * h.count(ACE) + h.count(SPADES)),
        lambda cards: sum(2 * (c[0] == "A") + (c[1] == "s") for c in cards),
    ),
]


def drawn(world, part):
    return world | {part: (*world[part], world["deck"][0]), "deck": world["deck"][1:]}


def thrown(world):
    return drawn(world | {"me": (), "out": world["me"]}, "new")


class Game:
    def __init__(self, seed):
        random = Random(seed)
        self.cards = random.choice(DECKS).split()
        (self.value, self.value_of), (self.rule, self.rule_of) = random.choice(VALUES), random.choice(VALUES)
        self.first = random.sample(["me", "hole", "up"], 3)
        self.seen = ["me", *["up"] * (random.random() < 0.7)]
        self.discards, self.hits, self.peeks, self.bets = (random.random() < 0.5 for _ in range(4))
        self.limit, self.fee = random.randint(1, 4), Fraction(random.randint(-2, 2), 4)

    def query(self):
        parts, mine = dict.fromkeys(self.first, 1), ["me"]
        if self.discards:
            parts |= {"out": discard("me", seen=self.seen), "new": count().of("out")}
            mine += ["new"]
        if self.hits:
            parts["hits"] = until(choose().of(*self.seen, *mine[1:], "hits") | (count().of("hits") == 1))
            mine += ["hits"]
        parts["drawn"] = until((self.rule.of("hole", "drawn") >= self.limit) | (count().of("drawn") == 1))
        game = deal(Deck(" ".join(self.cards)), **parts)
        game = game.given(has(RED).of("hole", "up")) if self.peeks else game
        lead = self.value.of(*mine) - self.value.of("hole", "up", "drawn")
        bet = choose(1, 2).of(*self.seen, *mine[1:]) if self.bets else 1
        return game.best_play(bet * (when(lead > 0, 1, lead < 0, -1, 0) + self.fee))

    def mean(self):
        worlds = []
        for order in permutations(self.cards):
            world = defaultdict(tuple, {part: (card,) for part, card in zip(self.first, order, strict=False)})
            if not self.peeks or any(world[part][0][1] in "hd" for part in ("hole", "up")):
                worlds.append(world | {"deck": order[3:], "bet": 1})
        choices = [[dict.copy, thrown]] * self.discards + [[dict.copy, lambda w: drawn(w, "hits")]] * self.hits
        choices += [[dict.copy, lambda w: w | {"bet": 2}]] * self.bets
        return self.best(worlds, choices) / len(worlds)

    def best(self, worlds, choices):
        if not choices:
            return sum(map(self.gain, worlds))
        alike = defaultdict(list)
        for world in worlds:
            alike[tuple(world.get(part, ()) for part in [*self.seen, "out", "new", "hits"])].append(world)
        totals = (
            [self.best([defaultdict(tuple, option(each)) for each in own], choices[1:]) for option in choices[0]]
            for own in alike.values()
        )
        return sum(map(max, totals))

    def gain(self, world):
        world = drawn(world, "drawn") if self.rule_of(world["hole"]) < self.limit else world
        lead = self.value_of(world["me"] + world["new"] + world["hits"])
        lead -= self.value_of(world["hole"] + world["up"] + world["drawn"])
        return world["bet"] * ((lead > 0) - (lead < 0) + self.fee)


@pytest.mark.parametrize("seed", seeds(30))
def test_no_choice_learns_of_a_face_down_card(seed):
    game = Game(seed)
    assert game.query().mean() == game.mean()


SMALL, SAYS = Deck("2h 3h 2s 3s"), choose().of("me")


@pytest.mark.parametrize(
    ("game", "given", "cause"),
    [
        (deal(SMALL, me="2h", hole=1, out=discard("me", seen=())), has(RED).of("me", "hole"), "a discard changes"),
        (deal(SMALL, me=1, hole=1), lambda d: RED in d.cards, "not shown hole"),
        (deal(SMALL, me=1, hole=1), lambda d: RED in d.hole, r"feature\(function\)"),
        (deal(SMALL, me=1, new=reshuffled(1, "me"), hole=1), has(RED).of("hole"), "with a reshuffle"),
    ],
)
def test_a_given_that_could_not_be_honoured_is_refused(game, given, cause):
    with pytest.raises(QueryError, match=cause):
        game.given(given).best_play(SAYS + has(RED).of("hole"))


def test_a_function_may_say_what_was_seen_or_peeked():
    game, red = deal(SMALL, me=1, hole=1), has(RED).of("hole")
    assert game.given(lambda d: RED in d.me).best_play(SAYS == red).mean() == Fraction(2, 3)
    assert game.given(feature(lambda h: RED in h).of("me", "hole")).best_play(SAYS == red).mean() == Fraction(4, 5)


def test_a_choice_that_only_a_function_makes_is_an_error():
    with pytest.raises(QueryError, match="has not made"):
        deal(SMALL, me=1, hole=1).best_play(lambda d: SAYS(d) == (RED in d.hole)).mean()
