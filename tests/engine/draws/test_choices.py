"""Best play, held against a plain search of the game tree, and against closed forms."""

import pickle
from collections import Counter
from fractions import Fraction
from functools import cache
from random import Random

import pytest

from handquery import *
from handquery.engine.draws import by_induction
from handquery.engine.sets import by_options, table_games
from tests.support import order
from tests.support.deals import fixed, names
from tests.support.games import RandomGame, TooLong
from tests.support.methods import rows_of, sample_rules_directly, use_only
from tests.support.seeds import seeds

DIE = Deck.product(pips=[1, 2, 3, 4, 5, 6])
PIPS = total(lambda face: face.pips)
REDRAW = {"thrown": discard("hand"), "new": count().of("thrown")}


def check(game, final=False):
    """Every kind of question of the played game. False if the search finds that it cannot be played."""
    try:
        expected = game.searched()
    except TooLong:
        return False
    except order.Overdrawn:
        with pytest.raises(QueryError):
            game.query().best_play(game.objective.expression).mean()
        return False
    possible = sum(chance for _, chance in expected.deals)
    if not possible or sum(len(part) if isinstance(part, list) else part for part in fixed(game)) > len(game.cards):
        return False
    played = game.query().best_play(game.objective.expression)
    assert played.mean() == expected.worth / possible

    key, meaning = game.number(final)
    if final:
        thrown, of_thrown = order.unordered(game.random)
        key, meaning = key + thrown.of("b"), lambda d, late=meaning: late(d) + of_thrown(d["b"])
    for name, choice in game.choices.items():
        key, meaning = game.with_choice(order.Pair(key, meaning), name, choice)
    test, holds = order.condition(game.random, game.number(final))
    table = Counter()
    for dealt, chance in expected.deals:
        table[meaning(dealt)] += chance / possible * holds(dealt)
    assert dict(played.where(test).group_by(key).probability()) == +table

    if (options := game.first_options()) is not None:
        found = game.query().choices(game.objective.expression)
        assert {tuple(sorted(names(k))) if isinstance(k, Hand) else k: v for k, v in found.items()} == options
        assert list(found.values()) == sorted(options.values(), reverse=True)
    return True


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("seed", seeds(1))
def test_random_games(seed, replace):
    assert sum(check(RandomGame(Random(f"{seed} {n}"), replace)) for n in range(12)) >= 3


@pytest.mark.parametrize("method", [by_options, table_games, by_induction])
@pytest.mark.parametrize("seed", range(3))
def test_each_method_on_one_discard(seed, method, monkeypatch):
    use_only(monkeypatch, *rows_of(method.count), *rows_of(by_induction.count)[-1:] * (method is by_options))
    checked = 0
    for n in range(14):
        game = RandomGame(Random(f"{seed} {n}"), one_discard=True)
        if method is by_induction or bool(game.known) == (method is by_options):
            checked += check(game, final=True)
    assert checked


def as_text(dealt, game):
    if isinstance(dealt, dict):
        return tuple(tuple(sorted(dealt[part])) for part in game.sizes), tuple(map(dealt.get, game.choices))
    return tuple(tuple(sorted(names(dealt[part]))) for part in game.sizes), tuple(
        c(dealt) for c in game.choices.values()
    )


@pytest.mark.parametrize("way", ["any", "replace", "directly", "by_tables", "by_options"])
@pytest.mark.slow
def test_samples_come_by_their_chances(way, monkeypatch):
    if way == "directly":
        sample_rules_directly(monkeypatch)
    if way == "by_tables":
        use_only(monkeypatch, *rows_of(table_games.count))
    checked, draws = 0, 1000
    for seed in range(30 if way.startswith("by") else 14):
        game = RandomGame(Random(seed), way == "replace", one_discard=way.startswith("by"))
        if way.startswith("by") and bool(game.known) != (way == "by_options"):
            continue
        test, holds = order.condition(game.random, game.number())
        try:
            deals = [(dealt, chance) for dealt, chance in game.searched().deals if holds(dealt)]
        except (order.Overdrawn, TooLong):
            continue
        chances, possible = Counter(), sum(chance for _, chance in deals)
        for dealt, chance in deals:
            chances[as_text(dealt, game)] += chance / possible
        if chances:
            drawn = game.query().best_play(game.objective.expression).where(test).sample(draws, seed=seed)
            seen, checked = Counter(as_text(dealt, game) for dealt in drawn), checked + 1
            assert seen.keys() <= chances.keys()
            assert all(abs(seen[each] - draws * p) <= 5 * float(draws * p) ** 0.5 + 2 for each, p in chances.items())
    assert checked >= 2


