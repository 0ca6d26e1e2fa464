"""The counting questions in icepool, as state machines that forget all they can."""

from typing import Any

from icepool import Deck, MultisetEvaluator, Order, UnsupportedOrder

__all__ = ["categories", "points_by_shape"]

PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS = range(1, 8)
ACE, KING = 0, 12
State = tuple[Any, ...]


class Ascending(MultisetEvaluator):
    start: State

    def initial_state(self, order: Order, *_: object) -> State:
        if order != Order.Ascending:
            raise UnsupportedOrder
        return self.start


def with_group(made: int, size: int) -> int:
    if size == 4 or made == QUADS:
        return QUADS
    if size < 2:
        return made
    if made >= TRIPS or (size == 3 and made):
        return FULL_HOUSE
    return TRIPS if size == 3 else min(TWO_PAIR, made + 1)


def run_on(run: tuple[int, bool], rank: int, is_held: bool) -> tuple[int, bool] | None:
    """The current run, and whether an ace can still finish it. None once it is a straight."""
    length, has_ace = run[0] + 1 if is_held else 0, is_held if rank == ACE else run[1] and (is_held or rank < 9)
    if length == 5 or (rank == KING and has_ace):
        return None
    return (length if length + KING - rank >= 5 else 0), has_ace


class WithoutStraightFlushes(Ascending):
    start = (0, 0, (0, False), (0, 0, 0, 0))

    def next_state(self, state: State, _: Order, card: tuple[int, int], held: int) -> State:
        (made, size, run, lengths), (rank, suit) = state, card
        if held and lengths:
            lengths = lengths[suit] < 4 and (*lengths[:suit], lengths[suit] + 1, *lengths[suit + 1 :])
        if suit < 3:
            return made, size + held, run, lengths
        made = with_group(made, size + held)
        if made >= FULL_HOUSE or not lengths:
            return made, 0, None, False
        return made, 0, run and run_on(run, rank, size + held > 0), tuple(sorted(lengths))

    def final_outcome(self, state: State, *_: object) -> int:
        made, _size, run, lengths = state
        return max(made, STRAIGHT * (run is None), FLUSH * (not lengths))


class StraightFlushes(Ascending):
    """What the other machine takes each straight flush for, or 0."""

    start = (0, 0, ((0, False),) * 4)

    def next_state(self, state: State, _: Order, card: tuple[int, int], held: int) -> State:
        (made, size, runs), (rank, suit) = state, card
        if runs:
            run = run_on(runs[suit], rank, held > 0)
            runs = run and (*runs[:suit], run, *runs[suit + 1 :])
        if suit < 3:
            return made, size + held, runs
        made = with_group(made, size + held)
        return PAIR if made == TWO_PAIR else made, 0, runs and tuple(sorted(runs))

    def final_outcome(self, state: State, *_: object) -> int:
        return 0 if state[2] else max(FLUSH, state[0])


def categories(size: int) -> list[int]:
    hand = Deck({(rank, suit): 1 for rank in range(13) for suit in range(4)}).deal(size)
    plain, flushed = WithoutStraightFlushes()(hand), StraightFlushes()(hand)
    moved = [flushed.quantity(category) if category else 0 for category in range(8)]
    return [n for n in [*(plain.quantity(category) - moved[category] for category in range(8)), sum(moved)] if n]


class PointsByShape(Ascending):
    start = (0, 0, ())

    def next_state(self, state: State, _: Order, card: tuple[int, int], held: int) -> State:
        points, length, lengths = state[0] + card[1] * held, state[1] + held, state[2]
        return (points, length, lengths) if card[1] < 4 else (points, 0, tuple(sorted([*lengths, length])))


def points_by_shape() -> list[int]:
    deck = Deck({(suit, points): 1 if points else 9 for suit in range(4) for points in range(5)})
    return sorted(PointsByShape()(deck.deal(13)).quantities())
