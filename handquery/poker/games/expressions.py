"""Hold'em and Omaha as expressions over a deal's parts `hole` and `board`."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations, product

from more_itertools import windowed

from handquery.cards.deck import STANDARD, Deck, stock_of
from handquery.cards.ranks import ACE, EIGHT, RANKS, SUITS
from handquery.cards.sets import Cards
from handquery.errors import CardError, QueryError
from handquery.expressions.expression import Expression
from handquery.expressions.lowered.scope import Scope
from handquery.expressions.words.combinators import any_of, apply, maximum, when
from handquery.expressions.words.features import count, distinct
from handquery.poker.ranking.categories import FLUSH, GROUPS, HIGH_CARD, ROYAL_FLUSH, STRAIGHT, STRAIGHT_FLUSH, Category
from handquery.poker.ranking.rules import Rules

_RUNS = [list(run) for run in windowed([ACE, *reversed(RANKS[:-1]), ACE], 5)]  # the royal ranks first
_LOW_RANKS = [rank for rank in RANKS if rank <= EIGHT or rank == ACE]
_BY_GROUPS = {sizes: category for category, sizes in GROUPS.items()}
_SHARES = list(product(range(3), range(4)))  # how many cards of a rank can play, from the hole and from the board


def checked(define: Callable[[], Expression], holes: range, deck: Deck) -> Expression:
    if max(stock_of(deck).most.values()) > 1 or not set(deck) <= set(STANDARD):
        raise CardError(
            "These games are dealt from one standard deck, and no card goes back. Otherwise, write poker.category."
        )
    sizes = apply(_check_sizes, count().of("hole"), count().of("board"), holes)
    return when(sizes, define(), None)


def seated(scope: Scope) -> Scope:
    """The scope in which `hole` is the first part that `of` named, and `board` is the rest."""
    parts, named = dict(scope.pieces) or scope.binding.parts, scope.named if scope.parts is not None else ()
    if not named and (not {"hole", "board"} <= set(parts) or {"flop", "turn", "river"} & set(parts)):
        raise QueryError(
            "A game's expressions read the parts `hole` and `board`. Write deal(hole=..., board=5), or name the "
            "player's part and then the board's, as in .of('me', 'flop', 'turn')."
        )
    if len(named) == 1:
        raise QueryError(
            f"A game's expressions need a board too. Name its parts last, as in .of({named[0]!r}, 'board')."
        )
    hole, *board = ("hole", "board") if set(named) <= {"hole", "board"} else named
    pieces = ("hole", scope.of([hole]).parts or ()), ("board", scope.of(board).parts or ())
    return scope._replace(parts=None, pieces=pieces, named=())


def _check_sizes(hole: int, board: int, holes: range) -> bool:
    if hole not in holes or not 3 <= board <= 5:
        raise QueryError(
            f"This game takes {' or '.join(map(str, holes))} hole cards and a board of 3 to 5, "
            f"not {hole} and {board}. Write deal(hole={holes[0]}, board=5). In .of(...), the hole comes first."
        )
    return True


def any_five(rules: Rules) -> Expression:
    return rules.category.of("hole", "board")


def has_low() -> Expression:
    return _five_ranks(_LOW_RANKS)


def exactly_two() -> Expression:
    by_groups = sum(apply(_share, count(rank).of("hole"), count(rank).of("board")) for rank in RANKS)
    by_run = when(any_of(map(_five_ranks, _RUNS)), STRAIGHT, HIGH_CARD)
    by_suit = maximum(_best_of_one_suit().within(suit) for suit in SUITS)
    return maximum(by_suit, maximum(apply(_best_groups, by_groups), by_run))


def _five_ranks(cards: Cards) -> Expression:
    """Whether two hole cards and three from the board can be five different ranks among these cards."""
    ranks = distinct("rank").within(cards)
    return (ranks.of("hole") >= 2) & (ranks.of("board") >= 3) & (ranks.of("hole", "board") >= 5)


def _best_of_one_suit() -> Expression:
    def two_and_three(cards: Expression) -> Expression:
        return (cards.of("hole") >= 2) & (cards.of("board") >= 3)

    royal, *others = (two_and_three(count(run)) for run in _RUNS)
    return when(royal, ROYAL_FLUSH, any_of(others), STRAIGHT_FLUSH, two_and_three(count()), FLUSH, HIGH_CARD)


def _share(hole: int, board: int) -> int:
    """A digit for each way in which a rank can be shared, so that a sum counts the ranks of each kind."""
    return 16 ** _SHARES.index((min(hole, 2), min(board, 3))) if hole or board else 0


def _best_groups(digits: int) -> Category:
    shares = [share for place, share in enumerate(_SHARES) for _ in range(digits // 16**place % 16)]
    hole, board = ([rank for rank, share in enumerate(shares) for _ in range(share[side])] for side in (0, 1))
    fives = {two + three for two in combinations(hole, 2) for three in combinations(board, 3)}
    groups = {tuple(size for _, size in Counter(five).most_common() if size > 1) for five in fives}
    return max((_BY_GROUPS[sizes] for sizes in groups if sizes in _BY_GROUPS), default=HIGH_CARD)
