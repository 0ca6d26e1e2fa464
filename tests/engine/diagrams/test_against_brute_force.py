"""Random expressions over small random decks, held against a brute force."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.brute import conditions, games, numbers
from tests.support.methods import tuned

pytestmark = pytest.mark.filterwarnings("ignore:.*(is one card|repeated argument)")

# Small decks never reach the widths at which constraints are joined edges sorted and tables cut into blocks,
# so those are lowered too.


def filtered(data, game):
    tests = data.draw(st.lists(conditions(game), max_size=2))
    matching = [deal for deal in game.deals() if all(test.value(deal) for test in tests)]
    return game.query().where(*(test.expression for test in tests)), matching


@given(games(), st.data())
def test_counts_and_groups(game, data):
    query, matching = filtered(data, game)
    first, second = data.draw(numbers(game)), data.draw(numbers(game, 0))
    with tuned(data):
        assert query.count() == len(matching)
        assert query.group_by(first.expression).count() == Counter(map(first.value, matching))
        both = query.group_by(first.expression, second.expression).count()
        assert both == Counter((first.value(deal), second.value(deal)) for deal in matching)


@given(games(), st.data())
def test_iteration_indexing_and_membership(game, data):
    query, matching = filtered(data, game)
    with tuned(data):
        listed = list(query)
        assert Counter(map(game.names, listed)) == Counter(map(game.names, matching))
        for i in data.draw(st.lists(st.integers(0, len(listed) - 1), max_size=3)) if listed else []:
            assert query[i] == query[i - len(listed)] == listed[i]
            assert query.skip(i).take(3).to_list() == listed[i : i + 3]
        for item in game.query().sample(4, seed=1):
            assert (item in query) == (item in listed)


@given(games(), st.data())
def test_look_alikes(game, data):
    query, matching = filtered(data, game)
    key = data.draw(numbers(game, 1))
    different = {game.names(deal): deal for deal in matching}
    with tuned(data):
        assert sorted(map(game.names, query.distinct())) == sorted(different)
        assert query.distinct().group_by(key.expression).count() == Counter(map(key.value, different.values()))


@given(games(), st.data())
def test_one_hand_and_the_scan(game, data):
    key = data.draw(numbers(game))
    values = {game.names(deal): key.value(deal) for deal in game.deals()}
    for item in game.query().sample(5, seed=1):
        assert key.expression(item) == values[game.names(item)]
    scanned = game.query().options(engine="scan").group_by(key.expression).count()
    assert scanned == Counter(map(key.value, game.deals()))
