"""What threads and processes share gives each of them the same answer."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest

from handquery import *


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def test_threads_share_a_list_of_melds():
    deck = Deck.standard(ranks=RANKS[:5])
    loose = unmatched((count() >= 3) & (most("rank") == count()))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda size: hands(size, deck).count(loose == 0), [3, 4, 6, 7]))
    assert found == [5 * 4, 5, 10 * 4 * 4, 5 * 4 * 4]


def test_threads_share_a_query():
    deck = Deck.standard(ranks=RANKS[:5])
    sums = hands(4, deck).options(max_memory=1).where(total(lambda c: c.rank * c.suit.value).named("", keep=True) > 40)
    expected = sum(sum(c.rank * c.suit.value for c in hand) > 40 for hand in combinations(deck, 4))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: sum(1 for _ in sums), range(4))) == [expected] * 4


def test_a_set_has_one_order_in_every_process():
    code = "from handquery import *; print(set(SUITS), set(STANDARD), set(hands(1)), set(poker.Category))"
    padded = [f"pad = [object() for _ in range({size})]; {code}" for size in (0, 50, 3000)]
    assert len({subprocess.check_output([sys.executable, "-c", each]) for each in padded}) == 1
