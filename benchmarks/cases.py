"""What is timed. Each side of a case is Python source, since it runs in a process of its own."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import draws
import functions


class Case(NamedTuple):
    name: str
    code: str
    target: float = 0  # the largest ratio to the best peer or, without peers, the most seconds
    peers: Mapping[str, tuple[str, str]] = MappingProxyType({})
    setup: str = ""

    def sides(self) -> dict[str, tuple[str, str]]:
        return {"handquery": ours(self.code, self.setup), **self.peers}


def ours(code: str, setup: str = "") -> tuple[str, str]:
    return f"from handquery import *\nfrom inputs import *\n{setup}", code


def zdd(code: str) -> dict[str, tuple[str, str]]:
    return {"graphillion": ("from with_graphillion import *", code)}


def pool(code: str) -> dict[str, tuple[str, str]]:
    return {"icepool": ("from with_icepool import *", code)}


def peer(name: str, setup: str, code: str) -> dict[str, tuple[str, str]]:
    return {name: (f"from inputs import *\n{setup}", code)}


def categories(size: int) -> Case:
    code = f"list(hands({size}).group_by(poker.Rules(royal=False).category).count().values())"
    peers = pool(f"categories({size})") | (zdd(f"categories({size})") if size < 13 else {})
    return Case(f"poker categories of {size} cards", code, 0.8 if size == 5 else 0.25, peers)


NOTRUMP = "bridge.hcp.between(15, 17) & bridge.balanced"
RESPONSE = "(bridge.hcp >= 8) & ((count(HEARTS) == 4) | (count(SPADES) == 4))"
FIT = "(bridge.hcp >= 25) & (maximum(count(HEARTS), count(SPADES)) >= 8)"
SEATS = "['north', 'east', 'south', 'west']"
OMAHA = "['As2sKh3h', 'QcQdJcTd']"
SEES_CARDS = "lambda h: len({c.suit for c in h}) == 4"
WARM = "poker.equity(['2c2d3c4d', '7h8h9sTs'], game=poker.OMAHA8); poker.equity(['2c2d', '7h8h'])"
SLOW_SCAN = "hands(5).options(workers={}).count(lambda h: sum(len(str(h)) for _ in range(10)) > 0)"

COUNTING = [
    Case("all four suits", "hands(5).count(distinct('suit') == 4)", 1, zdd("every_suit()")),
    Case("three fours", "hands(5).count(count(FOUR) == 3)", 1, zdd("three_fours()")),
    *map(categories, [5, 7, 13]),
    Case("a one-notrump opening", f"hands(13).count({NOTRUMP})", 1, zdd("notrump()")),
    Case("points by shape", "sorted(hands(13).group_by(bridge.hcp, bridge.shape).count().values())", 0.25, pool("points_by_shape()")),
    Case("1,000 hands with 22 points and a long suit", "len(hands(13).where(bridge.hcp >= 22, most('suit') >= 7).sample(1000, seed=1))", 0.25, zdd("rare_hands(1000)")),
    Case("25 points and a major fit in two hands", f"deal(north=13, south=13).count({FIT}) // comb(26, 13)", 1, zdd("fit()")),
]  # fmt: skip

POKER = [
    Case("hold'em equity, heads up", "round(float(poker.equity(['AsKs', 'QhQd']).shares[0]), 6)", 1,
         peer("pokerfast", "from pokerfast import equity; equity.equity(['2c2d', '7h8h'], threads=1)", "round(equity.equity(['AsKs', 'QhQd'], threads=1)[0], 6)"), WARM),
    Case("Omaha hi/lo equity, heads up", f"int(2 * 1086008 * poker.equity({OMAHA}, game=poker.OMAHA8).shares[0])", 0.05,
         peer("poker-equity", "import poker_equity", f"round(2 * poker_equity.exact_from_text('omaha_hi_lo', {OMAHA})['share_sum'][0])"), WARM),
    Case("100 six-way Omaha hi/lo showdowns", "[(r.high_winners, r.low_winners) for t in dealt for r in [poker.showdown(*t, game=poker.OMAHA8)]]", 0.05,
         peer("pokerkit", "from with_pokerkit import winners; dealt = tables(100)", "[winners(*table) for table in dealt]"), f"dealt = tables(100); {WARM}"),
    Case("50,000 seven-card lows", "len(set(map(poker.low, dealt)))", 1.5, setup="dealt = list(map(Hand, random_hands(50_000, 7)))"),
    Case("50,000 seven-card strengths", "len(set(map(poker.strength, dealt)))", 0.5,
         peer("treys", "from treys import Card, Evaluator; e = Evaluator(); dealt = [list(map(Card.new, h)) for h in random_hands(50_000, 7)]", "len({e.evaluate(h, []) for h in dealt})"),
         "dealt = list(map(Hand, random_hands(50_000, 7)))"),
]  # fmt: skip

SCANS = [
    Case("listing every five-card hand", "sum(1 for _ in hands(5))", 8, peer("itertools", "", "sum(1 for _ in combinations(PLAIN_CARDS, 5))")),
    Case("a lambda over the cards of each", f"hands(5).options(engine='scan').count({SEES_CARDS})", 1.7, peer("itertools", "", f"sum(map({SEES_CARDS}, combinations(PLAIN_CARDS, 5)))")),
    Case("a long scan on two workers", SLOW_SCAN.format(2), 0.625, {"one worker": ours(SLOW_SCAN.format(1))}),
]  # fmt: skip

TARGETS = [
    *(Case(f"all four suits in {n} cards", f"hands({n}).count(distinct('suit') == 4)", 0.01) for n in (13, 26, 52)),
    Case("one suit in 13 cards", "hands(13).count(distinct('suit') == 1)", 0.01),
    Case("three fours in 26 cards", "hands(26).count(count(FOUR) == 3)", 0.01),
    Case("the first hand with four aces and nine spades", "len(hands(13).where(count(ACE) == 4, count(SPADES) >= 9).first())", 0.05),
    Case("refusing a lambda that prints 13 cards", "refusal(lambda: hands(13).count(lambda h: 'A' in str(h)))", 2),
    Case("Omaha categories of every hole and board", "deal(hole=4, board=5).group_by(poker.OMAHA.category).count().total", 10),
    Case("one ace each", f"bridge.deals().count(all_of(count(ACE).of(p) == 1 for p in {SEATS}))", 0.1),
    Case("no singleton or void anywhere", f"bridge.deals().count(all_of(count(s).of(p) >= 2 for p in {SEATS} for s in SUITS))", 3),
    Case("a notrump opposite a Stayman response", f"bridge.deals().count(({NOTRUMP}).of('north'), ({RESPONSE}).of('south'))", 2),
    Case("100 such deals", f"len(bridge.deals().where(({NOTRUMP}).of('north'), ({RESPONSE}).of('south')).sample(100, seed=1))", 3),
    Case("importing, in a new process", "importing('handquery')", 2, peer("numpy", "", "importing('numpy')")),
]  # fmt: skip

FUNCTIONS = [
    Case(f"{name}, in {size} cards", f"len(hands({size}).group_by({group}[{name!r}]).count())", target, setup=f"from functions import {group}")
    for group, size, target in [("CLASSIC", 13, 0.05), ("ANY_SIZE", 13, 0.3), ("ONE_ATTRIBUTE", 7, 3)]
    for name in getattr(functions, group)
]  # fmt: skip

DRAWS = [
    *(Case(name, f"str(QUESTIONS[{name!r}]())", 5, setup="from draws import QUESTIONS") for name in draws.QUESTIONS),
    Case("the dealer's whole table for six decks", "dealers_table()", 0.5, setup="from draws import dealers_table"),
]  # fmt: skip

TIGHT = "77+, ATs+, KTs+, QJs, AJo+, KQo"
CALLING = "99-22, AQs-A8s, A5s-A4s, KTs+, QTs+, JTs, T9s, 98s, 87s, 76s, AQo-AJo, KQo"
WIDE = ["22+, A2s+, K2s+, Q5s+, J7s+, T7s+, 96s+, 86s+, 75s+, 64s+, 54s, A2o+, K9o+, Q9o+, J9o+, T9o",
        "TT-22, AJs-A2s, KJs-K2s, Q2s+, J4s+, T6s+, 96s+, 85s+, 74s+, 63s+, 53s+, 43s, AJo-A2o, K7o+, Q8o+, J8o+, T8o+, 98o, 87o, 76o"]  # fmt: skip
THREE = ["QQ+, AK", "JJ-88, AQs, KQs", "77-55, T9s, 98s, 87s"]


def of_ranges(name: str, players: list[str], board: str, target: float) -> Case:
    """pokerfast misreads spans, so it is given each combo."""
    listed = f"[p if p == 'random' else ','.join(str(h).replace(' ', '') for h in poker.Range(p)) for p in {players}]"
    setup = f"from handquery import poker; from pokerfast import equity; equity.equity(['2c2d', '7h8h'], threads=1); listed = {listed}"
    theirs = peer("pokerfast", setup, f"round(equity.equity(listed, board={board!r}, threads=1)[0], 8)")
    return Case(name, f"round(float(poker.equity({players}, {board!r}).shares[0]), 8)", target, theirs, WARM)


RANGES = [
    of_ranges("aces against any hand", ["AsAh", "random"], "", 0.5),
    of_ranges("a hand against 34 combos", ["AhKh", "QQ+, AK"], "", 1),
    of_ranges("128 combos against 152", [TIGHT, CALLING], "", 0.1),
    of_ranges("530 against 614, on a flop", WIDE, "Kh8h3c", 0.6),
    of_ranges("three ranges", THREE, "", 0.7),
    of_ranges("three ranges, on a flop", THREE, "Td9d5c", 3),
    Case("530 against 614, before the flop", f"poker.equity({WIDE}).total", 3),
    Case("Omaha hi/lo against any hand, on a flop", "poker.equity(['Ah2hKc3d', 'random'], '4h7cKh', game=poker.OMAHA8).total", 5),
    Case("razz from third street", "poker.equity(['As2h3d', '4c5d8h'], game=poker.RAZZ).total"),
    Case("a million trials of a six-way pot", f"poker.equity(['AsAh', *{WIDE}, *['random'] * 3], trials=10**6).total", 3),
]  # fmt: skip

GROWTH = [
    *(Case(f"poker categories of {n} cards", f"len(hands({n}).group_by(poker.category).count())") for n in (10, 17, 21, 26)),
    *(Case(f"points by shape of {n} cards", f"len(hands({n}).group_by(bridge.hcp, bridge.shape).count())") for n in (5, 26)),
    Case("poker categories of 5 cards from ten decks", "len(hands(5, STANDARD * 10).group_by(poker.category).count())"),
    *(Case(f"lands and a combo in 7 cards of {n}", "len(hands(7, deck).group_by(count('land'), has('card 0', 'card 1')).count())", setup=f"deck = Deck.parse(decklist({n}))") for n in (60, 600)),
    *(Case(f"the wait for an ace in {n} decks", f"str(hands(until(has(ACE)), STANDARD * {n}).mean(count()))") for n in (50, 192)),
    *(Case(f"{n:,} chained conditions", f"reduce(lambda q, n: q.where(count(ACE) <= n), range(3, {n} + 3), hands(5)).count()", setup="from functools import reduce") for n in (3000, 10_000)),
]  # fmt: skip

FLAT = "(bridge.shape == '4333') & (bridge.hcp == 10)"
WINS = "poker.strength.of('me', 'board') > poker.strength.of('you', 'board')"

HEAVY = [
    Case("the first equity of a process", "poker.equity(['AsKs', 'QhQd']).total"),
    Case("poker categories of a file of a million hands", "read_hands(path).group_by(poker.category).count().total", setup="path = file_of_hands(10**6)"),
    Case("the ranks of 10 cards, by a function", "len(hands(10).group_by(lambda h: h.ranks).count())"),
    Case("four 4333 hands with ten points each", f"bridge.deals().count(*[({FLAT}).of(p) for p in {SEATS}])"),
    Case("a hold'em hand against any, by `deal`", f"deal(me='AsKs', you=2, board=5).count({WINS})"),
    Case("refusing a sample that nothing passes", "refusal(lambda: hands(13).where(lambda h: not str(h)).sample())", 10),
]  # fmt: skip


def without(path: str, module: str, switch: str, case: Case) -> Case:
    """The case beside itself, with one fast path switched off."""
    off = f"{case.setup}\nfrom handquery.{module.rpartition('.')[0]} import {module.rpartition('.')[2]} as m\n{switch}"
    return Case(f"{path}: {case.name}", case.code, 0, {"without": ours(case.code, off)}, case.setup)


FAST_PATHS = [
    without("rank masks as arrays", "engine.diagrams.compiler", "m._MOST_PATHS = 0", COUNTING[3]),
    without("sums of one-layer diagrams", "engine.diagrams.compiler", "m.is_summand = lambda _: False", COUNTING[3]),
    without("interchangeable suits", "engine.diagrams.compiler", "m._MOST_AT_ONCE = 0", COUNTING[4]),
    without("sorted edges", "engine.diagrams.compiler", "m._WORTH_SORTING = 10**9", GROWTH[1]),
    without("last parts' endings listed once", "engine.draws.endings", "m._LONGEST = 0", Case("A-2 against a two", "len(blackjack.Game(6).choices('A2', '2'))")),
    without("layers in the order read", "engine.diagrams.atoms", "m._as_read = lambda order: order", Case("badugis of 7 cards", "len(hands(7).group_by(poker.badugi).count())")),
    without("layers built in blocks", "engine.diagrams.walk", "m._EDGES_AT_ONCE = 10**12", HEAVY[3]),
    without("tables reduced in blocks", "engine.diagrams.tables", "m._ENTRIES_AT_ONCE = 10**12", HEAVY[3]),
    without("all standard scores at once", "poker.ranking.scores", "m.HighScores.are_standard = property(lambda _: False, lambda *_: None)", HEAVY[0]),
]  # fmt: skip

BOARDS = (
    f"({NOTRUMP}).of('north') & ((count(SPADES) == 6) & bridge.hcp.between(5, 10)).of('east')"
    " & ((count(HEARTS) >= 5) & (bridge.hcp >= 10) & (bridge.losers <= 7)).of('south')"
    " & ((count(SPADES) >= 3) & (bridge.hcp >= 6) & bridge.balanced).of('west')"
)
BEYOND_DIAGRAMS = [
    Case("the number of classes of seven cards", "hands(7).up_to_suits().distinct().count()", 1),
    Case("all those classes, with their weights", "sum(b.deals for b in Classes(Suits(Space(STANDARD, {'': 7}))).batches_between(0, 10**7))", 1,
         setup="from handquery.engine import Classes, Space, Suits"),
    Case("a scan of them by a function that does nothing", "hands(7).up_to_suits().count(lambda h: h is not None)", 6_009_159 * 3e-6),
    Case("a million trials of a streak", "shuffles().where(streak(RED) >= 6).estimate(10**6, seed=1).value", 1.5),
    Case("a million trials of a notrump opening", f"hands(13).where({NOTRUMP}).estimate(10**6, seed=1).value", 1.5),
    Case("a million trials of a wait", "hands(until(distinct('suit') == 4)).where(count() >= 10).estimate(10**6, seed=1).value", 1.5),
    Case("16 boards with conditions on four seats", f"len(bridge.deals().where({BOARDS}).sample(16, seed=1))", 3),
    Case("the mean number of rises along a shuffle", "float(shuffles().mean(windows(2, lambda w: w[1].rank > w[0].rank)))"),
]  # fmt: skip

PENNEY = "ends = lambda *colours: all_of(has(each).at(place) for place, each in enumerate(colours, -3)); mine, yours = ends(RED, RED, BLACK), ends(BLACK, RED, RED)"
DIE = "die = Deck.product(pips=range(1, 7))"
RETURNS = [
    Case(name, f"str({code})", 10, setup=setup)
    for name, code, setup in [
        ("three diamonds in four draws", "hands(4, replace=True).probability(count(DIAMONDS) >= 3)", ""),
        ("a repeated card in nine draws", "hands(9, replace=True).probability(most('name') >= 2)", ""),
        ("poker categories of 5 cards", "hands(5, replace=True).group_by(poker.category).probability()", ""),
        ("three dice that make ten", "hands(3, die, replace=True).probability(total(lambda c: c.pips) == 10)", DIE),
        ("the aces in 100 draws", "hands(100, replace=True).mean(count(ACE))", ""),
        ("the variance of the wait for every suit", "hands(until(distinct('suit') == 4), replace=True).variance(count())", ""),
        ("the wait for two reds running", "hands(until(streak(RED) == 2), replace=True).mean(count())", ""),
        ("the wait for all 52 cards", "hands(until(distinct('name') == 52), replace=True).mean(count())", ""),
        ("Penney's game", "hands(until(mine | yours), replace=True).probability(mine)", PENNEY),
        ("a dealer's bust from an infinite shoe", "deal(up='6s', more=until(BEST >= 17), replace=True).probability(BEST > 21)", "from draws import BEST"),
        ("a mulligan", "deal(deck, first=7, second=reshuffled(when(keep, 0, 7))).probability(keep.of('first') | keep.of('second'))", "deck, keep = Deck({'land': 24}, size=60), count('land').between(2, 4)"),
        ("cards set aside and shuffled back", "deal(deck, hand=3, new=count('other'), turns=reshuffled(2, 'hand', cards='other')).probability(has('A', 'B'))", "deck = Deck({'A': 2, 'B': 2}, size=30)"),
        ("a deck-builder's reshuffle", "deal(deck, a=5, b=5, c=2, d=reshuffled(3, 'a', 'b')).probability(coins.of('a') >= 5, coins.of('c', 'd') >= 5)", "deck, coins = Deck({'Copper': 7, 'Silver': 2, 'Estate': 3}), total({'Copper': 1, 'Silver': 2})"),
        ("top and bottom of one suit", "shuffles().probability(distinct('suit').at(0, -1) == 1)", ""),
        ("the matching game", "shuffles().probability(any_of(has(card).at(i) for i, card in enumerate(STANDARD)))", ""),
        ("Treize", "shuffles().probability(any_of(has(rank).at(i) for i, rank in enumerate(RANKS)))", ""),
        ("ranks with no two cards side by side", "shuffles().probability(sum(windows(2, count(r) == 2) == 0 for r in RANKS).is_in([2, 3, 5, 7, 11, 13]))", ""),
        ("twins side by side in two decks", "shuffles(deck=STANDARD * 2).probability(windows(2, most('name') == 2) > 0)", ""),
    ]
]  # fmt: skip

GIN = (
    "deadwood = unmatched((count() >= 3) & (distinct('rank') == 1), (count() >= 3) & (distinct('suit') == 1) & (longest_run(ace='low') == count()),"
    " values={ACE: 1, FACE: 10} | {rank: int(rank) for rank in RANKS if rank <= TEN})"
)
MAHJONG = (
    "names = [f'tile {n}' for n in range(34)]; tiles = Deck(dict.fromkeys(names, 4)); alike = lambda n: (count() == n) & (distinct('name') == 1)\n"
    "left = unmatched([Hand(names[n : n + 3], tiles) for n in range(27) if n % 9 < 7], alike(3), alike(2), at_most=[None, None, 1])"
)
MELDS = [
    Case("the table of deadwood for seven cards", "len(hands(7).group_by(deadwood).count())", 1, setup=GIN),
    Case("the table of deadwood for ten cards", "len(hands(10).group_by(deadwood).count())", 10, setup=GIN),
    Case("no deadwood in ten cards", "hands(10).count(deadwood == 0)", 1, setup=GIN),
    Case("complete mahjong hands", "hands(14, tiles).count(left == 0)", 4, setup=MAHJONG),
    Case("the deadwood of 1,000 hands, one by one", "sum(map(deadwood, some))", 0.2, setup=f"{GIN}; some = hands(10).sample(1000, seed=1); deadwood(some[0])"),
]  # fmt: skip

VIDEO_POKER = (
    "game = lambda hand, deck=STANDARD: deal(deck, hand=hand, thrown=discard('hand'), new=count().of('thrown'))\n"
    "pays = lambda table, pair: maximum(poker.category.map(dict(zip(poker.Category, table))), 1 * pair).of('hand', 'new')\n"
    "jacks = pays([0, 0, 2, 3, 4, 6, 9, 25, 50, 800], most('rank').within(FACE | ACE) >= 2)"
)
HIT_OR_STAND = (
    "me, dealer = blackjack.points.of('me', 'hits'), blackjack.points.of('up', 'hole', 'drawn')\n"
    "game = deal(me=2, up=1, hole=1, hits=until((me >= 21) | choose().of('me', 'up', 'hits')), drawn=until(dealer >= 17))\n"
    "result = when(me > 21, -1, (dealer > 21) | (me > dealer), 1, me == dealer, 0, -1)"
)
BLACKJACK = [
    Case("the choices of T-6 against a ten", "len(blackjack.Game(6).choices('T6', 'T'))", 0.5),
    Case("those of 2-2 against a two, which is the slowest", "len(blackjack.Game(6).choices('22', '2'))", 0.5),
    Case("hit or stand from one deck, as a plain deal", "str(game.best_play(result).mean())", 7, setup=HIT_OR_STAND),
    Case("the edge of six decks", "str(blackjack.Game(6).mean())", 26),
    Case("the same on two workers", "str(blackjack.Game(6).mean(workers=2))"),
]
CHOICES = [
    Case(name, f"str({code})", target, setup=setup)
    for name, code, target, setup in [
        ("all of Jacks or Better", "game(5).best_play(jacks).mean()", 10, VIDEO_POKER),
        ("all of a game with a joker", "game(5, Deck.standard(jokers=1)).best_play(pays([0, 0, 1, 2, 3, 5, 7, 20, 50, 800, 200], most('rank').within(KING | ACE) + count(JOKER) >= 2)).mean()", 20, VIDEO_POKER),
        ("the 32 holds of one hand", "len(game('Ah Kh Qh Jh 9h').choices(jacks))", 0.5, VIDEO_POKER),
        ("when to stop at red and black", "hands(until(choose())).best_play(count(RED) - count(BLACK)).mean()", 10, ""),
        ("five dice alike in three rolls", "deal(die, a=5, x=discard('a'), b=count().of('x'), y=discard('a', 'b'), c=count().of('y'), replace=True).best_play((most('pips') == 5).of('a', 'b', 'c')).mean()", 10, DIE),
        ("a flush in eight cards, with two discards", "deal(a=8, x=discard('a', size=range(6)), b=count().of('x'), y=discard('a', 'b', size=range(6)), c=count().of('y')).best_play((most('suit') >= 5).of('a', 'b', 'c')).mean()", 10, ""),
    ]
]  # fmt: skip

OPENING = "held = poker.holds('22+, A2s+, KTs+, QTs+, JTs, T9s, 98s, 87s, ATo+, KQo').of('hole')"


def by_hand(name: str, arguments: str) -> Case:
    """Both sides count the deals once, after the tables have been built."""
    setup = f"result = poker.equity({arguments})"
    equity = ours(f"bool(poker.equity({arguments}).total)", setup)
    return Case(f"by_hand: {name}", "bool(result.by_hand())", 2, {"the equity itself": equity}, setup)


WORDS = [
    Case("a pattern of shapes", "hands(13).count(bridge.shaped('any 4333 + any 4432 + any 5332 - 5xxx - x5xx'))", 0.1),
    Case("the table of quick tricks", "len(hands(13).group_by(bridge.quick_tricks).count())", 0.1),
    Case("made hands of a range on one flop", "len(deal(hole=2, board='Kh 8h 7c').given(held).group_by(poker.HOLDEM.made).count())", 0.1, setup=OPENING),
    Case("made hands of that range on every flop", "len(deal(hole=2, board=3).given(held).group_by(poker.HOLDEM.made).count())", 3, setup=OPENING),
    Case("made hands of one hand on every river", "len(deal(hole='8h 7h', board=5).group_by(poker.HOLDEM.made).count())"),
    by_hand("two ranges before the flop", "['77+, A9s+, KTs+, AJo+', '22+, A2s+, KQs, ATo+']"),
    by_hand("any hand against a range, on a flop", "['random', '77+, A9s+, KTs+, AJo+'], 'Td 9d 5c'"),
    by_hand("three ranges on a flop", "['22+, A2s+, KQs, ATo+', '77+, A9s+, KTs+, AJo+', 'TT+, AK'], 'Td 9d 5c'"),
    by_hand("a million trials of four ranges", "['22+, A2s+, KQs, ATo+'] * 4, trials=10**6, seed=1"),
]  # fmt: skip

MISSISSIPPI = (
    "pair_of = lambda rank: (poker.category == poker.ONE_PAIR) & (most('rank').within(lambda c: c.rank >= rank) == 2)\n"
    "pays = poker.category.map(dict(zip(poker.Category, [-1, -1, 2, 3, 4, 6, 10, 40, 100, 500])))\n"
    "a, b, c = (choose(0, 1, 2, 3).of('me', *seen) for seen in ('', 'x', 'xy'))\n"
    "won = when(a == 0, -1, b == 0, -1 - a, c == 0, -1 - a - b, (1 + a + b + c) * when(pair_of(JACK), 1, pair_of(SIX), 0, pays))"
)
TABLES = [
    Case("Mississippi Stud", "str(deal(me=2, x=1, y=1, z=1).best_play(won).mean())", 3, setup=MISSISSIPPI),
    Case("a decision before the flop, from two known cards", f"len(deal(me='Ks 5h', you=2, board=5).choices(choose(0, 1).of('me') * when({WINS}, 1, -1)))", 2),
    *(
        Case(name, f"recipe({arguments})", target, setup="from inputs import recipe")
        for name, arguments, target in [
            ("Three Card Poker", "'three_card_poker'", 2),
            ("Let It Ride", "'let_it_ride'", 3),
            ("one decision at Caribbean Stud", "'caribbean_stud'", 2),
            ("one decision at Ultimate Texas Hold'em", "'ultimate_holdem'", 2),
            ("all of Caribbean Stud", "'caribbean_stud', '--whole'", 50),
            ("all of Ultimate Texas Hold'em", "'ultimate_holdem', '--whole'", 70),
        ]
    ),
]  # fmt: skip
RANKINGS = [
    Case(f"{name}, {size} cards", f"len(hands({size}).group_by(poker.{name}).count())", 1)
    for name in ("THREE_CARD.category", "FOUR_CARD.category", "low27", "badugi")
    for size in (5, 7)
]
SIMULATED = "from simulations import *"
PILES = [
    Case("London mulligans, sixty names", "str(london().probability(has('Spell 1').of('hand')))", 0.2, setup=SIMULATED),
    Case("ten attacks, with a reshuffle on a trigger", "str(modifiers().mean(lambda t: t.dealt))", 1, {"plain Python": ("from with_counters import *", "modifiers()")}, setup=SIMULATED),
    Case("four turns of cantrips", "'%d/%d' % cantrips().probability(has('A', 'B').of('hand')).as_integer_ratio()", 1.3, {"plain Python": ("from with_counters import *", "cantrips()")}, setup=SIMULATED),
    Case("10,000 random games of those", "cantrips().estimate(10_000, 1, mean=lambda t: t.lands).trials", setup=SIMULATED),
]  # fmt: skip

GROUPS = {
    "counting": COUNTING,
    "poker": POKER,
    "rankings": RANKINGS,
    "functions": FUNCTIONS,
    "draws": DRAWS,
    "returns": RETURNS,
    "piles": PILES,
    "melds": MELDS,
    "choices": CHOICES,
    "tables": TABLES,
    "blackjack": BLACKJACK,
    "words": WORDS,
    "ranges": RANGES,
    "scans": SCANS,
    "beyond": BEYOND_DIAGRAMS,
    "targets": TARGETS,
    "growth": GROWTH,
    "heavy": HEAVY,
    "fast-paths": FAST_PATHS,
}