def test_stop_when_you_like():
    @cache
    def worth(red, black):
        go_on = sum(
            Fraction(n, red + black) * (s + worth(red - (s > 0), black - (s < 0)))
            for n, s in ((red, 1), (black, -1))
            if n
        )
        return max(0, go_on)

    assert hands(until(choose())).best_play(count(RED) - count(BLACK)).mean() == worth(26, 26)


@pytest.mark.parametrize("parts, chance", [(["a"], Fraction(1, 2)), (["a", "b"], Fraction(1, 2)), (["a", "b", "c"], 1)])
def test_a_choice_sees_no_later_card(parts, chance):
    calls_the_colour = choose().of(*parts) == has(RED).of("c")
    assert deal(a=1, b=1, c=1, replace=True).best_play(calls_the_colour).mean() == chance


def test_a_choice_sees_the_cards_that_the_objective_does_not_read():
    assert deal(seen=51, last=1).best_play(choose().of("seen") == has(RED).of("last")).mean() == 1


def test_a_choice_before_any_card():
    assert deal(seen=0, next=1).best_play(choose(has(ACE).of("next"), has(RED).of("next")).of("seen")).mean() == 0.5


def test_the_player_does_not_know_a_later_given():
    played = deal(seen=1, next=1).best_play(choose().of("seen") == has(RED).of("next"))
    assert played.given(has(RED).of("next")).mean() == Fraction(26, 51)  # red is called only after black


def test_a_given_before_the_play_reads_the_hand_as_it_was_dealt():
    game, no_ace = deal(hand=1, **REDRAW), ~has(ACE).of("hand", "new")
    assert game.given(has(ACE).of("hand")).best_play(no_ace).mean() == Fraction(48, 51)
    assert not game.best_play(no_ace).any(has(ACE).of("hand"))


def test_a_function_as_the_objective():
    def red_cards(dealt):
        return sum(card in RED for card in dealt.hand + dealt.new)

    # Each of the two cards is red, or else is changed for one that is as likely red as any other card.
    assert deal(hand=2, **REDRAW).best_play(red_cards).mean() == 2 * (
        Fraction(1, 2) + Fraction(1, 2) * Fraction(26, 51)
    )


def test_rolling_again_for_a_price():
    """Stop on 3 or more: the roll that is kept is worth 9/2, and it takes 3/2 rolls. Stopping on 4 is as good."""
    played = hands(until((count() >= 1) & choose()), DIE, replace=True).best_play(PIPS.last(1) - count())
    assert played.mean() == 3
    assert played.mean(count()) == 2  # the tie goes to False, which rolls again
    assert played.variance() == Fraction(2, 3) + 2
    assert {PIPS.last(1)(hand) for hand in played.sample(100, seed=1)} == {4, 5, 6}


def test_a_tie_never_makes_a_game_endless():
    played = hands(until(choose()), DIE, replace=True).best_play(PIPS.last(1))
    assert (played.mean(), played.mean(count())) == (6, 6)


def test_the_game_of_pig():
    """One turn is best held at 20."""
    is_bust = has(lambda face: face.pips == 1)

    @cache
    def worth(points):
        return points if points >= 20 else Fraction(sum(worth(points + pips) for pips in range(2, 7)), 6)

    turn = hands(until(is_bust | (PIPS >= 40) | choose()), DIE, replace=True)
    assert turn.best_play(when(is_bust, 0, PIPS)).mean() == worth(0)


