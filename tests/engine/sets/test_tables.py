"""Random table games on small decks, against a plain expectimax over what the player has seen."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, permutations
from random import Random

import pytest

from handquery import *
from handquery.engine.draws import by_induction
from handquery.engine.sets import by_tables, table_games
from tests.support.methods import rows_of, use_only
from tests.support.seeds import mostly_slow, seeds

DECKS = ["As Ah Ad Ac Ks Kh Kd Kc", "As Ah Ks Kh Qs Qh Js Jh", "As Ah Ad Ks Kh Qs 2c", "As As Ah Ah Ks Kh 2s 2h"]
RANK = {letter: rank for rank, letter in enumerate("23456789TJQKA", 2)}


def suited_points(hand):
    return sum(c.rank for c in hand) + 5 * (len(set(hand.suits)) == 1)


VALUES = [
    (highest(), lambda cards: max(RANK[c[0]] for c in cards)),
    (most("suit"), lambda cards: max(Counter(c[1] for c in cards).values())),
    (
        distinct("rank") * 10 + count(SPADES),
        lambda cards: 10 * len({c[0] for c in cards}) + sum(c[1] == "s" for c in cards),
    ),
    (feature(suited_points), lambda cards: sum(RANK[c[0]] for c in cards) + 5 * (len({c[1] for c in cards}) == 1)),
]


def deals(cards, sizes):
    if not sizes:
        yield {}
        return
    (part, size), *others = sizes.items()
    for places in combinations(range(len(cards)), size):
        rest = [card for place, card in enumerate(cards) if place not in places]
        yield from ({part: tuple(sorted(cards[p] for p in places)), **more} for more in deals(rest, dict(others)))


def played(dealt, sights, worth, taken=()):
    """Each deal with the options that best play takes in it. `sights` has the parts that each choice sees."""
    if len(taken) == len(sights):
        return [(each, taken) for each in dealt]
    alike = defaultdict(list)
    for each in dealt:
        alike[tuple(each[part] for part in sights[len(taken)])].append(each)
    options = ([played(own, sights, worth, (*taken, option)) for option in range(3)] for own in alike.values())
    return [pair for own in options for pair in max(own, key=lambda pairs: sum(worth(*pair) for pair in pairs))]


class TableGame:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.cards = random.choice(DECKS).split()
        sizes = {"me": random.randint(1, 2), "dealer": random.randint(1, 2), "flop": 1, "late": 1}
        self.sizes = {part: sizes[part] for part in random.sample(list(sizes), 4)}
        self.mine = ["me", *random.choice([[], ["flop"], ["flop", "late"]])]
        self.theirs = ["dealer", *random.choice([[], ["late"], ["flop", "late"]])]
        (self.value, self.value_of), (self.extra, self.extra_of) = random.choice(VALUES), random.choice(VALUES)
        shown = [part for part in self.sizes if part != "dealer" or random.random() < 0.1]
        self.sights = [shown[:end] for end in sorted(random.sample(range(1, len(shown) + 1), random.randint(1, 2)))]
        self.choices = [choose(0, 1, 2).of(*parts) for parts in self.sights]
        self.peeks = random.random() < 0.3
        self.deal = deal(Deck(" ".join(self.cards)), **self.sizes)

    def read(self, dealt, parts, function):
        return function([card for part in parts for card in dealt[part]])

    def result(self):
        mine, theirs = self.value.of(*self.mine), self.value.of(*self.theirs)
        return when(
            mine > theirs, self.extra.of(*self.mine) % 3 + 0.5, theirs == mine, 0, -1 - has(ACE).of(*self.theirs)
        )

    def result_of(self, dealt):
        mine, theirs = (self.read(dealt, parts, self.value_of) for parts in (self.mine, self.theirs))
        has_ace = self.read(dealt, self.theirs, lambda cards: any(card[0] == "A" for card in cards))
        return (
            self.read(dealt, self.mine, self.extra_of) % 3 + Fraction(1, 2)
            if mine > theirs
            else 0
            if mine == theirs
            else -1 - has_ace
        )

    def query(self):
        start = self.deal.given(~has("Ks").of("dealer")) if self.peeks else self.deal
        return start.best_play(when(self.choices[0] == 0, -1, sum(self.choices) * self.result()))

    def worth(self, dealt, taken):
        return -1 if taken[0] == 0 else sum(taken) * self.result_of(dealt)

    def outcomes(self):
        possible = [each for each in deals(self.cards, self.sizes) if not (self.peeks and "Ks" in each["dealer"])]
        return played(possible, self.sights, self.worth)


def chances(values):
    counts = Counter(values)
    return {value: Fraction(times, counts.total()) for value, times in counts.items()}


@pytest.mark.parametrize("method", [table_games.count, by_induction.count], ids=["tables", "search"])
@pytest.mark.parametrize("seed", mostly_slow(seeds(40), 8))
def test_a_game(seed, method, monkeypatch):
    game = TableGame(seed)
    outcomes = game.outcomes()
    use_only(monkeypatch, *rows_of(method))
    query, first = game.query(), game.sights[0][0]
    assert query.mean() == Fraction(sum(game.worth(*pair) for pair in outcomes), len(outcomes))
    assert query.group_by(*game.choices, game.result()).probability() == chances(
        (*taken, game.result_of(dealt)) for dealt, taken in outcomes
    )
    assert query.group_by(game.choices[0], count(RED).of(first)).probability() == chances(
        (taken[0], sum(card[1] in "hd" for card in dealt[first])) for dealt, taken in outcomes
    )
    assert query.mean(game.choices[-1]) == Fraction(sum(taken[-1] for _, taken in outcomes), len(outcomes))


@pytest.mark.parametrize("seed", seeds(40))
def test_a_deal_without_a_choice(seed, monkeypatch):
    game = TableGame(seed)
    monkeypatch.setattr(by_tables, "_QUICKLY_SCANNED", 0)
    use_only(monkeypatch, *rows_of(by_tables.count))
    expected = Counter(map(game.result_of, deals(game.cards, game.sizes)))
    assert game.deal.options(max_scan=1).group_by(game.result()).count() == expected


def test_large_stakes_and_workers(monkeypatch):
    monkeypatch.setattr("handquery.engine.sets.tables._SETS_IN_A_BLOCK", 200)
    use_only(monkeypatch, *rows_of(table_games.count))
    wins = poker.Rules(size=3).strength.of("me", "board") > poker.Rules(size=3).strength.of("dealer", "board")
    game, raises = deal(Deck(DECKS[1]), me=2, dealer=2, board=2), choose().of("me", "board")
    worth = lambda stake, workers: game.options(workers=workers).best_play(raises * when(wins, stake, -stake)).mean()
    assert worth(10**30, 1) == 10**30 * worth(1, 2) > 0


def test_an_error_counts_only_where_it_can_occur(monkeypatch):
    use_only(monkeypatch, *rows_of(table_games.count))
    game, bet = deal(Deck("As Ah Ks Kh"), me=2, dealer=1), choose(0, 1).of("me")
    aces = count(ACE).of("me") * 10 + count(ACE).of("dealer")
    assert game.best_play(bet * aces.map({1: 1, 10: 0, 11: 0, 20: -1})).mean() == Fraction(1, 6)
    with pytest.raises(HandQueryError, match="20"):
        game.best_play(bet * aces.map({1: 1, 10: 0, 11: 0})).mean()


def test_what_is_too_large_is_refused():
    wins = poker.strength.of("me", "board") > poker.strength.of("dealer", "board")
    with pytest.raises(TooLargeError, match="cannot be solved"):
        deal(me=5, dealer=5, board=5).options(max_memory=10**7).best_play(choose().of("me") * wins).mean()


def test_a_face_down_card_stays_out_of_a_wait():
    """Of two red and two black cards, one is burnt. The player may turn over the other three."""

    def worth(orders, turned):
        lead = sum(1 if card == "r" else -1 for card in orders[0][1 : 1 + turned])
        if turned == 3:
            return lead
        after = [[order for order in orders if order[1 + turned] == colour] for colour in "rb"]
        return max(lead, sum(worth(own, turned + 1) * Fraction(len(own), len(orders)) for own in after if own))

    game = deal(Deck("Ah Kh As Ks"), burnt=1, turned=until(choose().of("turned")))
    best = game.best_play((count(RED) - count(BLACK)).of("turned"))
    assert best.mean() == worth(list(permutations("rrbb")), 0)
    assert all(repr(dealt).startswith("Deal(burnt=") and len(dealt.burnt) == 1 for dealt in best.sample(20, seed=1))


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (
            lambda: deal(me=1, hole=1, more=until(choose() | has(ACE).of("me", "more"))),
            r"hole.*of\('me', 'hole', 'more'\).*of\('me', 'more'\)",
        ),
        (lambda: deal(me=1, dealer=1, out=discard("me")), r"seen=\('dealer',\).*seen=\(\)"),
        (lambda: deal(hole=1, shown=count(RED).of("hole"), more=choose(0, 1).of("shown")), "decides the size"),
        (lambda: deal(hole=until(has(ACE)), me=1, more=choose(0, 1).of("me")), "to the right of me"),
        (lambda: deal(a=1, hole=1, b=reshuffled(1, "a"), more=choose(0, 1).of("b")), "reshuffle"),
        (lambda: deal(me=2, extra=count(ACE), out=discard("me", seen=())), "to the right of out"),
    ],
)
def test_a_slip(slip, message):
    with pytest.raises(QueryError, match=message):
        slip().best_play(count(ACE))


def test_a_discard_cannot_see_a_part_that_is_not_there():
    with pytest.raises(HandQueryError, match="daeler"):
        deal(me=1, dealer=1, out=discard("me", seen=("daeler",))).best_play(count(ACE))


def test_two_choices_at_once_must_be_in_an_order():
    with pytest.raises(QueryError, match="remembers"):
        deal(a=1, b=1, c=1).best_play(choose().of("a", "c") + choose().of("b", "c"))


@pytest.mark.parametrize("seed", mostly_slow(range(20), 4))
def test_samples_are_played_best(seed, monkeypatch):
    monkeypatch.setattr("handquery.engine.sets.tables._SETS_IN_A_BLOCK", 200)
    game = TableGame(seed)
    best = {tuple(dealt.values()): taken for dealt, taken in game.outcomes()}
    use_only(monkeypatch, *rows_of(table_games.count))
    for dealt in game.query().sample(60, seed=1):
        cards = tuple(tuple(sorted(card.name for card in dealt[part])) for part in game.sizes)
        assert tuple(choice(dealt) for choice in game.choices) == best[cards]


def test_what_is_known_of_the_first_cards(monkeypatch):
    use_only(monkeypatch, *rows_of(table_games.count))
    bets = choose(0, 1).of("me")
    game = deal(me=1, dealer=1).given(has(RED).of("me")).best_play(bets * when(has(BLACK).of("dealer"), 1, -1))
    assert (game.mean(), game.probability(bets == 1)) == (Fraction(1, 51), 1)
    assert all(RED in dealt.me for dealt in game.sample(30, seed=1))


def test_a_value_that_is_missing_is_in_no_order(monkeypatch):
    """A hand without a spade has no highest one. That equals only another such."""
    use_only(monkeypatch, *rows_of(table_games.count))
    cards, top = DECKS[1].split(), highest().within(SPADES)
    highest_spade = lambda hand: max((RANK[card[0]] for card in hand if card[1] == "s"), default=None)
    alike = [highest_spade(each["me"]) == highest_spade(each["it"]) for each in deals(cards, {"me": 2, "it": 2})]
    game = deal(Deck(DECKS[1]), me=2, it=2).best_play(choose(0, 1).of("me") * (top.of("me") == top.of("it")))
    assert game.mean() == Fraction(sum(alike), len(alike))


def test_a_count_with_no_hidden_hand(monkeypatch):
    """The two values overlap in the board, and one reads all the cards, so no part can be summed out."""
    monkeypatch.setattr(by_tables, "_QUICKLY_SCANNED", 0)
    use_only(monkeypatch, *rows_of(by_tables.count))
    (value, value_of), sizes = VALUES[1], {"me": 2, "board": 2}
    expected = Counter(
        (value_of(each["me"] + each["board"]) > value_of(each["board"]), value_of(each["board"]))
        for each in deals(DECKS[0].split(), sizes)
    )
    keys = value.of("me", "board") > value.of("board"), value.of("board")
    assert deal(Deck(DECKS[0]), **sizes).options(max_scan=1).group_by(*keys).count() == expected


def test_a_discard_of_cards_that_go_back(monkeypatch):
    """A coin is thrown again if it shows tails."""
    use_only(monkeypatch, *rows_of(table_games.count), *rows_of(by_induction.count))
    game = deal(Deck({"heads": 2, "tails": 2}), coin=1, out=discard("coin"), new=count().of("out"), replace=True)
    assert game.best_play(has("heads").of("coin", "new")).mean() == Fraction(3, 4)


@pytest.mark.parametrize(("seen", "wins"), [(("dealer",), Fraction(2, 3)), ((), Fraction(1, 3))])
def test_a_discard_sees_what_it_names(seen, wins):
    """The player wants the dealer's colour. That is so in a third of the deals, and a swap then mends half the rest."""
    game = deal(Deck("Ah Kh As Ks"), me=1, dealer=1, out=discard("me", seen=seen), new=count().of("out"))
    matches = has(RED).of("me", "new") == has(RED).of("dealer")
    assert game.best_play(matches).mean() == wins


def test_a_face_down_card_takes_nothing_from_a_wait_with_replacement():
    """Each of at most three throws wins by half, however few sides the coin has."""
    stops = ((count() == 3) | has("heads")).of("throws") | choose().of("throws")
    game = deal(Deck({"heads": 1, "tails": 1}), hidden=1, throws=until(stops), replace=True)
    assert game.best_play(has("heads").of("throws")).mean() == Fraction(7, 8)