def test_one_choice_serves_each_until_anew():
    stop = choose()
    game = deal(a=until(stop | (count().of("a") == 1)), b=until(stop | (count().of("b") == 1)))
    assert game.best_play(count().of("a") - count().of("b")).mean() == 1


def test_the_table_of_options():
    table = deal(hand="Ah 2c", **REDRAW).choices(count(RED).of("hand", "new"))
    assert list(table) == [Hand("2c"), Hand([]), Hand("Ah 2c"), Hand("Ah")]
    assert table["2c"] == table[Hand("2c")] == Fraction(3, 2) and "none" in repr(table)
    assert pickle.loads(pickle.dumps(table)) == table
    assert len(table.plot().patches) == 4


def test_estimates_and_workers():
    higher = choose().of("seen")
    played = deal(seen=1, next=1).best_play(higher == (highest().of("next") > highest().of("seen")))
    alone, shared = (played.where(higher).options(workers=n).estimate(20_000, seed=1) for n in (1, 2))
    assert alone.value == shared.value and alone.low < Fraction(6, 13) < alone.high


def test_a_played_game_prints_and_explains_itself():
    played = deal(hand=2, x=discard("hand", size=range(2)), y=choose(1, 2)).best_play(count(ACE).of("hand"))
    assert (
        repr(played) == "deal(hand=2, x=discard('hand', size=[0, 1]), y=choose(1, 2)).best_play(count(ACE).of('hand'))"
    )
    assert "every way to play" in played.explain()
    assert pickle.loads(pickle.dumps(played)).mean() == Fraction(2, 13)


def test_a_game_that_does_not_fit_is_refused():
    played = deal(hand=7, **REDRAW).options(max_memory=10**7).best_play(poker.category.map(int).of("hand", "new"))
    with pytest.raises(TooLargeError, match="never approximated"):
        played.mean()


ONE = choose(0, 1)


@pytest.mark.parametrize("slip, advice", [
    (lambda: deal(hand=5, **REDRAW).mean(count(ACE)), "best_play"),
    (lambda: deal(hand=5, **REDRAW).sum(count(ACE)), "best_play"),
    (lambda: deal(hand=5, **REDRAW).group_by(count(ACE)).count(), "best_play"),
    (lambda: hands(until(choose())).sample(), "best_play"),
    (lambda: hands(until(choose())).estimate(), "best_play"),
    (lambda: deal(a=1).probability(choose().of("a")), "best_play"),
    (lambda: choose()("As"), "best_play"),
    (lambda: deal(hand=5, **REDRAW).choices(count(ACE).of("new")), "must be known"),
    (lambda: deal(a=1).choices(count(ACE)), "no choice"),
    (lambda: deal(a=1, b=1).best_play(choose() * count(ACE)), "not clear when"),
    (lambda: deal(a=1, b=1).best_play(ONE.of("a") + ONE.of("a", "b")), "different parts"),
    (lambda: deal(a=ONE, b=until(ONE == 1)).best_play(count()), "second choice"),
    (lambda: deal(a=choose(1, 2)).best_play(count()).probability(choose(1, 2) == 1), "each call"),
    (lambda: deal(a=2, b=discard("a", size=3)).best_play(count(ACE).of("a")).mean(), "only 2"),
    (lambda: deal(a=1, b=choose(1, 2).of("a")).given(has(ACE)).best_play(count(KING)), "reads b"),
    (lambda: deal(a=1, b=ONE.of("a")).given(lambda d: ACE in d.b).best_play(count()).mean(), "no part"),
    (lambda: deal(a=1, b=choose(1, 2)).where(has(ACE)).best_play(count(KING)), "after best_play"),
    (lambda: deal(a=ONE).best_play(count()).best_play(count()), "already played"),
    (lambda: deal(a=ONE).best_play(highest()).mean(), "None"),
    (lambda: deal(a=ONE).best_play(count()).count(), "not equally likely"),
    (lambda: shuffles(2).best_play(count()), "deal"),
    (lambda: deal(a=discard("b"), b=1), "not yet dealt"),
    (lambda: deal(a=1, b=reshuffled(1), c=discard("a")), "gone back"),
    (lambda: deal(a=until(has(ACE)), b=discard("a")).best_play(has(ACE).last(1).of("a")).mean(), "order word"),
    (lambda: hands(until(choose().last(1))), "inside an order word"),
    (lambda: hands(discard("a")), "no earlier part"),
    (lambda: discard(), "names of the parts"),
    (lambda: discard("a", size=[]), "no size"),
    (lambda: discard("a", size=count()), "not an expression"),
    (lambda: choose([]), "no options"),
    (lambda: hands(until(choose()), DIE, replace=True).best_play(PIPS).mean(), "no best play"),
    (lambda: hands(until(choose() & (count() < 0)), DIE, replace=True).best_play(PIPS.last(1)).mean(), "never stop"),
])  # fmt: skip
def test_a_slip_is_named(slip, advice):
    with pytest.raises(HandQueryError, match=advice):
        slip()


@pytest.mark.parametrize(("method", "hand"), [(by_induction, 3), (by_options, ["a", "a", "b"])])
def test_tied_discards_are_weighed_by_their_copies(method, hand, monkeypatch):
    use_only(monkeypatch, *rows_of(method.count))
    game = deal(Deck({"a": 2, "b": 1}), hand=hand, thrown=discard("hand", size=1))
    assert game.best_play(count().of("hand")).probability(has("a").of("thrown")) == Fraction(2, 3)


def test_large_prizes_do_not_overflow_the_table_of_subsets(monkeypatch):
    use_only(monkeypatch, *rows_of(table_games.count))
    red = Fraction(1, 2) + Fraction(1, 2) * Fraction(26, 51)  # a card is red, or is changed for any other
    assert deal(hand=2, **REDRAW).best_play(2**55 * count(RED).of("hand", "new")).mean() == 2**55 * 2 * red


def test_an_objective_that_reads_the_kept_cards_alone(monkeypatch):
    use_only(monkeypatch, *rows_of(table_games.count), *rows_of(by_induction.count))
    game = deal(Deck(["a", "b", "c"]), hand=2, thrown=discard("hand", size=1), new=1)
    assert game.best_play(total({"a": 1, "b": 2, "c": 3}).of("hand")).mean() == Fraction(2 + 3 + 3, 3)


def test_a_fair_bet_that_can_be_repeated_has_no_best_play():
    with pytest.raises(QueryError, match="fair bet"):
        hands(until(choose()), replace=True).best_play(count(RED) - count(BLACK)).mean()


def test_a_fair_bet_that_must_end_is_worth_nothing():
    lead = count(RED) - count(BLACK)
    assert hands(until(choose() | has(ACE)), replace=True).best_play(lead).mean() == 0
    assert hands(until(choose() | (abs(lead) == 3)), replace=True).best_play(lead).mean() == 0


def test_going_on_for_ever_with_nothing_at_stake_is_no_bet():
    coin, first = Deck(["heads", "tails"]), has("heads").first(1)
    assert hands(until(choose()), coin, replace=True).best_play(first + 0 * count()).mean() == Fraction(1, 2)


def test_the_whole_game_of_jacks_or_better():
    """The published return of the 9/6 pay table is 99.5439%, and a royal comes once in 40,390.55 hands."""
    pays = poker.category.map(dict(zip(poker.Category, [0, 0, 2, 3, 4, 6, 9, 25, 50, 800], strict=False)))
    jacks = maximum(pays, 1 * (most("rank").within(FACE | ACE) >= 2))
    played = deal(hand=5, out=discard("hand"), new=count().of("out")).best_play(jacks)
    assert f"{played.mean():.4%}" == "99.5439%"
    assert round(1 / played.probability(poker.category == poker.ROYAL_FLUSH), 2) == Fraction("40390.55")
